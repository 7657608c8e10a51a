/* Threads that were slow to stop, while all the others waited for them. */
#include "index/findings/pauses/late_thread.h"
#include "index/findings/system/rules.h"

#define LATE (20 * MILLISECOND) /* a busy scheduler explains anything shorter */
#define NOTABLY_LATE (50 * MILLISECOND)
#define HARMFUL_SHARE 0.02
#define HARMFUL_SHARE_ON_BUSY_HOST 0.05

enum {
    MOST_WAITS = 40, /* that are searched for the culprit */
    CROWD = 8        /* so many running threads suggest a want of processors */
};

static int compare_latest_first(gconstpointer left, gconstpointer right)
{
    int64_t one = ((const struct pause *)left)->figures[FIGURE_TTSP];
    int64_t other = ((const struct pause *)right)->figures[FIGURE_TTSP];
    return (one < other) - (one > other);
}

static void keep_worst(GArray *waits)
{
    g_array_sort(waits, compare_latest_first);
    g_array_set_size(waits, MIN(waits->len, MOST_WAITS));
}

static struct stops find_late(struct pause_reader *reader, GArray *waits)
{
    struct stops late = {0};
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        int64_t wait = pause->figures[FIGURE_TTSP];
        if (wait < (pause->late_threads ? 0 : LATE))
            continue;
        stops_add(&late, pause, wait);
        g_array_append_val(waits, *pause);
        if (waits->len == 4 * MOST_WAITS)
            keep_worst(waits);
    }
    keep_worst(waits);
    return late;
}

static void advise(struct context *context, struct finding *finding, const struct pause *worst)
{
    const char *polls =
        context_flag_is(context, "UseCountedLoopSafepoints", "true")
            ? "a huge array copy or fill, or page faults, and work in smaller pieces"
            : "a long counted loop or array copy; split it, or add -XX:+UseCountedLoopSafepoints";
    if (finding->method)
        finding_next(finding, "Look in that method, and in what it calls, for %s.", polls);
    else if (finding->thread)
        finding_next(finding,
                     "Look in that thread for %s. To see the method, record with settings=profile "
                     "and -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.",
                     polls);
    else
        finding_next(finding,
                     "Run with -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50 and open its "
                     "output with this trace.%s%s",
                     context_release(context) >= 25
                         ? " Record jdk.SafepointLatency#enabled=true for the method."
                         : "",
                     worst->figures[FIGURE_RUNNING] >= CROWD
                         ? " With so many threads running, check for throttling and swapping too."
                         : "");
}

static void explain(struct context *context, struct finding *finding, const GArray *waits,
                    const struct stops *late)
{
    struct late_thread culprit = late_thread_find(context, waits, late);
    g_autofree char *evidence = culprit.evidence;
    finding_blame(finding, culprit.strength, culprit.thread, culprit.site, NULL);
    stops_add_evidence(context, late, finding);
    if (culprit.strength == STRENGTH_NONE)
        finding_evidence(finding,
                         "Cannot tell which thread: no timeout report or sample shows it.");
    if (evidence)
        finding_evidence(finding, "%s", evidence);
    if (late->worst.name)
        finding_evidence(finding, "The operation, %s, and its caller only waited.",
                         late->worst.name);
    advise(context, finding, &late->worst);
}

static void examine(struct context *context)
{
    struct pause_query query = context_pause_query(context, PAUSE_SAFEPOINT);
    g_autoptr(PauseReader) reader = pause_reader_of(&query, FIGURE_BIT(FIGURE_RUNNING));
    g_autoptr(GArray) waits = g_array_new(false, false, sizeof(struct pause));
    struct stops late = find_late(reader, waits);
    if (late.longest < NOTABLY_LATE && !late.worst.late_threads)
        return;
    bool is_crowded = is_host_busy(context);
    double harmful = is_crowded ? HARMFUL_SHARE_ON_BUSY_HOST : HARMFUL_SHARE;
    bool is_problem = late.longest >= FELT_DELAY ||
                      (late.longest >= NOTABLY_LATE && context_share(context, late.sum) >= harmful);
    struct finding *finding = stops_report(
        context, &late, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE, PAUSE_SAFEPOINT);
    finding_summary(finding, "All threads waited %s for a late one to stop",
                    spell_stops(&late).text);
    explain(context, finding, waits, &late);
    if (is_crowded)
        finding_evidence(finding, "The host was busy too, which makes any thread later.");
}

const struct rule time_to_safepoint_rule = {
    .kind = "time-to-safepoint",
    .types = RULE_TYPES("jdk.ExecutionSample", "jdk.CPUTimeSample", "jdk.SafepointLatency",
                        "datadog.ExecutionSample", "jdk.ThreadCPULoad", "jdk.NativeMethodSample",
                        "jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorWait",
                        "jdk.JavaMonitorEnter", "jdk.SocketRead", "jdk.CPULoad"),
    .examine = examine,
};
