/* No order of keys and window sizes may crash the viewer, hang it or leave it without its frame. */
#include "tests/support/viewer.h"

enum {
    KEYS = 400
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

static void survives_random_keys(gconstpointer name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
    const char *path = g_path_is_absolute(name) ? name : test_source_path(name);
    g_autoptr(TestViewer) viewer = test_viewer_start((const char *[]){path, NULL}, NULL, 80, 24);
    for (int key = 0; key < (g_test_thorough() ? 25 * KEYS : KEYS); key++) {
        press_random_key(viewer, random);
        if (g_rand_int_range(random, 0, 30) == 0)
            test_resize(viewer, g_rand_int_range(random, 50, 160),
                        g_rand_int_range(random, 10, 45));
    }
    test_resize(viewer, 120, 30);
    test_keys(viewer, "Esc Esc Esc Esc Esc 3");
    assert_shown("Threads");
}

/* Operands after the options are further traces to try. */
int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/keys/sample", "sample/orders.jfr", survives_random_keys);
    g_test_add_data_func("/keys/types", "tests/fixtures/types.jfr", survives_random_keys);
    g_test_add_data_func("/keys/log", "tests/fixtures/jdk25.log", survives_random_keys);
    for (int i = 1; i < argc; i++)
        g_test_add_data_func(argv[i], argv[i], survives_random_keys);
    return g_test_run();
}
