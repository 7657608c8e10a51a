#include "index/pauses/notices.h"

#include "index/pauses/accounts.h"

#include <inttypes.h>

#define HOW_TO_LOG "-Xlog:safepoint (JDK 9 and later) or -XX:+PrintGCApplicationStoppedTime (JDK 8)"

/* What one JVM's blocks show. */
struct survey {
    uint32_t jvm_id;
    uint64_t events[PART_COUNT];
    int64_t last_pause_end;
    bool has_exact_log;
    int64_t counted_operations;
    struct pause unfinished; /* the latest that names an operation or a thread; else no jvm_id */
};

const char *notice_kind_name(enum notice_kind kind)
{
    static const char *const names[] = {[NOTICE_STUCK] = "stuck",
                                        [NOTICE_UNRELATED_CLOCKS] = "unrelated-clocks",
                                        [NOTICE_SEVERAL_JVMS] = "several-jvms",
                                        [NOTICE_UNREADABLE] = "unreadable",
                                        [NOTICE_MISSING] = "missing",
                                        [NOTICE_LOWER_BOUNDS] = "lower-bounds",
                                        [NOTICE_NO_CLOCK] = "no-clock",
                                        [NOTICE_GC_ONLY] = "gc-only",
                                        [NOTICE_NO_PAUSES] = "no-pauses"};
    return names[kind];
}

G_GNUC_PRINTF(4, 5)
static struct pause_notice *add(GArray *notices, enum notice_kind kind, uint32_t jvm_id,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct pause_notice notice = {kind, jvm_id, FIGURE_NONE, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(notices, notice);
    return &g_array_index(notices, struct pause_notice, notices->len - 1);
}

static void survey_blocks(struct survey *survey, struct scan *scan,
                          const struct block_ref *const *blocks, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const struct meaning *meaning = blocks[i]->type->meaning;
        survey->events[meaning->pause_part] += blocks[i]->block->rows;
        if (meaning->is_pause)
            survey->last_pause_end = MAX(survey->last_pause_end, blocks[i]->block->last_end);
        survey->has_exact_log |= parts_have_exact_totals(blocks[i]);
    }
    const struct part_source source = {scan, blocks, count, BASIC_FIGURES, INT64_MIN};
    g_autoptr(Parts) parts = parts_new(&source, ROLE(PART_UNFINISHED) | ROLE(PART_SUMMARY));
    for (const struct part *part; (part = parts_next(parts));) {
        survey->counted_operations = MAX(survey->counted_operations, part->extras[EXTRA_ID]);
        if (part->pause.name || part->pause.late_threads)
            survey->unfinished = part->pause;
    }
}

static void notice_stuck(GArray *notices, const struct survey *survey)
{
    const struct pause *pause = &survey->unfinished;
    if (!pause->jvm_id || survey->last_pause_end > pause->ts + MILLISECOND)
        return;
    struct pause_notice *notice;
    if (pause->name)
        notice = add(notices, NOTICE_STUCK, survey->jvm_id,
                     "The log ends while the JVM is stuck in a safepoint for %s.", pause->name);
    else if (survey->events[PART_SAFEPOINT] > 0)
        notice = add(notices, NOTICE_STUCK, survey->jvm_id,
                     "The log ends while the JVM is stuck: it is still waiting for \"%s\" to reach "
                     "a safepoint.",
                     pause->late_threads);
    else
        notice = add(notices, NOTICE_STUCK, survey->jvm_id,
                     "The JVM may be stuck: it timed out waiting for \"%s\" to reach a safepoint, "
                     "and the log does not show that safepoint end.",
                     pause->late_threads);
    notice->ts = pause->ts;
}

static void notice_sources(GArray *notices, const struct survey *survey)
{
    const uint64_t *events = survey->events;
    bool is_recorded = events[PART_BEGIN] + events[PART_OPERATION] > 0;
    if (survey->has_exact_log)
        return;
    if (events[PART_SAFEPOINT] > 0)
        add(notices, NOTICE_LOWER_BOUNDS, survey->jvm_id,
            "Totals are lower bounds: the statistics table cuts each phase to whole milliseconds. "
            "-XX:+PrintGCApplicationStoppedTime gives exact ones.");
    else if (is_recorded && events[PART_END] == 0)
        add(notices, NOTICE_LOWER_BOUNDS, survey->jvm_id,
            "Totals are lower bounds: the recording has no jdk.SafepointEnd, and by default "
            "nothing under 10 ms. "
            "Record with settings=profile,jdk.SafepointEnd#enabled=true or open a -Xlog:safepoint "
            "log with it.");
    else if (!is_recorded && events[PART_GC_PAUSE] + events[PART_GC_PHASE] > 0)
        add(notices, NOTICE_GC_ONLY, survey->jvm_id,
            "There are only GC pauses, which leave out the time to reach each safepoint and all "
            "other safepoints. Log those with " HOW_TO_LOG ".");
}

static void notice_gaps(GArray *notices, const struct survey *survey, const struct jvm *jvm)
{
    uint64_t logged = survey->events[PART_SAFEPOINT];
    if ((uint64_t)survey->counted_operations > logged)
        add(notices, NOTICE_MISSING, survey->jvm_id,
            "The JVM counted %" PRId64 " operations but the log has %" PRIu64
            " of them: it is partial, or "
            "-XX:PrintSafepointStatisticsTimeout left out the quick ones.",
            survey->counted_operations, logged);
    if (survey->events[PART_UNREADABLE] > 0)
        add(notices, NOTICE_UNREADABLE, survey->jvm_id,
            "Lines that look like records but cannot be read: %" PRIu64
            ". The report unreadable-lines lists them.",
            survey->events[PART_UNREADABLE]);
    if (jvm->clock == CLOCK_NONE && !jvm->log.is_supplement)
        add(notices, NOTICE_NO_CLOCK, survey->jvm_id,
            "The log has no time stamps, so times are the running sum of its figures.");
}

char *unrelated_clocks_notice(const struct snapshot *snapshot)
{
    unsigned count = 0;
    unsigned undated = 0;
    for (unsigned i = 0; i < snapshot->jvms->len; i++) {
        const struct jvm *jvm = &g_array_index(snapshot->jvms, struct jvm, i);
        count += !jvm->log.is_supplement;
        undated += !jvm->log.is_supplement && jvm->clock != CLOCK_WALL;
    }
    if (count < 2 || undated == 0)
        return NULL;
    return g_strdup_printf(
        "The clocks cannot be related: %u of the %u JVMs logged no dates, so each counts from its "
        "own start "
        "and is kept apart. Log with the `time` decorator or -XX:+PrintGCDateStamps.",
        undated, count);
}

static void notice_jvms(GArray *notices, const struct snapshot *snapshot)
{
    g_autofree char *clocks = unrelated_clocks_notice(snapshot);
    if (clocks)
        add(notices, NOTICE_UNRELATED_CLOCKS, 0, "%s", clocks);
    else if (snapshot->jvms->len > 1)
        add(notices, NOTICE_SEVERAL_JVMS, 0,
            "The traces are of %u JVMs, whose figures are kept apart.", snapshot->jvms->len);
}

static void notice_dropped_lines(GArray *notices, const struct trace_view *trace)
{
    for (unsigned i = 0; i < trace->properties->len; i++) {
        const struct property *property = &g_array_index(trace->properties, struct property, i);
        if (strcmp(property->key, "lines dropped") == 0)
            add(notices, NOTICE_MISSING, 0, "%s: %s.", trace_name(trace->trace), property->value);
    }
}

static int compare_kinds(gconstpointer left, gconstpointer right)
{
    return (int)((const struct pause_notice *)left)->kind -
           (int)((const struct pause_notice *)right)->kind;
}

static void notice_clear(struct pause_notice *notice)
{
    g_free(notice->text);
}

static void notice_each_jvm(GArray *notices, const struct snapshot *snapshot)
{
    g_autoptr(Scan) scan = scan_new(snapshot, &SELECT_ALL);
    g_autoptr(GPtrArray) all = parts_find_blocks(snapshot, 0, ~ROLE(PART_NONE));
    const struct block_ref *const *blocks = (const struct block_ref *const *)all->pdata;
    for (unsigned first = 0, count; first < all->len; first += count) {
        count = parts_count_of_jvm(blocks + first, all->len - first);
        struct survey survey = {.jvm_id = blocks[first]->jvm_id, .last_pause_end = INT64_MIN};
        survey_blocks(&survey, scan, blocks + first, count);
        notice_stuck(notices, &survey);
        notice_sources(notices, &survey);
        notice_gaps(notices, &survey,
                    &g_array_index(snapshot->jvms, struct jvm, survey.jvm_id - 1));
    }
}

GArray *pause_notices(const struct snapshot *snapshot)
{
    GArray *notices = g_array_new(false, false, sizeof(struct pause_notice));
    g_array_set_clear_func(notices, (GDestroyNotify)notice_clear);
    notice_each_jvm(notices, snapshot);
    notice_jvms(notices, snapshot);
    for (unsigned i = 0; i < snapshot->trace_count; i++)
        notice_dropped_lines(notices, &snapshot->traces[i]);
    if (!pauses_exist(snapshot, 0, PAUSE_SAFEPOINT) && !pauses_exist(snapshot, 0, PAUSE_GC))
        add(notices, NOTICE_NO_PAUSES, 0,
            "No pauses were recorded. Record with -XX:StartFlightRecording=settings=profile, or "
            "log with " HOW_TO_LOG ".");
    g_array_sort(notices, compare_kinds);
    return notices;
}
