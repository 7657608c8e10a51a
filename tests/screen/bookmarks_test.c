/* Saving, opening, renaming and deleting bookmarks and marks in the viewer. */
#include "tests/support/viewer.h"
#include "viewer/screen/terminal/terminal.h"
#include "viewer/user/document.h"

#define SAMPLE "sample/orders.jfr"
#define TYPES "tests/fixtures/types.jfr"

static void assert_saved(const char *name, enum bookmark_key key, const char *expected)
{
    g_autoptr(Bookmark) bookmark = bookmark_find(name, NULL);
    g_assert_nonnull(bookmark);
    g_assert_cmpstr(bookmark->values[key], ==, expected);
}

/* All but the bottom line, where messages come and go. */
static char *screen_above_footer(void)
{
    char *text = g_strchomp(terminal_text());
    *strrchr(text, '\n') = '\0';
    return text;
}

/* Types `setup`, saves with `answers`, and expects the same screen from the bookmark in a new run.
 */
static void assert_reopens(const char *setup, const char *answers)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 120, 30);
    for (; *setup; setup++)
        test_type(viewer, (char[]){*setup, '\0'});
    g_autofree char *before = screen_above_footer();
    test_type(viewer, answers);
    assert_shown("Saved");
    test_viewer_close(viewer);
    viewer = test_viewer_open(SAMPLE, 120, 30);
    test_keys(viewer, "' Enter");
    g_autofree char *after = screen_above_footer();
    g_assert_cmpstr(after, ==, before);
}

static void a_grouped_table_reopens_with_its_range(void)
{
    assert_reopens("4wePark\r/dur > 1ms\rBthread\r", "mparks\r\ry");
}

static void a_query_reopens(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_type(viewer, ";SELECT 6 * 7 AS answer\r");
    app_act(viewer->app, ACTION_SAVE_BOOKMARK);
    test_type(viewer, "sum\rfor a rainy day\r");
    assert_saved("sum", BOOKMARK_SQL, "SELECT 6 * 7 AS answer");
    test_viewer_close(viewer);
    viewer = test_viewer_open(TYPES, 80, 24);
    test_keys(viewer, "'");
    assert_shown("for a rainy day");
    test_keys(viewer, "Enter");
    assert_shown("42");
}

static void the_range_is_optional_and_threads_go_by_name(void)
{
    const struct screen_options options = {.from = "1.5s", .to = "4s", .filter = "thread = main"};
    const char *operands[] = {test_source_path(SAMPLE), NULL};
    g_autoptr(TestViewer) viewer = test_viewer_start(operands, &options, 80, 24);
    test_type(viewer, "mwith\r\rymwithout\r\rn");
    assert_saved("with", BOOKMARK_FROM, "1.5s");
    assert_saved("with", BOOKMARK_TO, "4s");
    assert_saved("without", BOOKMARK_FROM, NULL);
    test_keys(viewer, "0 3 t");
    test_type(viewer, "mchosen\r\r");
    assert_saved("chosen", BOOKMARK_FILTER, "thread = main and thread = main");
}

static void replacing_asks_first(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "ma\rfirst\rma\rsecond\r\r");
    assert_shown("Replace the bookmark \"a\"?");
    test_keys(viewer, "n");
    assert_saved("a", BOOKMARK_NOTE, "first");
    test_type(viewer, "ma\rthird\ry");
    assert_saved("a", BOOKMARK_NOTE, "third");
}

static void the_list_renames_and_deletes(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "mone\rfirst\rmone more\rsecond\r'");
    test_keys(viewer, "Ctrl-R");
    test_type(viewer, " more\r");
    assert_shown("is named \"one more\" already");
    test_type(viewer, " still\r");
    assert_saved("one more still", BOOKMARK_NOTE, "first");
    test_keys(viewer, "Ctrl-D n");
    assert_shown("second");
    test_keys(viewer, "Ctrl-D y");
    assert_not_shown("second");
    g_autoptr(GPtrArray) left = bookmarks_list(NULL);
    g_assert_cmpuint(left->len, ==, 1);
}

static void what_cannot_be_opened_changes_nothing(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "/longValue = 1\rmnumbers\r\r");
    test_viewer_close(viewer);
    g_autofree char *path = user_folder("bookmarks/future.bookmark");
    g_assert_true(g_file_set_contents(path, "tine-bookmark: 9\n", -1, NULL));
    viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "' Enter");
    assert_shown("no event has a field named longValue");
    g_assert_null(viewer->app->focus.filter);
    test_keys(viewer, "' Down Ctrl-D Enter");
    assert_shown("newer");
    g_assert_true(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void marks_follow_the_content(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "H H");
    int64_t moment = viewer->app->focus.cursor;
    test_type(viewer, "Mdeploy\r");
    test_viewer_close(viewer);
    viewer = test_viewer_open(TYPES, 80, 24);
    g_assert_cmpuint(viewer->app->marks->len, ==, 0);
    test_viewer_close(viewer);

    g_autoptr(GBytes) bytes = test_read_file(test_source_path(SAMPLE));
    const char *copy =
        test_write_file("renamed", g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    viewer = test_viewer_start((const char *[]){copy, NULL}, NULL, 80, 24);
    assert_shown("▲deploy");
    test_keys(viewer, "4 ' Enter");
    assert_shown("[2 Timeline]");
    g_assert_cmpint(viewer->app->focus.cursor, ==, moment);
    test_keys(viewer, "' Ctrl-R e d Enter Esc");
    assert_shown("deployed");
    test_keys(viewer, "' Ctrl-D y Esc");
    assert_not_shown("deploy");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/bookmarks/table", a_grouped_table_reopens_with_its_range);
    g_test_add_func("/bookmarks/query", a_query_reopens);
    g_test_add_func("/bookmarks/selection", the_range_is_optional_and_threads_go_by_name);
    g_test_add_func("/bookmarks/replacing", replacing_asks_first);
    g_test_add_func("/bookmarks/list", the_list_renames_and_deletes);
    g_test_add_func("/bookmarks/unfit", what_cannot_be_opened_changes_nothing);
    g_test_add_func("/bookmarks/marks", marks_follow_the_content);
    return g_test_run();
}
