/* The oscilloscope, and a feed on the Timeline. */
#include "index/query/period.h"
#include "tests/support/viewer.h"

/* Written by metronome_feed() in tests/support/feeds.py, which says what is in it. */
#define METRONOME "tests/fixtures/metronome.trace"

#define MILLISECOND INT64_C(1000000)

static void a_feed_has_lanes_counters_and_marks(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(METRONOME, 120, 30);
    test_keys(viewer, "2");
    assert_shown("122 events");
    assert_shown("Interval: Frame  9.00 ms  render");
    assert_shown("Backlog");
    assert_shown("▲Scene: boss");
    test_keys(viewer, "3");
    assert_shown("count 40   total 48.0 ms");
}

static void the_period_is_detected_and_the_outlier_stands_out(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(METRONOME, 80, 24);
    test_keys(viewer, "2 o");
    assert_shown("render, folded every 20 ms, the beat of Interval: Frame");
    assert_shown("9.00 ms !");
    assert_shown("the longest lasts 9.00 ms");
    assert_not_shown("1.00 ms !");
    test_keys(viewer, "g");
    assert_shown("the longest lasts 1.00 ms");
    test_keys(viewer, "p Enter");
    assert_shown("Interval: Frame  9.00 ms  render");
    g_assert_cmpint(viewer->app->focus.range.from, <=, 500 * MILLISECOND);
    g_assert_cmpint(span_length(viewer->app->focus.range), <, 40 * MILLISECOND);
}

static void the_period_is_typed_and_nudged(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(METRONOME, 80, 24);
    test_keys(viewer, "2 o O");
    test_type(viewer, "-5ms");
    test_keys(viewer, "Enter");
    assert_shown("Type a span");
    test_keys(viewer, "Esc O");
    test_type(viewer, "50ms");
    test_keys(viewer, "Enter");
    assert_shown("folded every 50 ms");
    test_keys(viewer, "}");
    assert_shown("folded every 100 ms");
    test_keys(viewer, "{ )");
    assert_shown("folded every 50.0");
    test_keys(viewer, "( (");
    assert_shown("folded every 49.9");
    test_keys(viewer, "O Enter");
    assert_shown("folded every 20 ms");
    test_keys(viewer, "Esc");
    assert_not_shown("folded every");
}

static void a_recordings_pauses_fold_too(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open("sample/orders.jfr", 80, 24);
    test_keys(viewer, "2 g o");
    assert_shown("Pauses, folded every");
    assert_shown("the longest lasts 329 ms");
}

static void check_period(uint32_t seed)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    g_autoptr(GArray) beats = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GArray) noise = g_array_new(false, false, sizeof(int64_t));
    int period = g_rand_int_range(chance, 100000, 1000000);
    int burst = g_rand_int_range(chance, 1, 7);
    for (int64_t beat = 0; beat < 300; beat++) {
        for (int i = 0; i < burst && beat % 50 != 7; i++)
            g_array_append_val(beats,
                               (int64_t){beat * period + g_rand_int_range(chance, 0, period / 25)});
        g_array_append_val(noise, (int64_t){g_rand_int(chance)});
    }
    g_array_sort(beats, compare_moments);
    g_array_sort(noise, compare_moments);
    g_assert_cmpint(ABS(period_of(beats) - period), <, period / 1000);
    g_assert_cmpint(period_of(noise), ==, 0);
}

static void jitter_bursts_and_missed_beats_hide_no_period(void)
{
    test_each_seed(50, check_period);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/oscilloscope/feed", a_feed_has_lanes_counters_and_marks);
    g_test_add_func("/oscilloscope/detected", the_period_is_detected_and_the_outlier_stands_out);
    g_test_add_func("/oscilloscope/typed", the_period_is_typed_and_nudged);
    g_test_add_func("/oscilloscope/recording", a_recordings_pauses_fold_too);
    g_test_add_func("/oscilloscope/period", jitter_bursts_and_missed_beats_hide_no_period);
    return g_test_run();
}
