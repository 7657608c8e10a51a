#include "tests/support/viewer.h"
#include "viewer/user/history.h"

#include <glib/gstdio.h>

#define COUNT_TO(limit)                                                                            \
    "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n" limit ") SELECT 'n' || i AS name FROM " \
    "n"

static struct test_viewer *open_editor(void)
{
    struct test_viewer *viewer = test_viewer_open("sample/orders.jfr", 80, 24);
    test_keys(viewer, ";");
    return viewer;
}

static void run_query(struct test_viewer *viewer, const char *query)
{
    test_type(viewer, query);
    test_keys(viewer, "Enter");
}

static void rows_show_in_units_and_sort(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    run_query(viewer, "SELECT thread_name,");
    run_query(viewer, "count(*), max(dur) AS longest FROM JavaMonitorEnter WHERE thread_name "
                      "LIKE 'http%' GROUP BY 1");
    test_keys(viewer, "l l >");
    assert_screen("query-rows");
}

static void a_mistake_is_marked_and_changes_nothing(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    run_query(viewer, "SELECT 6 * 7");
    test_keys(viewer, "; Ctrl-U");
    run_query(viewer, "SELECT durr * 0 + 99 FROM ThreadPark");
    assert_shown("no such column: durr; did you mean dur?");
    assert_shown("42");
    test_keys(viewer, "Backspace Enter"); /* the caret is at the end of the mistake */
    assert_not_shown("no such column");
    assert_not_shown("42");
}

static void names_complete(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    test_type(viewer, "sel\t * FROM jdk.Thread");
    assert_shown("Tab:  \"jdk.ThreadEnd\"  \"jdk.ThreadPark\"");
    test_type(viewer, "\tpark\r p WHERE p.parkedC\t = top_f\t");
    assert_shown("SELECT  * FROM \"jdk.ThreadPark\" p WHERE p.parkedClass = top_frame(");
    test_type(viewer, " eventThread.javaT\t \"eventThread.osT\t");
    assert_shown("\"eventThread.javaThreadId\" \"eventThread.osThreadId\"");
}

static void a_row_leads_to_the_timeline_and_back(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    run_query(viewer, "SELECT start_ts + column1 * 1000000000 AS ts, 1000 AS dur"
                      " FROM traces, (VALUES (3), (7))");
    test_keys(viewer, "j Enter");
    const struct app *app = viewer->app;
    g_assert_cmpstr(app->view->ops->name, ==, "Timeline");
    g_assert_cmpint(app->focus.range.from, <=, app->snapshot->start_ts + 7000000000);
    g_assert_cmpint(app->focus.range.to, >=, app->snapshot->start_ts + 7000001000);
    g_assert_cmpint(span_length(app->focus.range), <, 1000000);
    test_keys(viewer, "Esc");
    assert_shown("row 2 of 2");
}

static void the_selection_narrows_the_rows(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    run_query(viewer, "SELECT 'spans ' || ((max(ts) - min(ts)) / 1000000000) FROM events");
    assert_shown("spans 20");
    test_keys(viewer, "w w");
    assert_not_shown("spans 20");
    test_keys(viewer, "0");
    assert_shown("spans 20");
}

static void long_results_are_read_in_windows(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    run_query(viewer, COUNT_TO(" LIMIT 25000"));
    assert_shown("row 1 of more than 10,000");
    app_key(viewer->app, 'G');
    app_update(viewer->app);
    app_key(viewer->app, CONTROL('C'));
    test_keys(viewer, "G"); /* giving up on the last row once must not rule it out */
    assert_shown("row 25,000 of 25,000");
    assert_shown(">n25000");
    test_keys(viewer, "g");
    assert_shown(">n1\n");
    for (int row = 0; row < 10010; row++) {
        app_key(viewer->app, 'j');
        app_settle(viewer->app, -1);
    }
    test_keys(viewer, "j");
    assert_shown(">n10012");
}

static void an_endless_query_is_cancelled(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    test_type(viewer, COUNT_TO("") " WHERE i < 0");
    app_key(viewer->app, PRESS_ENTER);
    app_update(viewer->app);
    app_draw(viewer->app);
    assert_shown("running; Ctrl-C cancels");
    test_keys(viewer, "Ctrl-C");
    assert_shown("cancelled");
    g_assert_false(viewer->app->should_quit);
}

static void reports_and_tables_are_listed(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open("sample/orders.jfr", 80, 24);
    test_type(viewer, "rhot-methods\r");
    assert_shown(">OrderService$Pricing.bestOffer(int)");
    test_type(viewer, "rjvm-information\r");
    assert_shown("Program Arguments  OrderService");
    test_type(viewer, "rpinned-threads\r");
    assert_shown("jdk.VirtualThreadPinned");
    test_type(viewer, "Tshop.Batch\r");
    assert_shown("thread_name");
    test_keys(viewer, "Enter");
    assert_shown("SELECT * FROM \"shop.BatchJob\"");
    assert_shown("row 1 of 2");
}

static void state_is_saved_and_restored(void)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    struct test_viewer *first = open_editor();
    run_query(first, COUNT_TO(" LIMIT 3"));
    test_keys(first, "> j j");
    first->app->view->ops->save(first->app->view, state);
    test_viewer_close(first);
    g_autoptr(TestViewer) second = test_viewer_open("tests/fixtures/types.jfr", 80, 24);
    app_show(second->app, "query", state);
    test_keys(second, "Ctrl-L");
    assert_shown("row 3 of 3");
    assert_shown(">n1");
}

static void history_lasts_and_is_shared(void)
{
    struct test_viewer *first = open_editor();
    run_query(first, "SELECT 'one'");
    struct typed_history other_viewer = typed_history_load(HISTORY_OF_QUERIES);
    g_assert_true(typed_history_add(&other_viewer, "SELECT\n  'two'", NULL));
    typed_history_clear(&other_viewer);
    test_keys(first, "; Ctrl-U");
    run_query(first, "SELECT 'three'");
    test_viewer_close(first);
    g_autoptr(TestViewer) second = open_editor();
    test_keys(second, "Up");
    assert_shown("sql> SELECT 'three'");
    test_keys(second, "Up");
    assert_shown("        'two'");
    test_keys(second, "Ctrl-R o n e Enter");
    assert_shown("sql> SELECT 'one'");
    g_autofree char *path = g_build_filename(g_get_user_state_dir(), "tine", "history", NULL);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
}

static void text_stays_text(void)
{
    g_autoptr(TestViewer) viewer = open_editor();
    run_query(viewer, "SELECT char(27) || '[2J' || char(0, 10) || 'be' || 'low' AS text");
    assert_shown("\\x1b[2J\\x00 …");
    test_keys(viewer, "Space");
    assert_shown("below");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/query/rows", rows_show_in_units_and_sort);
    g_test_add_func("/query/mistake", a_mistake_is_marked_and_changes_nothing);
    g_test_add_func("/query/completion", names_complete);
    g_test_add_func("/query/to-the-timeline", a_row_leads_to_the_timeline_and_back);
    g_test_add_func("/query/selection", the_selection_narrows_the_rows);
    g_test_add_func("/query/windows", long_results_are_read_in_windows);
    g_test_add_func("/query/cancel", an_endless_query_is_cancelled);
    g_test_add_func("/query/lists", reports_and_tables_are_listed);
    g_test_add_func("/query/state", state_is_saved_and_restored);
    g_test_add_func("/query/history", history_lasts_and_is_shared);
    g_test_add_func("/query/safe-text", text_stays_text);
    return g_test_run();
}
