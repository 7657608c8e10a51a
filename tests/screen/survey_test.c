/*
 * usage: survey_test [TRACE...]
 * Every view, report, finding and export must work on each trace, or else on some fixtures.
 */
#include "index/profile/kinds.h"
#include "tests/fuzz/targets.h"
#include "tests/support/viewer.h"

enum {
    STATUS_FAILED = 1,
    STATUS_DAMAGED = 3
};

static void assert_answers(const char *line, const char *path)
{
    int status = run_quietly(line, path);
    if (status != 0 && status != STATUS_DAMAGED)
        g_test_fail_printf("tine %s %s exits with %d", line, path, status);
}

static void survey_commands(const char *path)
{
    static const char *const lines[] = {"summary",
                                        "print",
                                        "print --json",
                                        "findings",
                                        "findings --json",
                                        "export --format perfetto",
                                        "export --format sqlite"};
    static const char *const graphs[] = {"collapsed", "svg", "pprof"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_answers(lines[i], path);
    for (unsigned kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < G_N_ELEMENTS(graphs); i++) {
            g_autofree char *line =
                g_strdup_printf("export --format %s --kind %s", graphs[i], sample_kinds[kind].name);
            assert_answers(line, path);
        }
    }
    /* It fails where there is nothing to compare. */
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *diff = g_strconcat("diff ", quoted, NULL);
    int status = run_quietly(diff, path);
    g_assert_true(status == 0 || status == STATUS_FAILED || status == STATUS_DAMAGED);
}

static void survey_reports(const struct snapshot *snapshot)
{
    g_autoptr(ReportList) list = report_list_load();
    for (unsigned i = 0; i < list->reports->len; i++) {
        const struct report *report = list->reports->pdata[i];
        g_autoptr(GError) error = NULL;
        run_report(report, snapshot, &error);
        if (error)
            g_test_fail_printf("report %s: %s", report->name, error->message);
    }
}

/* Each tour starts in its view, and leaves what it opens. */
static void survey_views(const char *path)
{
    static const char *const tours[] = {
        "1 j Enter Esc 1 G",
        "2 j p Enter Esc 2 w w S Esc 2 D Enter Esc Esc 2 o ] Esc 2 G p f v L v = Esc 2 X 0",
        "3 > Space j Enter Esc 3 t 2 X",
        "4 Enter j Space Esc l b Enter Esc b > G",
        "5 i Esc 5 j Space j Space j c J Enter Esc X 0",
        "6 j j C Esc 6 @ Esc 6 i b # z u ~ c Down Enter",
        "7 j Space j Space j Enter Esc X 0",
        "8 Esc r Enter Esc Ctrl-T Enter",
    };
    g_autoptr(TestViewer) viewer = test_viewer_start((const char *[]){path, NULL}, NULL, 120, 40);
    for (size_t i = 0; i < G_N_ELEMENTS(tours); i++) {
        test_keys(viewer, tours[i]);
        test_resize(viewer, i % 2 ? 120 : 80, i % 2 ? 40 : 24);
        test_keys(viewer, "Esc Esc Esc");
    }
    test_keys(viewer, "3");
    assert_shown("Threads");
}

/* NULL, and the test is skipped, if it is no trace. The viewer is left to make its own index. */
static struct test_trace *open_or_skip(const char *path)
{
    g_autoptr(GError) error = NULL;
    struct test_trace *trace = test_trace_try(
        (const char *[]){path, NULL}, &(struct workspace_options){.no_cache = true}, &error);
    if (!trace)
        g_test_skip(error->message);
    return trace;
}

static void every_view_works(gconstpointer path)
{
    g_autoptr(TestTrace) trace = open_or_skip(path);
    if (trace)
        survey_views(path);
}

static void every_answer_works(gconstpointer path)
{
    g_autoptr(TestTrace) trace = open_or_skip(path);
    if (!trace)
        return;
    survey_reports(trace->snapshot);
    survey_commands(path);
}

static void add_tests(const char *file)
{
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *of_views = g_strconcat("/views/", name, NULL);
    g_autofree char *of_answers = g_strconcat("/answers/", name, NULL);
    g_test_add_data_func(of_views, g_intern_string(path), every_view_works);
    g_test_add_data_func(of_answers, g_intern_string(path), every_answer_works);
}

int main(int argc, char **argv)
{
    static const char *const fixtures[] = {"tests/fixtures/types.jfr", "tests/fixtures/jdk8.log",
                                           "tests/fixtures/metronome.trace"};
    test_init(&argc, &argv);
    for (size_t i = 0; argc == 1 && i < G_N_ELEMENTS(fixtures); i++)
        add_tests(test_source_path(fixtures[i]));
    for (int i = 1; i < argc; i++)
        add_tests(argv[i]);
    return g_test_run();
}
