/* Long stops that neither a late thread, nor a collection, nor a named operation accounts for. */
#include "index/findings/pauses/rules.h"

enum {
    MOST_EXAMINED = 200
};

/* Stamps in logs are rough, so a collection counts if half of it lies in the stop or near it. */
static int64_t time_collecting(struct context *context, const struct pause *stop)
{
    struct pause_query query = {context->snapshot, SELECT_ALL, PAUSE_GC, context->jvm_id,
                                context->progress};
    query.selection.from = stop->ts - FELT_DELAY;
    query.selection.to = pause_end(stop) + FELT_DELAY;
    g_autoptr(PauseReader) reader = pause_reader_of(&query, BASIC_FIGURES);
    int64_t sum = 0;
    for (const struct pause *pause; (pause = pause_reader_next(reader));)
        if (pause->ts + pause_total(pause) / 2 < query.selection.to)
            sum = saturating_add(sum, pause_total(pause));
    return sum;
}

static void report(struct context *context, const struct stops *stops, bool has_collections)
{
    enum severity severity = stops->longest >= 2 * FELT_DELAY ? SEVERITY_PROBLEM : SEVERITY_NOTE;
    struct finding *finding = stops_report(context, stops, severity, PAUSE_SAFEPOINT);
    finding_summary(finding, "The JVM stood still for %s with no recorded reason",
                    spell_stops(stops).text);
    stops_add_evidence(context, stops, finding);
    if (!has_collections) {
        finding_evidence(finding, "The trace names neither operations nor collections.");
        finding_next(finding, "Log both: -Xlog:safepoint,gc, or on JDK 8 -XX:+PrintGCDetails "
                              "-XX:+PrintSafepointStatistics.");
        return;
    }
    finding_evidence(finding, "This is what is left after the collector's own time%s.",
                     stops->worst.figures[FIGURE_TTSP] == FIGURE_NONE
                         ? ""
                         : " and the wait for threads to stop");
    finding_next(finding,
                 "Often the JVM is blocked writing its log or its statistics: use -Xlog:async or a "
                 "RAM disk, and -XX:+PerfDisableSharedMem. Check for swapping.");
}

static void examine(struct context *context)
{
    bool has_collections = pauses_exist(context->snapshot, context->jvm_id, PAUSE_GC);
    struct pause_query query = context_pause_query(context, PAUSE_SAFEPOINT);
    if (pauses_reach(&query) < FELT_DELAY)
        return;
    g_autoptr(PauseReader) reader = pause_reader_of(&query, BASIC_FIGURES);
    struct stops stops = {0};
    unsigned examined = 0;
    for (const struct pause *pause;
         examined < MOST_EXAMINED && (pause = pause_reader_next(reader));) {
        int64_t length = time_at_safepoint(pause);
        if (length < FELT_DELAY ||
            (pause->name && !(has_collections && is_collection(pause->name))))
            continue;
        examined++;
        int64_t collecting = time_collecting(context, pause);
        /* A collection's pause can be missing from a trace, or without a stamp be misplaced. */
        bool is_sure =
            collecting > 0 || !has_collections || !(pause->name || pause->is_time_approximate);
        if (is_sure && length - collecting >= MAX(FELT_DELAY, length / 4))
            stops_add(&stops, pause, length - collecting);
    }
    if (stops.count > 0)
        report(context, &stops, has_collections);
}

const struct rule unexplained_stop_rule = {.kind = "vm-operation", .examine = examine};
