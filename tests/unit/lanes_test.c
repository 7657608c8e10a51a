/* What the Timeline and Threads ask, over summaries and rows alike, against a list of events. */
#include "index/filter/filter.h"
#include "index/query/density.h"
#include "index/query/durations.h"
#include "index/query/find.h"
#include "index/query/period.h"
#include "index/query/thread_totals.h"
#include "index/query/timeline.h"
#include "tests/support/recorder.h"
#include "tests/support/traces.h"

enum {
    THREADS = 5,
    EVENTS = 150000,
    COLUMNS = 60,
    HALVINGS = 10,
    READINGS = 12,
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

/* What is selected besides a range: events longer than `dur` of the threads with a bit set. */
struct choice {
    const char *filter;
    int64_t dur;
    unsigned filtered_threads, chosen_threads; /* no bits for all */
};

struct model {
    struct modelled recorded[EVENTS];
    struct modelled events[EVENTS]; /* those that are not selected have been moved out of reach */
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
        struct modelled *event = &model->recorded[i];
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

static void check_count(const struct model *model, const struct selection *selection)
{
    uint64_t expected = 0;
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++)
        expected += event->kind == 0 && event->ts >= selection->from && event->ts < selection->to;
    const struct snapshot *snapshot = model->trace->snapshot;
    g_autofree uint64_t *counts = scan_count_by_type(snapshot, selection, NULL);
    g_assert_cmpuint(counts[snapshot_type(snapshot, kinds[0].name)->index], ==, expected);
}

static void check_finding(const struct model *model, const struct selection *selection)
{
    int64_t first = 0;
    int64_t last = 0;
    int64_t longest[G_N_ELEMENTS(kinds)] = {0};
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++) {
        bool starts = event->ts >= selection->from && event->ts < selection->to;
        first = starts && (!first || event->ts < first) ? event->ts : first;
        last = starts ? MAX(last, event->ts) : last;
        if (overlap(event, selection->from, selection->to) > 0)
            longest[event->kind] = MAX(longest[event->kind], event->dur);
    }
    const struct snapshot *snapshot = model->trace->snapshot;
    struct find_question question = {
        .goal = FIND_FIRST, .from = selection->from, .to = selection->to};
    g_assert_cmpint(find_event(snapshot, selection, &question, NULL).ts, ==, first);
    question.goal = FIND_LAST;
    g_assert_cmpint(find_event(snapshot, selection, &question, NULL).ts, ==, last);
    question.goal = FIND_LONGEST;
    g_assert_cmpint(find_event(snapshot, selection, &question, NULL).dur, ==,
                    longest[1] ?: longest[0]);
}

static struct durations expect_durations(const struct model *model,
                                         const struct selection *selection, unsigned kind)
{
    struct durations expected = {0};
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(int64_t));
    for (const struct modelled *event = model->events; event < model->events + EVENTS; event++) {
        unsigned bar = 0;
        if (event->kind != kind || event->ts < selection->from || event->ts >= selection->to)
            continue;
        while (duration_bar_start(bar + 1) <= event->dur)
            bar++;
        expected.bars[bar]++;
        expected.total += event->dur;
        g_array_append_val(all, event->dur);
    }
    g_array_sort(all, compare_moments);
    if (all->len > 0)
        expected.distribution =
            (struct distribution){all->len, g_array_index(all, int64_t, (all->len + 1) / 2 - 1),
                                  g_array_index(all, int64_t, (all->len * 99 + 99) / 100 - 1),
                                  g_array_index(all, int64_t, all->len - 1)};
    return expected;
}

/* Blocking comes before waiting. There are enough waits for the brief ones to be counted. */
static void check_durations(const struct model *model, const struct selection *selection)
{
    g_autoptr(GArray) found = durations_compute(model->trace->snapshot, selection, NULL);
    unsigned count = 0;
    for (unsigned kind = G_N_ELEMENTS(kinds); kind-- > 0;) {
        struct durations expected = expect_durations(model, selection, kind);
        expected.type = snapshot_type(model->trace->snapshot, kinds[kind].name);
        if (expected.total == 0)
            continue;
        g_assert_cmpuint(count, <, found->len);
        g_assert_cmpint(
            memcmp(&g_array_index(found, struct durations, count++), &expected, sizeof expected),
            ==, 0);
    }
    g_assert_cmpuint(found->len, ==, count);
}

static void open_model(struct model *model, GRand *random)
{
    model->trace = test_trace_open(record_events(model, random));
    const struct snapshot *snapshot = model->trace->snapshot;
    g_assert_nonnull(snapshot->blocks[0].block->summary);
    for (uint32_t id = 1; id <= THREADS; id++)
        model->feedlet_of[snapshot_feedlet(snapshot, id)->java_id - 1] = id;
}

static bool has_thread(unsigned threads, unsigned thread)
{
    return threads == 0 || threads >> thread & 1;
}

/* Applies the choice to the model, and returns its feedlets. */
static GArray *choose(struct model *model, const struct choice *choice)
{
    for (unsigned i = 0; i < EVENTS; i++) {
        struct modelled event = model->recorded[i];
        bool is_selected = event.dur > choice->dur &&
                           has_thread(choice->filtered_threads, event.thread) &&
                           has_thread(choice->chosen_threads, event.thread);
        model->events[i] = is_selected ? event : (struct modelled){0};
    }
    GArray *feedlets = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 1; id <= THREADS; id++)
        if (has_thread(choice->chosen_threads,
                       (unsigned)snapshot_feedlet(model->trace->snapshot, id)->java_id - 1))
            g_array_append_val(feedlets, id);
    return feedlets;
}

/* Asks about random ranges, each half as long as the one before. */
static void check_choice(struct model *model, GRand *random, const struct choice *choice)
{
    g_autoptr(GArray) feedlets = choose(model, choice);
    g_autoptr(Filter) filter =
        choice->filter ? filter_compile(choice->filter, model->trace->snapshot, NULL) : NULL;
    g_assert_true(!filter == !choice->filter);
    for (int halvings = 0; halvings < HALVINGS; halvings++) {
        int length = LENGTH >> halvings;
        int64_t from = PLAIN_CHUNK.start_ts + g_rand_int_range(random, 0, LENGTH - length + 1);
        const struct selection selection = {from, from + length, .filter = filter,
                                            .feedlets = choice->chosen_threads ? feedlets : NULL};
        check_totals(model, &selection);
        check_timeline(model, &selection, g_rand_int_range(random, COLUMNS / 2, COLUMNS + 1));
        check_density(model, &selection);
        check_count(model, &selection);
        check_finding(model, &selection);
        check_durations(model, &selection);
    }
}

/* Each choice is tried again as if the trace were too large to keep much. */
static void answers_match_the_events_at_every_zoom(void)
{
    static const struct choice choices[] = {
        {0},
        {.chosen_threads = 0x13},
        {"dur > 2000ns", .dur = 2000},
        {"dur > 17000ns", .dur = 17000, .chosen_threads = 0x03},
        {"dur > 19950ns", .dur = 19950},
        {"thread.javaThreadId < 4 and dur > 0", .filtered_threads = 0x07},
        {"not thread.javaThreadId = 2", .filtered_threads = 0x1d, .chosen_threads = 0x07},
        {"thread.javaThreadId != 3 and dur > 9us", .dur = 9000, .filtered_threads = 0x1b}};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree struct model *model = g_new0(struct model, 1);
    open_model(model, random);
    g_autoptr(TestTrace) trace = model->trace;
    for (size_t round = 0; round < 2 * G_N_ELEMENTS(choices); round++) {
        trace->snapshot->event_count = round % 2 ? UINT64_C(1) << 31 : EVENTS;
        check_choice(model, random, &choices[round / 2]);
    }
}

static void an_event_covers_columns_narrower_than_a_nanosecond(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_autofree struct model *model = g_new0(struct model, 1);
    open_model(model, random);
    g_autoptr(TestTrace) trace = model->trace;
    const struct modelled *event = model->recorded;
    while (event->dur < COLUMNS)
        event++;
    const struct timeline_question question = {
        {event->ts, event->ts + COLUMNS / 3, COLUMNS}, 1, (const uint16_t[THREADS + 1]){0}};
    struct timeline *timeline = timeline_compute(trace->snapshot, &SELECT_ALL, &question, NULL);
    for (unsigned column = 0; column < COLUMNS; column++)
        g_assert_cmpfloat(timeline->cells[column].covered[kinds[event->kind].state], >=, 1);
    timeline_free(timeline);
}

/* One reading of the heap's limit, a second apart in each of the chunks, which come in any order.
 */
static const char *record_limits(GRand *random, int64_t *times)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    int stride = g_rand_boolean(random) ? 1 : 7;
    for (int i = 0; i < READINGS; i++) {
        int second = i * stride % READINGS;
        struct chunk_plan plan = PLAIN_CHUNK;
        plan.start_ticks = (int64_t)second * LENGTH;
        plan.start_ts += plan.start_ticks;
        struct recorder *recorder = recorder_new(plan, (uint32_t)i);
        unsigned type = recorder_declare(recorder, "Heapsize", ROLE_EVENT);
        recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
        recorder_add_field(recorder, type, "Heapsize", TYPE_LONG, 0);
        times[second] = plan.start_ts + g_rand_int_range(random, 0, LENGTH);
        recorder_put_number(recorder, (uint64_t)(times[second] - PLAIN_CHUNK.start_ts), 8);
        recorder_put_number(recorder, (uint64_t)second + 1, 8);
        recorder_end_event(recorder, type);
        recorder_finish(recorder, file);
    }
    return test_write_file("limits.jfr", file->data, file->len);
}

/* The readings rise from 1, so a column shows how many have come by its end. */
static void check_gauge(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int64_t times[READINGS];
    g_autoptr(TestTrace) trace = test_trace_open(record_limits(random, times));
    int64_t from = times[g_rand_int_range(random, 0, READINGS - 4)] + 1;
    const struct axis axis = {from, from + (int64_t)g_rand_int_range(random, 1, LENGTH) * 3,
                              COLUMNS};
    g_autoptr(GArray) gauges = gauges_compute(trace->snapshot, &axis, NULL);
    g_assert_cmpuint(gauges->len, ==, 1);
    for (unsigned column = 0, count = 0; column < COLUMNS; column++) {
        while (count < READINGS && times[count] < axis_time(&axis, column + 1))
            count++;
        g_assert_cmpfloat(g_array_index(gauges, struct gauge, 0).values[column], ==, count);
    }
}

static void gauges_go_on_from_the_reading_before_the_axis(void)
{
    test_each_seed(12, check_gauge);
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
    g_test_add_func("/lanes/narrow", an_event_covers_columns_narrower_than_a_nanosecond);
    g_test_add_func("/lanes/gauges", gauges_go_on_from_the_reading_before_the_axis);
    g_test_add_func("/lanes/bars", every_bound_starts_its_bar);
    return g_test_run();
}
