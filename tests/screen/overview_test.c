/* The Overview. The culprits expected are those that were staged, or written in the logs. */
#include "index/filter/filter.h"
#include "index/findings/findings.h"
#include "index/query/scan.h"
#include "tests/support/viewer.h"

#define INCIDENTS "tests/fixtures/incidents"

static struct test_viewer *open_overview(const char *name)
{
    return test_viewer_open_on("Overview", name, 80, 24);
}

/* A stop for an operation of its own every 100 s, each 1 ms longer than the one before. */
static struct test_viewer *open_stops(int count, int milliseconds)
{
    g_autoptr(GString) log = g_string_new(NULL);
    for (int i = 1; i <= count; i++)
        g_string_append_printf(
            log,
            "[%d00.000s][info][safepoint] Safepoint \"Work%02d\", Time since last: 99000000000 ns, "
            "Reaching safepoint: 0 ns, At safepoint: %d000000 ns, Total: %d000000 ns\n",
            i, i, milliseconds + i, milliseconds + i);
    const char *operands[] = {test_write_file("app.log", log->str, log->len), NULL};
    return test_viewer_start(operands, &(struct screen_options){.view = "Overview"}, 80, 24);
}

static void names_the_culprit_on_the_first_screen(void)
{
    g_autoptr(TestViewer) viewer = open_overview(INCIDENTS "/gc-explicit.jfr.xz");
    assert_shown("OpenJDK");
    assert_shown("▸ PROBLEM  System.gc() stopped the application");
    assert_shown("Thread   maintenance");
    assert_shown("Method   incidents.Pauses$Janitor.tidy:");
    assert_shown("Evidence That is");
    assert_shown("Next     Remove the call");
    test_keys(viewer, "Enter");
    assert_shown("jdk.SystemGC");
    assert_shown("Janitor.tidy");

    test_keys(viewer, "Esc");
    assert_shown("▸ PROBLEM  System.gc()");
}

static void sets_the_filter_of_the_evidence(void)
{
    g_autoptr(TestViewer) viewer = open_overview(INCIDENTS "/gc-humongous.jfr.xz");
    for (int tries = 0; tries < 5 && !viewer->app->focus.filter; tries++) {
        test_keys(viewer, "Enter");
        if (!viewer->app->focus.filter)
            test_keys(viewer, "Esc j");
    }
    g_assert_nonnull(viewer->app->focus.filter);
    test_keys(viewer, "Esc");
    g_assert_null(viewer->app->focus.filter);
}

static void scrolls_and_returns_to_the_same_finding(void)
{
    g_autoptr(TestViewer) viewer = open_stops(30, 300);
    assert_shown("30 problems");
    assert_shown("▸ PROBLEM  Work30 stopped the application for 330 ms");
    assert_not_shown("Work01");
    test_keys(viewer, "G k");
    assert_shown("▸ PROBLEM  Work02");
    assert_shown("Next     Find what asks");
    test_keys(viewer, "Enter");
    assert_shown("Work02  302 ms");
    test_keys(viewer, "1");
    assert_shown("In the selection: 1 problem");
    test_keys(viewer, "Esc");
    assert_shown("▸ PROBLEM  Work02");
}

static void shows_all_in_full_where_there_is_room(void)
{
    g_autoptr(TestViewer) viewer = open_stops(4, 300);
    assert_not_shown("Object   Work01");
    test_resize(viewer, 200, 50);
    assert_shown("Object   Work01");
    assert_shown("Stopped  1.21 s in 4 safepoints");
}

static void follows_the_filter(void)
{
    g_autoptr(TestViewer) viewer = open_stops(3, 300);
    test_keys(viewer, "/");
    test_type(viewer, "dur < 1ms");
    test_keys(viewer, "Enter");
    assert_shown("In the selection: No problems found");
    test_keys(viewer, "X");
    assert_shown("3 problems");
}

static void tells_a_healthy_trace_plainly(void)
{
    g_autoptr(TestViewer) viewer = open_stops(3, 1);
    assert_shown("No problems found in the pauses");
    assert_shown("Nothing stands out");
    test_keys(viewer, "j Enter");
    assert_shown("Nothing stands out");
}

static bool is_view(const char *name)
{
    for (const struct view_ops *const *view = views; *view; view++)
        if (strcmp((*view)->name, name) == 0)
            return true;
    return false;
}

static void check_jump(const struct snapshot *snapshot, const struct finding *finding)
{
    const struct jump *jump = &finding->jump;
    g_test_message("%s: %s", finding->kind, finding->summary);
    g_assert_true(jump->view ? is_view(jump->view) : finding->severity == SEVERITY_NOTE);
    if (!jump->filter)
        return;
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) filter = filter_compile(jump->filter, snapshot, &mistake);
    g_assert_cmpstr(mistake.message, ==, NULL);
    struct selection selection = SELECT_ALL;
    selection.filter = filter;
    g_autofree uint64_t *counts = scan_count_by_type(snapshot, &selection, NULL);
    uint64_t total = 0;
    for (unsigned i = 0; i < snapshot->types->len; i++)
        total += counts[i];
    g_assert_cmpuint(total, >, 0);
}

static void every_staged_problem_leads_to_some_events(void)
{
    g_autoptr(GDir) folder = g_dir_open(test_source_path(INCIDENTS), 0, NULL);
    unsigned checked = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".jfr.xz"))
            continue;
        g_autofree char *path = g_build_filename(test_source_path(INCIDENTS), name, NULL);
        g_autoptr(TestTrace) trace = test_trace_open(path);
        g_autoptr(GPtrArray) findings = findings_find(trace->snapshot, &SELECT_ALL, NULL);
        for (unsigned i = 0; i < findings->len; i++, checked++)
            check_jump(trace->snapshot, findings->pdata[i]);
    }
    g_assert_cmpuint(checked, >, 0);
}

static void a_cancelled_search_gives_no_answer(void)
{
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path("sample/orders.jfr"));
    struct progress progress = {.is_cancelled = true};
    g_assert_null(findings_find(trace->snapshot, &SELECT_ALL, &progress));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/overview/culprit", names_the_culprit_on_the_first_screen);
    g_test_add_func("/overview/evidence-filter", sets_the_filter_of_the_evidence);
    g_test_add_func("/overview/scrolls", scrolls_and_returns_to_the_same_finding);
    g_test_add_func("/overview/room", shows_all_in_full_where_there_is_room);
    g_test_add_func("/overview/filter", follows_the_filter);
    g_test_add_func("/overview/healthy", tells_a_healthy_trace_plainly);
    g_test_add_func("/overview/jumps", every_staged_problem_leads_to_some_events);
    g_test_add_func("/overview/cancelled", a_cancelled_search_gives_no_answer);
    return g_test_run();
}
