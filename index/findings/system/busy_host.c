/* A machine whose processors were taken by other processes. */
#include "index/findings/system/rules.h"

#define FULL_LOAD 0.9
#define OTHERS_LOAD 0.4
#define WANTING_LOAD 0.15 /* a JVM that uses less may have had all that it wanted */
#define LASTING (30 * SECOND)

enum {
    LEAST_READINGS = 3
};

struct crowding {
    int64_t readings, crowded;
    int64_t from, to;
    double machine, jvm; /* sums over the crowded */
};

static struct crowding measure(struct reading *reading)
{
    struct crowding crowding = {.from = INT64_MAX, .to = INT64_MIN};
    while (reading_next(reading)) {
        double machine = reading_real(reading, "machineTotal");
        double jvm = reading_real(reading, "jvmUser") + reading_real(reading, "jvmSystem");
        crowding.readings++;
        if (!(machine >= FULL_LOAD && machine - jvm >= OTHERS_LOAD))
            continue;
        crowding.crowded++;
        crowding.machine += machine;
        crowding.jvm += jvm;
        crowding.from = MIN(crowding.from, reading->ts);
        crowding.to = MAX(crowding.to, reading->ts);
    }
    return crowding;
}

static bool is_notable(struct crowding crowding)
{
    return crowding.crowded >= LEAST_READINGS && crowding.crowded * 4 >= crowding.readings;
}

bool is_host_busy(struct context *context)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.CPULoad", SCOPE_RANGE);
    return is_notable(measure(reading));
}

static void examine(struct context *context)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.CPULoad", SCOPE_RANGE);
    struct crowding crowding = measure(reading);
    if (!is_notable(crowding))
        return;
    double jvm = crowding.jvm / (double)crowding.crowded;
    double others = crowding.machine / (double)crowding.crowded - jvm;
    int64_t length = context_span(context) / crowding.readings * crowding.crowded;
    bool is_problem =
        length >= LASTING && jvm >= WANTING_LOAD && crowding.crowded * 2 > crowding.readings;
    struct finding *finding =
        context_report(context, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE);
    finding->ts = crowding.from;
    finding->dur = crowding.to - crowding.from;
    finding->cost = (int64_t)((double)length * CLAMP(jvm * others, 0, 1));
    finding_summary(finding, "The host was busy: other processes took %s of its processors",
                    spell_percent(others).text);
    finding_evidence(finding,
                     "The machine was full in %s of %s, while this JVM used %s. Every pause and "
                     "wait then took longer than it need have.",
                     spell_count(crowding.crowded).text,
                     spell_amount(crowding.readings, "reading").text, spell_percent(jvm).text);
    finding_next(finding, "Look at the neighbours (top; tine report system-processes), or reserve "
                          "processors for this JVM.");
    finding_jump_to_events(finding, reading->type->name);
}

const struct rule busy_host_rule = {
    .kind = "busy-host", .types = RULE_TYPES("jdk.CPULoad"), .examine = examine};
