#include "index/findings/facts.h"

#include "index/findings/reading.h"
#include "index/memory/growth.h"
#include "index/query/repeated.h"

void facts_add_needed_types(struct type_mask *mask)
{
    recording_add_needed_types(mask);
    meanings_add_pause_types(mask);
    recorded_flags_add_needed_types(mask);
    reading_add_needed_types((const char *const[]){"jdk.ContainerConfiguration",
                                                   "jdk.CPUInformation", "jdk.GCHeapConfiguration",
                                                   NULL},
                             mask);
}

void facts_clear(struct facts *facts)
{
    g_clear_pointer(&facts->flags, g_hash_table_unref);
    g_mutex_clear(&facts->flag_lock);
    g_clear_pointer(&facts->levels, g_ptr_array_unref);
    g_mutex_clear(&facts->level_lock);
}

struct pause_query context_pause_query(const struct context *context, enum pause_kind kind)
{
    return (struct pause_query){context->snapshot, context->selection, kind, context->jvm_id,
                                context->progress};
}

const struct recording *context_recording(const struct context *context)
{
    struct lazy_recording *lazy = context->facts->recording;
    g_mutex_lock(&lazy->lock);
    if (!lazy->recording)
        lazy->recording = recording_read(context->snapshot);
    g_mutex_unlock(&lazy->lock);
    return lazy->recording;
}

const char *context_flag(struct context *context, const char *name)
{
    struct facts *facts = context->facts;
    g_mutex_lock(&facts->flag_lock);
    if (!facts->flags)
        facts->flags = recorded_flags(context->snapshot, context->jvm_id);
    g_mutex_unlock(&facts->flag_lock);
    return g_hash_table_lookup(facts->flags, name);
}

const GPtrArray *context_levels(const struct context *context)
{
    struct facts *facts = context->facts;
    const struct axis axis = {context->from, context->to, GROWTH_COLUMNS};
    g_mutex_lock(&facts->level_lock);
    if (!facts->levels)
        facts->levels = levels_read(context->snapshot, context->jvm_id, &axis, context->progress);
    g_mutex_unlock(&facts->level_lock);
    return facts->levels;
}

int64_t context_processors(struct context *context)
{
    int64_t allowed =
        context_last_integer(context, "jdk.ContainerConfiguration", "effectiveCpuCount");
    return allowed > 0 ? allowed
                       : MAX(context_last_integer(context, "jdk.CPUInformation", "hwThreads"), 0);
}

int64_t context_heap_limit(struct context *context)
{
    return MAX(context_last_integer(context, "jdk.GCHeapConfiguration", "maxSize"), 0);
}
