/* Safepoints that are no collections, and whose own work took long. */
#include "index/findings/pauses/rules.h"
#include "index/pauses/lookup.h"

#define NOTABLE_SHARE 0.02
#define HARMFUL_SHARE 0.05

static const struct advice {
    const char *operations, *next;
    int64_t
        tolerated; /* one pause; half of it is worth a note. More for what comes with starting. */
} advice[] = {
    {"JFR",
     "The recorder did this itself. Leave path-to-gc-roots off unless you are hunting a leak.",
     2 * SECOND},
    {"RedefineClasses",
     "An agent or the recorder was instrumenting classes. Attach agents at start-up, before "
     "traffic.",
     SECOND},
    {"ThreadDump|PrintThreads|FindDeadlocks|GetAllStackTraces|GetThreadListStackTraces",
     "Something polls for stacks or deadlocks. Poll less often, limit the depth, or sample with a "
     "recording.",
     FELT_DELAY},
    {"Bias", "Run with -XX:-UseBiasedLocking.", FELT_DELAY},
    {"HeapDump|HeapInspection|HeapWalk|HeapIterate",
     "Take heap dumps and class histograms only out of service; look for jmap, jcmd or an agent.",
     FELT_DELAY},
    {"Deoptimize", "Compiled code is being thrown away: see tine report deoptimizations-by-site.",
     FELT_DELAY},
    {NULL, "Find what asks for this operation; -Xlog:safepoint*=debug shows where its time goes.",
     FELT_DELAY},
};

static const struct advice *advice_for(const char *operation)
{
    const struct advice *found = advice;
    while (found->operations && !mentions(operation, found->operations))
        found++;
    return found;
}

static void report(struct context *context, const struct stops *stops)
{
    const char *name = stops->worst.name;
    const struct advice *told = advice_for(name);
    bool is_problem =
        stops->longest >= told->tolerated ||
        (stops->sum >= 2 * told->tolerated && context_share(context, stops->sum) >= HARMFUL_SHARE);
    struct finding *finding = stops_report(
        context, stops, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE, PAUSE_SAFEPOINT);
    const char *caller = context_thread(context, pause_caller(context, &stops->worst));
    finding_blame(finding, STRENGTH_CERTAIN, caller, (struct location){0}, name);
    finding_summary(finding, "%s stopped the application for %s", name, spell_stops(stops).text);
    finding_evidence(finding, "This is the operation's own time, after all threads had stopped.");
    stops_add_evidence(context, stops, finding);
    finding_next(finding, "%s", told->next);
}

/* gc-pause tells of an inspection that is a collection too. */
static bool is_told_elsewhere(struct context *context, const struct stops *stops)
{
    const char *name = stops->worst.name;
    if (!mentions(name, "HeapInspection|HeapDump"))
        return is_collection(name);
    g_autoptr(GArray) within = pauses_gc_within(context->snapshot, &stops->worst);
    return within->len > 0 &&
           pause_total(&g_array_index(within, struct pause, 0)) * 2 > stops->longest;
}

static void examine(struct context *context)
{
    struct pause_query query = context_pause_query(context, PAUSE_SAFEPOINT);
    g_autoptr(PauseReader) reader = pause_reader_of(&query, BASIC_FIGURES);
    g_autoptr(GPtrArray) operations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        struct stops *stops = g_hash_table_lookup(by_name, pause->name);
        if (!stops) {
            g_ptr_array_add(operations, stops = g_new0(struct stops, 1));
            g_hash_table_insert(by_name, (gpointer)pause->name, stops);
        }
        stops_add(stops, pause, time_at_safepoint(pause));
    }
    for (unsigned i = 0; i < operations->len; i++) {
        const struct stops *stops = operations->pdata[i];
        int64_t tolerated = advice_for(stops->worst.name)->tolerated;
        bool is_notable =
            stops->longest >= tolerated / 2 ||
            (stops->sum >= tolerated && context_share(context, stops->sum) >= NOTABLE_SHARE);
        if (is_notable && stops->worst.name && !is_told_elsewhere(context, stops))
            report(context, stops);
    }
}

const struct rule vm_operation_rule = {.kind = "vm-operation", .examine = examine};
