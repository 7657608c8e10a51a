/* A log that ends while the JVM is stopped. */
#include "index/findings/pauses/rules.h"
#include "index/pauses/notices.h"

static const char *late_threads_at(struct context *context, int64_t ts)
{
    g_autoptr(Reading) reading =
        reading_open_during(context, "hotspot.UnfinishedSafepoint", ts, ts + 1);
    return reading_next(reading) ? reading_text(reading, "lateThreads") : NULL;
}

static void report(struct context *context, const struct pause_notice *notice)
{
    const char *threads = late_threads_at(context, notice->ts);
    /* Without a timeout, the log may just have been copied in the middle of a pause. */
    struct finding *finding = context_report(context, threads ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = notice->ts;
    finding->cost = threads ? cost_of_stop(context_span(context)) : 0;
    finding_blame(finding, STRENGTH_CERTAIN, threads, (struct location){0}, NULL);
    finding_summary(finding, "The log ends in a safepoint that does not finish");
    finding_evidence(finding, "%s", notice->text);
    finding_next(finding, "If the JVM still hangs, jstack will too: take native stacks with `jhsdb "
                          "jstack --mixed --pid PID` or gdb.");
    finding_jump_to_events(finding, "hotspot.UnfinishedSafepoint");
}

static void examine(struct context *context)
{
    if (!context_type(context, "hotspot.UnfinishedSafepoint"))
        return;
    g_autoptr(GArray) notices = pause_notices(context->snapshot);
    for (unsigned i = 0; i < notices->len; i++) {
        const struct pause_notice *notice = &g_array_index(notices, struct pause_notice, i);
        if (notice->kind == NOTICE_STUCK && notice->jvm_id == context->jvm_id &&
            notice->ts >= context->selection.from && notice->ts < context->selection.to)
            report(context, notice);
    }
}

const struct rule stuck_safepoint_rule = {.kind = "time-to-safepoint", .examine = examine};
