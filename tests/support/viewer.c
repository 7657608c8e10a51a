#include "tests/support/viewer.h"

#include "viewer/screen/chrome.h"
#include "viewer/screen/terminal/terminal.h"

#include <locale.h>

static void redraw(struct test_viewer *viewer)
{
    chrome_lay_out(viewer->app, terminal_size());
    app_settle(viewer->app, -1);
    g_assert_no_error(viewer->app->error);
    app_draw(viewer->app);
}

struct test_viewer *test_viewer_start_with(const char *const *operands,
                                           const struct workspace_options *opening,
                                           const struct screen_options *options, int width,
                                           int height)
{
    g_autoptr(GError) error = NULL;
    struct theme theme;
    struct test_viewer *viewer = g_new0(struct test_viewer, 1);
    viewer->options = options ? *options : viewer->options;
    viewer->options.view = viewer->options.view ? viewer->options.view : "Timeline";
    viewer->output = fopen("/dev/null", "we");
    viewer->input = fopen("/dev/null", "re");
    g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    g_assert_true(theme_load(&theme, viewer->options.theme, &error));
    g_assert_true(terminal_open("xterm-256color", viewer->output, viewer->input, &theme,
                                viewer->options.is_ascii, &error));
    viewer->workspace = workspace_open(operands, opening, &error);
    g_assert_no_error(error);
    viewer->app = app_new(viewer->workspace, &viewer->options);
    test_resize(viewer, width, height);
    return viewer;
}

struct test_viewer *test_viewer_start(const char *const *operands,
                                      const struct screen_options *options, int width, int height)
{
    return test_viewer_start_with(operands, &(struct workspace_options){0}, options, width, height);
}

struct test_viewer *test_viewer_open_on(const char *view, const char *name, int width, int height)
{
    return test_viewer_start((const char *[]){test_source_path(name), NULL},
                             &(struct screen_options){.view = view}, width, height);
}

struct test_viewer *test_viewer_open(const char *name, int width, int height)
{
    return test_viewer_open_on(NULL, name, width, height);
}

void test_viewer_close(struct test_viewer *viewer)
{
    app_free(viewer->app);
    workspace_close(viewer->workspace);
    terminal_close();
    g_assert_cmpint(fclose(viewer->output), ==, 0);
    g_assert_cmpint(fclose(viewer->input), ==, 0);
    g_free(viewer);
}

void test_keys(struct test_viewer *viewer, const char *names)
{
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **word = words; *word; word++) {
        g_assert_cmpuint(key_named(*word), !=, PRESS_NONE);
        app_key(viewer->app, key_named(*word));
        redraw(viewer);
    }
}

void test_type(struct test_viewer *viewer, const char *text)
{
    for (; *text; text = g_utf8_next_char(text))
        app_key(viewer->app, g_utf8_get_char(text));
    redraw(viewer);
}

void test_resize(struct test_viewer *viewer, int width, int height)
{
    terminal_resize(height, width);
    redraw(viewer);
}

void assert_screen(const char *name)
{
    g_autofree char *relative = g_strconcat("tests/screen/expected/", name, ".txt", NULL);
    g_autofree char *shown = terminal_text();
    g_autofree char *expected = NULL;
    if (g_strcmp0(g_getenv("UPDATE"), "1") == 0)
        g_assert_true(g_file_set_contents(test_source_path(relative), shown, -1, NULL));
    g_file_get_contents(test_source_path(relative), &expected, NULL, NULL);
    if (g_strcmp0(shown, expected) != 0) {
        g_printerr("%s differs; the screen is:\n%s", relative, shown);
        g_test_fail();
    }
}

static void check_shown(const char *text, bool should_be_shown)
{
    g_autofree char *shown = terminal_text();
    if ((strstr(shown, text) != NULL) != should_be_shown) {
        g_printerr("\"%s\" is %s the screen:\n%s", text, should_be_shown ? "not on" : "on", shown);
        g_test_fail();
    }
}

void assert_shown(const char *text)
{
    check_shown(text, true);
}

void assert_not_shown(const char *text)
{
    check_shown(text, false);
}
