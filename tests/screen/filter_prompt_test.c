/* The `/` prompt. The counts are those of tests/java/TypesFixture.java. */
#include "tests/support/viewer.h"

#define TYPES "tests/fixtures/types.jfr"

static void every_view_follows_the_typing(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    static const char *const openings[] = {"2 /", "3 /", "4 /"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        test_keys(viewer, openings[i]);
        test_type(viewer, "type = Integers");
        assert_shown(" 9 events");
        test_type(viewer, " and longValue >");
        assert_shown(" 9 events");
        test_type(viewer, " 1");
        assert_shown(" 5 events");
        test_keys(viewer, "Esc");
        g_assert_null(viewer->app->focus.filter);
    }
}

static void escape_restores_and_enter_keeps(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "/type = Reals\r/ and doubleValue = 0");
    assert_shown(" 2 events");
    test_keys(viewer, "Esc");
    assert_shown(" 17 events");
    test_keys(viewer, "/ Ctrl-U Enter");
    g_assert_null(viewer->app->focus.filter);
    test_keys(viewer, "Esc");
    assert_shown("/ type = Reals");
}

static void tab_goes_through_names_and_values(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "/kin\t = lone");
    assert_shown("Tab:  \"lone high\"  \"lone low\"");
    test_keys(viewer, "Tab Tab");
    assert_shown("Tab: [\"lone low\"]");
    test_keys(viewer, "Shift-Tab Enter");
    g_assert_cmpstr(filter_text(viewer->app->focus.filter), ==, "kind = \"lone high\"");
    assert_shown(" 1 event");
}

static void a_mistake_keeps_the_prompt_open(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "/type = Integ");
    assert_not_shown("no event type");
    test_keys(viewer, "Enter");
    assert_shown("did you mean test.Integers?");
    test_keys(viewer, "Ctrl-U");
    test_type(viewer, "thred ~ x\r");
    assert_shown("did you mean thread?");
    test_keys(viewer, "Home Right Right Right Right a Enter");
    assert_not_shown("did you mean");
    g_assert_cmpstr(filter_text(viewer->app->focus.filter), ==, "thread ~ x");
}

static void a_runaway_pattern_is_told(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(TYPES, 80, 24);
    test_type(viewer, "/text ~ \"^(\\d+)+\\D\"\r");
    assert_shown("too costly");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/filter-prompt/follows", every_view_follows_the_typing);
    g_test_add_func("/filter-prompt/escape", escape_restores_and_enter_keeps);
    g_test_add_func("/filter-prompt/completion", tab_goes_through_names_and_values);
    g_test_add_func("/filter-prompt/mistake", a_mistake_keeps_the_prompt_open);
    g_test_add_func("/filter-prompt/runaway", a_runaway_pattern_is_told);
    return g_test_run();
}
