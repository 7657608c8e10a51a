/*
 * Times the viewer on one trace: the real program's first frame, and then each key from its press
 * until every answer is in and drawn. Prints a Markdown table, whose peak memory is that of all
 * the cases so far. A PATTERN chooses cases by name.
 */
#include "tests/support/viewer.h"

#include <poll.h>
#include <pty.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WIDTH = 200,
    HEIGHT = 50,
    STARTS = 5,
    PATIENCE_MILLISECONDS = 60000,
    /* A slow case gets fewer rounds. */
    MOST_CASE_MICROSECONDS = 3 * G_USEC_PER_SEC
};

/*
 * A step is an action's name, a key's name, or text to type after a "+". `steps` are timed one by
 * one, `rounds` times over, after `set_up` and before `tear_down`. All cases share one viewer.
 */
struct timed_case {
    const char *name, *set_up, *steps, *tear_down;
    int rounds, goal;
};

#define TWICE(steps) steps " " steps " "
#define FOUR(steps) TWICE(TWICE(steps))
#define ZOOM FOUR("zoom-in") FOUR("zoom-out")
#define DEEP_ZOOM FOUR("zoom-in zoom-in zoom-in") FOUR("zoom-out zoom-out zoom-out")
#define PAN FOUR("pan-left") FOUR("pan-right pan-right") FOUR("pan-left")
#define SCROLL FOUR("page-down") "down up last " FOUR("page-up") "first"
/* Nearly every block has rows that pass and rows that fail, so none can be skipped. */
#define TYPE_FILTER "filter '+thread~1 and dur>1' "
#define TABLE "events far-left "

static const struct timed_case cases[] = {
    {"Overview: move", "overview", "down down up up", "", 10, 16},
    {"Overview: zoom", "overview", "zoom-in zoom-in zoom-out zoom-out", "", 2, 300},
    {"Timeline: open", "overview", "timeline", "", 1, 100},
    {"Timeline: zoom", "timeline", DEEP_ZOOM, "", 5, 16},
    {"Timeline: pan, at 1/4", "timeline zoom-in zoom-in", PAN, "", 7, 16},
    {"Timeline: pan, at 1/32", "timeline zoom-in " FOUR("zoom-in"), PAN, "", 7, 16},
    {"Timeline: move the cursor", "timeline first down down down",
     "right right right down left left left up", "", 15, 16},
    {"Timeline: scroll an unfolded pool", "timeline first down down down fold",
     "page-down page-up down up", "fold first", 25, 16},
    {"Timeline: filter while typing", "timeline " TYPE_FILTER, "+0 +0 Backspace Backspace", "Esc",
     5, 100},
    {"Timeline: zoom under a filter", "timeline " TYPE_FILTER "+000 Enter", DEEP_ZOOM, "", 5, 16},
    {"Timeline: stacks at the cursor", "timeline", "stacks Esc far-right", "", 3, 100},
    {"Timeline: compare with the rest", "timeline zoom-in zoom-in", "compare Esc", "", 2, 300},
    {"Timeline: oscilloscope", "timeline last", "oscilloscope halve-period oscilloscope", "first",
     2, 100},
    {"Threads: zoom", "threads", ZOOM, "", 5, 100},
    {"Threads: next thread or pool", "threads", "down down down up up up", "", 5, 100},
    {"Threads: sort", "threads", FOUR("sort-right sort-right"), "", 2, 100},
    {"Events: open", "overview", "events open", "", 1, 100},
    {"Events: scroll", TABLE, SCROLL, "", 10, 16},
    {"Events: sort by dur, type and thread", TABLE,
     "right sort-right sort-left right sort-right sort-left right sort-right sort-left far-left "
     "sort-left",
     "", 5, 100},
    {"Events: scroll, sorted by dur", TABLE "right sort-right", SCROLL, "far-left sort-left", 10,
     16},
    {"Events: group by type and thread", TABLE "right right", "group group right group group left",
     "", 5, 100},
    {"Events: group by dur", TABLE "right", "group group", "", 3, 100},
    {"Events: filter by a value", TABLE "right right right",
     "exclude Esc include Esc left exclude Esc right", "", 5, 100},
    {"Events: filter while typing", TABLE TYPE_FILTER, "+0 +0 Backspace Backspace", "Esc", 5, 100},
    {"Safepoints: open", "overview", "safepoints", "", 1, 100},
    {"Safepoints: zoom and step", "safepoints",
     "zoom-in zoom-in next-item previous-item zoom-out zoom-out longest", "", 5, 100},
    {"Flame: open", "overview", "flame", "", 1, 100},
    {"Flame: zoom and pan", "flame", "zoom-in zoom-in pan-left pan-right zoom-out zoom-out", "", 5,
     100},
    {"Flame: move", "flame", "down down right left up up", "", 5, 16},
    {"Flame: invert, lines and roots", "flame", "invert invert lines lines roots roots roots", "",
     3, 100},
    {"Memory: open", "overview", "memory", "", 1, 100},
    {"Memory: zoom and change pane", "memory",
     "zoom-in next-pane next-pane zoom-out previous-pane previous-pane", "", 3, 100},
    {"Query: first rows", "query edit-query '+SELECT * FROM events;'", "Enter", "", 1, 100},
    {"Query: scroll", "query", FOUR("page-down") FOUR("page-up"), "", 5, 16},
};

static int compare_times(gconstpointer left, gconstpointer right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static void add_time_since(GArray *times, int64_t start)
{
    double milliseconds = (double)(g_get_monotonic_time() - start) / 1000;
    g_array_append_val(times, milliseconds);
}

static long peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

static void print_row(const char *name, GArray *times, int goal)
{
    g_array_sort(times, compare_times);
    double p99 = g_array_index(times, double, (times->len * 99 + 99) / 100 - 1);
    printf("| %s | %.1f | %.1f | %d%s |", name, g_array_index(times, double, times->len / 2), p99,
           goal, p99 > goal ? " **missed**" : "");
    g_array_set_size(times, 0);
}

static void await_text(int terminal, const char *text)
{
    g_autoptr(GString) drawn = g_string_new(NULL);
    while (!strstr(drawn->str, text)) {
        char bytes[4096];
        struct pollfd output = {.fd = terminal, .events = POLLIN};
        g_assert_cmpint(poll(&output, 1, PATIENCE_MILLISECONDS), ==, 1);
        ssize_t length = read(terminal, bytes, sizeof bytes);
        g_assert_cmpint(length, >, 0);
        g_string_append_len(drawn, bytes, length);
    }
}

struct start {
    const char *name;
    bool is_cold;
    bool wants_lanes; /* it goes on from the Overview to the Timeline */
};

/* Starts the program on a terminal, and notes how long it takes to draw. */
static void time_start(const char *program, const char *trace, const struct start *start,
                       GArray *times)
{
    int terminal;
    struct winsize size = {.ws_row = HEIGHT, .ws_col = WIDTH};
    int64_t began = g_get_monotonic_time();
    pid_t child = forkpty(&terminal, NULL, NULL, &size);
    g_assert_cmpint(child, >=, 0);
    if (child == 0) {
        execl(program, program, trace, start->is_cold ? "--no-cache" : NULL, NULL);
        _exit(1);
    }
    await_text(terminal, "Overview");
    if (start->wants_lanes) {
        g_autofree char *key = action_key_name(ACTION_TIMELINE);
        g_assert_cmpint(write(terminal, key, 1), ==, 1);
        await_text(terminal, "▪");
    }
    add_time_since(times, began);
    close(terminal);
    waitpid(child, NULL, 0);
}

static void time_starts(const char *program, const char *trace, const char *pattern, GArray *times)
{
    static const struct start starts[] = {{"first frame, cold", true, false},
                                          {"first lanes, cold", true, true},
                                          {"whole timeline, indexed", false, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (!g_regex_match_simple(pattern, starts[i].name, 0, 0))
            continue;
        for (int round = 0; round < STARTS; round++)
            time_start(program, trace, &starts[i], times);
        print_row(starts[i].name, times, 100);
        printf(" | |\n");
    }
}

static void take_step(struct test_viewer *viewer, const char *step)
{
    enum action action = 0;
    while (action < ACTION_COUNT && strcmp(actions[action].name, step) != 0)
        action++;
    g_autofree char *key = action < ACTION_COUNT ? action_key_name(action) : g_strdup(step);
    if (*step == '+')
        test_type(viewer, step + 1);
    else
        test_keys(viewer, key);
}

/* `times` is NULL for steps that are not timed. */
static void take_steps(struct test_viewer *viewer, const char *text, GArray *times)
{
    g_auto(GStrv) steps = NULL;
    g_shell_parse_argv(text, NULL, &steps, NULL);
    for (char **step = steps; step && *step; step++) {
        int64_t start = g_get_monotonic_time();
        take_step(viewer, *step);
        if (times)
            add_time_since(times, start);
    }
}

static void time_case(struct test_viewer *viewer, const struct timed_case *timed, GArray *times)
{
    take_steps(viewer, timed->set_up, NULL);
    int64_t end = g_get_monotonic_time() + MOST_CASE_MICROSECONDS;
    clock_t processor_start = clock();
    for (int round = 0; round < timed->rounds && g_get_monotonic_time() < end; round++)
        take_steps(viewer, timed->steps, times);
    double processor = (double)(clock() - processor_start) * 1000 / CLOCKS_PER_SEC / times->len;
    print_row(timed->name, times, timed->goal);
    printf(" %.1f | %ld |\n", processor, peak_mebibytes());
    take_steps(viewer, timed->tear_down, NULL);
    take_steps(viewer, "clear", NULL);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4) {
        g_printerr("usage: viewer_latency TINE TRACE [PATTERN]\n");
        return 2;
    }
    g_setenv("TERM", "xterm-256color", true);
    g_setenv("LC_ALL", "C.UTF-8", true);
    g_assert_cmpint(setvbuf(stdout, NULL, _IOLBF, 0), ==, 0);
    char *indexing[] = {argv[1], (char[]){"index"}, argv[2], NULL};
    g_assert_true(g_spawn_sync(NULL, indexing, NULL,
                               G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                               NULL, NULL, NULL, NULL));
    g_autofree char *name = g_path_get_basename(argv[2]);
    printf("\n| Viewer at %dx%d, `%s` | median ms | p99 ms | goal | mean CPU ms | peak MiB |\n"
           "|---|--:|--:|--:|--:|--:|\n",
           WIDTH, HEIGHT, name);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
    const char *pattern = argc == 4 ? argv[3] : "";
    time_starts(argv[1], argv[2], pattern, times);
    g_autoptr(TestViewer) viewer =
        test_viewer_start((const char *[]){argv[2], NULL},
                          &(struct screen_options){.view = "Overview"}, WIDTH, HEIGHT);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (g_regex_match_simple(pattern, cases[i].name, 0, 0))
            time_case(viewer, &cases[i], times);
    return 0;
}
