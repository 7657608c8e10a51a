/* What the Timeline and Threads ask, over summaries and rows alike, against a list of the events.
 */
#include "index/filter/filter.h"
#include "index/query/density.h"
#include "index/query/durations.h"
#include "index/query/find.h"
#include "index/query/thread_totals.h"
#include "index/query/timeline.h"
#include "tests/support/recorder.h"
#include "tests/support/traces.h"

enum {
    THREADS = 5,
    EVENTS = 150000,
    COLUMNS = 60,
    QUESTIONS = 25,
    LENGTH = 1000000000
};

static const struct {
    const char *name;
    enum state state;
} kinds[] = {{"jdk.ThreadPark", STATE_WAITING}, {"jdk.JavaMonitorEnter", STATE_BLOCKED}};

struct modelled {
    int64_t ts, dur;
    unsigned kind, thread;
};

struct model {
    struct modelled events[EVENTS];
    struct test_trace *trace;
    uint32_t feedlet_of[THREADS];
};

static unsigned declare_threads(struct recorder *recorder)
{
    unsigned type = recorder_declare(recorder, "java.lang.Thread", ROLE_VALUE);
    recorder_add_field(recorder, type, "javaThreadId", TYPE_LONG, 0);
    for (unsigned thread = 0; thread < THREADS; thread++) {
        recorder_put_number(recorder, thread + 1, 8);
        recorder_end_entry(recorder, type, thread + 1);
    }
    return type;
}

/* Mostly short events, a little out of order, and now and then a very long one. */
static struct modelled invent_event(GRand *random, unsigned number)
{
    int longest = g_rand_int_range(random, 0, 3000) == 0 ? LENGTH / 3 : 20000;
    return (struct modelled){.ts = (int64_t)number * (LENGTH / EVENTS) +
                                   g_rand_int_range(random, 0, 900000),
                             .dur = g_rand_int_range(random, 1, longest),
                             .kind = g_rand_int_range(random, 0, 4) == 0,
                             .thread = (unsigned)g_rand_int_range(random, 0, THREADS)};
}

static const char *record_events(struct model *model, GRand *random)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 1);
    unsigned thread_type = declare_threads(recorder);
    unsigned types[G_N_ELEMENTS(kinds)];
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        types[kind] = recorder_declare(recorder, kinds[kind].name, ROLE_EVENT);
        recorder_add_field(recorder, types[kind], "startTime", TYPE_LONG, TRAIT_MOMENT);
        recorder_add_field(recorder, types[kind], "duration", TYPE_LONG, TRAIT_SPAN);
        recorder_add_field(recorder, types[kind], "eventThread", thread_type, TRAIT_POOLED);
    }
    for (unsigned i = 0; i < EVENTS; i++) {
        struct modelled *event = &model->events[i];
        *event = invent_event(random, i);
        recorder_put_number(recorder, (uint64_t)event->ts, 8);
        recorder_put_number(recorder, (uint64_t)event->dur, 8);
        recorder_put_number(recorder, event->thread + 1, 8);
        recorder_end_event(recorder, types[event->kind]);
        event->ts += PLAIN_CHUNK.start_ts;
    }
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(recorder, file);
    return test_write_file("lanes.jfr", file->data, file->len);
}

static int64_t overlap(const struct modelled *event, int64_t from, int64_t to)
{
    return MAX(MIN(event->ts + event->dur, to) - MAX(event->ts, from), 0);
}

static void check_totals(const struct model *model, const struct selection *selection)
{
    struct thread_total expected[THREADS] = {0};
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++) {
        struct thread_total *total = &expected[event->thread];
        int64_t time = overlap(event, selection->from, selection->to);
        total->events += event->ts >= selection->from && event->ts < selection->to;
        total->time[kinds[event->kind].state] += time;
        total->longest = MAX(total->longest, time > 0 ? event->dur : 0);
    }
    g_autofree struct thread_total *totals =
        thread_totals_compute(model->trace->snapshot, selection, NULL, NULL);
    for (unsigned thread = 0; thread < THREADS; thread++)
        g_assert_cmpint(
            memcmp(&totals[model->feedlet_of[thread]], &expected[thread], sizeof *totals), ==, 0);
}

static double blocked_columns(const struct model *model, const struct axis *axis, int first,
                              int end)
{
    int64_t from = axis_time(axis, first);
    int64_t to = axis_time(axis, end);
    int64_t time = 0;
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++)
        time += event->thread == 0 && event->kind == 1 ? overlap(event, from, to) : 0;
    return (double)time * axis_columns_per_nanosecond(axis);
}

/* Merged rows may smear by two columns, so the time up to a column is checked within that. */
static void check_timeline(const struct model *model, const struct selection *selection, int end)
{
    uint16_t lane_of_feedlet[THREADS + 1];
    for (uint32_t id = 0; id <= THREADS; id++)
        lane_of_feedlet[id] = id == model->feedlet_of[0] ? 0 : LANE_NOT_SHOWN;
    struct timeline_question question = {
        {selection->from, selection->to, COLUMNS}, 1, lane_of_feedlet};
    struct timeline *timeline =
        timeline_compute(model->trace->snapshot, selection, &question, NULL);
    double covered = 0;
    for (int column = 0; column < end; column++)
        covered += timeline->cells[column].covered[STATE_BLOCKED];
    g_assert_cmpfloat(covered, >=, blocked_columns(model, &question.axis, 2, end - 2) * 0.999);
    g_assert_cmpfloat(covered, <=, blocked_columns(model, &question.axis, -2, end + 2) * 1.001);
    timeline_free(timeline);
}

static void check_density(const struct model *model, const struct selection *selection)
{
    const struct axis axis = {selection->from, selection->to, COLUMNS};
    uint64_t expected[COLUMNS] = {0};
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++)
        if (event->ts >= axis.from && event->ts < axis.to)
            expected[axis_column(&axis, event->ts)]++;
    g_autofree uint64_t *counts = density_compute(model->trace->snapshot, selection, &axis, NULL);
    g_assert_cmpint(memcmp(counts, expected, sizeof expected), ==, 0);
}

static void check_finding(const struct model *model, const struct selection *selection)
{
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    int64_t longest = 0;
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++) {
        bool starts = event->ts >= selection->from && event->ts < selection->to;
        first = starts ? MIN(first, event->ts) : first;
        last = starts ? MAX(last, event->ts) : last;
        if (event->kind == 1 && overlap(event, selection->from, selection->to) > 0)
            longest = MAX(longest, event->dur);
    }
    const struct snapshot *snapshot = model->trace->snapshot;
    struct find_question question = {
        .goal = FIND_FIRST, .from = selection->from, .to = selection->to};
    g_assert_cmpint(find_event(snapshot, selection, &question, NULL).ts, ==, first);
    question.goal = FIND_LAST;
    g_assert_cmpint(find_event(snapshot, selection, &question, NULL).ts, ==, last);
    question.goal = FIND_LONGEST;
    g_assert_cmpint(find_event(snapshot, selection, &question, NULL).dur, ==, longest);
}

static void check_durations(const struct model *model, const struct selection *selection)
{
    uint64_t bars[DURATION_BARS] = {0};
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++) {
        unsigned bar = 0;
        if (event->kind != 1 || event->ts < selection->from || event->ts >= selection->to)
            continue;
        while (duration_bar_start(bar + 1) <= event->dur)
            bar++;
        bars[bar]++;
    }
    g_autoptr(GArray) found = durations_compute(model->trace->snapshot, selection, NULL);
    const struct durations *blocked = &g_array_index(found, struct durations, 0);
    g_assert_cmpstr(blocked->type->name, ==, kinds[1].name);
    g_assert_cmpint(memcmp(blocked->bars, bars, sizeof bars), ==, 0);
}

static void open_model(struct model *model, GRand *random)
{
    model->trace = test_trace_open(record_events(model, random));
    const struct snapshot *snapshot = model->trace->snapshot;
    g_assert_nonnull(snapshot->blocks[0].block->summary);
    for (uint32_t id = 1; id <= THREADS; id++)
        model->feedlet_of[snapshot_feedlet(snapshot, id)->java_id - 1] = id;
}

/* Asks about a random range of a length that goes by the question's number, and returns it. */
static struct selection check_lanes(const struct model *model, GRand *random, int question,
                                    const struct filter *filter)
{
    int length = LENGTH >> question % 10;
    int64_t from = PLAIN_CHUNK.start_ts + g_rand_int_range(random, 0, LENGTH - length + 1);
    const struct selection selection = {.from = from, .to = from + length, .filter = filter};
    check_totals(model, &selection);
    check_timeline(model, &selection, g_rand_int_range(random, COLUMNS / 2, COLUMNS + 1));
    check_density(model, &selection);
    return selection;
}

static void answers_match_the_events_at_every_zoom(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree struct model *model = g_new0(struct model, 1);
    open_model(model, random);
    g_autoptr(TestTrace) trace = model->trace;
    for (int question = 0; question < QUESTIONS; question++) {
        const struct selection selection = check_lanes(model, random, question, NULL);
        check_finding(model, &selection);
        check_durations(model, &selection);
    }
}

/* From most rows to hardly any. Each is tried again as if the trace were too large to keep much. */
static void answers_match_the_events_under_a_filter(void)
{
    static const int limits[] = {2000, 17000, 19950};
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autofree struct model *model = g_new0(struct model, 1);
    open_model(model, random);
    g_autoptr(TestTrace) trace = model->trace;
    for (size_t round = 0; round < 2 * G_N_ELEMENTS(limits); round++) {
        g_autofree char *text = g_strdup_printf("dur > %dns", limits[round / 2]);
        g_autoptr(Filter) filter = filter_compile(text, trace->snapshot, NULL);
        g_assert_nonnull(filter);
        trace->snapshot->event_count = round % 2 ? UINT64_C(1) << 40 : EVENTS;
        for (struct modelled *event = model->events; event < model->events + EVENTS; event++)
            if (event->dur <= limits[round / 2])
                event->ts = 0;
        for (int question = 0; question < 10; question++)
            check_lanes(model, random, question, filter);
    }
}

static void every_bound_starts_its_bar(void)
{
    for (unsigned bar = 1; bar < DURATION_BARS; bar++) {
        g_assert_cmpuint(duration_bar_of(duration_bar_start(bar)), ==, bar);
        g_assert_cmpuint(duration_bar_of(duration_bar_start(bar) - 1), ==, bar - 1);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/lanes/answers", answers_match_the_events_at_every_zoom);
    g_test_add_func("/lanes/filtered", answers_match_the_events_under_a_filter);
    g_test_add_func("/lanes/bars", every_bound_starts_its_bar);
    return g_test_run();
}
