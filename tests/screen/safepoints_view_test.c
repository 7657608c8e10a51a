/* The Safepoints view. The figures expected are those written in the logs. */
#include "tests/support/viewer.h"

#define NEW_LOG "tests/fixtures/jdk25.log"
#define SAMPLE "sample/orders.jfr"

#define SAFEPOINT(stamps, operation, reaching, total)                                       \
    stamps "[info][safepoint] Safepoint \"" operation "\", Time since last: 900000000 ns, " \
           "Reaching safepoint: " reaching " ns, At safepoint: 1000000 ns, Total: " total " ns\n"

#define TIMEOUT_LINE(stamps, text) stamps "[warning][safepoint] # " text "\n"
#define TIMEOUT(stamps, thread)                                                           \
    TIMEOUT_LINE(stamps, "SafepointSynchronize::begin: Timeout detected:")                \
    TIMEOUT_LINE(stamps, "SafepointSynchronize::begin: Threads which did not reach the "  \
                         "safepoint:")                                                    \
    TIMEOUT_LINE(stamps, "\"" thread "\" #21 prio=5 os_prio=0 tid=0x1 nid=9216 runnable") \
    TIMEOUT_LINE(stamps, "SafepointSynchronize::begin: (End of list)")

#define UNDATED_LOG                                             \
    SAFEPOINT("[1.000s]", "Cleanup", "1000000", "2000000")      \
    SAFEPOINT("[2.000s]", "ThreadDump", "76000000", "77000000") \
    SAFEPOINT("[3.000s]", "ICBufferFull", "2000000", "3000000")

/* `beside` is a file of the source tree, or NULL. */
static struct test_viewer *open_log(const char *text, const char *beside)
{
    const char *log = test_write_file("app.log", text, strlen(text));
    const char *operands[] = {beside ? test_source_path(beside) : log, beside ? log : NULL, NULL};
    return test_viewer_start(operands, &(struct screen_options){.view = "Safepoints"}, 80, 24);
}

static void starts_on_the_longest_pause(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Safepoints", NEW_LOG, 80, 24);
    assert_shown("5 safepoints  stopped 424 ms, 14.2% of 3.00 s");
    assert_shown("G1CollectFull  412 ms  at 2025-03-01 09:00:02.000");
    assert_shown("time to safepoint      409 ms  ▒▒▒");
    assert_shown("Late: batch \"fold\"");
    assert_shown("GC: Full (System.gc())  2.90 ms  30.0 MiB → 9.00 MiB");
    test_keys(viewer, "c");
    assert_shown("3 GC pauses");
    assert_shown("(G1 Evacuation Pause)  11.9 ms  15.0 MiB → 10.0 MiB");
}

static void moves_between_pauses(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Safepoints", NEW_LOG, 80, 24);
    test_keys(viewer, ". .");
    assert_shown("G1PauseRemark  200 us");
    test_keys(viewer, ". .");
    assert_shown("FindDeadlocks  50.0 us");
    assert_shown("There is no later pause.");
    test_keys(viewer, "p p");
    assert_shown("G1CollectForAllocation  12.0 ms");
    test_keys(viewer, "l");
    assert_shown("G1CollectFull  412 ms");
    test_keys(viewer, "f");
    assert_shown("1 safepoint  stopped 412 ms");
    test_keys(viewer, ",");
    assert_shown("1 safepoint  stopped 12.0 ms");
    test_keys(viewer, "Enter");
    assert_shown("Heap");
    test_keys(viewer, "Esc");
    assert_shown("G1CollectForAllocation  12.0 ms");
}

static void keeps_keys_that_outrun_answers(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Safepoints", NEW_LOG, 80, 24);
    app_key(viewer->app, '.');
    app_key(viewer->app, '.');
    test_keys(viewer, ".");
    assert_shown("FindDeadlocks  50.0 us");
}

static void cycles_the_panes(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Safepoints", NEW_LOG, 80, 24);
    test_keys(viewer, "]");
    assert_shown("No thread was seen");
    test_keys(viewer, "] j j j Enter");
    assert_shown("ThreadDump  100 us");
    test_keys(viewer, "[");
    assert_shown("500ms        17.6%"); /* 412 ms of 500 were stopped */
    test_keys(viewer, "[ [");
    assert_shown("p50 200 us  p99 412 ms");
    test_keys(viewer, "] Enter");
    assert_shown("3 safepoints  stopped 350 us");
    test_keys(viewer, "0 p");
    test_resize(viewer, 200, 50);
    assert_shown("Late: batch");
    assert_shown("Max TTSP");
    assert_shown("17.6%");
}

static void follows_the_filter(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Safepoints", NEW_LOG, 80, 24);
    test_keys(viewer, "p /");
    test_type(viewer, "ttsp < 1ms");
    test_keys(viewer, "Enter");
    assert_shown("4 safepoints");
    assert_shown("G1CollectForAllocation  12.0 ms");
}

static void marks_lower_bounds(void)
{
    g_autoptr(TestViewer) viewer =
        open_log("         vmop [threads: total initially_running wait_to_block]"
                 "    [time: spin block sync cleanup vmop] page_trap_count\n"
                 "2.000: ThreadDump [ 10 2 1 ]      [ 290 9 299 0 5 ]  2\n",
                 NULL);
    assert_shown("Totals are lower bounds");
    assert_shown("ThreadDump  ≥ 304 ms");
    assert_shown("time to safepoint    ≥ 299 ms");
}

static void falls_back_to_gc_pauses(void)
{
    g_autoptr(TestViewer) viewer =
        open_log("[1.0s][info][gc] GC(0) Pause Full (System.gc()) 30M->9M(64M) 2.900ms\n", NULL);
    assert_shown("There are only GC pauses");
    assert_shown("1 GC pause  stopped 2.90 ms");
}

static void says_how_to_record_pauses(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open("tests/fixtures/types.jfr", 80, 24);
    test_keys(viewer, "5 . p Enter");
    assert_shown("No pauses were recorded.");
    assert_shown("-Xlog:safepoint");
}

static void shows_a_stuck_jvm_first(void)
{
    g_autoptr(TestViewer) viewer = open_log(UNDATED_LOG TIMEOUT("[4.000s]", "spinner"), NEW_LOG);
    assert_shown("JVM 2: The log ends while the JVM is stuck");
    assert_shown("JVM 2 of 2 app.log");
    test_keys(viewer, "J");
    assert_shown("JVM 1 of 2 jdk25.log  5 safepoints");
    assert_shown("JVM 2: The log ends while the JVM is stuck");
    test_keys(viewer, "A");
    assert_shown("The clocks cannot be related");
}

static void keeps_unrelated_clocks_apart(void)
{
    g_autoptr(TestViewer) viewer = open_log(UNDATED_LOG, SAMPLE);
    assert_shown("The clocks cannot be related");
    assert_shown("20.1 s");
    test_keys(viewer, "5 J");
    assert_shown("ThreadDump  77.0 ms  at 1.923s");
    test_keys(viewer, "f");
    assert_shown("1 safepoint  stopped 77.0 ms");
    g_assert_false(viewer->app->focus.is_zoomed);
    test_keys(viewer, "Enter");
    assert_shown("no place on the Timeline");
    test_keys(viewer, "Esc");
    assert_shown("3 safepoints  stopped 82.0 ms");
}

/* In the sample, batch-worker calls System.gc() while the acceptor sleeps. */
static void shows_what_threads_were_doing(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 120, 30);
    test_keys(viewer, "5 ]");
    assert_shown("batch-worker        running");
    assert_shown("during  OrderService.acceptRequests");
    test_keys(viewer, "Enter");
    assert_shown(">  batch-worker");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/safepoints/start", starts_on_the_longest_pause);
    g_test_add_func("/safepoints/move", moves_between_pauses);
    g_test_add_func("/safepoints/quick-keys", keeps_keys_that_outrun_answers);
    g_test_add_func("/safepoints/panes", cycles_the_panes);
    g_test_add_func("/safepoints/filter", follows_the_filter);
    g_test_add_func("/safepoints/lower-bounds", marks_lower_bounds);
    g_test_add_func("/safepoints/gc-only", falls_back_to_gc_pauses);
    g_test_add_func("/safepoints/empty", says_how_to_record_pauses);
    g_test_add_func("/safepoints/stuck", shows_a_stuck_jvm_first);
    g_test_add_func("/safepoints/unrelated-clocks", keeps_unrelated_clocks_apart);
    g_test_add_func("/safepoints/last-seen", shows_what_threads_were_doing);
    return g_test_run();
}
