/* The JVM ran out of memory or crashed. It makes its errors in advance, so they leave no throw. */
#include "index/findings/system/rules.h"

static const struct sign {
    const char *type;
    const char *field, *value; /* the event counts if the field is this, or if there is no field */
    const char *summary, *next;
} signs[] = {
    {"jdk.MetaspaceOOM", NULL, NULL, "Metaspace ran out",
     "Look for class loaders that are never released (tine report class-loaders), or raise "
     "-XX:MaxMetaspaceSize."},
    {"jdk.HeapDump", "onOutOfMemoryError", "true", "The heap ran out, and the JVM dumped it",
     "Open the heap dump to see what was kept. If that is all needed, raise -Xmx."},
    {"jdk.DumpReason", "reason", "Out of Memory",
     "The JVM ran out of memory, and wrote this recording",
     "See what was kept (the Memory view), and run with -XX:+HeapDumpOnOutOfMemoryError."},
    {"jdk.DumpReason", "reason", "Crash", "The JVM crashed, and wrote this recording",
     "Read the hs_err_pid file beside it. The last events show what led up to the crash."},
};

static void look_for(struct context *context, const struct sign *sign)
{
    g_autoptr(Reading) reading = reading_open(context, sign->type, SCOPE_SELECTED);
    while (reading_next(reading)) {
        if (sign->field && g_strcmp0(reading_text(reading, sign->field), sign->value) != 0)
            continue;
        struct finding *finding = context_report(context, SEVERITY_PROBLEM);
        struct location site = reading_site(reading);
        finding->ts = reading->ts;
        finding->cost = cost_of_stop(context_span(context));
        finding_summary(finding, "%s", sign->summary);
        finding_evidence(finding, "The recording has a %s event.", sign->type);
        if (site.method)
            finding_evidence(finding, "It struck in %s, which need not be what used the memory.",
                             site.method);
        finding_next(finding, "%s", sign->next);
        finding_jump_to_events(finding, reading->type->name);
        return;
    }
}

static void examine(struct context *context)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        look_for(context, &signs[i]);
}

const struct rule fatal_error_rule = {
    .kind = "fatal-error",
    .types = RULE_TYPES("jdk.MetaspaceOOM", "jdk.HeapDump", "jdk.DumpReason"),
    .examine = examine};
