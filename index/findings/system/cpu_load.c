/* A JVM that kept the machine busy throughout. That may be its job, so it is only a note. */
#include "index/findings/system/rules.h"

#define HIGH_LOAD 0.6
#define DOMINANT_SHARE 0.25

enum {
    LEAST_READINGS = 5,
    LEAST_SAMPLES = 100,
    MOST_SAMPLES = 20000 /* more would not change the answer */
};

static void name_hottest(struct context *context, struct finding *finding)
{
    g_autoptr(Sums) sites = sums_new();
    g_autoptr(Reading) reading = reading_open(context, "jdk.ExecutionSample", SCOPE_SELECTED);
    uint64_t stride = reading->type ? reading->type->count / MOST_SAMPLES + 1 : 1;
    for (uint64_t seen = 0; reading_next(reading); seen++)
        if (seen % stride == 0)
            sums_add(sites, sums_key(reading_site(reading).method),
                     (struct sums_item){1, .feedlet = reading_feedlet(reading),
                                        .stack = reading_stack(reading)});
    const struct sums_entry *hottest = sums_greatest(sites);
    if (sites->count < LEAST_SAMPLES)
        return;
    double share = (double)hottest->count / (double)sites->count;
    if (share < DOMINANT_SHARE) {
        finding_evidence(finding, "No one method stands out.");
        return;
    }
    struct location site = {context_site(context, hottest->heaviest.stack).method, 0, true};
    finding_blame(finding, STRENGTH_LIKELY,
                  hottest->has_many_threads ? NULL
                                            : context_thread(context, hottest->heaviest.feedlet),
                  site, NULL);
    finding_evidence(finding,
                     "That method, with the JDK code that it calls, has %s of the samples.",
                     spell_percent(share).text);
}

static void examine(struct context *context)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.CPULoad", SCOPE_RANGE);
    int64_t readings = 0;
    int64_t high = 0;
    double sum = 0;
    for (; reading_next(reading); readings++) {
        double load = reading_real(reading, "jvmUser") + reading_real(reading, "jvmSystem");
        high += load >= HIGH_LOAD;
        sum += load > 0 ? MIN(load, 1) : 0;
    }
    if (readings < LEAST_READINGS || high * 4 < readings * 3)
        return;
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding_summary(finding, "The JVM used %s of the machine's processors throughout",
                    spell_percent(sum / (double)readings).text);
    finding_evidence(finding, "It was above %.0f%% in %s of %s.", HIGH_LOAD * 100,
                     spell_count(high).text, spell_amount(readings, "reading").text);
    name_hottest(context, finding);
    finding_next(finding, "If work is queueing, make the widest frames of the flame graph cheaper, "
                          "or add processors.");
    finding_jump(finding, "Flame");
}

const struct rule cpu_load_rule = {.kind = "cpu-load",
                                   .types = RULE_TYPES("jdk.CPULoad", "jdk.ExecutionSample"),
                                   .examine = examine};
