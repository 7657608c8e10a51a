/* The Flame view, on a hundred samples whose shares can be worked out by hand. */
#include "tests/support/sampled.h"
#include "tests/support/viewer.h"
#include "viewer/screen/terminal/terminal.h"

#define MILLISECOND INT64_C(1000000)
#define SERVE "java.lang.Thread.run:1 shop.Server.serve:10 "

struct run {
    int count, first_millisecond, step;
    const char *thread, *stack;
};

static const struct run shop[] = {
    {40, 10, 250, "http-1",
     SERVE "shop.Till.add:20 ^java.util.HashMap.put:30 java.util.HashMap.resize:40"},
    {10, 20, 1000, "http-2", SERVE "shop.Till.add:21 ~shop.Tax.rate:50"},
    {19, 30, 500, "http-2", SERVE "shop.Tree.walk:60 shop.Tree.walk:61 shop.Tree.walk:62"},
    {1, 40, 0, "http-2", SERVE "shop.Rare.seldom:5"},
    {20, 7000, 3, "batch", "java.lang.Thread.run:1 shop.Batch.burst:70 #shop.Zip.deflate:0"},
    {10, 160, 1000, "batch", "... shop.Deep.down:80"},
    {0},
};

static struct test_viewer *open_runs(const struct run *runs, int width, int height)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(struct spelled_sample));
    for (const struct run *run = runs; run->count; run++)
        for (int64_t i = 0; i < run->count; i++) {
            struct spelled_sample sample = {(run->first_millisecond + i * run->step) * MILLISECOND,
                                            run->thread, run->stack};
            g_array_append_val(samples, sample);
        }
    struct test_viewer *viewer =
        test_viewer_start((const char *[]){write_samples(samples), NULL},
                          &(struct screen_options){.view = "Flame"}, width, height);
    test_keys(viewer, "0");
    return viewer;
}

static struct test_viewer *open_shop(void)
{
    return open_runs(shop, 80, 24);
}

/* The same, with each run of spaces as one. */
static void assert_row(const char *text)
{
    g_autofree char *screen = terminal_text();
    g_autoptr(GString) squeezed = g_string_new(screen);
    while (g_string_replace(squeezed, "  ", " ", 0) > 0)
        continue;
    if (!strstr(squeezed->str, text))
        assert_shown(text);
}

static void the_graph_tells_types_and_gaps_apart(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    assert_shown("CPU: 100 samples");
    assert_shown("▏Till.add 50%");
    assert_shown("^HashMap.put 40%");
    assert_shown("&rate");
    assert_shown("#Zip.deflate");
    test_keys(viewer, "g j l");
    assert_shown("─ [truncated] ─");
    assert_shown("10.0%  10 samples");
}

static void zooming_goes_in_and_comes_back(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_keys(viewer, "g j j j Enter");
    assert_shown("▸Till.add 50%");
    assert_shown("&Tax.rate 10%");
    assert_not_shown("walk");
    test_keys(viewer, "G");
    assert_shown("40.0%  40 samples  self 40.0%  compiled");
    test_keys(viewer, "w");
    assert_not_shown("walk");
    test_keys(viewer, "Esc");
    assert_shown("walk");
    assert_shown("▸Till.add 50%");
}

static void frames_too_narrow_to_draw_are_reached(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_keys(viewer, "g j j j . .");
    assert_shown("─ shop.Rare.seldom ─");
    test_keys(viewer, "Enter");
    assert_shown("▸Rare.seldom 1%");
}

static void a_search_gives_its_share_and_goes_there(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_type(viewer, "*walk|seldom\r");
    assert_shown("matches 20.0%, 20 samples");
    assert_shown("◆Tree.walk");
    test_keys(viewer, "n n");
    assert_shown("Match 2 of 2");
    assert_shown("▸Rare.seldom");
    test_keys(viewer, "]");
    assert_shown("shop.Tree.walk");
    assert_not_shown("shop.Till.add");
    test_type(viewer, "*(|\r");
    assert_shown("parenthesis");
}

static void options_reshape_the_graph(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_keys(viewer, "I g j");
    assert_shown("▸HashMap.resize 40%");
    test_keys(viewer, "I");
    assert_shown("▸HashMap.resize 40%");
    test_keys(viewer, "z");
    assert_not_shown("resize");
    test_keys(viewer, "#");
    assert_shown("Till.add:20 40%");
    test_keys(viewer, "b g j");
    assert_shown("▸http 70%");
    test_keys(viewer, "b g j");
    assert_shown("▸http-1 40%");
    test_keys(viewer, "t");
    assert_shown("only http-1");
    assert_shown("CPU: 40 samples");
}

static void a_half_life_favours_recent_samples(void)
{
    static const struct run runs[] = {{80, 2000, 0, "main", "shop.Old.work:1"},
                                      {20, 6000, 0, "main", "shop.New.work:1 shop.New.more:1"},
                                      {0}};
    g_autoptr(TestViewer) viewer = open_runs(runs, 80, 24);
    assert_shown("Old.work 80%");
    test_type(viewer, "~1s\r");
    assert_shown("Old.work 20%");
    test_type(viewer, "~soon\r");
    assert_shown("Type a span");
}

static void a_deep_stack_is_folded_to_fit(void)
{
    g_autoptr(GString) trunk = g_string_new(NULL);
    for (int depth = 1; depth <= 100; depth++)
        g_string_append_printf(trunk, "web.Filter%d.next:1 ", depth);
    g_autofree char *left = g_strconcat(trunk->str, "shop.Till.add:1", NULL);
    g_autofree char *right = g_strconcat(trunk->str, "shop.Tax.rate:1", NULL);
    const struct run runs[] = {{6, 0, 1, "main", left}, {4, 0, 1, "main", right}, {0}};
    g_autoptr(TestViewer) viewer = open_runs(runs, 80, 24);
    assert_shown("▸+99 Filter100.next 100%");
    assert_shown("Tax.rate 40%");
    test_keys(viewer, "u");
    assert_shown("Filter99.next");
    assert_shown("Tax.rate 40%");
    assert_shown("▲");
    test_keys(viewer, "g u");
    test_type(viewer, "*Filter50\r");
    assert_shown("◆+49 Filter50.next");
}

static void methods_lead_to_their_calls(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_keys(viewer, "]");
    assert_row(">40.0% 40 40.0% 40 java.util.HashMap.resize");
    assert_row("19.0% 19 19.0% 19 shop.Tree.walk");
    test_keys(viewer, "l j j");
    assert_row("> 0.0% 0 50.0% 50 shop.Till.add");
    test_keys(viewer, "Enter");
    assert_row(">100.0% 50 10 shop.Server.serve");
    assert_row("80.0% 40 20 java.util.HashMap.put");
    assert_row("20.0% 10 21 shop.Tax.rate");
    test_keys(viewer, "j j Enter");
    assert_shown("total 10.0%  self 10.0%");
    test_keys(viewer, "Esc y");
    assert_shown("Copied 13 characters");
    test_keys(viewer, "Esc");
    assert_shown("─ shop.Till.add ─");
}

static void a_spike_becomes_the_selection(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_keys(viewer, "[");
    assert_shown("22:13:27.000  23 samples in 62.5 ms");
    test_keys(viewer, "Enter");
    assert_shown("62.5 ms of 10.0 s");
    assert_shown("Zip.deflate 87%");
    test_keys(viewer, "Esc g v l");
    assert_shown("12 samples in 1.06 s");
}

static void a_frame_leads_to_its_times_and_events(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_keys(viewer, "g j j l @");
    assert_shown("─ shop.Batch.burst ─");
    assert_shown("22:13:27.000  20 samples in 62.5 ms");
    test_keys(viewer, "Esc e");
    assert_shown("[4 Events]");
    assert_shown(" 20 events");
    test_keys(viewer, "Esc x");
    assert_shown("CPU: 80 samples");
}

static void an_empty_graph_says_why(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_type(viewer, "/thread = nobody\r");
    assert_shown("The selection has no cpu samples");
    test_type(viewer, "calloc\r");
    assert_shown("The trace has no alloc samples");
    assert_shown("-XX:StartFlightRecording");
}

static void a_bookmark_keeps_the_place(void)
{
    g_autoptr(TestViewer) viewer = open_shop();
    test_type(viewer, "I#*put\r");
    test_keys(viewer, "g j Enter j");
    test_type(viewer, "mhot\r\r");
    assert_shown("Saved");
    test_viewer_close(viewer);
    viewer = open_shop();
    test_keys(viewer, "' Enter");
    assert_shown("inverted, lines");
    assert_shown("matches 40.0%");
    assert_shown("▸HashMap.put:30 40%");
    assert_not_shown("deflate");
}

static void a_large_window_has_the_tables_too(void)
{
    g_autoptr(TestViewer) viewer = open_runs(shop, 200, 50);
    test_keys(viewer, "g j j j");
    assert_row("40.0% 40.0% java.util.HashMap.resize 100.0% 50 10 shop.Server.serve 80.0% 40 20 "
               "java.util.HashMap.put");
}

#define REFERENCE(method) "< BootstrapCL, LShop;, " method ", ()V > 10"

static void a_recorded_call_graph_opens_on_its_methods(void)
{
    static const char graph[] = "CallSite " REFERENCE("main") " 4 " REFERENCE(
        "build") " weight: 30.0\n"
                 "CallSite " REFERENCE("load") " 9 " REFERENCE(
                     "build") " weight: 10.0\n"
                              "CallSite " REFERENCE("main") " 7 " REFERENCE(
                                  "load") " weight: 10.0\n";
    const char *operands[] = {test_write_file("shop.dc", graph, strlen(graph)), NULL};
    g_autoptr(TestViewer) viewer =
        test_viewer_start(operands, &(struct screen_options){.view = "Flame"}, 80, 24);
    assert_row("80.0% 40 Shop.build");
    test_keys(viewer, "Enter");
    assert_row("75.0% 30 4 Shop.main");
}

static void press_at_random(struct test_viewer *viewer, GRand *random)
{
    static const char keys[] = "hjkljjHLgG,.\r\r\033  <ibz#uC@xtpnNvwsad0XyY";
    for (int i = 0; i < 150; i++) {
        app_key(viewer->app, (gunichar)keys[g_rand_int_range(random, 0, sizeof keys - 1)]);
        app_update(viewer->app);
        app_draw(viewer->app);
        if (g_rand_boolean(random))
            test_type(viewer, "");
    }
}

static void random_keys_leave_it_whole(void)
{
    static const char *const steps[] = {"fa\r", "calloc\r", "~1ms\r", "cpark\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Flame", "sample/orders.jfr", 80, 24);
    for (size_t i = 0; i < (g_test_thorough() ? 100 : 1) * G_N_ELEMENTS(steps); i++) {
        test_type(viewer, steps[i % G_N_ELEMENTS(steps)]);
        press_at_random(viewer, random);
        test_resize(viewer, g_rand_int_range(random, 60, 210), g_rand_int_range(random, 12, 55));
        assert_shown("Methods");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/flame/types", the_graph_tells_types_and_gaps_apart);
    g_test_add_func("/flame/zoom", zooming_goes_in_and_comes_back);
    g_test_add_func("/flame/narrow", frames_too_narrow_to_draw_are_reached);
    g_test_add_func("/flame/search", a_search_gives_its_share_and_goes_there);
    g_test_add_func("/flame/options", options_reshape_the_graph);
    g_test_add_func("/flame/half-life", a_half_life_favours_recent_samples);
    g_test_add_func("/flame/deep", a_deep_stack_is_folded_to_fit);
    g_test_add_func("/flame/methods", methods_lead_to_their_calls);
    g_test_add_func("/flame/spike", a_spike_becomes_the_selection);
    g_test_add_func("/flame/onward", a_frame_leads_to_its_times_and_events);
    g_test_add_func("/flame/empty", an_empty_graph_says_why);
    g_test_add_func("/flame/bookmark", a_bookmark_keeps_the_place);
    g_test_add_func("/flame/large", a_large_window_has_the_tables_too);
    g_test_add_func("/flame/call-graph", a_recorded_call_graph_opens_on_its_methods);
    g_test_add_func("/flame/random", random_keys_leave_it_whole);
    return g_test_run();
}
