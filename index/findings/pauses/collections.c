#include "index/findings/pauses/collections.h"

/* A full collection this soon after a failed humongous allocation is part of it. */
#define AT_ONCE (200 * MILLISECOND)

/* What a name and a cause say. Pauses come in long runs of the same, so the last is kept. */
struct verdict {
    const char *name, *cause;
    enum gc_reason reason;
    bool is_full, has_failed;
};

struct sorter {
    struct gc_survey *survey;
    GHashTable *failed_ids;
    struct verdict verdict;
    int64_t humongous_until;
};

static enum gc_reason reason_of(const char *cause)
{
    if (mentions(cause, "System.gc|SystemGC|Requested by|Diagnostic "
                        "Command|ForceGarbage|CollectFull|GCCollect"))
        return REASON_REQUESTED;
    if (mentions(cause, "Heap Inspection|Heap Dump"))
        return REASON_INSPECTION;
    if (mentions(cause, "Metadata|Last ditch|Permanent Generation"))
        return REASON_METASPACE;
    return mentions(cause, "Humongous") ? REASON_HUMONGOUS : REASON_ORDINARY;
}

static struct verdict judge(const char *name, const char *cause)
{
    return (struct verdict){
        name, cause, reason_of(cause ? cause : name),
        .is_full = mentions(name, "Full|SerialOld|ParallelOld|PSMarkSweep|Degenerated"),
        .has_failed = mentions(name, "Evacuation Failure|to-space|promotion failed|mode failure")};
}

static void note_heap(struct collections *collections, const struct pause *pause, bool is_full)
{
    struct mean *left = is_full ? &collections->left_by_full : &collections->left_by_others;
    collections->capacity = MAX(collections->capacity, pause->figures[FIGURE_HEAP_CAPACITY]);
    if (pause->figures[FIGURE_HEAP_AFTER] > 0) {
        left->sum += (double)pause->figures[FIGURE_HEAP_AFTER];
        left->count++;
    }
}

static void sort_pause(struct sorter *sorter, const struct pause *pause, int64_t length)
{
    if (pause->name != sorter->verdict.name || pause->cause != sorter->verdict.cause)
        sorter->verdict = judge(pause->name, pause->cause);
    struct verdict verdict = sorter->verdict;
    verdict.has_failed |=
        g_hash_table_contains(sorter->failed_ids, GSIZE_TO_POINTER(pause->figures[FIGURE_GC_ID]));
    enum gc_reason reason = verdict.reason;
    if (reason == REASON_ORDINARY && (verdict.is_full || verdict.has_failed))
        reason = verdict.is_full && pause->ts < sorter->humongous_until ? REASON_HUMONGOUS
                                                                        : REASON_NO_ROOM;
    sorter->humongous_until = reason == REASON_HUMONGOUS ? pause_end(pause) + AT_ONCE : INT64_MIN;

    struct collections *collections = &sorter->survey->by_reason[reason];
    stops_add(&collections->stops, pause, length);
    collections->full += verdict.is_full;
    collections->failed += verdict.has_failed && !verdict.is_full;
    note_heap(collections, pause, verdict.is_full);
    if (reason == verdict.reason && !collections->cause)
        collections->cause = pause->cause;
    if (collections->example_count < MOST_EXAMPLES)
        collections->examples[collections->example_count++] = *pause;
}

static GHashTable *read_failed_ids(struct context *context)
{
    static const char *const types[] = {"jdk.EvacuationFailed", "jdk.PromotionFailed", NULL};
    GHashTable *ids = g_hash_table_new(NULL, NULL);
    for (const char *const *type = types; *type; type++) {
        g_autoptr(Reading) reading = reading_open(context, *type, SCOPE_RANGE);
        while (reading_next(reading))
            g_hash_table_add(ids, GSIZE_TO_POINTER(reading_integer(reading, "gcId", -1)));
    }
    return ids;
}

/* A collection's duration includes concurrent work, so only its pauses count. */
static void sort_totals(struct sorter *sorter, struct context *context)
{
    g_autoptr(Reading) reading = reading_open(context, "jdk.GarbageCollection", SCOPE_SELECTED);
    while (reading_next(reading)) {
        struct pause pause = {.ts = reading->ts,
                              .name = reading_text(reading, "name"),
                              .cause = reading_text(reading, "cause")};
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
            pause.figures[figure] = FIGURE_NONE;
        pause.figures[FIGURE_TOTAL] =
            CLAMP(reading_integer(reading, "sumOfPauses", 0), 0, reading->dur);
        pause.figures[FIGURE_GC_ID] = reading_integer(reading, "gcId", FIGURE_NONE);
        sort_pause(sorter, &pause, pause_total(&pause));
    }
}

static void sort_pauses(struct sorter *sorter, struct context *context)
{
    struct gc_survey *survey = sorter->survey;
    struct pause_query query = context_pause_query(context, survey->kind);
    g_autoptr(PauseReader) reader = pause_reader_new(&query);
    for (const struct pause *pause; (pause = pause_reader_next(reader));)
        if (survey->kind == PAUSE_GC || is_collection(pause->name))
            sort_pause(sorter, pause, time_at_safepoint(pause));
}

struct gc_survey *gc_survey_new(struct context *context)
{
    struct gc_survey *survey = g_new0(struct gc_survey, 1);
    g_autoptr(GHashTable) failed_ids = read_failed_ids(context);
    struct sorter sorter = {survey, failed_ids, .humongous_until = INT64_MIN};
    bool has_pauses = pauses_exist(context->snapshot, context->jvm_id, PAUSE_GC);
    survey->kind = has_pauses ? PAUSE_GC : PAUSE_SAFEPOINT;
    survey->is_from_totals = !has_pauses && context_type(context, "jdk.GarbageCollection");
    if (survey->is_from_totals)
        sort_totals(&sorter, context);
    else
        sort_pauses(&sorter, context);
    return survey;
}
