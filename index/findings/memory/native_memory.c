/* Memory outside the heap keeps growing. The most exact source that shows it is reported. */
#include "index/findings/memory/rules.h"
#include "index/memory/unfreed.h"
#include "index/memory/usage.h"

#define LEAST_GROWTH (32 * MEBIBYTE)
#define HARMFUL_GROWTH (100 * MEBIBYTE)
#define HOST_SIZE (4096 * MEBIBYTE) /* for weighing growth against other findings */

enum {
    PERIODS = 4
};

static struct finding *report(struct context *context, const struct growth *growth, double amount,
                              const char *list)
{
    struct finding *finding = report_growth(
        context, amount >= HARMFUL_GROWTH ? SEVERITY_PROBLEM : SEVERITY_NOTE, growth, list);
    finding->cost = cost_of_share(context, amount / HOST_SIZE);
    return finding;
}

static struct usage *read_unfreed(const struct context *context, int64_t from, int64_t to)
{
    struct selection selection = context->selection;
    selection.from = from;
    selection.to = to;
    g_autoptr(GArray) tally =
        unfreed_tally(context->snapshot, &selection, context->jvm_id, context->progress);
    return tally
               ? usage_of_tally(context->snapshot, context->jvm_id, tally, NULL, context->progress)
               : NULL;
}

/* Blocks from the first quarter may be warm-up, and those from the last may yet be freed. */
static bool examine_unfreed(struct context *context)
{
    if (!context_type(context, FREE_TYPE))
        return false;
    int64_t period = context_span(context) / PERIODS;
    g_autoptr(Usage) usage = read_unfreed(context, context->from + period, context->to - period);
    if (!usage || usage->bytes < LEAST_GROWTH)
        return false;
    g_autoptr(GArray) sites = usage_groups(usage, USAGE_SITE);
    const struct usage_group *site = (const struct usage_group *)sites->data;
    const struct growth growth = {.start.ts = context->from + period,
                                  .end.ts = context->to - period};
    struct finding *finding = report(context, &growth, usage->bytes, "malloc");
    finding_summary(finding, "%s from malloc in %s was never freed", spell_bytes(usage->bytes).text,
                    spell_span(finding->dur).text);
    finding_evidence(finding, "The largest site has %s in %s blocks.",
                     spell_bytes(site->bytes).text, spell_count((int64_t)site->count).text);
    if (2 * site->bytes > usage->bytes)
        finding_blame(finding, STRENGTH_LIKELY,
                      2 * site->main_bytes[USAGE_THREAD] > site->bytes
                          ? site->main_names[USAGE_THREAD]
                          : NULL,
                      location_of_frame(usage->book, site->heaviest->site), NULL);
    finding_next(finding, "Look there for a stream, buffer or handle that is not closed.");
    return true;
}

/* The level outside the heap that grew most, if any did steadily. */
static const struct level *find_grower(const GPtrArray *levels, struct growth *best)
{
    const struct level *grower = NULL;
    for (unsigned i = 0; i < levels->len; i++) {
        const struct level *level = levels->pdata[i];
        bool is_native = level->kind == LEVEL_DIRECT || (level->kind == LEVEL_CATEGORY &&
                                                         strcmp(level->selected, "Java Heap") != 0);
        struct growth growth = growth_of(is_native ? level : NULL, 0);
        /* Direct buffers are in NMT's "Other" too, and are the better name for it. */
        if (growth.is_steady &&
            growth_amount(&growth) > MAX(LEAST_GROWTH, 1.5 * growth_amount(best))) {
            grower = level;
            *best = growth;
        }
    }
    return grower;
}

static bool examine_tracked(struct context *context, const GPtrArray *levels)
{
    struct growth growth = {0};
    const struct level *level = find_grower(levels, &growth);
    if (!level ||
        (growth_amount(&growth) < HARMFUL_GROWTH && is_starting_up(context, levels, &growth)))
        return false;
    struct finding *finding =
        report(context, &growth, growth.end.value - growth.start.value, "footprint");
    finding_summary(finding, "%s grew from %s to %s in %s", level->name,
                    spell_bytes(growth.start.value).text, spell_bytes(growth.end.value).text,
                    spell_span(finding->dur).text);
    finding_evidence(finding, "It rose steadily, by %s a minute, outside the heap.",
                     spell_bytes(growth_per_minute(&growth)).text);
    finding_blame(finding, STRENGTH_CERTAIN, NULL, (struct location){0}, level->name);
    finding_next(finding, "%s",
                 level->kind == LEVEL_DIRECT
                     ? "Pool the buffers: one is freed only when a collection finds it dead. Look "
                       "for DirectByteBuffer among the Memory view's classes."
                     : "For the site, record with asprof --nativemem -o jfr, or use "
                       "-XX:NativeMemoryTracking=detail and jcmd VM.native_memory detail.diff.");
    return true;
}

/* A heap becomes resident as it is first touched, so only growth beyond all of that counts. */
static void examine_resident(struct context *context, const GPtrArray *levels)
{
    const struct level *committed = levels_find(levels, LEVEL_COMMITTED);
    const struct level *heap = levels_find(levels, LEVEL_HEAP);
    struct growth growth = growth_of(levels_find(levels, LEVEL_RESIDENT), 0);
    double heap_size = committed && committed->readings > 0 ? committed->greatest
                                                            : (double)context_heap_limit(context);
    bool was_touched = heap && heap->readings > 0 && heap->first.ts <= growth.start.ts;
    double beyond =
        growth.end.value - growth.start.value - heap_size + (was_touched ? heap->first.value : 0);
    if (!growth.is_steady || heap_size <= 0 || beyond < 2 * LEAST_GROWTH ||
        is_starting_up(context, levels, &growth))
        return;
    struct finding *finding = report(context, &growth, beyond, "footprint");
    finding_summary(finding, "The resident set grew from %s to %s in %s",
                    spell_bytes(growth.start.value).text, spell_bytes(growth.end.value).text,
                    spell_span(finding->dur).text);
    finding_evidence(finding, "The heap of %s cannot account for %s of that.",
                     spell_bytes(heap_size).text, spell_bytes(beyond).text);
    finding_next(finding, "Cannot tell who holds it. Record with asprof --nativemem -o jfr%s.",
                 levels_find(levels, LEVEL_TRACKED) ? "" : ", or -XX:NativeMemoryTracking=summary");
}

static void examine(struct context *context)
{
    const GPtrArray *levels = context_levels(context);
    if (!examine_unfreed(context) && !examine_tracked(context, levels))
        examine_resident(context, levels);
}

const struct rule native_memory_rule = {"native-memory", RULE_TYPES(MALLOC_TYPE, FREE_TYPE),
                                        levels_add_needed_types, examine};
