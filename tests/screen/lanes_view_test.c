/* The Timeline and Threads on the sample. Figures in the assertions are those of `jfr print`. */
#include "tests/support/viewer.h"

#include "tests/support/sampled.h"
#include "viewer/screen/terminal/terminal.h"

#define SAMPLE "sample/orders.jfr"

static void timeline_opens_on_the_longest_block(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    assert_shown("09:32:06.899662  JavaMonitorEnter  2.37 s  http-exec-2");
    assert_shown("6,189 events");
    assert_screen("timeline-80x24");
    test_resize(viewer, 200, 50);
    assert_screen("timeline-200x50");
}

static void zooming_keeps_the_longest_pause(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "g p");
    assert_shown("09:32:15.768645  ExecuteVMOperation  329 ms");
    for (int level = 0; level < 30; level++) {
        test_keys(viewer, "w");
        assert_shown("≤329 ms");
    }
    assert_shown("50 ns of 20.1 s");
    test_keys(viewer, "0 f");
    assert_screen("timeline-pause");
    test_keys(viewer, "Esc");
    assert_not_shown(" of 20.1 s");
}

static void panning_stops_at_the_ends(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "w a a a a a a a a");
    g_assert_cmpint(viewer->app->focus.range.from, ==, viewer->app->snapshot->start_ts);
    test_keys(viewer, "d d d d d d d d");
    g_assert_cmpint(viewer->app->focus.range.to, ==, viewer->app->snapshot->end_ts + 1);
    test_keys(viewer, "s");
    assert_shown("6,189 events");
}

static void a_range_and_a_thread_are_shared(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "H v L L");
    assert_screen("timeline-selecting");
    test_keys(viewer, "Enter t 3");
    assert_shown("only http-exec (8)");
    assert_shown(" of 20.1 s");
    assert_shown("18.5 s");
    assert_not_shown("batch-worker");
    test_keys(viewer, "X");
    assert_shown("batch-worker");
}

static void pools_fold(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    assert_not_shown("http-exec-8");
    test_keys(viewer, "Space");
    assert_shown("http-exec-8");
    test_keys(viewer, "j j Space");
    assert_shown(">▸ http-exec (8)");
}

/* Few lanes fit, so the list goes well past those that were painted at first. */
static void scrolled_lanes_have_their_strips(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 16);
    test_keys(viewer, "Space");
    for (int step = 0; step < 40; step++) {
        test_keys(viewer, step < 25 ? "j" : "k");
        g_autofree char *text = terminal_text();
        g_assert_false(g_regex_match_simple("^[^▾\n]*[│◆] *$", text, G_REGEX_MULTILINE, 0));
    }
}

static void threads_show_states_and_durations(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "3");
    assert_shown("18.5 s  23.6 s");
    assert_shown("count 1,630   total 45.8 s   p50 2.37 ms   p99 260 ms   max 2.37 s");
    assert_screen("threads-80x24");
    test_resize(viewer, 200, 50);
    assert_screen("threads-200x50");
}

static void enter_on_a_bar_lists_its_events(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 120, 30);
    test_keys(viewer, "3 h");
    assert_shown("8 of 1,630 took from 2s to 5s");
    test_keys(viewer, "Enter");
    assert_shown("[4 Events]");
    assert_shown("http-exec-2");
    g_assert_cmpstr(filter_text(viewer->app->focus.filter), ==, "dur >= 2s and dur < 5s");
    test_keys(viewer, "Esc");
    assert_shown("[3 Threads]");
    assert_shown("6,189 events");
}

static void help_and_the_prompt_come_from_the_actions(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 250, 60);
    test_keys(viewer, "?");
    for (enum action action = 0; action < ACTION_COUNT; action++)
        assert_shown(actions[action].help);
    test_keys(viewer, "Esc :");
    test_type(viewer, "zoom-i");
    test_keys(viewer, "Enter");
    assert_shown("10.0 s of 20.1 s");
}

static void options_set_the_first_selection(void)
{
    const struct screen_options options = {
        .is_ascii = true, .from = "6s", .to = "10s", .filter = "type = JavaMonitorEnter"};
    g_autoptr(TestViewer) viewer =
        test_viewer_start((const char *[]){test_source_path(SAMPLE), NULL}, &options, 80, 24);
    assert_shown(" 8 events");
    assert_screen("timeline-ascii");
}

static void names_stay_text(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open("tests/fixtures/types.jfr", 200, 50);
    assert_shown("\\x1b[");
    assert_not_shown("\x1b");
    assert_not_shown("^[");
}

static void the_timeline_masks_credentials(void)
{
    const char *operands[] = {test_source_path("tests/fixtures/reports.jfr"), NULL};
    for (int shows_secrets = 0; shows_secrets < 2; shows_secrets++) {
        const struct screen_options options = {.filter = "key = DB_PASSWORD",
                                               .shows_secrets = shows_secrets};
        g_autoptr(TestViewer) viewer = test_viewer_start(operands, &options, 120, 30);
        test_keys(viewer, "G p");
        assert_shown(shows_secrets ? "value=not-a-real-one" : "key=DB_PASSWORD  value=********");
    }
}

static void a_tiny_window_says_so(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 30, 5);
    assert_shown("The window is too small");
    test_keys(viewer, "l w 3 j Enter ? Esc");
    test_resize(viewer, 80, 24);
    assert_shown("orders.jfr");
}

/* So many that they share one total while they are folded. */
static void a_crowd_adds_up_and_unfolds(void)
{
    g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(struct spelled_sample));
    for (int64_t i = 0; i < 10500; i++) {
        g_autofree char *name = g_strdup_printf("worker-%d", (int)MIN(i, 10100));
        struct spelled_sample sample = {(i + 1) * 1000000, g_string_chunk_insert(names, name),
                                        "shop.Till.add:20"};
        g_array_append_val(samples, sample);
    }
    g_autoptr(TestViewer) viewer =
        test_viewer_start((const char *[]){write_samples(samples), NULL},
                          &(struct screen_options){.view = "Threads"}, 120, 30);
    g_autofree char *folded = terminal_text();
    g_assert_true(g_regex_match_simple("worker \\(10,101\\) +10,500 ", folded, 0, 0));
    test_keys(viewer, "> > Space");
    g_autofree char *unfolded = terminal_text();
    g_assert_true(g_regex_match_simple("worker-10100 +400 .*\\n +worker-0 +1 ", unfolded, 0, 0));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/timeline/opens", timeline_opens_on_the_longest_block);
    g_test_add_func("/timeline/scrolls", scrolled_lanes_have_their_strips);
    g_test_add_func("/timeline/zoom", zooming_keeps_the_longest_pause);
    g_test_add_func("/timeline/pan", panning_stops_at_the_ends);
    g_test_add_func("/timeline/shared", a_range_and_a_thread_are_shared);
    g_test_add_func("/timeline/fold", pools_fold);
    g_test_add_func("/timeline/options", options_set_the_first_selection);
    g_test_add_func("/timeline/names", names_stay_text);
    g_test_add_func("/timeline/secrets", the_timeline_masks_credentials);
    g_test_add_func("/threads/figures", threads_show_states_and_durations);
    g_test_add_func("/threads/bar", enter_on_a_bar_lists_its_events);
    g_test_add_func("/screen/help", help_and_the_prompt_come_from_the_actions);
    g_test_add_func("/screen/tiny", a_tiny_window_says_so);
    g_test_add_func("/screen/crowd", a_crowd_adds_up_and_unfolds);
    return g_test_run();
}
