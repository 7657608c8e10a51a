/* A container that used up its quota of processor time, and was frozen until the next period. */
#include "index/findings/system/rules.h"

#define NOTABLE_SHARE 0.02
#define HARMFUL_SHARE 0.10

/* The counters run from the container's start. */
struct throttling {
    int64_t ts, periods, throttled, time;
};

static struct throttling read_counters(struct reading *reading)
{
    return (struct throttling){reading->ts, MAX(reading_integer(reading, "cpuElapsedSlices", 0), 0),
                               MAX(reading_integer(reading, "cpuThrottledSlices", 0), 0),
                               MAX(reading_integer(reading, "cpuThrottledTime", 0), 0)};
}

static void add_quota(struct context *context, struct finding *finding)
{
    int64_t quota = context_last_integer(context, "jdk.ContainerConfiguration", "cpuQuota");
    int64_t period = context_last_integer(context, "jdk.ContainerConfiguration", "cpuSlicePeriod");
    if (quota > 0 && period > 0)
        finding_evidence(finding, "Its quota is %s of processor time in each %s.",
                         spell_span(quota).text, spell_span(period).text);
}

static void report(struct context *context, struct throttling first, struct throttling last)
{
    /* One reading tells only of the container's whole life, start-up included. */
    bool is_timed = last.ts > first.ts;
    struct throttling rise = last;
    if (is_timed)
        rise = (struct throttling){0, last.periods - first.periods,
                                   last.throttled - first.throttled, last.time - first.time};
    double share = rise.periods > 0 ? (double)rise.throttled / (double)rise.periods : 0;
    if (share < (is_timed ? NOTABLE_SHARE : HARMFUL_SHARE) || rise.time < FELT_DELAY)
        return;
    struct finding *finding = context_report(
        context, is_timed && share >= HARMFUL_SHARE ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = is_timed ? first.ts : FINDING_TIMELESS;
    finding->dur = last.ts - first.ts;
    finding->cost = is_timed ? rise.time : 0;
    finding_blame(finding, STRENGTH_CERTAIN, NULL, (struct location){0},
                  "the container's CPU limit");
    finding_summary(finding, "The container was throttled in %s of its periods%s",
                    spell_percent(share).text, is_timed ? "" : " since it started");
    finding_evidence(finding, "It was held back for %s over all processors, in %s of %s.",
                     spell_span(rise.time).text, spell_count(rise.throttled).text,
                     spell_amount(rise.periods, "period").text);
    add_quota(context, finding);
    finding_next(finding, "Raise or remove the CPU limit, or run fewer threads at once. Throttling "
                          "also stretches GC pauses and the time to reach safepoints.");
    finding_jump_to_events(finding, "jdk.ContainerCPUThrottling");
}

static void examine(struct context *context)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.ContainerCPUThrottling", SCOPE_RANGE);
    struct throttling first = {.ts = INT64_MAX};
    struct throttling last = {.ts = INT64_MIN};
    while (reading_next(reading)) {
        first = reading->ts < first.ts ? read_counters(reading) : first;
        last = reading->ts > last.ts ? read_counters(reading) : last;
    }
    if (first.ts <= last.ts)
        report(context, first, last);
}

const struct rule cpu_throttling_rule = {.kind = "cpu-throttling",
                                         .types = RULE_TYPES("jdk.ContainerCPUThrottling"),
                                         .examine = examine};
