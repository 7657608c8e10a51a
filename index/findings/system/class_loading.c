/* A class that took so long to load that the thread which needed it stalled. */
#include "index/findings/system/rules.h"

#define HARMFUL_LOAD SECOND
#define START_UP (120 * SECOND)

static void examine(struct context *context)
{
    g_autoptr(Sums) loads = sums_new();
    g_autoptr(Reading) reading = reading_open(context, "jdk.ClassLoad", SCOPE_SELECTED);
    reading->least_dur = FELT_DELAY;
    while (reading_next(reading)) {
        struct sums_item item = sums_item_of(reading);
        item.label = reading_text(reading, "loadedClass");
        sums_add(loads, (struct sums_key){0}, item);
    }
    const struct sums_entry *all = sums_greatest(loads);
    if (!all)
        return;
    const struct sums_item *worst = &all->heaviest;
    bool is_start_up = context->jvm->start_ts && worst->ts - context->jvm->start_ts < START_UP;
    struct finding *finding = context_report(
        context, worst->dur >= HARMFUL_LOAD && !is_start_up ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = worst->ts;
    finding->dur = worst->dur;
    finding->cost = worst->dur; /* loads nest, so their sum would count time twice */
    finding_summary(finding, "Loading a class took %s", spell_span(worst->dur).text);
    finding_blame(finding, STRENGTH_CERTAIN, context_thread(context, worst->feedlet),
                  context_site(context, worst->stack), worst->label);
    finding_evidence(finding, "%s took %s or more.", spell_amount(all->count, "load").text,
                     spell_span(FELT_DELAY).text);
    finding_next(finding, "Look for a slow disk, a remote class path or an agent that rewrites "
                          "classes, or load it before taking traffic.");
    finding_jump_to_events(finding, reading->type->name);
}

const struct rule class_loading_rule = {
    .kind = "class-loading", .types = RULE_TYPES("jdk.ClassLoad"), .examine = examine};
