/* Every view of every format shows what the trace holds, or why it is empty, on any terminal. */
#include "tests/support/viewer.h"
#include "viewer/screen/terminal/terminal.h"

#define NO_PAUSES "No pauses were recorded"
#define NO_SAMPLES "has no cpu samples"
#define NO_MEMORY "says nothing of memory"

enum {
    VIEWS = 8
};

static const struct trace_case {
    const char *name;
    const char *file, *corpus_file, *text; /* one of them */
    const char *shown[VIEWS];              /* by view; the last is the answer to QUERY */
} traces[] = {
    {"jfr", .file = "sample/orders.jfr",
     .shown = {"OrderService$Inventory", "batch-worker", "http-exec (8)", "shop.Request",
               "G1CollectFull", "Pricing.bestOffer", "bestOffer:104", "=6189"}},
    {"jfr-7", .corpus_file = "jfr/jmc-7u76-mac.jfr",
     .shown = {"1.7.0_76", "JFR request timer", "Java2D Queue Flusher", " JavaMonitorWait",
               NO_PAUSES, "CPU: 2 samples", "Footprint", "=291"}},
    {"log-8", .file = "tests/fixtures/jdk8.log",
     .shown = {"HotSpot 1.8.0_472", "Pauses", "checksum", "hotspot.SafepointTimeout",
               "2 safepoints", NO_SAMPLES, "Heap after GC", "=11"}},
    {"log-25", .file = "tests/fixtures/jdk25.log",
     .shown = {"409 ms", "Pauses", "batch \"fold\"", "hotspot.Safepoint", "longest 412 ms",
               NO_SAMPLES, "20.0 MiB", "=15"}},
    {"tuningfork", .file = "tests/fixtures/metronome.trace",
     .shown = {"TuningFork", "Backlog", "p99 9.00 ms", "Interval: Frame", NO_PAUSES, NO_SAMPLES,
               NO_MEMORY, "=122"}},
    {"gctrace",
     .text = "0x00000001->[0x00000002]Lshop/Till;:open()V:0x00000007\tLshop/Order;\n"
             "A 0x00000100 0x00000400 0x00000000 0x00000000\n"
             "0x00000001->[0x00000002]Lshop/Till;:add()V:0x00000007\tLshop/Line;\n"
             "A 0x00000200 0x00000400 0x00000000 0x00000000\n"
             "D 0x00000100 0x00000200\n",
     .shown = {"Jikes RVM", "Allocation", "(no thread)", "gctrace.Death", NO_PAUSES, NO_SAMPLES,
               "Order", "=3"}},
    {"aos-calls",
     .text = "CallSite < BootstrapCL, LShop;, main, ()V > 10 4 < BootstrapCL, LShop;, build, ()V > "
             "10 weight: 30.0\n",
     .shown = {"Jikes RVM", "has no times", "(no thread)", "aos.", NO_PAUSES, "Shop.build",
               NO_MEMORY, "=1"}},
    {"aos-log", .corpus_file = "aos/timer.AOSLog.txt",
     .shown = {"Jikes RVM", "Method sampler", "Optimizing compiler", "aos.Compilation", NO_PAUSES,
               "resolvedNewScalar", NO_MEMORY, "=3380"}},
};

#define QUERY "SELECT '=' || count(*) FROM events\r"

static const struct terminal_case {
    int width, height;
    bool is_ascii, is_colourless;
} terminals[] = {{80, 24, false, false},
                 {200, 50, false, false},
                 {80, 24, true, true},
                 {200, 50, true, false},
                 {200, 50, false, true}};

static void check_view(struct test_viewer *viewer, unsigned place, const char *expected)
{
    g_autofree char *tab = g_strdup_printf("[%u %s]", place + 1, views[place]->name);
    test_type(viewer, (char[]){(char)('1' + place), '\0'});
    assert_shown("? help");
    if (place + 1 == VIEWS)
        test_type(viewer, QUERY);
    assert_shown(tab);
    assert_shown(expected);
    g_autofree char *text = terminal_text();
    g_assert_cmpint(g_str_is_ascii(text), ==, viewer->options.is_ascii);
}

static const char *path_of(const struct trace_case *trace)
{
    if (trace->text)
        return test_write_file(trace->name, trace->text, strlen(trace->text));
    return trace->file ? test_source_path(trace->file) : test_corpus_path(trace->corpus_file);
}

static void every_view_shows_the_trace(gconstpointer data)
{
    const struct trace_case *trace = data;
    const char *path = path_of(trace);
    for (size_t i = 0; path && i < G_N_ELEMENTS(terminals); i++) {
        const struct terminal_case *terminal = &terminals[i];
        g_autofree char *name = g_path_get_basename(path);
        g_setenv("NO_COLOR", terminal->is_colourless ? "1" : "", true);
        g_autoptr(TestViewer) viewer = test_viewer_start(
            (const char *[]){path, NULL}, &(struct screen_options){.is_ascii = terminal->is_ascii},
            terminal->width, terminal->height);
        assert_shown(name);
        for (unsigned place = 0; views[place]; place++)
            check_view(viewer, place, trace->shown[place]);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *name = g_strconcat("/every-view/", traces[i].name, NULL);
        g_test_add_data_func(name, &traces[i], every_view_shows_the_trace);
    }
    return g_test_run();
}
