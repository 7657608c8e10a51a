#include "index/findings/pauses/rules.h"

#include <inttypes.h>

void stops_add(struct stops *stops, const struct pause *pause, int64_t length)
{
    stops->sum = saturating_add(stops->sum, length);
    if (stops->count++ == 0 || length > stops->longest) {
        stops->longest = length;
        stops->worst = *pause;
    }
}

struct finding *stops_report(struct context *context, const struct stops *stops,
                             enum severity severity, enum pause_kind kind)
{
    struct finding *finding = context_report(context, severity);
    finding->ts = stops->worst.ts;
    finding->dur = pause_total(&stops->worst);
    finding->cost = cost_of_stop(stops->sum);
    finding_jump(finding, "Safepoints");
    finding_jump_key(finding, "jvm", "%u", context->jvm_id);
    finding_jump_key(finding, "gc", "%s", kind == PAUSE_GC ? "true" : "false");
    finding_jump_key(finding, "at", "%" PRId64, stops->worst.ts);
    finding_jump_key(finding, "event", "%" PRId64, stops->worst.event_id);
    return finding;
}

struct spelling spell_stops(const struct stops *stops)
{
    if (stops->count == 1)
        return spell_span(stops->sum);
    return spell("%s in %s", spell_span(stops->sum).text, spell_amount(stops->count, "pause").text);
}

void stops_add_evidence(const struct context *context, const struct stops *stops,
                        struct finding *finding)
{
    /* A log's span is that of its lines, which says nothing if they are few. */
    bool has_share = context->is_span_known && context_span(context) > stops->sum + MILLISECOND;
    if (has_share)
        finding_evidence(finding, "That is %s of %s.",
                         spell_percent(context_share(context, stops->sum)).text,
                         spell_span(context_span(context)).text);
    if (stops->count > 1)
        finding_evidence(finding, "The longest took %s.", spell_span(stops->longest).text);
}

int64_t time_at_safepoint(const struct pause *pause)
{
    return MAX(pause_total(pause) - MAX(pause->figures[FIGURE_TTSP], 0), 0);
}

bool is_collection(const char *operation)
{
    return !mentions(operation, "HeapInspection") &&
           mentions(operation,
                    "GC|G1|Collect|CMS|Shenandoah|ZMark|ZRelocate|ZVerify|XMark|XRelocate");
}

uint32_t pause_caller(struct context *context, const struct pause *pause)
{
    int64_t moment = pause_end(pause) - time_at_safepoint(pause) / 2;
    g_autoptr(Reading) reading = reading_open_during(context, "jdk.ExecuteVMOperation",
                                                     moment - MILLISECOND, moment + MILLISECOND);
    while (reading_next(reading))
        if (reading_integer(reading, "safepoint", false))
            return reading_thread_field(reading, "caller");
    return 0;
}
