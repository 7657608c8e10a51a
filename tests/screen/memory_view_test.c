/* The Memory view: on traces small enough to work out by hand, and on staged recordings. */
#include "tests/support/viewer.h"

#include <string.h>

#define CITE(method, type) \
    "0x00000001->[0x00000002]Lshop/Till;:" method "()V:0x00000007\t" type "\n"

/* Four objects of 1 KiB, born at 1, 2, 3 and 4 KiB. The order outlives its line. */
// clang-format off
static const char trace[] =
    CITE("open", "Lshop/Order;") "A 0x00000100 0x00000400 0x00000000 0x00000000\n"
    CITE("add", "Lshop/Line;")   "A 0x00000200 0x00000400 0x00000000 0x00000000\n"
    "U 0x00000100 0x00000008 0x00000200\n"
    CITE("name", "[C")           "A 0x00000300 0x00000400 0x00000000 0x00000000\n"
    "U 0x00000100 0x00000008 0x00000000\n"
    CITE("name", "[C")           "A 0x00000400 0x00000400 0x00000000 0x00000000\n"
    "D 0x00000100 0x00000400\n"
    "D 0x00000200 0x00000300\n"
    "D 0x00000300 0x00000300\n";
// clang-format on

static struct test_viewer *open_trace(void)
{
    const char *operands[] = {test_write_file("trace", trace, strlen(trace)), NULL};
    return test_viewer_start(operands, &(struct screen_options){.view = "Memory"}, 80, 24);
}

static void it_opens_on_the_heap_in_bytes(void)
{
    g_autoptr(TestViewer) viewer = open_trace();
    assert_shown("Resolution 1.00 KiB. 1 fate unknown (as live).");
    assert_shown("2KiB");
    assert_shown("at 1,024 B  █ live 1.00 KiB, 1 object  ░ occupied 1.00 KiB");
    test_keys(viewer, "L L L L L L L L L L");
    assert_shown("█ live 2.00 KiB, 2 objects  ░ occupied 4.00 KiB");
    assert_shown(">char[]        2  2.00 KiB");
    test_keys(viewer, "]");
    assert_shown("Till.name@7");
    test_keys(viewer, "] ]");
    assert_shown("2.00 KiB   25.0%    25.0%");
    test_keys(viewer, "]");
    assert_shown("1 of 2 stores are old-to-young");
}

static void references_follow_the_cursor(void)
{
    g_autoptr(TestViewer) viewer = open_trace();
    test_keys(viewer, "j Enter G Enter Enter");
    assert_shown("Order 256, lifetime >= 3.00 KiB. At the cursor: live.");
    assert_shown("No references at the cursor");
    test_keys(viewer, "H");
    assert_shown("points to     512  Line");
    test_keys(viewer, "Enter");
    assert_shown("held by       256  Order");
    test_keys(viewer, "Esc Esc");
    assert_shown("Order: 1 lived from 2.00 KiB to 4.00 KiB");
}

static void a_filter_narrows_the_objects(void)
{
    g_autoptr(TestViewer) viewer = open_trace();
    test_keys(viewer, "/");
    test_type(viewer, "objectType ~ Line");
    test_keys(viewer, "Enter");
    assert_shown(">Line");
    assert_not_shown("char[]");
}

static void random_keys_do_no_harm(void)
{
    static const char *const keys[] = {"Enter", "Enter", "Esc", "j", "G", ".", "L", "h",
                                       "w",     "w",     "s",   "a", "d", "0", "y", "7"};
    g_autoptr(TestViewer) viewer = open_trace();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        if (i % 30 == 0)
            test_resize(viewer, g_rand_int_range(random, 60, 200),
                        g_rand_int_range(random, 12, 50));
        test_keys(viewer, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
        assert_shown("Resolution");
    }
}

static void other_traces_are_told_what_it_needs(void)
{
    static const char log[] =
        "[0.500s][info][safepoint] Safepoint \"Cleanup\", Time since last: 1 ns, "
        "Reaching safepoint: 2 ns, At safepoint: 3 ns, Total: 5 ns\n";
    const char *operands[] = {test_write_file("log", log, strlen(log)), NULL};
    g_autoptr(TestViewer) viewer =
        test_viewer_start(operands, &(struct screen_options){.view = "Memory"}, 80, 24);
    assert_shown("This trace says nothing of memory.");
}

static void a_log_shows_its_floor_and_rate(void)
{
    static const char log[] = "[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) "
                              "50M->10M(64M) 0.001ms\n"
                              "[2.000s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) "
                              "50M->10M(64M) 0.001ms\n"
                              "[3.000s][info][gc] GC(2) Pause Young (Normal) (G1 Evacuation Pause) "
                              "50M->30M(96M) 0.001ms\n";
    const char *operands[] = {test_write_file("log", log, strlen(log)), NULL};
    g_autoptr(TestViewer) viewer =
        test_viewer_start(operands, &(struct screen_options){.view = "Memory"}, 80, 24);
    assert_shown(">Heap after GC   10.0 MiB  30.0 MiB  30.0 MiB  +20.0 MiB");
    assert_shown(" Heap committed  64.0 MiB  96.0 MiB  96.0 MiB  +32.0 MiB");
    test_keys(viewer, "H");
    assert_shown("█ after GC 10.0 MiB");
    assert_shown("alloc ≥ 40.0 MiB/s");
    test_keys(viewer, "Enter");
    assert_shown("hotspot.HeapUsage  1 of 3");
    test_keys(viewer, "Esc [ [");
    assert_shown("This was not recorded.");
    assert_shown("path-to-gc-roots=true");
}

#define LEAK "tests/fixtures/incidents/leak-roots.jfr.xz"

static void allocation_leads_to_its_events(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Memory", LEAK, 120, 30);
    assert_shown("incidents.Allocations$Encoder.encode");
    test_keys(viewer, "j Space");
    assert_shown("100.0%  session-tracker");
    test_keys(viewer, "Esc Enter");
    assert_shown("jdk.ObjectAllocationSample");
    assert_shown("session-tracker");
    assert_not_shown("encoder");
    test_keys(viewer, "7");
    assert_shown("100.0%  incidents.Leaks$Sessions.remember");
    test_keys(viewer, "Esc [ Enter");
    assert_shown("objectClass = ");
    assert_shown("encoder");
    test_keys(viewer, "Esc ] ] Enter");
    assert_shown("thread = encoder");
}

static void old_objects_show_their_path(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Memory", LEAK, 120, 30);
    test_keys(viewer, "] ]");
    assert_shown("incidents.Leaks$Sessions.historyById");
    test_keys(viewer, "Space");
    assert_shown("java.util.HashMap.table");
    assert_shown("* static incidents.Leaks$Sessions.historyById");
    test_keys(viewer, "Esc w Enter");
    assert_shown("Held by incidents.Leaks$Sessions.historyById");
    test_keys(viewer, "Enter");
    assert_shown("jdk.OldObjectSample  1 of 1");
    test_keys(viewer, "Esc");
    assert_shown("Held by");
}

static void the_chart_follows_the_footprint(void)
{
    g_autoptr(TestViewer) viewer =
        test_viewer_open_on("Memory", "tests/fixtures/reports.jfr", 200, 50);
    test_keys(viewer, "[ [ [ G");
    assert_shown("readings of jdk.NativeMemoryUsage");
    assert_shown("█ NMT: ");
    test_keys(viewer, "Enter");
    assert_shown("jdk.NativeMemoryUsage  1 of 5");
}

static void random_keys_do_no_harm_to_recordings(void)
{
    static const char *const keys[] = {"Enter", "Esc", "Space", "j", "G", ".", ".", "L", "w",
                                       "w",     "s",   "d",     "0", "y", "J", "X", "7", "7"};
    const char *operands[] = {test_source_path(LEAK),
                              test_source_path("tests/fixtures/reports.jfr"),
                              test_source_path("tests/fixtures/jdk25.log"), NULL};
    g_autoptr(TestViewer) viewer =
        test_viewer_start(operands, &(struct screen_options){.view = "Memory"}, 80, 24);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200; i++) {
        if (i % 20 == 0)
            test_resize(viewer, g_rand_int_range(random, 60, 200),
                        g_rand_int_range(random, 12, 50));
        test_keys(viewer, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
    }
    test_keys(viewer, "7 7");
    assert_shown("Old objects");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/memory/opens", it_opens_on_the_heap_in_bytes);
    g_test_add_func("/memory/references", references_follow_the_cursor);
    g_test_add_func("/memory/filter", a_filter_narrows_the_objects);
    g_test_add_func("/memory/random-keys", random_keys_do_no_harm);
    g_test_add_func("/memory/other-traces", other_traces_are_told_what_it_needs);
    g_test_add_func("/memory/log", a_log_shows_its_floor_and_rate);
    g_test_add_func("/memory/allocation", allocation_leads_to_its_events);
    g_test_add_func("/memory/old-objects", old_objects_show_their_path);
    g_test_add_func("/memory/footprint", the_chart_follows_the_footprint);
    g_test_add_func("/memory/random-keys-on-recordings", random_keys_do_no_harm_to_recordings);
    return g_test_run();
}
