/* The Memory view, on a trace small enough to work out by hand. */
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
    assert_shown("Resolution 1.00 KiB. 1 fates unknown (as live).");
    assert_shown("2KiB");
    assert_shown("at 1,024 B  █ live 1.00 KiB, 1 objects  ░ occupied 1.00 KiB");
    test_keys(viewer, "L L L L L L L L L L");
    assert_shown("█ live 2.00 KiB, 2 objects  ░ occupied 4.00 KiB");
    assert_shown(">char[]        2  2.00 KiB");
    test_keys(viewer, ".");
    assert_shown("Till.name@7");
    test_keys(viewer, ". .");
    assert_shown("2.00 KiB   25.0%    25.0%");
    test_keys(viewer, ".");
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
    g_autoptr(TestViewer) viewer = test_viewer_open("sample/orders.jfr", 80, 24);
    test_keys(viewer, "7");
    assert_shown("This view needs");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/memory/opens", it_opens_on_the_heap_in_bytes);
    g_test_add_func("/memory/references", references_follow_the_cursor);
    g_test_add_func("/memory/filter", a_filter_narrows_the_objects);
    g_test_add_func("/memory/random-keys", random_keys_do_no_harm);
    g_test_add_func("/memory/other-traces", other_traces_are_told_what_it_needs);
    return g_test_run();
}
