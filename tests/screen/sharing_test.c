/* The command line of a screen, saved tables, and the keys that all views share. */
#include "tests/support/viewer.h"
#include "viewer/commands/options.h"
#include "viewer/screen/address.h"
#include "viewer/screen/terminal/terminal.h"

#define SAMPLE "sample/orders.jfr"

/* Without the bottom line, where messages go. */
static char *screen_text(void)
{
    char *text = g_strchomp(terminal_text());
    *strrchr(text, '\n') = '\0';
    return text;
}

/* One key at a time, each with its answer. */
static void press(struct test_viewer *viewer, const char *keys)
{
    for (; *keys; keys++)
        test_type(viewer, (char[]){*keys, '\0'});
}

static char *screen_of_command(const char *line)
{
    g_auto(GStrv) words = NULL;
    struct arguments arguments;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_assert_true(arguments_parse(&arguments, words + 1, NULL));
    char **values = arguments.values;
    g_autoptr(GKeyFile) state =
        address_read_state(view_named(values[OPTION_VIEW]), values[OPTION_SET], NULL);
    g_assert_nonnull(state);
    const struct screen_options choices = {.view = values[OPTION_VIEW],
                                           .state = state,
                                           .from = values[OPTION_FROM],
                                           .to = values[OPTION_TO],
                                           .filter = values[OPTION_FILTER]};
    struct test_viewer *viewer =
        test_viewer_start((const char *const *)arguments.operands->pdata, &choices, 120, 40);
    char *text = screen_text();
    test_viewer_close(viewer);
    arguments_clear(&arguments);
    return text;
}

static void the_command_line_gives_the_same_screen(void)
{
    static const char *const walks[] = {"1j",
                                        "2wwjjl",
                                        "3j>>]l",
                                        "3tw",
                                        "4",
                                        "4eThreadPark\rl>",
                                        "4\r/thread ~ \"^http-\" and not \"it's\"\r",
                                        "4\rBapplic\r",
                                        "5.f",
                                        "2S..",
                                        "2S/http\r",
                                        "2ww=",
                                        "5]]j",
                                        "6jjj\rI",
                                        "6calloc\r]j",
                                        "6]\r",
                                        "7[jLLw",
                                        "8SELECT 'a\nb' AS \"$HOME\"\r"};
    for (size_t i = 0; i < G_N_ELEMENTS(walks); i++) {
        struct test_viewer *viewer = test_viewer_open_on("Overview", SAMPLE, 120, 40);
        press(viewer, walks[i]);
        g_autofree char *expected = screen_text();
        g_autofree char *line = address_of_screen(viewer->app, NULL);
        test_viewer_close(viewer);
        g_autofree char *shown = screen_of_command(line);
        g_test_message("%s", line);
        g_assert_cmpstr(shown, ==, expected);
    }
}

static char *saved_text(struct test_viewer *viewer, const char *name)
{
    char *text = NULL;
    test_keys(viewer, "W Ctrl-U");
    test_type(viewer, test_scratch_path(name));
    test_keys(viewer, "Enter");
    assert_shown("Wrote ");
    g_assert_true(g_file_get_contents(test_scratch_path(name), &text, NULL, NULL));
    return text;
}

/* `jfr summary` counts 1,539 parks and 1,630 requests in the sample. */
static void a_table_is_saved_whole_in_the_format_of_its_name(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Events", SAMPLE, 80, 24);
    g_autofree char *types = saved_text(viewer, "types.tsv");
    g_assert_true(g_str_has_prefix(types, "type\tcount\nshop.Request\t1630\n"));
    press(viewer, "eThreadPark\r");
    g_autofree char *parks = saved_text(viewer, "parks.csv");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(parks), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 1 + 1539);
    press(viewer, "8SELECT 6 * 7 AS answer\r");
    g_autofree char *answer = saved_text(viewer, "answer.JSON");
    g_assert_cmpstr(answer, ==, "[\n{\"answer\": 42}\n]\n");
}

static void covers_are_saved_and_take_actions_by_name(void)
{
    g_autoptr(TestViewer) viewer =
        test_viewer_open("tests/fixtures/memory/locks-21.jfr.xz", 80, 24);
    press(viewer, "D/clerk-3\r");
    g_autofree char *stacks = saved_text(viewer, "stacks.csv");
    g_assert_true(g_str_has_prefix(stacks, "group,thread_name,state,ts,age,source,stack"));
    g_assert_nonnull(strstr(stacks, ",clerk-5,blocked,"));
    g_assert_null(strstr(stacks, "teller"));
    press(viewer, ":holder\r");
    assert_shown("Holds up 5 threads.");
    press(viewer, "$");
    assert_shown("cover-dump=1");
    press(viewer, "\033:zoom-in\r");
    assert_not_shown("Thread dump");
    g_assert_true(viewer->app->focus.is_zoomed);
    press(viewer, "=");
    g_autofree char *changes = saved_text(viewer, "changes.csv");
    g_assert_true(g_str_has_prefix(changes, "kind,subject,name,verdict,"));
}

static void assert_holds(const char *path, const char *start)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_true(g_str_has_prefix(text, start));
}

static void saving_loses_no_file(void)
{
    g_autoptr(GBytes) log = test_read_file(test_source_path("tests/fixtures/jdk25.log"));
    const char *trace =
        test_write_file("log.txt", g_bytes_get_data(log, NULL), g_bytes_get_size(log));
    const char *old = test_write_file("old.csv", "mine", 4);
    g_autoptr(TestViewer) viewer = test_viewer_start(
        (const char *[]){trace, NULL}, &(struct screen_options){.view = "Events"}, 200, 24);
    g_autofree char *over_old = g_strconcat("W\x15", old, "\r", NULL);
    g_autofree char *over_trace = g_strconcat("W\x15", trace, "\ry", NULL);
    test_type(viewer, over_old);
    test_keys(viewer, "n");
    assert_holds(old, "mine");
    test_type(viewer, over_old);
    test_keys(viewer, "y");
    assert_holds(old, "type,count");
    test_type(viewer, over_trace);
    assert_shown("Not saved");
    assert_holds(trace, "[");
    test_type(viewer, "W\x15table.xls\r");
    assert_shown("End the name with");
}

static void brackets_switch_panes_everywhere(void)
{
    static const char *const steps[][3] = {{"3", "(type 1 of", "(type 2 of"},
                                           {"4", "Types, by count", "All events  1 of"},
                                           {"5", "[Pause]", "[Last seen]"},
                                           {"6", "[Graph]", "[Methods]"},
                                           {"7", "[Sites]", "[Threads]"}};
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        test_keys(viewer, steps[i][0]);
        test_keys(viewer, "]");
        assert_shown(steps[i][2]);
        test_keys(viewer, "[");
        assert_shown(steps[i][1]);
    }
}

static void events_and_back_from_every_view(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    for (const char *key = "123567"; *key; key++) {
        test_type(viewer, (char[]){*key, '\0'});
        const struct view *view = viewer->app->view;
        test_keys(viewer, "e");
        assert_shown("[4 Events]");
        test_keys(viewer, "Esc");
        g_assert_true(viewer->app->view == view);
        g_assert_null(viewer->app->focus.filter);
        test_keys(viewer, "Ctrl-Y");
        assert_shown("Copied ");
    }
}

static void space_opens_up_the_item(void)
{
    static const char *const steps[][2] = {{"2 j p Space", "─ Event "},
                                           {"5 Space", "─ Pause "},
                                           {"6 Space", "─ Full name "},
                                           {"7 Space", "Its heaviest stack"}};
    g_autoptr(TestViewer) viewer = test_viewer_open(SAMPLE, 80, 24);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        test_keys(viewer, steps[i][0]);
        assert_shown(steps[i][1]);
        test_keys(viewer, "Esc");
    }
}

static void escape_undoes_zooming_and_switching(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Threads", SAMPLE, 80, 24);
    test_keys(viewer, "6 w w");
    assert_shown(" of 20.1 s");
    test_keys(viewer, "Esc");
    assert_not_shown(" of 20.1 s");
    test_keys(viewer, "Esc");
    assert_shown("[3 Threads]");
}

static void help_fits_the_place(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Threads", SAMPLE, 80, 24);
    press(viewer, ":invert\r");
    assert_shown(", inverted");
    test_keys(viewer, "?");
    assert_shown("Here, in Flame");
    assert_shown("Fold the JDK");
    test_keys(viewer, "Esc 8");
    assert_shown("q quit");
    test_type(viewer, "SELECT");
    assert_not_shown("q quit");
}

static void filters_are_recalled_in_a_later_run(void)
{
    struct test_viewer *first = test_viewer_open_on("Events", SAMPLE, 80, 24);
    test_type(first, "/dur > 1s\rX/thread = main\r");
    test_viewer_close(first);
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Events", SAMPLE, 80, 24);
    test_keys(viewer, "/ Up Up Up Down Up Enter");
    g_assert_cmpstr(filter_text(viewer->app->focus.filter), ==, "dur > 1s");
}

/* In `jfr print`, bestOffer is the first frame of the application in 265 samples. */
static void events_group_by_the_application_frame(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open_on("Events", SAMPLE, 120, 24);
    press(viewer, "eExecutionSample\rBstack\r");
    assert_shown("java.util.");
    press(viewer, "Bapplic\r");
    assert_not_shown("java.util.");
    assert_shown("Pricing.bestOffer");
    press(viewer, "\r");
    assert_shown("/ stackTrace.application = ");
    assert_shown("jdk.ExecutionSample  1 of 265");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/sharing/command-line", the_command_line_gives_the_same_screen);
    g_test_add_func("/sharing/table", a_table_is_saved_whole_in_the_format_of_its_name);
    g_test_add_func("/sharing/covers", covers_are_saved_and_take_actions_by_name);
    g_test_add_func("/sharing/no-loss", saving_loses_no_file);
    g_test_add_func("/keys/panes", brackets_switch_panes_everywhere);
    g_test_add_func("/keys/events", events_and_back_from_every_view);
    g_test_add_func("/keys/space", space_opens_up_the_item);
    g_test_add_func("/keys/escape", escape_undoes_zooming_and_switching);
    g_test_add_func("/keys/help", help_fits_the_place);
    g_test_add_func("/keys/filter-history", filters_are_recalled_in_a_later_run);
    g_test_add_func("/keys/application-frame", events_group_by_the_application_frame);
    return g_test_run();
}
