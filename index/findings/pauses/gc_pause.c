/* Collections that stopped the application for long or often: one finding for each reason. */
#include "index/findings/pauses/collections.h"

/* With this much of the heap in use after a full collection, it is as good as full. */
#define TIGHT_SHARE 0.6

enum {
    OUTLIER_FACTOR = 10
};

struct limit {
    int64_t longest; /* one pause of this length is enough, */
    int64_t sum;     /* and so is this much in all, if it is this share of the time */
    double share;
};

/* Young collections are the price of allocating, so they are allowed more than the avoidable. */
static const struct limit ordinary_limits[] = {
    [SEVERITY_NOTE] = {FELT_DELAY, 300 * MILLISECOND, 0.04},
    [SEVERITY_PROBLEM] = {500 * MILLISECOND, 500 * MILLISECOND, 0.10}};
static const struct limit avoidable_limits[] = {
    [SEVERITY_NOTE] = {50 * MILLISECOND, 50 * MILLISECOND, 0.005},
    [SEVERITY_PROBLEM] = {FELT_DELAY, 150 * MILLISECOND, 0.02}};

static bool passes(const struct context *context, const struct stops *stops, struct limit limit)
{
    return stops->longest >= limit.longest ||
           (stops->sum >= limit.sum && context_share(context, stops->sum) >= limit.share);
}

static void blame_cause(struct finding *finding, enum strength strength, const char *cause)
{
    finding_blame(finding, strength, NULL, (struct location){0}, cause);
}

static void tell_ordinary(G_GNUC_UNUSED struct context *context,
                          const struct collections *collections, struct finding *finding)
{
    const struct stops *stops = &collections->stops;
    const struct pause *worst = &stops->worst;
    finding_summary(finding, "Collections stopped the application for %s", spell_stops(stops).text);
    blame_cause(finding, STRENGTH_CERTAIN, worst->cause);
    if (worst->name)
        finding_evidence(finding, "The worst was \"%s\".", worst->name);
    if (worst->figures[FIGURE_HEAP_BEFORE] > 0 && worst->figures[FIGURE_HEAP_AFTER] >= 0)
        finding_evidence(finding, "It took the heap from %s to %s.",
                         spell_bytes((double)worst->figures[FIGURE_HEAP_BEFORE]).text,
                         spell_bytes((double)worst->figures[FIGURE_HEAP_AFTER]).text);
    if (stops->longest < FELT_DELAY)
        finding_next(finding,
                     "They are short but frequent: allocate less (tine report allocation-by-site), "
                     "or give the young generation more room with -Xmx or -Xmn.");
    else if (stops->count > 2 &&
             stops->longest / OUTLIER_FACTOR > (stops->sum - stops->longest) / (stops->count - 1))
        finding_next(finding,
                     "It is far longer than the rest, so look at the host for swapping, throttling "
                     "or a blocked log disk; -Xlog:gc+cpu,gc+phases shows where it went.");
    else
        finding_next(finding,
                     "A pause lasts as long as the survivors take to copy. Keep less alive, lower "
                     "-XX:MaxGCPauseMillis, or use a concurrent collector (-XX:+UseZGC).");
}

static void tell_requested(struct context *context, const struct collections *collections,
                           struct finding *finding)
{
    bool is_call = mentions(collections->cause, "System.gc|Requested by");
    finding_summary(finding, "%s stopped the application for %s",
                    is_call ? "System.gc()" : "Collections on request",
                    spell_stops(&collections->stops).text);
    const char *caller = blame_requester(context, collections, finding);
    if (mentions(caller, "java.nio.Bits|sun.rmi") || mentions(finding->thread, "GC Daemon"))
        finding_next(finding, "The JDK asks when direct memory runs out, and hourly for RMI: raise "
                              "-XX:MaxDirectMemorySize or sun.rmi.dgc.server.gcInterval.");
    else if (mentions(collections->cause, "Requested by"))
        finding_next(
            finding,
            "Remove the program's calls of System.gc(), or run with -X:gc:ignoreSystemGC=true.");
    else if (finding->method)
        finding_next(finding, "Remove the call, or run with -XX:+ExplicitGCInvokesConcurrent (G1) "
                              "or -XX:+DisableExplicitGC.");
    else
        finding_next(finding, "A recording on JDK 17 or later names the caller (jdk.SystemGC); "
                              "jcmd GC.run does it too. -XX:+DisableExplicitGC ignores the calls.");
}

static void tell_inspection(G_GNUC_UNUSED struct context *context,
                            const struct collections *collections, struct finding *finding)
{
    finding_summary(finding, "Inspecting the heap stopped the application for %s",
                    spell_stops(&collections->stops).text);
    blame_cause(finding, STRENGTH_CERTAIN, collections->cause);
    finding_next(finding,
                 "Each class histogram or heap dump forces a full collection. Find what asks for "
                 "them: jmap, jcmd, or jdk.ObjectCount in the recording's settings.");
}

static void tell_metaspace(struct context *context, const struct collections *collections,
                           struct finding *finding)
{
    finding_summary(finding, "Metaspace filled up, and collections took %s",
                    spell_stops(&collections->stops).text);
    blame_class_loader(context, collections, finding);
    finding_next(finding, "At start-up, raise -XX:MetaspaceSize. Later, reuse the class loaders, "
                          "proxies or scripts that are being made, or raise -XX:MaxMetaspaceSize.");
}

static void tell_humongous(struct context *context, const struct collections *collections,
                           struct finding *finding)
{
    finding_summary(finding, "Humongous allocations forced collections: %s",
                    spell_stops(&collections->stops).text);
    if (collections->full > 0)
        finding_evidence(finding, "Full collections: %s.", spell_count(collections->full).text);
    blame_large_allocator(context, collections, finding);
    finding_next(finding,
                 "Allocate in pieces under half a G1 region or reuse the buffers, or raise "
                 "-XX:G1HeapRegionSize and -Xmx.%s",
                 finding->method ? ""
                                 : " To see the line, record jdk.ObjectAllocationOutsideTLAB.");
}

static void tell_no_room(struct context *context, const struct collections *collections,
                         struct finding *finding)
{
    int64_t limit = context_heap_limit(context);
    int64_t size = limit ? limit : collections->capacity;
    struct mean mean =
        collections->full > 0 ? collections->left_by_full : collections->left_by_others;
    double left = mean.sum / (double)MAX(mean.count, 1);
    double share = size > 0 ? left / (double)size : 0;
    struct spelling stops = spell_stops(&collections->stops);
    finding_evidence(finding, "Full collections: %s.", spell_count(collections->full).text);
    if (collections->failed > 0)
        finding_evidence(finding, "Others that found no room for survivors: %s.",
                         spell_count(collections->failed).text);
    if (share > 0)
        finding_evidence(finding, "On average they left %s in use, %s of %s.",
                         spell_bytes(left).text, spell_percent(share).text,
                         spell_bytes((double)size).text);
    if (share >= TIGHT_SHARE) {
        finding_summary(finding, "The heap is too small: collections took %s", stops.text);
        blame_cause(finding, STRENGTH_LIKELY, "heap too small");
        finding_next(finding, "Raise -Xmx to about %s, unless what is kept is a leak.",
                     spell_bytes(3 * left).text);
    } else if (collections->failed > collections->full) {
        finding_summary(finding, "Evacuation failures: survivors found no room, for %s",
                        stops.text);
        blame_cause(finding, STRENGTH_CERTAIN, "evacuation failure");
        finding_next(finding, "Raise -Xmx or -XX:G1ReservePercent, or start marking sooner with "
                              "-XX:InitiatingHeapOccupancyPercent.");
    } else {
        finding_summary(finding, "The old generation filled up: full collections took %s",
                        stops.text);
        blame_cause(finding, STRENGTH_CERTAIN, collections->stops.worst.cause);
        finding_next(finding, "Objects outlive the young generation and then die. Set -Xms to "
                              "-Xmx, enlarge the young generation (-Xmn), or use G1 or ZGC.");
    }
}

static void (*const tellers[REASON_COUNT])(struct context *, const struct collections *,
                                           struct finding *) = {
    [REASON_ORDINARY] = tell_ordinary,     [REASON_REQUESTED] = tell_requested,
    [REASON_INSPECTION] = tell_inspection, [REASON_METASPACE] = tell_metaspace,
    [REASON_HUMONGOUS] = tell_humongous,   [REASON_NO_ROOM] = tell_no_room};

static void examine(struct context *context)
{
    g_autofree struct gc_survey *survey = gc_survey_new(context);
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++) {
        const struct collections *collections = &survey->by_reason[reason];
        const struct stops *stops = &collections->stops;
        const struct limit *limits = reason == REASON_ORDINARY ? ordinary_limits : avoidable_limits;
        if (!passes(context, stops, limits[SEVERITY_NOTE]))
            continue;
        bool is_problem = passes(context, stops, limits[SEVERITY_PROBLEM]);
        struct finding *finding = stops_report(
            context, stops, is_problem ? SEVERITY_PROBLEM : SEVERITY_NOTE, survey->kind);
        if (survey->is_from_totals) {
            g_ptr_array_set_size(finding->jump.state, 0);
            finding_jump_to_events(finding, context_type(context, "jdk.GarbageCollection")->name);
        }
        stops_add_evidence(context, stops, finding);
        tellers[reason](context, collections, finding);
    }
}

const struct rule gc_pause_rule = {
    .kind = "gc-pause",
    .types = RULE_TYPES("jdk.EvacuationFailed", "jdk.PromotionFailed", "jdk.SystemGC",
                        "jdk.MetaspaceAllocationFailure", "jdk.ObjectAllocationOutsideTLAB",
                        "jdk.AllocationRequiringGC", "jdk.ObjectAllocationSample"),
    .add_types = meanings_add_state_types,
    .examine = examine,
};
