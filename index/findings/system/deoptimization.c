/* One line that keeps falling out of compiled code. In warming up, many do so a few times. */
#include "index/findings/system/rules.h"

#define COST_OF_ONE INT64_C(50000) /* to rebuild the frame, and interpret the rest of the call */

enum {
    NOTABLE_COUNT = 300,
    NOTABLE_RATE = 5, /* a second */
    HARMFUL_COUNT = 4000,
    HARMFUL_RATE = 400
};

static void examine(struct context *context)
{
    g_autoptr(Sums) sites = sums_new();
    g_autoptr(Reading) reading = reading_open(context, "jdk.Deoptimization", SCOPE_SELECTED);
    while (reading_next(reading)) {
        struct sums_item item = sums_item_of(reading);
        item.weight = 1;
        item.label = reading_text(reading, "reason");
        struct sums_key key = sums_key(reading_text(reading, "method"));
        key.second = (uint64_t)reading_integer(reading, "lineNumber", 0);
        sums_add(sites, key, item);
    }
    const struct sums_entry *worst = sums_greatest(sites);
    double rate = worst ? (double)worst->count * SECOND / (double)context_span(context) : 0;
    if (!worst || worst->count < NOTABLE_COUNT || rate < NOTABLE_RATE)
        return;
    bool is_problem = worst->count >= HARMFUL_COUNT && rate >= HARMFUL_RATE;
    struct finding *finding =
        context_report(context, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    const char *reason = worst->heaviest.label;
    finding->ts = worst->from;
    finding->dur = worst->to - worst->from;
    finding->cost = worst->count * COST_OF_ONE;
    finding_blame(finding, STRENGTH_CERTAIN,
                  worst->has_many_threads ? NULL : context_thread(context, worst->heaviest.feedlet),
                  context_site(context, worst->heaviest.stack), reason);
    finding_summary(finding, "One line fell out of compiled code %s",
                    spell_amount(worst->count, "time").text);
    finding_evidence(finding, "That is %.0f a second, and %s of all deoptimisations.", rate,
                     spell_percent((double)worst->count / (double)sites->count).text);
    finding_next(finding, "The compiler's guess there keeps failing. Move the rare branch, null or "
                          "type into a method of its own, or try a later JDK.");
    finding_jump_to_events(finding, reading->type->name);
    finding_jump_where(finding, "reason", reason);
}

const struct rule deoptimization_rule = {
    .kind = "deoptimization", .types = RULE_TYPES("jdk.Deoptimization"), .examine = examine};
