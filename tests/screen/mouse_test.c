/* Clicks, drags and the wheel, aimed at what the screen shows. */
#include "tests/support/viewer.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/terminal/terminal.h"

#define SAMPLE "sample/orders.jfr"

enum {
    RANDOM_GESTURES = 300
};

struct place {
    int row, column;
};

static struct test_viewer *open_on(const char *view, int width, int height)
{
    struct test_viewer *viewer = test_viewer_open_on(view, SAMPLE, width, height);
    app_act(viewer->app, ACTION_MOUSE);
    test_keys(viewer, "0");
    return viewer;
}

static struct place find(const char *text)
{
    g_autofree char *screen = terminal_text();
    g_auto(GStrv) lines = g_strsplit(screen, "\n", -1);
    for (int row = 0; lines[row]; row++) {
        char *found = strstr(lines[row], text);
        if (found) {
            *found = '\0';
            return (struct place){row, text_width(lines[row])};
        }
    }
    g_error("\"%s\" is not on the screen:\n%s", text, screen);
}

static void gesture(struct test_viewer *viewer, enum gesture kind, struct place at)
{
    g_clear_pointer(&viewer->app->message, g_free);
    mouse_act(viewer->app, (struct mouse_report){kind, at.row, at.column});
    test_type(viewer, "");
}

static void click_at(struct test_viewer *viewer, struct place at)
{
    gesture(viewer, GESTURE_PRESS, at);
    gesture(viewer, GESTURE_RELEASE, at);
}

static void click(struct test_viewer *viewer, const char *text)
{
    click_at(viewer, find(text));
}

static void it_is_off_until_asked_for(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    click(viewer, "Threads");
    assert_shown("[2 Timeline]");
    test_keys(viewer, "F3");
    click(viewer, "Threads");
    assert_shown("[3 Threads]");
}

static void hints_and_overlays(void)
{
    g_autoptr(TestViewer) viewer = open_on("Timeline", 80, 24);
    click(viewer, "zoom");
    assert_shown("10.0 s of 20.1 s");
    click(viewer, "s zoom");
    assert_not_shown(" of 20.1 s");
    test_keys(viewer, "F2");
    click(viewer, "3 Threads");
    click(viewer, "high-contrast");
    assert_shown("[2 Timeline]");
    g_assert_cmpstr(terminal_theme()->name, ==, "high-contrast");
    click(viewer, "high-contrast");
    assert_shown("theme = high-contrast");
    test_keys(viewer, "?");
    gesture(viewer, GESTURE_BACK, (struct place){5, 5});
    g_assert_cmpuint(viewer->app->overlays->len, ==, 0);
}

static void a_lane_takes_the_cursor_and_then_opens(void)
{
    g_autoptr(TestViewer) viewer = open_on("Timeline", 80, 24);
    click(viewer, "Heap");
    assert_shown(">  Heap");
    struct place at = {find("batch-worker").row, 60};
    click_at(viewer, at);
    assert_shown(">  batch-worker");
    g_assert_cmpint(find("◆").row, ==, at.row);
    g_assert_cmpint(find("◆").column, ==, at.column);
    click_at(viewer, at);
    assert_shown("[4 Events]");
    assert_shown("only batch-worker");
    gesture(viewer, GESTURE_BACK, at);
    assert_shown("[2 Timeline]");
}

static void a_drag_chooses_a_range(void)
{
    g_autoptr(TestViewer) viewer = open_on("Timeline", 80, 24);
    struct place from = find("09:32:10");
    struct place to = {from.row + 6, find("09:32:05").column};
    gesture(viewer, GESTURE_PRESS, from);
    gesture(viewer, GESTURE_DRAG, to);
    assert_shown("Let go to zoom");
    gesture(viewer, GESTURE_RELEASE, to);
    const struct app *app = viewer->app;
    /* It takes in both ends' columns, each a third of a second wide. */
    g_assert_cmpfloat_with_epsilon((double)span_length(app->focus.range) / 1e9, 5.35, 0.36);
    assert_shown("09:32:06");
    assert_not_shown("09:32:04");
    assert_not_shown("09:32:12");
    test_keys(viewer, "Esc");
    g_assert_false(app->focus.is_zoomed);
}

static void the_wheel_zooms_at_the_pointer_or_scrolls(void)
{
    g_autoptr(TestViewer) viewer = open_on("Timeline", 80, 24);
    struct place at = find("09:32:10");
    gesture(viewer, GESTURE_WHEEL_UP, at);
    assert_shown("16.1 s of 20.1 s");
    g_assert_cmpint(ABS(find("09:32:10").column - at.column), <=, 1);
    gesture(viewer, GESTURE_WHEEL_DOWN, at);
    assert_not_shown(" of 20.1 s");
    struct place first = find(">▸");
    gesture(viewer, GESTURE_WHEEL_DOWN, first);
    g_assert_cmpint(find(">  ").row, ==, first.row + 3);
}

static void a_flame_box_takes_the_cursor_and_then_zooms(void)
{
    g_autoptr(TestViewer) viewer = open_on("Flame", 80, 24);
    click(viewer, "OrderService.handle");
    assert_shown("▸OrderService.handle");
    assert_shown("runBatchJobs");
    click(viewer, "OrderService.handle");
    assert_not_shown("runBatchJobs");
    click(viewer, "Calls");
    assert_shown("[Calls]");
}

static void rows_and_panes_of_tables(void)
{
    g_autoptr(TestViewer) viewer = open_on("Events", 160, 40);
    click(viewer, "JavaMonitorEnter");
    struct place cell = find("http-exec-");
    cell.row += 3;
    click_at(viewer, cell);
    test_keys(viewer, "i");
    assert_shown("/ thread = ");
    test_keys(viewer, "X");
    click(viewer, "ThreadPark");
    assert_shown(">jdk.ThreadPark");
    click(viewer, "Threads");
    click(viewer, "VM Thread");
    assert_shown(">  VM Thread");
}

static void the_memory_chart_and_its_tables(void)
{
    g_autoptr(TestViewer) viewer = open_on("Memory", 120, 36);
    struct place tick = find("09:32:04");
    click_at(viewer, (struct place){tick.row + 4, tick.column});
    g_assert_cmpint(find("▼").column, ==, tick.column);
    gesture(viewer, GESTURE_WHEEL_UP, (struct place){tick.row + 4, tick.column});
    assert_shown("16.1 s of 20.1 s");
    click(viewer, "Classes");
    assert_shown("[Classes]");
    struct place row = find("int[]");
    click_at(viewer, row);
    g_assert_cmpint(find(">").row, ==, row.row);
    click_at(viewer, row);
    assert_shown("[4 Events]");
    assert_shown("objectClass = ");
}

static void a_change_takes_the_cursor_and_then_shows_its_graph(void)
{
    g_autoptr(TestViewer) viewer = open_on("Timeline", 120, 36);
    test_keys(viewer, "w w =");
    click(viewer, "noise   alloc");
    assert_shown(">noise   alloc");
    click(viewer, "noise   alloc");
    assert_not_shown("noise   alloc");
    click(viewer, "OrderService.handle");
    assert_shown("▸OrderService.handle");
    gesture(viewer, GESTURE_BACK, (struct place){5, 5});
    assert_shown(">noise   alloc");
}

static void survives_random_gestures(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TestViewer) viewer = open_on("Overview", 120, 36);
    for (int i = 0; i < RANDOM_GESTURES; i++) {
        struct place at = {g_rand_int_range(random, -1, 38), g_rand_int_range(random, -1, 122)};
        if (i % 20 == 0)
            app_act(viewer->app, (enum action)(ACTION_OVERVIEW + i / 20 % 8));
        if (g_rand_boolean(random))
            click_at(viewer, at);
        gesture(viewer, (enum gesture)g_rand_int_range(random, 0, GESTURE_WHEEL_DOWN + 1), at);
    }
    test_keys(viewer, "Esc Esc Esc");
    click(viewer, "Threads");
    assert_shown("[3 Threads]");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/mouse/off", it_is_off_until_asked_for);
    g_test_add_func("/mouse/hints", hints_and_overlays);
    g_test_add_func("/mouse/lane", a_lane_takes_the_cursor_and_then_opens);
    g_test_add_func("/mouse/drag", a_drag_chooses_a_range);
    g_test_add_func("/mouse/wheel", the_wheel_zooms_at_the_pointer_or_scrolls);
    g_test_add_func("/mouse/flame", a_flame_box_takes_the_cursor_and_then_zooms);
    g_test_add_func("/mouse/tables", rows_and_panes_of_tables);
    g_test_add_func("/mouse/memory", the_memory_chart_and_its_tables);
    g_test_add_func("/mouse/comparison", a_change_takes_the_cursor_and_then_shows_its_graph);
    g_test_add_func("/mouse/random", survives_random_gestures);
    return g_test_run();
}
