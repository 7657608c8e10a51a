/* Threads keep being started and do not end. A pool that fills up stops growing. */
#include "index/compare/names.h"
#include "index/findings/memory/rules.h"

#include <stdio.h>

enum {
    LEAST_THREADS = 50,
    HARMFUL_THREADS = 200,
    THREADS_THAT_FILL_A_HOST = 4000
};

static bool *find_ended(struct context *context)
{
    bool *has_ended = g_new0(bool, context->snapshot->feedlet_count + 1);
    g_autoptr(Reading) reading = reading_open(context, "jdk.ThreadEnd", SCOPE_ALL);
    while (reading_next(reading))
        has_ended[reading_thread_field(reading, "thread")] = true;
    return has_ended;
}

/* The threads that were started and never ended, by site and family. The labels are in `names`. */
static struct sums *count_stayers(struct context *context, const struct growth *growth,
                                  GStringChunk *names)
{
    struct sums *stayers = sums_new();
    g_autofree bool *has_ended = find_ended(context);
    g_autoptr(Reading) reading =
        reading_open_during(context, "jdk.ThreadStart", growth->start.ts, growth->end.ts);
    while (reading_next(reading)) {
        uint32_t feedlet = reading_thread_field(reading, "thread");
        if (has_ended[feedlet] || !context_thread(context, feedlet))
            continue;
        g_autofree char *family = stable_thread_name(context_thread(context, feedlet));
        struct sums_item item = {1, .feedlet = reading_thread_field(reading, "parentThread"),
                                 .stack = reading_stack(reading),
                                 .label = g_string_chunk_insert_const(names, family)};
        sums_add(stayers,
                 (struct sums_key){(uintptr_t)item.label, (uintptr_t)reading_site(reading).method},
                 item);
    }
    return stayers;
}

static void blame(struct context *context, struct finding *finding, const struct growth *growth)
{
    g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
    g_autoptr(Sums) stayers = count_stayers(context, growth, names);
    const struct sums_entry *most = sums_greatest(stayers);
    if (!most || most->sum <= stayers->sum / 2) {
        finding_next(finding, "Cannot tell who starts them. The stacks in a thread dump may show.");
        return;
    }
    finding_blame(finding, STRENGTH_CERTAIN,
                  most->has_many_threads ? NULL : context_thread(context, most->heaviest.feedlet),
                  context_site(context, most->heaviest.stack), most->heaviest.label);
    finding_evidence(finding, "%s of the %s that were started and never ended are named %s.",
                     spell_count(most->count).text, spell_count(stayers->count).text,
                     most->heaviest.label);
    finding_next(finding, "Share one bounded executor, or shut down each one that is made.");
}

static void examine(struct context *context)
{
    const GPtrArray *levels = context_levels(context);
    struct growth growth = growth_of(levels_find(levels, LEVEL_THREADS), 0);
    double amount = growth.end.value - growth.start.value;
    bool is_harmful = amount >= HARMFUL_THREADS;
    if (!growth.is_steady || growth_amount(&growth) < LEAST_THREADS ||
        (!is_harmful && is_starting_up(context, levels, &growth)))
        return;
    struct finding *finding =
        report_growth(context, is_harmful ? SEVERITY_PROBLEM : SEVERITY_NOTE, &growth, "footprint");
    finding->cost = cost_of_share(context, amount / THREADS_THAT_FILL_A_HOST);
    finding->explains = "native-memory";
    finding_summary(finding, "Live threads grew from %s to %s in %s",
                    spell_count((int64_t)growth.start.value).text,
                    spell_count((int64_t)growth.end.value).text, spell_span(finding->dur).text);
    finding_evidence(finding, "They rose steadily, by %s a minute.",
                     spell_count((int64_t)growth_per_minute(&growth)).text);
    blame(context, finding, &growth);
}

const struct rule thread_leak_rule = {"thread-leak", RULE_TYPES("jdk.ThreadStart", "jdk.ThreadEnd"),
                                      levels_add_needed_types, examine};
