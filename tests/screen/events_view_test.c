/* The Events view. Figures in the assertions are worked out from `jfr print --json`. */
#include "tests/support/viewer.h"

#define SAMPLE "sample/orders.jfr"

/* Types the name into the list that `key` opens, and takes the first match. */
static void pick(struct test_viewer *viewer, const char *key, const char *name)
{
    test_keys(viewer, key);
    test_type(viewer, name);
    test_keys(viewer, "Enter");
}

static struct test_viewer *open_table(const char *file, const char *type, int width, int height)
{
    struct test_viewer *viewer = test_viewer_open(file, width, height);
    test_keys(viewer, "4");
    pick(viewer, "e", type);
    return viewer;
}

static void assert_filter(const struct test_viewer *viewer, const char *text)
{
    const struct filter *filter = viewer->app->focus.filter;
    g_assert_cmpstr(filter ? filter_text(filter) : NULL, ==, text);
}

static void types_come_with_their_counts(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "4");
    assert_screen("events-types");
    test_keys(viewer, "j j Enter");
    assert_shown("jdk.ThreadPark  1 of 1,539");
    test_keys(viewer, "Esc g Enter");
    assert_shown("All events  1 of 6,189");
    assert_screen("events-all-80x24");
    test_resize(viewer, 200, 50);
    assert_screen("events-all-200x50");
}

static void paging_reaches_every_row(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "shop.Request", 80, 24);
    for (int page = 0; page < 20; page++)
        test_keys(viewer, "PgDn");
    assert_shown("241 of 1,630");
    assert_shown(">09:32:03.690");
    assert_shown("requestId=241 ");
    test_keys(viewer, "G");
    assert_shown("requestId=1630 ");
    for (int page = 0; page < 20; page++)
        test_keys(viewer, "PgUp");
    assert_shown("1,390 of 1,630");
    assert_shown("requestId=1390 ");
}

static void keys_may_outrun_the_rows(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "shop.Request", 80, 24);
    for (int page = 0; page < 19; page++)
        app_key(viewer->app, PRESS_PAGE_DOWN);
    test_keys(viewer, "PgDn");
    assert_shown("requestId=241 ");
}

static void any_column_sorts_either_way(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "shop.Request", 80, 24);
    test_keys(viewer, "l >");
    assert_shown("requestId=500 ");
    test_keys(viewer, "G");
    assert_shown("requestId=664 ");
    test_keys(viewer, "<");
    assert_shown("1 of 1,630");
    assert_shown("requestId=664 ");
}

static void a_group_leads_to_its_events_and_back(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "shop.Request", 80, 24);
    pick(viewer, "B", "route");
    assert_shown(">GET /products   1,342  19.8 s  2.32 ms  9.77 ms  2.37 s");
    test_keys(viewer, "l l l >");
    assert_shown(">POST /orders      288  26.1 s  45.9 ms   281 ms  2.36 s");
    test_keys(viewer, "Enter j j");
    assert_filter(viewer, "route = \"POST /orders\"");
    assert_shown("requestId=846 ");
    test_keys(viewer, "Enter");
    assert_shown("[2 Timeline]");
    assert_shown("Request  281 ms  http-exec-8");
    test_keys(viewer, "Esc");
    assert_shown("3 of 288");
    assert_shown("requestId=846 ");
    test_keys(viewer, "Esc");
    assert_filter(viewer, NULL);
    assert_screen("events-groups");
}

static void allocations_are_measured_in_bytes(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "ObjectAllocationSample", 80, 24);
    pick(viewer, "B", "objectClass");
    test_keys(viewer, "l > j y");
    assert_shown("figures of weight");
    assert_shown(">OrderService$OrderLine");
    assert_shown("290 MiB");
    assert_shown("Copied");
    pick(viewer, "c", "eventThread.osThreadId");
    assert_shown("figures of eventThread");
    assert_not_shown("MiB");
}

static void a_value_is_included_excluded_and_found(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "shop.Request", 80, 24);
    test_keys(viewer, "l l l l n");
    assert_shown("15 of 1,630");
    test_keys(viewer, "n N N N");
    assert_shown("No earlier row has this value.");
    assert_shown("  1 of 1,630");
    test_keys(viewer, "n n i");
    assert_shown("3 of 288");
    assert_shown("requestId=22 ");
    test_keys(viewer, "Esc x");
    assert_filter(viewer, "not route = \"POST /orders\"");
    assert_shown(" of 1,342");
}

static void details_show_fields_and_the_whole_stack(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "JavaMonitorEnter", 80, 24);
    test_keys(viewer, "Space");
    assert_screen("events-details");
    test_keys(viewer, "G");
    assert_shown(">at java.lang.Thread.run");
    test_keys(viewer, "g . . j j j j j j x");
    assert_filter(viewer, "stack != OrderService$Inventory.reserve");
    assert_shown("3 of 7");
    test_keys(viewer, "Esc");
    assert_not_shown("Stack, 12 frames");
}

static void nested_columns_can_be_chosen(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "JavaMonitorEnter", 80, 24);
    pick(viewer, "c", "eventThread.osThreadId");
    test_keys(viewer, "Esc >");
    assert_shown("7889  2.29 s  http-exec-8");
    test_keys(viewer, "c Ctrl-R Esc");
    assert_not_shown("7889");
    assert_shown("by eventThread.osThreadId▼");
}

static void a_field_may_have_a_common_name(void)
{
    g_autoptr(TestViewer) viewer = open_table("tests/fixtures/types.jfr", "test.Names", 120, 24);
    test_keys(viewer, "l l l l i");
    assert_filter(viewer, "\"dur\" = 2");
    assert_shown("test.Names  1 of 1");
}

static void an_empty_table_says_why(void)
{
    g_autoptr(TestViewer) viewer = open_table(SAMPLE, "jdk.FileRead", 80, 24);
    assert_shown("jdk.FileRead#enabled=true");
    pick(viewer, "e", "JavaMonitorEnter");
    pick(viewer, "/", "dur > 1h");
    assert_shown("The trace has 8 of these, but none is left by the filter.");
}

static void restore(struct test_viewer *viewer, const char *keys)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    g_autofree char *text = g_strconcat("[" VIEW_STATE "]\n", keys, NULL);
    g_assert_true(g_key_file_load_from_data(state, text, strlen(text), G_KEY_FILE_NONE, NULL));
    app_show(viewer->app, "Events", state);
    test_keys(viewer, "Ctrl-L");
}

static void any_state_can_be_restored(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    restore(viewer, "type=shop.Request\nat=1798882323690457618");
    assert_shown("241 of 1,630");
    restore(viewer, "type=shop.Request\nsort=dur\ndescending=true\ncolumns=requestId;route");
    assert_shown("500  GET /products");
    restore(viewer, "type=other.Type");
    assert_shown("This trace does not know that type.");
    restore(viewer, "sort=\"\ncolumns=;nothing\ncolumn=99\nat=-5\nline=-1\nevent=x\npane=7");
    assert_shown(" of 6,189");
    restore(viewer, "group=nothing\nmeasure=thread\ngroup-sort=p1\ngroup-row=99999999999");
    assert_shown(">(none)    6,189");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/events/types", types_come_with_their_counts);
    g_test_add_func("/events/paging", paging_reaches_every_row);
    g_test_add_func("/events/keys-outrun-rows", keys_may_outrun_the_rows);
    g_test_add_func("/events/sorting", any_column_sorts_either_way);
    g_test_add_func("/events/drilling", a_group_leads_to_its_events_and_back);
    g_test_add_func("/events/measures", allocations_are_measured_in_bytes);
    g_test_add_func("/events/narrowing", a_value_is_included_excluded_and_found);
    g_test_add_func("/events/details", details_show_fields_and_the_whole_stack);
    g_test_add_func("/events/columns", nested_columns_can_be_chosen);
    g_test_add_func("/events/clashing-names", a_field_may_have_a_common_name);
    g_test_add_func("/events/empty", an_empty_table_says_why);
    g_test_add_func("/events/restoring", any_state_can_be_restored);
    return g_test_run();
}
