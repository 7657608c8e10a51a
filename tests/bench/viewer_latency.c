/*
 * Times the viewer on one trace: the real program's first frame, and then each key from its press
 * until every answer is in and drawn. Prints a Markdown table.
 */
#include "tests/support/viewer.h"

#include <pty.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WIDTH = 200,
    HEIGHT = 50,
    STARTS = 5
};

/* `keys` are timed one by one, `rounds` times over, after `set_up` and before `tear_down`. */
static const struct {
    const char *name, *set_up, *keys, *tear_down;
    int rounds, goal;
} cases[] = {
    {"Timeline: zoom", "2 0", "w w w w w w w w w w w w s s s s s s s s s s s s", "0", 5, 16},
    {"Timeline: pan, at 1/4", "w w", "a a a a d d d d d d d d a a a a", "0", 7, 16},
    {"Timeline: pan, at 1/32", "w w w w w", "a a a a a a a a d d d d d d d d", "0", 7, 16},
    {"Timeline: move the cursor", "G k k k g j j j", "l l l j h h h k", "0", 15, 16},
    {"Timeline: scroll an unfolded pool", "Space", "PgDn PgUp j k", "Space g", 25, 16},
    {"Threads: zoom", "3", "w w w w s s s s", "0", 5, 100},
    {"Threads: next thread or pool", "3", "j j j k k k", "2", 5, 100},
    {"Events: scroll", "4 Enter", "j j PgDn PgDn PgDn PgDn k PgUp G PgUp PgUp PgUp g", "g", 10, 16},
    {"Events: sort by dur, type and thread", "H", "l > < l > < l > < H <", "g", 5, 100},
    {"Events: scroll, sorted by dur", "l >", "j PgDn PgDn PgDn PgDn G PgUp PgUp PgUp g", "H <", 10,
     16},
    {"Events: group by type and thread", "l l", "b b l b b h", "H", 5, 100},
    {"Events: filter by a value", "l > g l l", "x Esc i Esc h x Esc l", "H <", 5, 100},
    /* Nearly every block has rows that pass and rows that fail, so none can be skipped. */
    {"Events: filter while typing", "/ t h r e a d ~ 1 Space a n d Space d u r > 1",
     "0 0 Backspace Backspace", "Esc", 5, 100},
    {"Safepoints: zoom and step", "5", "w w . , s s p", "0", 5, 100},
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

static void print_row(const char *name, GArray *times, int goal)
{
    g_array_sort(times, compare_times);
    double p99 = g_array_index(times, double, (times->len * 99 + 99) / 100 - 1);
    printf("| %s | %.1f | %.1f | %d%s |\n", name, g_array_index(times, double, times->len / 2), p99,
           goal, p99 > goal ? " MISSED" : "");
    g_array_set_size(times, 0);
}

/* Starts the program on a terminal, and notes how long it takes to draw `text`. */
static void time_start(const char *program, const char *trace, bool is_cold, const char *text,
                       GArray *times)
{
    int terminal;
    struct winsize size = {.ws_row = HEIGHT, .ws_col = WIDTH};
    int64_t start = g_get_monotonic_time();
    pid_t child = forkpty(&terminal, NULL, NULL, &size);
    g_assert_cmpint(child, >=, 0);
    if (child == 0) {
        execl(program, program, trace, is_cold ? "--no-cache" : NULL, NULL);
        _exit(1);
    }
    g_autoptr(GString) drawn = g_string_new(NULL);
    while (!strstr(drawn->str, text)) {
        char bytes[4096];
        ssize_t length = read(terminal, bytes, sizeof bytes);
        g_assert_cmpint(length, >, 0);
        g_string_append_len(drawn, bytes, length);
    }
    add_time_since(times, start);
    close(terminal);
    waitpid(child, NULL, 0);
}

static void time_starts(const char *program, const char *trace, GArray *times)
{
    static const struct {
        const char *name, *text;
        bool is_cold;
    } starts[] = {{"first frame, cold", "Timeline", true},
                  {"first lanes, cold", "▪", true},
                  {"whole timeline, indexed", "▪", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        for (int round = 0; round < STARTS; round++)
            time_start(program, trace, starts[i].is_cold, starts[i].text, times);
        print_row(starts[i].name, times, 100);
    }
}

static void time_keys(struct test_viewer *viewer, GArray *times)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) keys = g_strsplit(cases[i].keys, " ", -1);
        test_keys(viewer, cases[i].set_up);
        for (int round = 0; round < cases[i].rounds; round++) {
            for (char **key = keys; *key; key++) {
                int64_t start = g_get_monotonic_time();
                test_keys(viewer, *key);
                add_time_since(times, start);
            }
        }
        test_keys(viewer, cases[i].tear_down);
        print_row(cases[i].name, times, cases[i].goal);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        g_printerr("usage: viewer_latency TINE TRACE\n");
        return 2;
    }
    g_setenv("TERM", "xterm-256color", true);
    g_setenv("LC_ALL", "C.UTF-8", true);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
    const char *operands[] = {argv[2], NULL};
    test_viewer_close(test_viewer_start(operands, NULL, WIDTH, HEIGHT));
    printf("| Viewer at %dx%d | median ms | p99 ms | goal |\n|---|--:|--:|--:|\n", WIDTH, HEIGHT);
    time_starts(argv[1], argv[2], times);
    g_autoptr(TestViewer) viewer = test_viewer_start(operands, NULL, WIDTH, HEIGHT);
    time_keys(viewer, times);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("\nPeak memory over all these keys: %ld MiB\n", usage.ru_maxrss / 1024);
    return 0;
}
