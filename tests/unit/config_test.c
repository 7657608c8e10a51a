/* The config and users' themes, as people write and save them. */
#include "tests/support/traces.h"
#include "viewer/screen/config.h"
#include "viewer/user/config_file.h"

#include <sys/stat.h>

#define THEME "version = 1\nbase = dark\n[roles]\nblocked = bold #ff40ff on 250\n"

static void save(const char *name, const char *text)
{
    g_autofree char *path = config_path(name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(folder, S_IRWXU));
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static const struct habit {
    const char *start, *line_end, *equals;
    bool drops_last_end;
} habits[] = {{"", "\n", " = ", false},           {"", " ; a note\n", "\xc2\xa0= ", false},
              {"", "\r\n", "=", false},           {"", "\r", "\t=\t", false},
              {"\xef\xbb\xbf", "\n", ": ", true}, {"\n\n", " \t\n\n  ", " = ", true}};

static void save_by_habit(const char *name, const char *plain, const struct habit *habit)
{
    g_autoptr(GString) text = g_string_new(plain);
    g_string_truncate(text, text->len - habit->drops_last_end);
    g_string_replace(text, "\n", habit->line_end, 0);
    g_string_replace(text, " = ", habit->equals, 0);
    save(name, g_string_prepend(text, habit->start)->str);
}

static void files_read_the_same_however_they_are_saved(void)
{
    g_autofree char *plain = NULL;
    g_assert_true(
        g_file_get_contents(test_source_path("tests/fixtures/config"), &plain, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        save_by_habit("config", plain, &habits[i]);
        save_by_habit("themes/light.ini", THEME, &habits[i]);
        g_autoptr(Config) config = config_load(NULL, NULL);
        g_assert_cmpstr(config->mistakes->str, ==, "");
        g_assert_true(config->is_ascii && config->has_mouse);
        g_assert_cmpint(g_time_zone_get_offset(config->zone, 0), ==, 19800);
        g_assert_cmpstr(config->keys[ACTION_ZOOM_IN], ==, "i F6");
        g_assert_cmpstr(config->keys[ACTION_SET_MARK], ==, ";");
        g_assert_null(config->keys[ACTION_ZOOM_OUT]);
        g_assert_cmpint(config->theme.looks[ROLE_BLOCKED].foreground.exact, ==, 0xff40ff);
        g_assert_cmpint(config->theme.looks[ROLE_BLOCKED].background.indexed, ==, 250);
        g_assert_cmpint(config->theme.looks[ROLE_TEXT].background.exact, ==, 0x1c1c1c);
    }
}

static void assert_mistakes(const struct config *config, const char *const *expected)
{
    g_auto(GStrv) lines = g_strsplit(config->mistakes->str, "\n", -1);
    char **line = lines;
    for (; *expected; expected++, line++)
        if (!*line || !strstr(*line, *expected))
            g_error("\"%s\" is not in its place in:\n%s", *expected, config->mistakes->str);
    g_assert_cmpstr(*line, ==, "");
}

static void mistakes_are_named_and_the_rest_applies(void)
{
    save("config", "version = 2\nthem = dark\nmouse = perhaps\nascii = \"Yes\"\ntimezone = Mars\n"
                   "theme = pink\nwhat\n[keys]\nzoom-inn = i\nquit = Q Hyper-x\nfit = Ctrl-C\n"
                   "mouse = yes\nlines = = #\n[colours]\ntext = red\n");
    g_autoptr(Config) config = config_load(NULL, NULL);
    assert_mistakes(config, (const char *[]){
                                "tine/config: line 1: format 2 is for a newer tine",
                                "line 7: expected \"name = value\"", "line 14: skipped [colours]",
                                "line 2: there is no setting \"them\"; did you mean theme?",
                                "line 3: mouse is yes or no", "line 5: no such time zone",
                                "line 6: there is no theme \"pink\"",
                                "line 9: there is no action \"zoom-inn\"; did you mean zoom-in?",
                                "line 10: \"Hyper-x\" is no key", "line 11: Ctrl-C cannot be bound",
                                "line 12: mouse belongs above [keys]", NULL});
    g_assert_true(config->is_ascii && !config->has_mouse);
    g_assert_cmpstr(config->theme.name, ==, "default");
    g_assert_cmpstr(config->keys[ACTION_LINES], ==, "= #");
    g_assert_null(config->keys[ACTION_QUIT]);
}

static void a_faulty_theme_still_loads(void)
{
    save("themes/mine.ini",
         "base = pink\n[roles]\nblokced = red\nio = bold \033[2J\ncpu = 99 # hot\n");
    g_autoptr(Config) config = config_load("mine", NULL);
    assert_mistakes(config,
                    (const char *[]){"mine.ini: line 1: the base \"pink\"",
                                     "line 3: there is no role \"blokced\"; did you mean blocked?",
                                     "line 4: \"\\x1b[2j\" is no style", NULL});
    g_assert_cmpint(config->theme.looks[ROLE_CPU].foreground.indexed, ==, 99);
    g_assert_false(config->theme.looks[ROLE_IO].is_bold);
    g_assert_true(config->theme.looks[ROLE_CURSOR].is_reversed);
}

static void files_that_are_not_text_are_named(void)
{
    save("config", "\xff\xfet");
    save("themes/default.ini/inside", "");
    g_autoptr(Config) config = config_load(NULL, NULL);
    assert_mistakes(
        config, (const char *[]){"config: not UTF-8", "default.ini: not a small text file", NULL});
}

static void an_option_that_names_no_theme_is_refused(void)
{
    g_autoptr(GError) error = NULL;
    save("themes/mine.ini", "");
    g_assert_null(config_load("pink", &error));
    g_assert_error(error, TINE_ERROR, TINE_ERROR_USAGE);
    g_assert_true(g_str_has_suffix(error->message, "colour-blind, mine"));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/config/habits", files_read_the_same_however_they_are_saved);
    g_test_add_func("/config/mistakes", mistakes_are_named_and_the_rest_applies);
    g_test_add_func("/config/faulty-theme", a_faulty_theme_still_loads);
    g_test_add_func("/config/not-text", files_that_are_not_text_are_named);
    g_test_add_func("/config/no-theme", an_option_that_names_no_theme_is_refused);
    return g_test_run();
}
