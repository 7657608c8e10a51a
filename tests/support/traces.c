#include "tests/support/traces.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 240,
    THOROUGH_FACTOR = 100
};

static char seed_note[sizeof "# seed 4294967295\n"];

/*
 * GLib leaks the names of a test's folders when it makes the next test's, and has no hook between
 * the two but the printing of the result. Holding on to them keeps LeakSanitizer's report ours.
 */
static void print_and_keep_folders(const char *text)
{
    static GQueue kept;
    fputs(text, stdout);
    fflush(stdout);
    if (!g_str_has_prefix(text, "ok "))
        return;
    const void *const folders[] = {g_get_home_dir(),         g_get_user_cache_dir(),
                                   g_get_user_config_dir(),  g_get_user_data_dir(),
                                   g_get_user_state_dir(),   g_get_user_runtime_dir(),
                                   g_get_system_data_dirs(), g_get_system_config_dirs()};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        g_queue_push_tail(&kept, (void *)folders[i]);
}

void test_init(int *argc, char ***argv)
{
    g_setenv("LC_ALL", "C.UTF-8", true);
    g_setenv("TZ", "UTC", true);
    g_assert_nonnull(setlocale(LC_ALL, ""));
    g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_set_print_handler(print_and_keep_folders);
    if (!g_test_thorough())
        alarm(HANG_SECONDS);
}

static void print_seed(int signal_number)
{
    if (write(STDERR_FILENO, seed_note, sizeof seed_note - 1) < 0)
        _exit(signal_number);
}

void test_each_seed(uint32_t count, void (*check)(uint32_t seed))
{
    struct sigaction previous;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = print_seed}, &previous);
    for (uint32_t seed = 0; seed < count * (g_test_thorough() ? THOROUGH_FACTOR : 1); seed++) {
        g_snprintf(seed_note, sizeof seed_note, "# seed %-10u\n", seed);
        check(seed);
    }
    sigaction(SIGABRT, &previous, NULL);
}

static const char *lasting_path(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_intern_string(path);
}

const char *test_source_path(const char *name)
{
    return lasting_path(SOURCE_ROOT, name);
}

const char *test_corpus_path(const char *name)
{
    const char *corpus = g_getenv("TINE_CORPUS");
    if (corpus && *corpus)
        return lasting_path(corpus, name);
    g_test_skip("TINE_CORPUS is not set");
    return NULL;
}

const char *test_scratch_path(const char *name)
{
    g_assert_no_errno(g_mkdir_with_parents(g_get_home_dir(), S_IRWXU));
    return lasting_path(g_get_home_dir(), name);
}

const char *test_write_file(const char *name, const void *bytes, size_t length)
{
    const char *path = test_scratch_path(name);
    g_autoptr(GError) error = NULL;
    g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE,
                             S_IRUSR | S_IWUSR, &error);
    g_assert_no_error(error);
    /* GLib 2.74 does not shorten a file that it writes in place. */
    g_assert_no_errno(truncate(path, (off_t)length));
    return path;
}

GBytes *test_read_file(const char *path)
{
    char *bytes = NULL;
    gsize length = 0;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &bytes, &length, &error);
    g_assert_no_error(error);
    return g_bytes_new_take(bytes, length);
}

struct test_trace *test_trace_try(const char *const *operands,
                                  const struct workspace_options *options, GError **error)
{
    const struct workspace_options defaults = {0};
    g_autoptr(TestTrace) trace = g_new0(struct test_trace, 1);
    trace->workspace = workspace_open(operands, options ? options : &defaults, error);
    if (!trace->workspace)
        return NULL;
    trace->was_cached = trace->workspace->traces[0].is_indexed;
    if (!workspace_build(trace->workspace, NULL, error))
        return NULL;
    trace->snapshot = snapshot_take(trace->workspace);
    return g_steal_pointer(&trace);
}

struct test_trace *test_trace_open(const char *path)
{
    g_autoptr(GError) error = NULL;
    struct test_trace *trace = test_trace_try((const char *[]){path, NULL}, NULL, &error);
    g_assert_no_error(error);
    return trace;
}

void test_trace_close(struct test_trace *trace)
{
    g_clear_pointer(&trace->snapshot, snapshot_unref);
    g_clear_pointer(&trace->workspace, workspace_close);
    g_free(trace);
}
