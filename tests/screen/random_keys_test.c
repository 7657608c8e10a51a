/* No order of keys and window sizes may crash the viewer, hang it or leave it without its frame. */
#include "tests/support/viewer.h"

#include <unistd.h>

enum {
    KEYS_IN_A_VIEW = 40,
    KEYS_IN_AN_OVERLAY = 8
};

static void press_random_key(struct test_viewer *viewer, GRand *random)
{
    enum action action = (enum action)g_rand_int_range(random, 0, ACTION_COUNT);
    g_autofree char *key = action_key_name(action);
    if (action == ACTION_SUSPEND)
        return;
    /* Half the keys come before the answers to the last one are in. */
    if (g_rand_boolean(random)) {
        app_key(viewer->app, key_named(key));
        app_update(viewer->app);
        app_draw(viewer->app);
    } else {
        test_keys(viewer, key);
    }
    if (g_rand_int_range(random, 0, 4) == 0)
        test_keys(viewer, g_rand_boolean(random) ? "Esc" : "Enter");
}

static void press_random_keys(struct test_viewer *viewer, GRand *random, int count)
{
    for (int key = 0; key < (g_test_thorough() ? 25 * count : count); key++) {
        press_random_key(viewer, random);
        if (g_rand_int_range(random, 0, 30) == 0)
            test_resize(viewer, g_rand_int_range(random, 50, 160),
                        g_rand_int_range(random, 10, 45));
    }
}

/* Closes whatever is open, and leaves the Query view's editor. */
static void show_view(struct test_viewer *viewer, const struct view_ops *view)
{
    g_autofree char *key = action_key_name(view->shown_by);
    test_resize(viewer, 120, 30);
    const struct app *app = viewer->app;
    while (app->overlays->len > 0 ||
           (app->view->ops->is_typing && app->view->ops->is_typing(app->view)))
        test_keys(viewer, "Esc");
    test_keys(viewer, key);
    g_assert_true(viewer->app->view->ops == view);
}

/* Chance alone would leave some views and overlays out, so each gets a turn. */
static void survives_random_keys(gconstpointer name)
{
    static const char *const openers[] = {"?",   ":",   "/",   "S",   "w =", "m",      "M",
                                          "'",   "W",   "$",   "r",   "T",   "Ctrl-R", "F2",
                                          "4 e", "4 c", "4 B", "6 c", "6 *"};
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
    const char *path = g_path_is_absolute(name) ? name : test_source_path(name);
    g_autoptr(TestViewer) viewer = test_viewer_start((const char *[]){path, NULL}, NULL, 80, 24);
    g_autofree char *old_folder = g_get_current_dir();
    g_assert_cmpint(chdir(test_scratch_path(".")), ==, 0); /* for the tables that get saved */
    for (const struct view_ops *const *view = views; *view; view++) {
        show_view(viewer, *view);
        press_random_keys(viewer, random, KEYS_IN_A_VIEW);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(openers); i++) {
        show_view(viewer, view_named("Overview"));
        test_keys(viewer, "X");
        test_keys(viewer, openers[i]);
        g_test_message("opened by %s", openers[i]);
        g_assert_cmpuint(viewer->app->overlays->len, >, 0);
        press_random_keys(viewer, random, KEYS_IN_AN_OVERLAY);
    }
    show_view(viewer, view_named("Threads"));
    assert_shown("[3 Threads]");
    g_assert_cmpint(chdir(old_folder), ==, 0);
}

/* Operands after the options are further traces to try. */
int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/keys/sample", "sample/orders.jfr", survives_random_keys);
    g_test_add_data_func("/keys/types", "tests/fixtures/types.jfr", survives_random_keys);
    g_test_add_data_func("/keys/log", "tests/fixtures/jdk25.log", survives_random_keys);
    g_test_add_data_func("/keys/tuningfork", "tests/fixtures/metronome.trace",
                         survives_random_keys);
    for (int i = 1; i < argc; i++)
        g_test_add_data_func(argv[i], argv[i], survives_random_keys);
    return g_test_run();
}
