/* Events that the JDK's own settings record, and that this recording switched off. */
#include "index/findings/system/rules.h"

/* Those that are off by default go unsaid, or every recording would have this note. */
static const char *const stock_types[] = {"jdk.ExecutionSample",
                                          "jdk.CPULoad",
                                          "jdk.ObjectAllocationSample",
                                          "jdk.GCPhasePause",
                                          "jdk.GCHeapSummary",
                                          "jdk.JavaMonitorEnter",
                                          "jdk.ThreadPark",
                                          "jdk.SocketRead",
                                          "jdk.FileRead",
                                          NULL};

static bool is_switched_off(struct context *context, const struct topic *topic)
{
    /* The rules about pauses make do with the totals of whole collections. */
    if (strcmp(topic->types[0], "jdk.GCPhasePause") == 0 &&
        context_type(context, "jdk.GarbageCollection"))
        return false;
    return g_strv_contains(stock_types, topic->types[0]) &&
           context_settings(context, topic->types[0]).state == SWITCH_OFF &&
           topic_missing_type(topic, context->snapshot);
}

static void examine(struct context *context)
{
    if (!context_type(context, "jdk.ActiveSetting") || context->jvm->is_from_agent)
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    int64_t count = 0;
    for (const struct topic *topic = topics; topic->name; topic++)
        if (is_switched_off(context, topic))
            g_string_append_printf(names, "%s%s", count++ ? ", " : "", topic->name);
    if (count == 0)
        return;
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding_summary(finding, "Trouble could be missed: %s switched off",
                    count == 1 ? "a useful event was" : "useful events were");
    finding_evidence(finding, "Not recorded: %s.", names->str);
    finding_next(finding, "Record with settings=default or settings=profile. tine summary gives "
                          "the setting for each.");
}

const struct rule missing_events_rule = {.kind = "recording", .examine = examine};
