/* Who brought collections about. */
#include "index/findings/pauses/collections.h"
#include "index/pauses/sightings.h"

#include <inttypes.h>

enum {
    LEAST_HUMONGOUS = 512 * 1024 /* half of G1's smallest region */
};

/* The thread that asked for most of the pauses; 0 if there is none. */
static uint32_t usual_caller(struct context *context, const struct collections *collections)
{
    g_autoptr(Sums) callers = sums_new();
    for (unsigned i = 0; i < collections->example_count; i++) {
        uint32_t caller = pause_caller(context, &collections->examples[i]);
        if (caller && snapshot_feedlet(context->snapshot, caller)->java_id != 0)
            sums_add(callers, (struct sums_key){.first = caller},
                     (struct sums_item){1, .feedlet = caller});
    }
    const struct sums_entry *usual = sums_greatest(callers);
    return usual && usual->count * 2 > callers->count ? usual->heaviest.feedlet : 0;
}

static void blame_site(struct context *context, const struct sums_entry *entry,
                       enum strength strength, const struct collections *collections,
                       struct finding *finding)
{
    uint32_t feedlet = entry && entry->heaviest.feedlet ? entry->heaviest.feedlet
                                                        : usual_caller(context, collections);
    struct location site = context_site(context, entry ? entry->heaviest.stack : 0);
    finding_blame(finding, entry ? strength : STRENGTH_CERTAIN, context_thread(context, feedlet),
                  site, collections->cause);
    if (feedlet && !entry)
        finding_evidence(finding,
                         "That thread asked for the collections; its stack was not recorded.");
}

static struct sums *sum_by_site(struct context *context, const char *type_name)
{
    struct sums *sites = sums_new();
    g_autoptr(Reading) reading = reading_open(context, type_name, SCOPE_RANGE);
    while (reading_next(reading)) {
        struct sums_item item = sums_item_of(reading);
        item.weight = MAX(item.dur, 1);
        sums_add(sites, sums_key(reading_site(reading).method), item);
    }
    return sites;
}

static void jump_to_calls(struct context *context, const char *type_name,
                          const struct sums_entry *entry, struct finding *finding)
{
    g_ptr_array_set_size(finding->jump.state, 0);
    finding_jump_to_events(finding, context_type(context, type_name)->name);
    finding_jump_key(finding, "at", "%" PRId64, entry->heaviest.ts);
    finding->jump.ts = entry->from;
    finding->jump.dur = entry->to - entry->from;
}

/* Before JDK 17 the call leaves no event, but the thread's event before it is often close by. */
static void add_lead(struct context *context, const struct collections *collections,
                     struct finding *finding)
{
    const struct pause *worst = &collections->stops.worst;
    uint32_t caller = pause_caller(context, worst);
    if (!finding->thread || g_strcmp0(context_thread(context, caller), finding->thread) != 0)
        return;
    g_autoptr(GArray) sightings = pause_sightings(context->snapshot, worst, context->progress);
    for (unsigned i = 0; i < sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(sightings, struct sighting, i);
        if (sighting->feedlet == caller && sighting->application_frame && sighting->age < SECOND)
            finding_evidence(finding, "A lead: %s before the longest, it was in %s.",
                             spell_span(sighting->age).text, sighting->application_frame);
    }
}

static struct location direct_caller(struct context *context, uint64_t stack)
{
    g_autoptr(GArray) frames = context_frames(context, stack);
    for (unsigned i = 0; i < frames->len; i++) {
        struct location frame = g_array_index(frames, struct location, i);
        if (!mentions(frame.method, "java.lang.Runtime.gc|java.lang.System.gc"))
            return frame;
    }
    return (struct location){0};
}

const char *blame_requester(struct context *context, const struct collections *collections,
                            struct finding *finding)
{
    g_autoptr(Sums) sites = sum_by_site(context, "jdk.SystemGC");
    const struct sums_entry *entry =
        mentions(collections->cause, "System.gc") ? sums_greatest(sites) : NULL;
    blame_site(context, entry, STRENGTH_CERTAIN, collections, finding);
    if (!entry) {
        add_lead(context, collections, finding);
        return NULL;
    }
    struct location caller = direct_caller(context, entry->heaviest.stack);
    if (!context_site(context, entry->heaviest.stack).is_application)
        finding_blame(finding, STRENGTH_CERTAIN, context_thread(context, entry->heaviest.feedlet),
                      caller, collections->cause);
    if (sites->count > 1)
        finding_evidence(finding, "That line made %s of %s.", spell_count(entry->count).text,
                         spell_amount(sites->count, "call").text);
    jump_to_calls(context, "jdk.SystemGC", entry, finding);
    return caller.method;
}

void blame_class_loader(struct context *context, const struct collections *collections,
                        struct finding *finding)
{
    g_autoptr(Sums) sites = sum_by_site(context, "jdk.MetaspaceAllocationFailure");
    const struct sums_entry *entry = sums_greatest(sites);
    entry = entry && entry->count * 2 > sites->count ? entry : NULL;
    blame_site(context, entry, entry && entry->count > 1 ? STRENGTH_LIKELY : STRENGTH_POSSIBLE,
               collections, finding);
    if (entry)
        finding_evidence(finding, "That line was loading a class in %s of %s to find room.",
                         spell_count(entry->count).text,
                         spell_amount(sites->count, "failure").text);
}

/* A sample's weight is all since the thread's previous one, so it only bounds the object's size. */
static const struct {
    const char *type, *size;
    enum strength strength;
} large_allocations[] = {
    {"jdk.ObjectAllocationOutsideTLAB", "allocationSize", STRENGTH_CERTAIN},
    {"jdk.AllocationRequiringGC", "size", STRENGTH_CERTAIN},
    {"jdk.ObjectAllocationSample", "weight", STRENGTH_LIKELY},
};

static struct sums *sum_large(struct context *context, size_t source, uint32_t caller)
{
    struct sums *sites = sums_new();
    bool is_exact = large_allocations[source].strength == STRENGTH_CERTAIN;
    const char *region = context_flag(context, "G1HeapRegionSize");
    int64_t least = MAX(region ? g_ascii_strtoll(region, NULL, 0) / 2 : 0, LEAST_HUMONGOUS);
    g_autoptr(Reading) reading = reading_open(context, large_allocations[source].type, SCOPE_RANGE);
    while (reading_next(reading)) {
        int64_t size = reading_integer(reading, large_allocations[source].size, 0);
        if (size < least)
            continue;
        struct sums_item item = sums_item_of(reading);
        item.label = reading_text(reading, "objectClass");
        item.weight = is_exact ? size : 1;
        if (is_exact || (mentions(item.label, "[]") && (!caller || item.feedlet == caller)))
            sums_add(sites, sums_key(reading_site(reading).method), item);
    }
    return sites;
}

void blame_large_allocator(struct context *context, const struct collections *collections,
                           struct finding *finding)
{
    uint32_t caller = usual_caller(context, collections);
    for (size_t source = 0; source < G_N_ELEMENTS(large_allocations); source++) {
        g_autoptr(Sums) sites = sum_large(context, source, caller);
        const struct sums_entry *entry = sums_greatest(sites);
        enum strength strength = large_allocations[source].strength;
        if (!entry || entry->sum <= sites->sum / 2)
            continue;
        const char *class_name = entry->heaviest.label ? entry->heaviest.label : "objects";
        blame_site(context, entry,
                   strength == STRENGTH_CERTAIN || caller ? strength : STRENGTH_POSSIBLE,
                   collections, finding);
        if (strength == STRENGTH_CERTAIN)
            finding_evidence(finding, "That line made %s of up to %s, %s.", class_name,
                             spell_bytes((double)entry->heaviest.weight).text,
                             spell_amount(entry->count, "time").text);
        else
            finding_evidence(finding, "That line (%s) has %s of %s large enough.", class_name,
                             spell_count(entry->count).text,
                             spell_amount(sites->count, "allocation sample").text);
        jump_to_calls(context, large_allocations[source].type, entry, finding);
        finding_jump_filter(finding, "%s >= %d", large_allocations[source].size, LEAST_HUMONGOUS);
        return;
    }
    blame_site(context, NULL, STRENGTH_NONE, collections, finding);
}
