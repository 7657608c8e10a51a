/* What is missing from the trace, so that findings may be too. */
#include "index/findings/system/rules.h"

/* It is about the files, so it is told once: for the first JVM that has time in the selection. */
static void examine_damage(struct context *context)
{
    const struct snapshot *snapshot = context->snapshot;
    for (uint32_t i = 0; i + 1 < context->jvm_id; i++) {
        const struct jvm *jvm = &g_array_index(snapshot->jvms, struct jvm, i);
        if (jvm->first_ts < context->selection.to && jvm->last_ts >= context->selection.from)
            return;
    }
    if (snapshot->damage->len == 0)
        return;
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding->jvm_id = 0;
    finding_summary(finding, "Part of the trace could not be read");
    finding_evidence(finding, "%s.", (const char *)snapshot->damage->pdata[0]);
    if (snapshot->damage->len > 1)
        finding_evidence(finding, "tine summary lists %s.",
                         spell_amount(snapshot->damage->len - 1, "more place").text);
    finding_next(finding, "The findings cover the rest. If the file was copied while it was being "
                          "written, copy it again.");
}

static void examine_losses(struct context *context, const char *type_name, const char *field,
                           bool is_samples)
{
    g_autoptr(Sums) losses = sums_new();
    g_autoptr(Reading) reading = reading_open(context, type_name, SCOPE_RANGE);
    while (reading_next(reading))
        sums_add(
            losses, sums_key(NULL),
            (struct sums_item){.weight = reading_integer(reading, field, 0), .ts = reading->ts});
    const struct sums_entry *all = sums_greatest(losses);
    const struct event_type *samples = context_type(context, "jdk.CPUTimeSample");
    if (!all || (is_samples && samples && all->sum < (int64_t)samples->count / 20))
        return;
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding->ts = all->from;
    finding->dur = all->to - all->from;
    finding_summary(finding, "The JVM dropped %s",
                    is_samples ? spell_amount(all->sum, "CPU sample").text
                               : spell("%s of events", spell_bytes((double)all->sum).text).text);
    finding_evidence(
        finding,
        "It happened %s, when the recorder could not keep up, so counts and totals are too low.",
        spell_amount(all->count, "time").text);
    finding_next(finding, "%s",
                 is_samples ? "Sample less often: jdk.CPUTimeSample#throttle=20ms."
                            : "Raise the thresholds of the commonest events, or "
                              "-XX:FlightRecorderOptions:memorysize.");
    finding_jump_to_events(finding, reading->type->name);
}

static void examine(struct context *context)
{
    examine_damage(context);
    examine_losses(context, "jdk.DataLoss", "amount", false);
    examine_losses(context, "jdk.CPUTimeSamplesLost", "lostSamples", true);
}

const struct rule lost_data_rule = {
    .kind = "recording",
    .types = RULE_TYPES("jdk.DataLoss", "jdk.CPUTimeSamplesLost", "jdk.CPUTimeSample"),
    .examine = examine};
