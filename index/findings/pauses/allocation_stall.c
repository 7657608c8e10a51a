/* ZGC's pauses stay short when it falls behind: threads that allocate wait one by one instead. */
#include "index/findings/pauses/rules.h"

#define NOTABLE_SUM (50 * MILLISECOND)
#define HARMFUL_SHARE 0.02

static void examine(struct context *context)
{
    g_autoptr(Sums) sums = sums_new();
    g_autoptr(Reading) reading = reading_open(context, "jdk.ZAllocationStall", SCOPE_SELECTED);
    while (reading_next(reading))
        sums_add_event(sums, sums_key(NULL), reading);
    const struct sums_entry *all = sums_greatest(sums);
    if (!all || all->sum < NOTABLE_SUM)
        return;
    bool is_problem = all->heaviest.dur >= FELT_DELAY ||
                      (all->sum >= FELT_DELAY && context_share(context, all->sum) >= HARMFUL_SHARE);
    struct finding *finding =
        context_report(context, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = all->from;
    finding->dur = all->to - all->from;
    finding->cost = all->sum;
    finding_blame(finding, STRENGTH_CERTAIN, NULL, (struct location){0}, "Allocation Stall");
    finding_summary(finding, "The collector fell behind: threads waited %s for memory",
                    spell_span(all->sum).text);
    finding_evidence(finding,
                     "%s, the longest of %s. The threads that stalled are not always those that "
                     "filled the heap.",
                     spell_amount(all->count, "allocation stall").text,
                     spell_span(all->heaviest.dur).text);
    finding_next(
        finding,
        "Raise -Xmx or -XX:ConcGCThreads, or allocate less (tine report allocation-by-site).");
    finding_jump_to_events(finding, reading->type->name);
}

const struct rule allocation_stall_rule = {
    .kind = "gc-pause", .types = RULE_TYPES("jdk.ZAllocationStall"), .examine = examine};
