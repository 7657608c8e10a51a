#include "tests/fuzz/targets.h"

#include "index/filter/complete.h"
#include "index/filter/filter.h"
#include "index/query/scan.h"
#include "tests/support/traces.h"
#include "viewer/commands/command.h"
#include "viewer/screen/config.h"
#include "viewer/user/bookmarks.h"
#include "viewer/user/config_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define INPUT_NAME "fuzzed"

/* The trace that filters are tried on. It stays open, since opening it takes longer than they do.
 */
static const struct snapshot *filtered_snapshot(void)
{
    static struct test_trace *trace;
    if (!trace)
        trace = test_trace_try((const char *[]){test_source_path("tests/fixtures/types.jfr"), NULL},
                               &(struct workspace_options){.no_cache = true}, NULL);
    return trace->snapshot;
}

static bool fuzz_filter(const struct fuzz_target *target, const char *path)
{
    (void)target;
    g_autoptr(GBytes) bytes = test_read_file(path);
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    const struct snapshot *snapshot = filtered_snapshot();
    size_t start = 0;
    g_ptr_array_unref(filter_complete(text, strlen(text), snapshot, NULL, &start));
    g_assert_cmpuint(start, <=, strlen(text));
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) filter = filter_compile(text, snapshot, &mistake);
    if (!filter) {
        g_assert_nonnull(mistake.message);
        g_assert_cmpuint(mistake.offset + mistake.length, <=, strlen(text));
        return true;
    }
    g_assert_true(filter_is_well_formed(text, NULL));
    struct selection selection = SELECT_ALL;
    selection.filter = filter;
    g_free(scan_count_by_type(snapshot, &selection, NULL));
    return true;
}

/* What can be read and saved must then read back the same. */
static bool fuzz_bookmark(const struct fuzz_target *target, const char *path)
{
    (void)target;
    g_autoptr(Bookmark) bookmark = bookmark_read(path, NULL);
    if (!bookmark)
        return true;
    g_free(bookmark_summary(bookmark));
    g_key_file_unref(bookmark_view_state(bookmark));
    g_clear_pointer(&bookmark->path, g_free);
    if (bookmark_save(bookmark, true, NULL) != SAVING_DONE)
        return true;
    g_autoptr(GError) error = NULL;
    g_autoptr(Bookmark) saved = bookmark_find(bookmark->values[BOOKMARK_NAME], &error);
    g_assert_no_error(error);
    for (enum bookmark_key key = 0; key < BOOKMARK_KEYS; key++)
        g_assert_cmpstr(saved->values[key], ==, bookmark->values[key]);
    g_assert_true(bookmark_remove(saved, NULL));
    return true;
}

static bool fuzz_theme(const struct fuzz_target *target, const char *path)
{
    (void)target;
    (void)path;
    struct theme theme;
    g_autoptr(GError) error = NULL;
    bool is_loaded = theme_load(&theme, INPUT_NAME, &error);
    g_assert_cmpint(is_loaded, ==, error == NULL);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct colour_pair colours = theme_colours(&theme, role, DEPTH_8);
        g_assert_true(colours.foreground >= COLOUR_DEFAULT && colours.foreground < DEPTH_8);
        g_assert_true(colours.background >= COLOUR_DEFAULT && colours.background < DEPTH_8);
    }
    return true;
}

/* No config may keep the viewer from starting, or take away the way out of it. */
static bool fuzz_config(const struct fuzz_target *target, const char *path)
{
    (void)target;
    g_autofree char *place = config_path("config");
    g_assert_no_errno(symlink(path, place));
    g_autoptr(Config) config = config_load(NULL, NULL);
    g_assert_no_errno(unlink(place));
    g_assert_true(g_utf8_validate(config->mistakes->str, -1, NULL));
    actions_bind(config->keys);
    g_assert_true(action_has_key(ACTION_INTERRUPT, CONTROL('C')));
    actions_bind(NULL);
    return true;
}

void run_report(const struct report *report, const struct snapshot *snapshot, GError **error)
{
    g_autoptr(ReportRun) run = report_start(report, snapshot, &SELECT_ALL, false, NULL, error);
    bool has_rows = false;
    while (run && sql_step(run->statement, error) == SQL_ROW)
        has_rows = true;
    if (!has_rows)
        g_free(report_explain_empty(report, snapshot, &SELECT_ALL));
}

/* Returns a descriptor for restore_output(). */
static int silence_output(int descriptor)
{
    int saved = dup(descriptor);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    g_assert_no_errno(dup2(nowhere, descriptor));
    close(nowhere);
    return saved;
}

static void restore_output(int descriptor, int saved)
{
    g_assert_no_errno(dup2(saved, descriptor));
    close(saved);
}

int run_quietly(const char *line, const char *path)
{
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *whole = g_strconcat(line, " ", quoted, NULL);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(whole, NULL, &words, NULL));
    int saved = silence_output(STDOUT_FILENO);
    int status = command_line_run(words);
    restore_output(STDOUT_FILENO, saved);
    return status;
}

static void run_commands(const char *path)
{
    static const char *const lines[] = {"summary",
                                        "print",
                                        "print --json",
                                        "findings",
                                        "export --format collapsed",
                                        "export --format svg",
                                        "export --format pprof",
                                        "export --format perfetto"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        run_quietly(lines[i], path);
}

/* A report with nothing to read does the same for every input, and would slow the search. */
static bool has_something_to_read(const struct report *report, const struct snapshot *snapshot)
{
    static GHashTable *masks;
    masks = masks ? masks : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(masks, report->name))
        g_hash_table_insert(masks, g_strdup(report->name), sql_needed_types(report->text));
    const struct type_mask *mask = g_hash_table_lookup(masks, report->name);
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type->count > 0 && type_mask_has(mask, type->name))
            return true;
    }
    return false;
}

static bool fuzz_reports(const struct fuzz_target *target, const char *path)
{
    (void)target;
    g_autoptr(GError) error = NULL;
    g_autoptr(TestTrace) trace = test_trace_try((const char *[]){path, NULL}, NULL, &error);
    if (!trace)
        return false;
    g_autoptr(ReportList) list = report_list_load();
    for (unsigned i = 0; i < list->reports->len; i++)
        if (has_something_to_read(list->reports->pdata[i], trace->snapshot))
            run_report(list->reports->pdata[i], trace->snapshot, NULL);
    g_assert_true(workspace_check(trace->workspace, NULL));
    run_commands(path);
    return true;
}

static bool fuzz_index(const struct fuzz_target *target, const char *path)
{
    (void)target;
    g_autoptr(GError) error = NULL;
    g_autoptr(TestTrace) trace = test_trace_try(
        (const char *[]){path, NULL}, &(struct workspace_options){.no_cache = true}, &error);
    g_assert_cmpint(trace == NULL, ==, error != NULL);
    return true;
}

const struct fuzz_target fuzz_targets[] = {
    {"jfr", fuzz_parser, "jfr"},
    {"jfr_legacy", fuzz_parser, "jfr"},
    {"tuningfork", fuzz_parser, "tuningfork"},
    {"hotspot_log", fuzz_parser, "hotspot-log"},
    {"gctrace", fuzz_parser, "gctrace"},
    {"aos", fuzz_parser, "aos"},
    {"wrapper", fuzz_index, NULL},
    {"filter", fuzz_filter, NULL},
    {"bookmark", fuzz_bookmark, NULL},
    {"theme", fuzz_theme, NULL},
    {"config", fuzz_config, NULL},
    {"reports", fuzz_reports, NULL},
    {0},
};

/* The bytes go where a theme must be. The other targets take any path. */
bool fuzz_run(const struct fuzz_target *target, const uint8_t *bytes, size_t length)
{
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "tine", "themes", NULL);
    g_autofree char *path = g_build_filename(folder, INPUT_NAME ".ini", NULL);
    g_assert_no_errno(g_mkdir_with_parents(folder, S_IRWXU));
    g_assert_true(g_file_set_contents_full(path, length ? (const char *)bytes : "", (gssize)length,
                                           G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR, NULL));
    bool is_of_interest = target->run(target, path);
    g_assert_no_errno(unlink(path));
    return is_of_interest;
}
