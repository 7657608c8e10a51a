/* Themes, bound keys, ASCII, and characters that are not one column wide. */
#include "tests/support/sampled.h"
#include "tests/support/viewer.h"
#include "viewer/screen/terminal/glyphs.h"
#include "viewer/screen/terminal/terminal.h"

#define SAMPLE "sample/orders.jfr"

static void the_picker_previews_and_esc_undoes(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "F2 Down");
    assert_shown("Soft colours on near black");
    g_assert_cmpstr(terminal_theme()->name, ==, "dark");
    test_keys(viewer, "Esc");
    g_assert_cmpstr(terminal_theme()->name, ==, "default");
    test_type(viewer, ":choose-theme\rhigh\r");
    assert_shown("theme = high-contrast");
    test_keys(viewer, "F2 Up");
    g_assert_cmpstr(terminal_theme()->name, ==, "light");
    test_keys(viewer, "Esc");
    g_assert_cmpstr(terminal_theme()->name, ==, "high-contrast");
}

static void bound_keys_act_and_are_shown(void)
{
    char *chosen[ACTION_COUNT] = {[ACTION_ZOOM_OUT] = (char[]){"F6"},
                                  [ACTION_ZOOM_IN] = (char[]){"q"},
                                  [ACTION_CLEAR] = (char[]){"F7"},
                                  [ACTION_BOOKMARKS] = (char[]){"F8"},
                                  [ACTION_DOWN] = (char[]){"x"}};
    actions_bind(chosen);
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 160, 50);
    assert_shown("q/F6 zoom  a/d pan");
    assert_not_shown("quit");
    test_keys(viewer, "w");
    assert_not_shown(" of 20.1 s");
    test_keys(viewer, "q");
    assert_shown("10.0 s of 20.1 s");
    g_assert_false(viewer->app->should_quit);
    test_keys(viewer, "?");
    assert_shown("F6             Zoom out");
    test_type(viewer, "\033:zoom-");
    assert_shown("F6             Zoom out");
    test_keys(viewer, "Down Enter");
    assert_not_shown(" of 20.1 s");
    test_keys(viewer, "Esc");
    assert_shown("F7 drops the selection; :quit quits.");
    test_type(viewer, "Mhere\r");
    assert_shown("Marked \"here\". F8 lists the marks.");
    actions_bind(NULL);
}

static unsigned check_glyphs_in(const char *path)
{
    unsigned count = 0;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        count += check_glyphs_in(inner);
    }
    g_autofree char *text = NULL;
    if (!g_regex_match_simple("\\.(c|h|sql)$", path, 0, 0) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return count;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar glyph = g_utf8_get_char(at);
        count += glyph >= 0x80;
        if (glyph >= 0x80 && ascii_stand_in(glyph) == '?')
            g_test_fail_printf("%s: U+%04X has no stand-in in glyphs.c", path, glyph);
    }
    return count;
}

static void every_glyph_in_the_sources_has_a_stand_in(void)
{
    g_assert_cmpuint(check_glyphs_in(test_source_path("viewer")), >, 100);
    check_glyphs_in(test_source_path("index"));
    for (enum state one = 0; one < STATE_COUNT; one++)
        for (enum state other = 0; other < one; other++)
            g_assert_cmpint(ascii_stand_in(g_utf8_get_char(state_glyph(one))), !=,
                            ascii_stand_in(g_utf8_get_char(state_glyph(other))));
}

static void every_view_is_ascii_on_request(void)
{
    g_autoptr(TestViewer) viewer =
        test_viewer_start((const char *[]){test_source_path(SAMPLE), NULL},
                          &(struct screen_options){.is_ascii = true}, 200, 50);
    for (const struct view_ops *const *view = views; *view; view++) {
        app_act(viewer->app, (*view)->shown_by);
        test_resize(viewer, 200, 50);
        g_autofree char *screen = terminal_text();
        g_assert_true(g_str_is_ascii(screen));
        assert_not_shown("??");
    }
}

static struct test_viewer *open_foreign_names(bool is_ascii)
{
    const struct spelled_sample spelled[] = {{1000, "注文処理", "a.B.run:1"},
                                             {1000, "cafe\u0301 か\u3099x", "a.B.run:1"},
                                             {1000, "naïve", "a.B.run:1"}};
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof *spelled);
    g_array_append_vals(samples, spelled, G_N_ELEMENTS(spelled));
    return test_viewer_start((const char *[]){write_samples(samples), NULL},
                             &(struct screen_options){.is_ascii = is_ascii}, 80, 24);
}

static void wide_and_combining_names_keep_the_lanes_in_line(void)
{
    g_autoptr(TestViewer) viewer = open_foreign_names(false);
    assert_shown(" 注文処理         █");
    assert_shown(" cafe\u0301 か\u3099x         ◆");
    assert_shown(" naïve            █");
}

static void foreign_names_keep_their_width_in_ascii(void)
{
    g_autoptr(TestViewer) viewer = open_foreign_names(true);
    assert_shown(" ????????         #");
    assert_shown(" cafe ??x         *");
    assert_shown(" naive            #");
}

static void cutting_never_splits_a_character(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    struct canvas screen = terminal_begin_frame();
    canvas_cell(screen, 0, 0, 6, ROLE_TEXT, "注文処理", FIT_LEFT);
    canvas_text(screen, 0, 6, ROLE_TEXT, "|");
    canvas_text(screen, 1, 77, ROLE_TEXT, "abe\u0301o\u0308");
    canvas_text(screen, 2, 78, ROLE_TEXT, "z注\u0301");
    terminal_end_frame();
    assert_shown("注文… |\n");
    assert_shown(" abe\u0301\n");
    assert_shown(" z\n");
}

static void a_small_window_says_so_and_recovers(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    test_keys(viewer, "F2");
    test_resize(viewer, 1, 1);
    test_keys(viewer, "Down");
    test_resize(viewer, 59, 24);
    assert_shown("The window is too small; 80x24 will do.");
    test_resize(viewer, 80, 24);
    assert_shown("> dark");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/terminal/theme-picker", the_picker_previews_and_esc_undoes);
    g_test_add_func("/terminal/bound-keys", bound_keys_act_and_are_shown);
    g_test_add_func("/terminal/stand-ins", every_glyph_in_the_sources_has_a_stand_in);
    g_test_add_func("/terminal/ascii", every_view_is_ascii_on_request);
    g_test_add_func("/terminal/wide", wide_and_combining_names_keep_the_lanes_in_line);
    g_test_add_func("/terminal/wide-in-ascii", foreign_names_keep_their_width_in_ascii);
    g_test_add_func("/terminal/cutting", cutting_never_splits_a_character);
    g_test_add_func("/terminal/small", a_small_window_says_so_and_recovers);
    return g_test_run();
}
