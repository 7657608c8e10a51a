/* The viewer on a trace that grows. */
#include "tests/support/growth.h"
#include "tests/support/viewer.h"
#include "viewer/screen/live.h"

#include <glib/gstdio.h>
#include <poll.h>

#define SECOND INT64_C(1000000000)

/*
 * The pause with number n ends at n + 1 seconds. The names are few, since GLib leaks its table of
 * interned strings when that grows.
 */
static void append_pauses(const char *path, unsigned first, unsigned count)
{
    FILE *log = fopen(path, "ae");
    for (unsigned i = first; i < first + count; i++)
        (void)fprintf(log,
                      "[%u.000s][info][safepoint] Safepoint \"Op%u\", Time since last: 999000000 "
                      "ns, Reaching safepoint: 1000 ns, At safepoint: 1000 ns, Total: 2000 ns\n",
                      i + 1, MIN(i, 100));
    g_assert_cmpint(fclose(log), ==, 0);
}

static struct test_viewer *follow(const char *operand, const char *view)
{
    return test_viewer_start_with((const char *[]){operand, NULL},
                                  &(struct workspace_options){.following = FOLLOW_ALL},
                                  &(struct screen_options){.view = view}, 80, 24);
}

static void await_news(struct test_viewer *viewer)
{
    struct pollfd wake = {.fd = viewer->app->workers.wake_pipe[0], .events = POLLIN};
    poll(&wake, 1, MAX(live_patience(viewer->app), 0));
    test_type(viewer, "");
}

static void await_events(struct test_viewer *viewer, uint64_t count)
{
    while (viewer->app->snapshot->event_count < count)
        await_news(viewer);
}

static struct span shown_span(const struct test_viewer *viewer)
{
    return focus_span(&viewer->app->focus, viewer->app->snapshot);
}

static void slides_until_the_user_moves_back(void)
{
    const char *path = test_scratch_path("gc.log");
    append_pauses(path, 0, 40);
    g_autoptr(TestViewer) viewer = follow(path, "Timeline");
    assert_shown("live, lag");
    test_keys(viewer, "w w");
    int64_t length = span_length(shown_span(viewer));
    append_pauses(path, 40, 10);
    await_events(viewer, 50);
    g_assert_cmpint(shown_span(viewer).to, ==, 50 * SECOND + 1);
    g_assert_cmpint(span_length(shown_span(viewer)), ==, length);

    test_keys(viewer, "a");
    assert_shown("paused (F)");
    struct span held = shown_span(viewer);
    int64_t cursor = viewer->app->focus.cursor;
    append_pauses(path, 50, 10);
    await_events(viewer, 60);
    g_assert_cmpint(shown_span(viewer).from, ==, held.from);
    g_assert_cmpint(shown_span(viewer).to, ==, held.to);
    g_assert_cmpint(viewer->app->focus.cursor, ==, cursor);

    test_keys(viewer, "F");
    assert_shown("live, lag");
    g_assert_cmpint(shown_span(viewer).to, ==, 60 * SECOND + 1);
    g_assert_cmpint(span_length(shown_span(viewer)), ==, length);
}

static void the_whole_trace_stands_still_under_the_cursor(void)
{
    const char *path = test_scratch_path("gc.log");
    append_pauses(path, 0, 40);
    g_autoptr(TestViewer) viewer = follow(path, "Timeline");
    test_keys(viewer, "Left Left");
    append_pauses(path, 40, 40);
    await_events(viewer, 80);
    g_assert_cmpint(shown_span(viewer).to, ==, 40 * SECOND + 1);
    test_keys(viewer, "F");
    g_assert_false(viewer->app->focus.is_zoomed);
    assert_shown("80 events");
}

static void queries_update_and_the_end_is_shown(void)
{
    const char *folder = test_scratch_path("logs");
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_autofree char *path = g_build_filename(folder, "gc.log", NULL);
    g_autoptr(TestViewer) viewer = follow(folder, "Query");
    assert_shown("waiting for events");
    append_pauses(path, 0, 3);
    await_events(viewer, 3);
    test_keys(viewer, ";");
    test_type(viewer, "SELECT 'n=' || count(*) FROM safepoints;");
    test_keys(viewer, "Enter");
    assert_shown("n=3");
    append_pauses(path, 3, 4);
    await_events(viewer, 7);
    assert_shown("n=7");
    g_assert_cmpint(g_remove(path), ==, 0);
    g_assert_cmpint(g_remove(folder), ==, 0);
    while (live_is_sliding(viewer->app))
        await_news(viewer);
    assert_shown("7 events  ended");
    assert_shown("the folder was removed");
    assert_shown("n=7");
}

static void a_cancelled_query_stays_cancelled(void)
{
    const char *path = test_scratch_path("gc.log");
    append_pauses(path, 0, 3);
    g_autoptr(TestViewer) viewer = follow(path, "Query");
    test_type(viewer, "SELECT 'n=' || count(*) FROM safepoints;");
    app_key(viewer->app, PRESS_ENTER);
    viewer->app->view->ops->request(viewer->app->view, viewer->app);
    app_key(viewer->app, CONTROL('C'));
    append_pauses(path, 3, 4);
    await_events(viewer, 7);
    assert_shown("cancelled");
    assert_not_shown("n=7");
    test_keys(viewer, "; Enter");
    assert_shown("n=7");
}

static void hidden_views_let_go_of_dropped_events(void)
{
    const char *path = test_scratch_path("gc.log");
    append_pauses(path, 0, 40);
    g_autoptr(TestViewer) viewer = test_viewer_start_with(
        (const char *[]){path, NULL},
        &(struct workspace_options){.following = FOLLOW_ALL, .retained_bytes = 16 << 10},
        &(struct screen_options){.view = "Query"}, 80, 24);
    test_type(viewer, "SELECT 'first=' || min(operation) FROM safepoints;");
    test_keys(viewer, "Enter 2 3 4 Enter 6 7 5 ] ] 1");
    unsigned total = 40;
    for (; viewer->app->snapshot->events_dropped < 40; total += 1000) {
        append_pauses(path, total, 1000);
        while (viewer->app->snapshot->end_ts < (total + 1000) * SECOND)
            await_news(viewer);
    }
    for (unsigned i = 1; views[i + 1]; i++)
        g_assert_nonnull(((struct view *)viewer->app->views->pdata[i])->shelved);
    test_keys(viewer, "X 2 3 4 6 7 5");
    assert_shown("Of time");
    test_keys(viewer, "8");
    assert_shown("first=Op");
    assert_not_shown("first=Op0");
}

struct slow_job {
    struct job job;
    GAsyncQueue *gate;
};

static void wait_at_gate(struct job *job)
{
    g_async_queue_pop(((struct slow_job *)job)->gate);
}

static void news_waits_for_a_slow_job(void)
{
    static const struct job_ops ops = {.run = wait_at_gate};
    const char *path = test_scratch_path("gc.log");
    append_pauses(path, 0, 3);
    g_autoptr(TestViewer) viewer = follow(path, "Timeline");
    g_autoptr(GAsyncQueue) gate = g_async_queue_new();
    struct slow_job *job = g_new0(struct slow_job, 1);
    struct slot slot = {0};
    job->gate = gate;
    slot_ask(&slot, viewer->app, &job->job, &ops);
    append_pauses(path, 3, 1);
    while (live_patience(viewer->app) > 0)
        app_settle(viewer->app, 5);
    app_update(viewer->app);
    g_assert_cmpuint(viewer->app->snapshot->event_count, ==, 3);
    g_async_queue_push(gate, gate);
    await_events(viewer, 4);
    g_assert_true(slot.answer == &job->job);
    slot_clear(&slot);
}

static void every_view_keeps_up_with_a_recording(void)
{
    const char *path = test_scratch_path("live.jfr");
    g_autoptr(GBytes) whole = test_read_file(test_source_path("sample/orders.jfr"));
    g_autoptr(TestTrace) expected = test_trace_open(test_source_path("sample/orders.jfr"));
    g_autoptr(Growth) growth = growth_begin(path, whole);
    g_autoptr(TestViewer) viewer = follow(path, "Overview");
    while (growth_advance(growth, g_bytes_get_size(whole) / 8)) {
        test_keys(viewer, "Tab");
        g_assert_true(live_is_sliding(viewer->app) ||
                      viewer->app->snapshot->event_count == expected->snapshot->event_count);
    }
    await_events(viewer, expected->snapshot->event_count);
    g_assert_cmpuint(viewer->app->snapshot->event_count, ==, expected->snapshot->event_count);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/live/slide", slides_until_the_user_moves_back);
    g_test_add_func("/live/whole", the_whole_trace_stands_still_under_the_cursor);
    g_test_add_func("/live/query-and-end", queries_update_and_the_end_is_shown);
    g_test_add_func("/live/cancelled", a_cancelled_query_stays_cancelled);
    g_test_add_func("/live/hidden", hidden_views_let_go_of_dropped_events);
    g_test_add_func("/live/slow-job", news_waits_for_a_slow_job);
    g_test_add_func("/live/views", every_view_keeps_up_with_a_recording);
    return g_test_run();
}
