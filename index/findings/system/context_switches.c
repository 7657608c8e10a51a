/* A machine that switches threads so often that the switching itself costs. */
#include "index/findings/system/rules.h"

#define HIGH_RATE 20000.0 /* a second, on each processor: at about 5 us each, a tenth of it */

enum {
    LEAST_READINGS = 2
};

static void examine(struct context *context)
{
    /* The rate is the whole machine's, whatever a container may use of it. */
    int64_t processors = context_last_integer(context, "jdk.CPUInformation", "hwThreads");
    g_autoptr(Reading) reading = reading_open(context, "jdk.ThreadContextSwitchRate", SCOPE_RANGE);
    int64_t readings = 0, high = 0;
    int64_t from = INT64_MAX, to = INT64_MIN;
    double sum = 0;
    for (; processors > 0 && reading_next(reading); readings++) {
        double rate = reading_real(reading, "switchRate");
        if (!(rate >= HIGH_RATE * (double)processors))
            continue;
        high++;
        sum += MIN(rate, (double)G_MAXINT32);
        from = MIN(from, reading->ts);
        to = MAX(to, reading->ts);
    }
    if (high < LEAST_READINGS || 2 * high < readings)
        return;
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding->ts = from;
    finding->dur = to - from;
    finding_summary(finding, "The machine switched threads %s times a second",
                    spell_count((int64_t)(sum / (double)high)).text);
    finding_evidence(finding, "That is in %s of %s, on %s. Other processes count too.",
                     spell_count(high).text, spell_amount(readings, "reading").text,
                     spell_amount(processors, "processor").text);
    finding_next(finding, "Use fewer threads, or hand work over in batches. pidstat -wt shows "
                          "which threads switch.");
    finding_jump_to_events(finding, reading->type->name);
}

const struct rule context_switches_rule = {.kind = "context-switches",
                                           .types = RULE_TYPES("jdk.ThreadContextSwitchRate"),
                                           .examine = examine};
