/* An index is reused while it is true, and never once it is not. */
#include "index/model/column.h"
#include "tests/support/invention.h"
#include "tests/support/traces.h"
#include "tests/support/transcript.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct recording {
    struct invention *invention;
    const char *path;
};

static struct invention *invent(int64_t seconds_later)
{
    struct invention *invention = invention_new(1);
    struct chunk_plan plan = PLAIN_CHUNK;
    plan.start_ts += seconds_later * plan.ticks_per_second;
    invent_chunk(invention, plan,
                 (struct event_plan){.type_count = 2, .event_count = 300, .most_fields = 5});
    return invention;
}

static struct recording record(const char *name, int64_t seconds_later)
{
    struct invention *invention = invent(seconds_later);
    return (struct recording){invention,
                              test_write_file(name, invention->file->data, invention->file->len)};
}

static void forget(struct recording *recording)
{
    invention_free(recording->invention);
}

typedef struct recording Recording;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, forget)

/* Opens the recording, checks all of its events, and returns whether it had an index already. */
static bool is_cached(const struct recording *recording)
{
    g_autoptr(TestTrace) trace = test_trace_open(recording->path);
    g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
    assert_same_lines(lines, recording->invention->lines);
    g_assert_true(workspace_check(trace->workspace, NULL));
    return trace->was_cached;
}

static char *cache_path(const char *name)
{
    return g_build_filename(g_get_user_cache_dir(), "tine", name, NULL);
}

static char *index_path(const struct recording *recording)
{
    g_auto(CacheKey) key = {0};
    g_assert_true(cache_key_read(&key, recording->path, NULL));
    return cache_path(key.name);
}

static unsigned count_cache_files(void)
{
    g_autofree char *path = cache_path(NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    unsigned count = 0;
    while (folder && g_dir_read_name(folder))
        count++;
    return count;
}

/* Changes a file as a failing disk or a careful copy would, leaving its mtime as it was. */
static void overwrite(const char *path, size_t offset, const void *bytes, size_t length)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    struct stat status;
    g_assert_no_errno(fstat(descriptor, &status));
    g_assert_cmpint(pwrite(descriptor, bytes, length, (off_t)offset), ==, (ssize_t)length);
    g_assert_no_errno(futimens(descriptor, (struct timespec[]){status.st_atim, status.st_mtim}));
    close(descriptor);
}

/* Changes the first byte of every copy: SQLite leaves stale ones where it has moved a row. */
static void spoil(const char *path, const void *bytes, size_t length)
{
    g_autoptr(GBytes) file = test_read_file(path);
    const char *start = g_bytes_get_data(file, NULL);
    const char *end = start + g_bytes_get_size(file);
    const char *found = memmem(start, (size_t)(end - start), bytes, length);
    g_assert_nonnull(found);
    for (; found; found = memmem(found + 1, (size_t)(end - found - 1), bytes, length))
        overwrite(path, (size_t)(found - start), (char[]){(char)~*found}, 1);
}

static void an_index_is_reused_and_private(struct recording *recording)
{
    g_assert_false(is_cached(recording));
    g_assert_true(is_cached(recording));
    g_assert_cmpuint(count_cache_files(), ==, 1);
    g_autofree char *folder = cache_path(NULL), *index = index_path(recording);
    for (int i = 0; i < 2; i++) {
        struct stat status;
        g_assert_no_errno(stat(i ? index : folder, &status));
        g_assert_cmpuint(status.st_mode & (S_IRWXG | S_IRWXO), ==, 0);
    }
}

static void no_cache_neither_reads_nor_writes(struct recording *recording)
{
    for (unsigned indexes = 0; indexes < 2; indexes++) {
        g_autoptr(TestTrace) trace =
            test_trace_try((const char *[]){recording->path, NULL},
                           &(struct workspace_options){.no_cache = true}, NULL);
        g_assert_false(trace->was_cached);
        g_assert_cmpuint(count_cache_files(), ==, indexes);
        g_assert_cmpint(is_cached(recording), ==, indexes);
    }
}

static void a_change_shows_despite_size_and_mtime(struct recording *recording)
{
    g_assert_false(is_cached(recording));
    g_autoptr(Invention) earlier = recording->invention;
    recording->invention = invent(1);
    g_assert_cmpuint(recording->invention->file->len, ==, earlier->file->len);
    overwrite(recording->path, 0, recording->invention->file->data, earlier->file->len);
    g_assert_false(is_cached(recording));
    g_assert_true(is_cached(recording));
    g_assert_cmpuint(count_cache_files(), ==, 1);
}

static void a_damaged_index_is_rebuilt(struct recording *recording)
{
    g_autofree char *index = index_path(recording);
    g_assert_false(is_cached(recording));
    overwrite(index, 0, "not a database", strlen("not a database"));
    g_assert_false(is_cached(recording));
    spoil(index, "invented.Event0", strlen("invented.Event0"));
    g_assert_false(is_cached(recording));
    const size_t user_version_at = 60;
    overwrite(index, user_version_at, "\x7f", 1);
    g_assert_false(is_cached(recording));
    g_assert_no_errno(truncate(index, 5000));
    g_assert_false(is_cached(recording));
    g_assert_true(is_cached(recording));
}

/* Each byte is in a row or a blob that is checked, or in room that nothing reads. */
static void a_damaged_catalog_is_never_believed(struct recording *recording)
{
    g_autofree char *index = index_path(recording);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_assert_false(is_cached(recording));
    g_autoptr(GBytes) whole = test_read_file(index);
    const uint8_t *bytes = g_bytes_get_data(whole, NULL);
    for (int round = 0; round < 300; round++) {
        size_t offset = g_rand_int(random) % g_bytes_get_size(whole);
        overwrite(index, offset, (uint8_t[]){(uint8_t)~bytes[offset]}, 1);
        g_autoptr(TestTrace) trace = test_trace_open(recording->path);
        g_assert_cmpuint(trace->snapshot->event_count, ==, recording->invention->lines->len);
        uint64_t rows = 0;
        for (unsigned i = 0; i < trace->snapshot->block_count; i++)
            rows += trace->snapshot->blocks[i].block->rows;
        g_assert_cmpuint(rows, ==, trace->snapshot->event_count);
        overwrite(index, 0, bytes, g_bytes_get_size(whole));
    }
}

static void only_the_needed_types_are_loaded(struct recording *recording)
{
    g_autoptr(TypeMask) mask = type_mask_new();
    type_mask_add(mask, "Event1");
    for (int was_cached = false; was_cached <= true; was_cached++) {
        g_autoptr(TestTrace) trace =
            test_trace_try((const char *[]){recording->path, NULL},
                           &(struct workspace_options){.needed_types = mask}, NULL);
        g_assert_cmpint(trace->was_cached, ==, was_cached);
        g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
        for (unsigned i = 0; i < recording->invention->lines->len; i++) {
            const char *line = recording->invention->lines->pdata[i];
            g_assert_cmpstr(lines->pdata[i], ==,
                            g_str_has_prefix(line, "invented.Event1{") ? line : NULL);
        }
    }
    g_assert_true(is_cached(recording));
}

static void a_damaged_blob_is_noticed_when_read(struct recording *recording)
{
    g_autofree char *index = index_path(recording);
    struct test_trace *first = test_trace_open(recording->path);
    uint32_t id = first->snapshot->blocks[0].block->columns[COLUMN_TS].values.blob;
    g_autoptr(GBytes) blob = store_read_blob(first->workspace->traces[0].store, id);
    test_trace_close(first);
    spoil(index, g_bytes_get_data(blob, NULL), 64);

    g_autoptr(TestTrace) trace = test_trace_open(recording->path);
    const struct block_ref *ref = &trace->snapshot->blocks[0];
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    g_autoptr(GError) error = NULL;
    g_assert_false(workspace_check(trace->workspace, &error));
    g_assert_nonnull(strstr(error->message, "run this again"));
    g_assert_false(is_cached(recording));
}

static void another_traces_index_is_refused(struct recording *recording)
{
    g_auto(Recording) other = record("other.jfr", 1);
    g_assert_false(is_cached(&other));
    g_autofree char *ours = index_path(recording), *theirs = index_path(&other);
    g_assert_no_errno(g_rename(theirs, ours));
    g_assert_false(is_cached(recording));
}

/* A file in the folder's place stops even root. */
static void an_unwritable_cache_is_done_without(struct recording *recording)
{
    g_autofree char *folder = cache_path(NULL);
    g_assert_no_errno(g_mkdir_with_parents(g_get_user_cache_dir(), S_IRWXU));
    g_assert_true(g_file_set_contents(folder, "", 0, NULL));
    g_assert_false(is_cached(recording));
    g_assert_false(is_cached(recording));
}

static void only_abandoned_drafts_are_swept(struct recording *recording)
{
    struct cache_draft live = {0}, abandoned = {0};
    g_assert_true(cache_draft_begin(&live) && cache_draft_begin(&abandoned));
    close(abandoned.descriptor); /* as when its process dies */
    g_assert_false(is_cached(recording));
    g_assert_true(g_file_test(live.path, G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test(abandoned.path, G_FILE_TEST_EXISTS));
    cache_draft_clear(&live);
    g_free(abandoned.path);
}

static void cancelled_work_leaves_nothing(struct recording *recording)
{
    struct workspace *workspace = workspace_open((const char *[]){recording->path, NULL},
                                                 &(struct workspace_options){0}, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(workspace_build(workspace, &(struct progress){.is_cancelled = true}, &error));
    g_assert_error(error, TINE_ERROR, TINE_ERROR_CANCELLED);
    workspace_close(workspace);
    g_assert_cmpuint(count_cache_files(), ==, 0);
}

/* The file is sparse, so it takes no room. */
static void the_least_recent_index_makes_room(struct recording *recording)
{
    g_auto(Recording) old = record("old.jfr", 1);
    g_assert_false(is_cached(&old));
    g_autofree char *index = index_path(&old);
    g_assert_no_errno(truncate(index, (off_t)100 << 30));
    g_assert_no_errno(utimensat(AT_FDCWD, index, (struct timespec[2]){0}, 0));
    g_assert_false(is_cached(recording));
    g_assert_false(g_file_test(index, G_FILE_TEST_EXISTS));
    g_assert_true(is_cached(recording));
}

static void a_folder_is_indexed_as_a_whole(struct recording *recording)
{
    g_autofree char *folder = g_path_get_dirname(recording->path);
    g_autofree char *with_slash = g_strconcat(folder, "/", NULL);
    test_trace_close(test_trace_open(folder));
    g_assert_no_errno(truncate(recording->path, 100));
    for (int opening = 0; opening < 2; opening++) {
        g_autoptr(TestTrace) trace = test_trace_open(opening ? folder : with_slash);
        g_assert_cmpint(trace->was_cached, ==, opening);
        g_assert_cmpuint(trace->snapshot->damage->len, ==, 1);
        g_assert_true(g_str_has_prefix(trace->snapshot->damage->pdata[0], recording->path));
    }
}

struct cutter {
    struct progress progress;
    const char *path;
    off_t length;
};

static void cut_file(struct progress *progress)
{
    const struct cutter *cutter = (struct cutter *)progress;
    g_assert_no_errno(truncate(cutter->path, cutter->length));
}

/* More chunks than are ever read ahead, of which the first stays. */
static void a_cut_while_reading_is_damage_and_is_not_kept(struct recording *recording)
{
    const GByteArray *chunk = recording->invention->file;
    g_autoptr(GByteArray) file = g_byte_array_new();
    for (int i = 0; i < 20; i++)
        g_byte_array_append(file, chunk->data, chunk->len);
    test_write_file("app.jfr", file->data, file->len);
    struct cutter cutter = {{.changed = cut_file}, recording->path, chunk->len};
    g_autoptr(Workspace) workspace = workspace_open((const char *[]){recording->path, NULL},
                                                    &(struct workspace_options){0}, NULL);
    g_assert_true(workspace_build(workspace, &cutter.progress, NULL));
    g_autoptr(Snapshot) snapshot = snapshot_take(workspace);
    g_assert_cmpuint(snapshot->damage->len, >, 0);
    g_assert_nonnull(
        strstr(snapshot->damage->pdata[snapshot->damage->len - 1], "while it was read"));
    g_assert_false(is_cached(recording));
}

static const struct test {
    const char *path;
    void (*run)(struct recording *recording);
} tests[] = {
    {"/cache/reused", an_index_is_reused_and_private},
    {"/cache/no-cache", no_cache_neither_reads_nor_writes},
    {"/cache/changed-trace", a_change_shows_despite_size_and_mtime},
    {"/cache/damaged-index", a_damaged_index_is_rebuilt},
    {"/cache/damaged-catalog", a_damaged_catalog_is_never_believed},
    {"/cache/needed-types", only_the_needed_types_are_loaded},
    {"/cache/damaged-blob", a_damaged_blob_is_noticed_when_read},
    {"/cache/foreign-index", another_traces_index_is_refused},
    {"/cache/unwritable", an_unwritable_cache_is_done_without},
    {"/cache/abandoned-drafts", only_abandoned_drafts_are_swept},
    {"/cache/cancelled", cancelled_work_leaves_nothing},
    {"/cache/size-limit", the_least_recent_index_makes_room},
    {"/cache/cut-while-read", a_cut_while_reading_is_damage_and_is_not_kept},
    {"/cache/folder", a_folder_is_indexed_as_a_whole},
};

static void run_on_a_recording(gconstpointer test)
{
    g_auto(Recording) recording = record("app.jfr", 0);
    ((const struct test *)test)->run(&recording);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add_data_func(tests[i].path, &tests[i], run_on_a_recording);
    return g_test_run();
}
