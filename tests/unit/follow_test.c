/* A trace that is followed as it is written ends up as the same tables as the whole file. */
#include "index/follower.h"
#include "index/model/column.h"
#include "index/model/describe.h"
#include "tests/support/growth.h"
#include "tests/support/transcript.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <utime.h>

static void describe_block(struct constants *constants, const struct block_ref *ref,
                           GPtrArray *lines)
{
    unsigned first = lines->len;
    g_auto(ColumnView) ordinals = column_open(ref, ref->block, COLUMN_ORDINAL);
    for (uint32_t row = 0; row < ref->block->rows; row++) {
        GString *line = g_string_new(NULL);
        int64_t id = block_event_id(ref, column_get(&ordinals, row));
        /* Where a log has several JVMs, ids follow the order in which their lines were taken. */
        bool has_ids = ref->trace->jvm_ids->len == 1;
        g_string_printf(line, "%s #%" PRId64 " of the chunk from %" PRId64 ":", ref->layout->name,
                        has_ids ? id : 0, ref->chunk->start_ts);
        g_ptr_array_add(lines, line);
    }
    for (unsigned place = 0; place < ref->layout->field_count; place++) {
        const struct field *field = &ref->layout->fields[place];
        g_auto(ColumnView) view = column_open(ref, ref->block, field->column);
        for (uint32_t row = 0; row < ref->block->rows; row++) {
            GString *line = g_string_append_c(lines->pdata[first + row], ' ');
            struct value value = {field, column_get(&view, row)};
            if (field_is_constant(field))
                describe_value(constants, value, line);
            else
                g_string_append_printf(line, "%" PRIu64, value.bits);
        }
    }
    for (unsigned i = first; i < lines->len; i++)
        lines->pdata[i] = g_string_free(lines->pdata[i], false);
}

static void describe_catalog(const struct snapshot *snapshot, GPtrArray *lines)
{
    const struct trace_view *view = snapshot->traces;
    g_ptr_array_add(lines,
                    g_strdup_printf("%s from %" PRId64 " to %" PRId64 " in %u chunks", view->format,
                                    view->start_ts, view->end_ts, view->chunks->len));
    for (uint32_t id = 1; id <= snapshot->feedlet_count; id++)
        g_ptr_array_add(lines, g_strconcat("feedlet ", snapshot_feedlet(snapshot, id)->name, NULL));
    for (unsigned i = 0; i < view->properties->len; i++) {
        const struct property *property = &g_array_index(view->properties, struct property, i);
        g_ptr_array_add(lines, g_strconcat(property->key, " = ", property->value, NULL));
    }
    for (unsigned i = 0; i < snapshot->damage->len; i++)
        g_ptr_array_add(lines, g_strdup(snapshot->damage->pdata[i]));
}

static int compare_lines(gconstpointer left, gconstpointer right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *describe_events(const struct snapshot *snapshot)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Constants) constants = constants_new(snapshot);
    for (unsigned i = 0; i < snapshot->block_count; i++)
        describe_block(constants, &snapshot->blocks[i], lines);
    g_ptr_array_sort(lines, compare_lines);
    return lines;
}

static GPtrArray *describe_tables(const struct snapshot *snapshot)
{
    GPtrArray *lines = describe_events(snapshot);
    describe_catalog(snapshot, lines);
    g_ptr_array_sort(lines, compare_lines);
    return lines;
}

static struct workspace *follow(const char *operand, uint64_t retained_bytes)
{
    struct workspace *workspace = workspace_open(
        (const char *[]){operand, NULL},
        &(struct workspace_options){.following = FOLLOW_ALL, .retained_bytes = retained_bytes},
        NULL);
    g_assert_nonnull(workspace);
    return workspace;
}

static bool poll_fully(struct workspace *workspace)
{
    struct follow_report report;
    do {
        g_autoptr(GError) error = NULL;
        follower_poll(workspace->follower, &report, NULL, &error);
        g_assert_no_error(error);
    } while (report.is_behind && !report.has_ended);
    return report.has_ended;
}

/* Removing the folder is what ends the following. */
static void assert_same_in_pieces(GBytes *whole, uint32_t seed)
{
    const char *folder = test_scratch_path("growing");
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_autofree char *path = g_build_filename(folder, "trace", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Growth) growth = growth_begin(path, whole);
    g_autoptr(Workspace) workspace = follow(folder, 0);
    size_t usual = g_bytes_get_size(whole) / (seed % 2 ? 20 : 150) + 1;
    do
        g_assert_false(poll_fully(workspace));
    while (
        growth_advance(growth, 1 + g_rand_int(random) % (g_rand_int(random) % 4 ? 2 * usual : 8)));
    g_autoptr(TestTrace) expected = test_trace_try(
        (const char *[]){folder, NULL}, &(struct workspace_options){.no_cache = true}, NULL);
    g_assert_nonnull(expected);
    g_assert_cmpint(g_remove(path), ==, 0);
    g_assert_cmpint(g_remove(folder), ==, 0);
    while (!poll_fully(workspace))
        continue;
    g_autoptr(Snapshot) snapshot = snapshot_take(workspace);
    g_autoptr(GPtrArray) actual_lines = describe_tables(snapshot);
    g_autoptr(GPtrArray) expected_lines = describe_tables(expected->snapshot);
    g_assert_cmpuint(snapshot->block_count, >, 0);
    assert_same_lines(actual_lines, expected_lines);
}

static void fixture_in_pieces(uint32_t seed)
{
    static const char *const names[] = {"tests/fixtures/chunks.jfr", "sample/orders.jfr",
                                        "tests/fixtures/metronome.trace",
                                        "tests/fixtures/jdk25.log", "tests/fixtures/jdk8.log"};
    g_autoptr(GBytes) file = test_read_file(test_source_path(names[seed % G_N_ELEMENTS(names)]));
    /* JDK 8 prints its first rows of statistics long after their safepoints, which cannot wait. */
    size_t length;
    const char *bytes = g_bytes_get_data(file, &length);
    const char *table = memmem(bytes, length, "         vmop ", strlen("         vmop "));
    g_autoptr(GBytes) whole =
        g_bytes_new_from_bytes(file, 0, table ? (size_t)(table - bytes) : length);
    assert_same_in_pieces(whole, seed);
}

static GBytes *invent_aos_log(void)
{
    GString *text = g_string_new("0:1000000 Logging enabled\n\tlogging_level = 2\n");
    for (int i = 1; i <= 40; i++)
        g_string_append_printf(text,
                               "%d:%d Updated compilation rates for Opt compiler\n"
                               "\tmethod compiled: < SystemAppCL, LMain; >.work%d ()V\n"
                               "\tTotal Methods: %d\n\tNew Rate: %d.5\n"
                               "%d:%d Decaying clock and decayable objects\n",
                               i, 1000000 + i * 5000, i, i, i, i, 1001000 + i * 5000);
    return g_string_free_to_bytes(text);
}

static GBytes *invent_gctrace(void)
{
    GString *text = g_string_new(NULL);
    for (unsigned id = 100; id < 1000; id += 10)
        g_string_append_printf(text,
                               "A 0x%08x 0x00000028 0x6a0fff10 0x00000000\nT 0x%08x 0x00000169\n"
                               "U 0x%08x 0x00000000 0x00000064\nD 0x%08x 0x%08x\n",
                               id, id, id, id, id);
    return g_string_free_to_bytes(text);
}

static void invention_in_pieces(uint32_t seed)
{
    g_autoptr(GBytes) whole = seed % 4 < 2 ? invent_aos_log() : invent_gctrace();
    assert_same_in_pieces(whole, seed);
}

static void formats_in_pieces(void)
{
    test_each_seed(10, fixture_in_pieces);
    test_each_seed(8, invention_in_pieces);
}

static void corpus_in_pieces(void)
{
    static const char *const names[] = {"aos/cbs.AOSLog.txt",
                                        "gctrace/model-perfect-64.gctrace",
                                        "tuningfork/edited-late-definitions.trace",
                                        "tuningfork/edited-cut-tail.trace",
                                        "tuningfork/library-server.trace",
                                        "safepoint/derived/three-runs.log",
                                        "safepoint/derived/compose-two-jvms.log"};
    for (uint32_t i = 0; i < G_N_ELEMENTS(names) && test_corpus_path(names[i]); i++) {
        g_autoptr(GBytes) whole = test_read_file(test_corpus_path(names[i]));
        assert_same_in_pieces(whole, i);
    }
}

static void a_part_is_read_once_it_is_renamed(void)
{
    const char *folder = test_scratch_path("repository");
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_autoptr(GBytes) whole = test_read_file(test_source_path("sample/orders.jfr"));
    g_autoptr(TestTrace) expected = test_trace_open(test_source_path("sample/orders.jfr"));
    g_autoptr(GByteArray) open = g_bytes_unref_to_array(g_bytes_ref(whole));
    memset(open->data + 8, 0x90, 48);
    const char *part = test_write_file("repository/1.part", open->data, open->len / 2);
    g_assert_cmpint(g_utime(part, &(struct utimbuf){0}), ==, 0);
    g_autoptr(Workspace) workspace = follow(folder, 0);
    poll_fully(workspace);
    FILE *file = fopen(part, "r+e");
    g_assert_cmpuint(fwrite(g_bytes_get_data(whole, NULL), open->len, 1, file), ==, 1);
    g_assert_cmpint(fclose(file), ==, 0);
    g_assert_cmpint(g_rename(part, test_scratch_path("repository/1.jfr")), ==, 0);
    poll_fully(workspace);
    poll_fully(workspace);
    g_autoptr(Snapshot) snapshot = snapshot_take(workspace);
    g_assert_cmpuint(snapshot->damage->len, ==, 0);
    g_assert_cmpuint(snapshot->event_count, ==, expected->snapshot->event_count);
}

static void append_pauses(const char *path, unsigned first, unsigned count)
{
    FILE *log = fopen(path, "ae");
    for (unsigned i = first; i < first + count; i++)
        (void)fprintf(log,
                      "[%u.000s][info][safepoint] Safepoint \"Op%u\", Time since last: 999000000 "
                      "ns, Reaching safepoint: %u ns, At safepoint: 1000 ns, Total: %u ns\n",
                      i + 1, i, i, i + 1000);
    g_assert_cmpint(fclose(log), ==, 0);
}

static void small_blocks_are_merged(void)
{
    const char *path = test_write_file("gc.log", "", 0);
    g_autoptr(Workspace) workspace = follow(path, 0);
    g_autoptr(Snapshot) early = NULL;
    for (unsigned i = 0; i < 600; i++) {
        append_pauses(path, i, 1);
        poll_fully(workspace);
        early = i == 4 ? snapshot_take(workspace) : early;
    }
    g_autoptr(Snapshot) snapshot = snapshot_take(workspace);
    g_assert_cmpuint(snapshot->event_count, ==, 600);
    g_assert_cmpuint(snapshot->block_count, <, 30);
    g_assert_cmpuint(snapshot->traces[0].pages->len, <, 3);
    g_autoptr(GPtrArray) early_lines = describe_events(early);
    g_assert_cmpuint(early_lines->len, ==, 5);
    g_assert_nonnull(strstr(early_lines->pdata[4], "Op4"));
    g_assert_true(workspace_check(workspace, NULL));
}

static int64_t stored_bytes(const struct workspace *workspace)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    sqlite3_prepare_v2(workspace->traces[0].store->database,
                       "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", -1,
                       &query, NULL);
    g_assert_cmpint(sqlite3_step(query), ==, SQLITE_ROW);
    return sqlite3_column_int64(query, 0);
}

/* Every pause has a name of its own, so constants must go with their events. */
static void retention_drops_the_oldest(void)
{
    const unsigned total = 100000;
    const int64_t retained = 256 << 10;
    const char *path = test_write_file("gc.log", "", 0);
    g_autoptr(Workspace) workspace = follow(path, retained);
    for (unsigned i = 0; i < total; i += 500) {
        append_pauses(path, i, 500);
        poll_fully(workspace);
    }
    g_autoptr(Snapshot) snapshot = snapshot_take(workspace);
    g_autofree char *notice = follower_take_notice(workspace->follower);
    g_assert_nonnull(strstr(notice, "dropping the oldest events"));
    g_assert_cmpuint(snapshot->events_dropped, >, total / 2);
    g_assert_cmpuint(snapshot->events_dropped + snapshot->event_count, ==, total);
    g_assert_cmpint(snapshot->start_ts, >, (int64_t)(snapshot->events_dropped - 1) * 1000000000);
    g_assert_cmpint(stored_bytes(workspace), <, 3 * retained);
    g_autoptr(GPtrArray) lines = describe_events(snapshot);
    g_assert_cmpuint(lines->len, ==, snapshot->event_count);
    for (unsigned i = 0; i < lines->len; i++) {
        guint64 id = g_ascii_strtoull(strchr(lines->pdata[i], '#') + 1, NULL, 10);
        g_autofree char *name = g_strdup_printf("Op%" G_GUINT64_FORMAT, id - 1);
        g_assert_cmpuint(id, >, snapshot->events_dropped);
        g_assert_nonnull(strstr(lines->pdata[i], name));
    }
    g_assert_true(workspace_check(workspace, NULL));
}

/* Threads and chunks of a dropped era must go too, and those that are still in use must stay. */
static void retention_of_recordings(void)
{
    const char *path = test_write_file("many.jfr", "", 0);
    g_autoptr(GBytes) bytes = test_read_file(test_source_path("tests/fixtures/chunks.jfr"));
    g_autoptr(TestTrace) one = test_trace_open(test_source_path("tests/fixtures/chunks.jfr"));
    g_autoptr(Workspace) workspace = follow(path, 4 << 10);
    const unsigned copies = 20;
    for (unsigned i = 0; i < copies; i++) {
        FILE *file = fopen(path, "ae");
        g_assert_cmpuint(fwrite(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 1, file),
                         ==, 1);
        g_assert_cmpint(fclose(file), ==, 0);
        poll_fully(workspace);
    }
    g_autoptr(Snapshot) snapshot = snapshot_take(workspace);
    g_autoptr(GPtrArray) lines = describe_events(snapshot);
    g_assert_cmpuint(lines->len + snapshot->events_dropped, ==,
                     copies * one->snapshot->event_count);
    g_assert_cmpuint(snapshot->traces[0].chunks->len, <, copies);
    g_assert_cmpuint(snapshot->feedlet_count, <=, one->snapshot->feedlet_count);
    g_assert_true(workspace_check(workspace, NULL));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/follow/corpus-in-pieces", corpus_in_pieces);
    g_test_add_func("/follow/in-pieces", formats_in_pieces);
    g_test_add_func("/follow/part", a_part_is_read_once_it_is_renamed);
    g_test_add_func("/follow/merging", small_blocks_are_merged);
    g_test_add_func("/follow/retention", retention_drops_the_oldest);
    g_test_add_func("/follow/retention-of-recordings", retention_of_recordings);
    return g_test_run();
}
