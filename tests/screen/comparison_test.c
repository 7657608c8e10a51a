/* `=`, on samples whose rates can be worked out by hand, and on a real spike. */
#include "index/spelling.h"
#include "tests/support/sampled.h"
#include "tests/support/viewer.h"

#define MILLISECOND INT64_C(1000000)
#define SERVE "java.lang.Thread.run:1 shop.Server.serve:10 "

static const struct run {
    int count, first_millisecond, step;
    const char *thread, *stack;
} runs[] = {
    {500, 1, 20, "http-1", SERVE "shop.Till.add:20"},
    {500, 2, 20, "http-2", SERVE "shop.Page.render:30"},
    {100, 3, 100, "batch", SERVE "shop.Batch.pack:70 java.util.zip.CRC32.update:5"},
    {200, 4004, 10, "batch", SERVE "shop.Batch.pack:70 java.util.zip.CRC32.update:5"},
};

static struct test_viewer *open_runs(int width, int height)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(struct spelled_sample));
    for (const struct run *run = runs; run < runs + G_N_ELEMENTS(runs); run++)
        for (int64_t i = 0; i < run->count; i++) {
            struct spelled_sample sample = {(run->first_millisecond + i * run->step) * MILLISECOND,
                                            run->thread, run->stack};
            g_array_append_val(samples, sample);
        }
    return test_viewer_start((const char *[]){write_samples(samples), NULL}, NULL, width, height);
}

static void select_seconds(struct test_viewer *viewer, int from, int to)
{
    struct app *app = viewer->app;
    int64_t start = app->snapshot->start_ts;
    focus_set_range(&app->focus, app->snapshot,
                    (struct span){start + from * SECOND, start + to * SECOND});
}

static void it_needs_a_selection(void)
{
    g_autoptr(TestViewer) viewer = open_runs(80, 24);
    test_keys(viewer, "=");
    assert_shown("Select something first");
}

static void a_range_is_held_against_the_rest(void)
{
    g_autoptr(TestViewer) viewer = open_runs(80, 24);
    select_seconds(viewer, 4, 6);
    test_keys(viewer, "=");
    assert_shown("The selected 2.00 s against the other 8.00 s");
    assert_shown(">more    cpu        shop.Batch.pack                  10.0/s       110/s     11x");
    assert_shown("in java.util.zip.CRC32.update");
    assert_shown("thread batch");
    assert_not_shown("Till.add");
    test_keys(viewer, "Esc");
    assert_not_shown("against the other");
}

static void a_range_being_drawn_is_compared(void)
{
    g_autoptr(TestViewer) viewer = open_runs(80, 24);
    test_keys(viewer, "v L L =");
    assert_shown("against the other");
}

static void the_graph_marks_only_the_change(void)
{
    g_autoptr(TestViewer) viewer = open_runs(200, 50);
    select_seconds(viewer, 4, 6);
    test_keys(viewer, "= Enter");
    assert_shown("▸Batch.pack 11x");
    assert_shown("+CRC32.update 11x");
    assert_shown("▏Till.add");
    assert_shown("10.0/s -> 110/s (11x)");
    test_keys(viewer, "l");
    assert_shown("50.0/s -> 50.0/s (+0%, not significant)");
    test_keys(viewer, "Enter");
    assert_not_shown("Batch.pack");
    test_keys(viewer, "Esc I");
    assert_shown("widths of the rest");
    assert_shown("Batch.pack");
    test_keys(viewer, "Esc");
    assert_shown("against the other");
    test_keys(viewer, "4");
    assert_shown("[4 Events]");
    assert_not_shown("against the other");
}

static void a_filter_is_held_against_all_else(void)
{
    g_autoptr(TestViewer) viewer = open_runs(80, 24);
    test_type(viewer, "/thread = batch");
    test_keys(viewer, "Enter =");
    assert_shown("against all else, by share");
    assert_shown("shop.Batch.pack                    0.0%      100.0%");
}

static void an_empty_comparison_says_why(void)
{
    g_autoptr(TestViewer) viewer = open_runs(80, 24);
    test_type(viewer, "/thread = nobody");
    test_keys(viewer, "Enter =");
    assert_shown("Nothing could be compared.");
    test_keys(viewer, "j Enter");
    assert_shown("There are no stacks to draw.");
    test_keys(viewer, "A");
    assert_shown("all its samples are in the rest");
}

static void a_recorded_spike_is_named(void)
{
    g_autoptr(TestViewer) viewer =
        test_viewer_open("tests/fixtures/compared/spike.jfr.xz", 120, 30);
    select_seconds(viewer, 6, 11);
    test_keys(viewer, "=");
    assert_shown(">more    cpu        ComparedWorkload$Counter.applyDiscounts");
    test_keys(viewer, "Enter c");
    assert_shown("Allocation: widths of the selection");
}

static void check_random_keys(uint32_t seed)
{
    static const char *const keys[] = {"Enter", "Enter", "Space", "c", "i", "u", "j", "k",  "l",
                                       "h",     "G",     "PgDn",  ".", "p", "y", "=", "Esc"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(TestViewer) viewer = open_runs(80, 24);
    select_seconds(viewer, 4, 6);
    test_keys(viewer, "=");
    for (int i = 0; i < 60; i++) {
        /* Without waiting, so that some keys overtake the answers. */
        app_key(viewer->app, key_named(keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]));
        if (i % 5 == 0)
            test_resize(viewer, g_rand_int_range(random, 60, 140),
                        g_rand_int_range(random, 12, 40));
    }
    test_resize(viewer, 80, 24);
    test_keys(viewer, "2 2 X");
    select_seconds(viewer, 4, 6);
    test_keys(viewer, "=");
    assert_shown("shop.Batch.pack");
}

static void it_survives_any_keys(void)
{
    test_each_seed(4, check_random_keys);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/comparison/no-selection", it_needs_a_selection);
    g_test_add_func("/comparison/range", a_range_is_held_against_the_rest);
    g_test_add_func("/comparison/range-being-drawn", a_range_being_drawn_is_compared);
    g_test_add_func("/comparison/graph", the_graph_marks_only_the_change);
    g_test_add_func("/comparison/filter", a_filter_is_held_against_all_else);
    g_test_add_func("/comparison/empty", an_empty_comparison_says_why);
    g_test_add_func("/comparison/spike", a_recorded_spike_is_named);
    g_test_add_func("/comparison/random-keys", it_survives_any_keys);
    return g_test_run();
}
