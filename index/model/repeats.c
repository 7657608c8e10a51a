#include "index/model/repeats.h"

#include "index/spelling.h"

/* A chunk that has a print, by its place in the snapshot. */
struct copy {
    uint64_t print, events;
    unsigned trace, chunk;
    unsigned jvm; /* in snapshot->jvms */
};

static struct chunk *chunk_at(const struct trace_view *view, unsigned place)
{
    return &g_array_index(view->chunks, struct chunk, place);
}

/* Tallies are only ever added, so the view's are the catalog's first. */
static const struct chunk_tally *tally_at(const struct trace_view *view, unsigned place)
{
    return &g_array_index(view->trace->catalog->tallies, struct chunk_tally, place);
}

static void list_copies(const struct trace_view *view, unsigned jvms_before, GArray *copies)
{
    g_autofree uint64_t *events = g_new0(uint64_t, view->chunks->len);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&view->trace->catalog->lock);
    for (unsigned i = 0; i < view->tally_count; i++)
        events[tally_at(view, i)->chunk] += tally_at(view, i)->count;
    for (unsigned i = 0; i < view->chunks->len; i++) {
        struct copy copy = {chunk_at(view, i)->print, events[i], view->index, i,
                            jvms_before + chunk_at(view, i)->jvm};
        if (copy.print)
            g_array_append_val(copies, copy);
    }
}

/* The sort is stable, so of equal copies the first stays in front. */
static int compare_fullest_first(gconstpointer left, gconstpointer right)
{
    const struct copy *one = left;
    const struct copy *other = right;
    if (one->print != other->print)
        return one->print < other->print ? -1 : 1;
    return (one->events < other->events) - (one->events > other->events);
}

static void mark_repeats(struct snapshot *snapshot, uint32_t *originals)
{
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(struct copy));
    for (unsigned i = 0, jvms = 0; i < snapshot->trace_count;
         jvms += snapshot->traces[i++].jvm_ids->len)
        list_copies(&snapshot->traces[i], jvms, copies);
    g_array_sort(copies, compare_fullest_first);
    for (unsigned i = 1; i < copies->len; i++) {
        const struct copy *copy = &g_array_index(copies, struct copy, i);
        if (copy->print != copy[-1].print)
            continue;
        chunk_at(&snapshot->traces[copy->trace], copy->chunk)->is_dropped = true;
        snapshot->traces[copy->trace].repeated_chunks++;
        /* Each chunk of a log is a JVM, which without dates nothing else would tie to its copy. */
        if (jvm_is_from_log(&g_array_index(snapshot->jvms, struct jvm, copy->jvm)))
            originals[copy->jvm] = originals[copy[-1].jvm];
    }
}

static void uncount(struct snapshot *snapshot, struct trace_view *view)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&view->trace->catalog->lock);
    for (unsigned i = 0; i < view->tally_count; i++) {
        const struct chunk_tally *tally = tally_at(view, i);
        if (!chunk_at(view, tally->chunk)->is_dropped)
            continue;
        const struct layout *layout = view->layouts->pdata[tally->layout];
        struct event_type *type = g_hash_table_lookup(snapshot->type_by_name, layout->name);
        type->count -= tally->count;
        view->repeated_events += layout->is_derived ? 0 : tally->count;
    }
    snapshot->event_count -= view->repeated_events;
}

uint32_t *repeats_leave_out(struct snapshot *snapshot, GArray *refs)
{
    uint32_t *originals = g_new(uint32_t, snapshot->jvms->len + 1);
    for (unsigned i = 0; i < snapshot->jvms->len; i++)
        originals[i] = i;
    mark_repeats(snapshot, originals);
    for (unsigned i = 0; i < snapshot->trace_count; i++)
        if (snapshot->traces[i].repeated_chunks > 0)
            uncount(snapshot, &snapshot->traces[i]);
    unsigned kept = 0;
    for (unsigned i = 0; i < refs->len; i++) {
        struct block_ref ref = g_array_index(refs, struct block_ref, i);
        if (ref.trace->repeated_chunks == 0 || !ref.chunk->is_dropped)
            g_array_index(refs, struct block_ref, kept++) = ref;
    }
    g_array_set_size(refs, kept);
    return originals;
}

char *repeats_notice(const struct snapshot *snapshot)
{
    const struct trace_view *first = NULL;
    int64_t chunks = 0;
    for (unsigned i = snapshot->trace_count; i-- > 0;) {
        chunks += snapshot->traces[i].repeated_chunks;
        first = snapshot->traces[i].repeated_chunks > 0 ? &snapshot->traces[i] : first;
    }
    if (!first)
        return NULL;
    return g_strdup_printf(
        "%s%s: %s %s in another file too, and %s events count once", trace_name(first->trace),
        chunks > first->repeated_chunks ? " and others" : "", spell_count(chunks).text,
        chunks == 1 ? "chunk is" : "chunks are", chunks == 1 ? "its" : "their");
}
