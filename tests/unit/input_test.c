/* The ways a recording arrives: compressed, archived, piped, cut short, or not at all. */
#include "tests/support/invention.h"
#include "tests/support/traces.h"
#include "tests/support/transcript.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

static const struct wrapping {
    const char *format, *filter;
} wrappings[] = {
    {"raw", "gzip"}, {"raw", "bzip2"}, {"raw", "xz"},     {"raw", "lz4"},
    {"raw", "zstd"}, {"zip", NULL},    {"ustar", "gzip"}, {"ustar", NULL},
};

static void add_chunks(struct invention *invention, unsigned count, unsigned event_count)
{
    for (; count > 0; count--)
        invent_chunk(
            invention, PLAIN_CHUNK,
            (struct event_plan){.type_count = 2, .event_count = event_count, .most_fields = 4});
}

static la_ssize_t append_bytes(struct archive *archive, void *out, const void *bytes, size_t length)
{
    (void)archive;
    g_byte_array_append(out, bytes, (unsigned)length);
    return (la_ssize_t)length;
}

static void add_member(struct archive *archive, const char *name, const void *bytes, size_t length)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)length);
    g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
    g_assert_cmpint(archive_write_data(archive, bytes, length), ==, (la_ssize_t)length);
    archive_entry_free(entry);
}

/* Appends to `out`. An archive also gets a member that is no trace. */
static GByteArray *wrap(GByteArray *out, struct wrapping wrapping, const uint8_t *bytes,
                        size_t length)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_by_name(archive, wrapping.format);
    if (wrapping.filter)
        g_assert_cmpint(archive_write_add_filter_by_name(archive, wrapping.filter), ==, ARCHIVE_OK);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, out, NULL, append_bytes, NULL);
    if (strcmp(wrapping.format, "raw") != 0)
        add_member(archive, "notes.txt", "slow", strlen("slow"));
    add_member(archive, "inner.jfr", bytes, length);
    archive_write_free(archive);
    return out;
}

static void assert_holds(const char *path, const struct invention *invention)
{
    g_autoptr(TestTrace) trace = test_trace_open(path);
    g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
    g_assert_cmpuint(trace->snapshot->damage->len, ==, 0);
    assert_same_lines(lines, invention->lines);
}

static void wrappers_open_from_files_and_pipes(void)
{
    g_autoptr(Invention) invention = invention_new(1);
    add_chunks(invention, 2, 20);
    for (size_t i = 0; i < G_N_ELEMENTS(wrappings); i++) {
        g_autoptr(GByteArray) file =
            wrap(g_byte_array_new(), wrappings[i], invention->file->data, invention->file->len);
        assert_holds(test_write_file("app.jfr", file->data, file->len), invention);

        int ends[2];
        g_assert_no_errno(pipe(ends));
        g_assert_cmpuint(file->len, <, 65536); /* what a pipe holds */
        g_assert_cmpint(write(ends[1], file->data, file->len), ==, file->len);
        close(ends[1]);
        g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[0]);
        assert_holds(path, invention);
        close(ends[0]);
    }
}

static void gzip_members_are_joined_inside_a_zip(void)
{
    g_autoptr(Invention) invention = invention_new(2);
    add_chunks(invention, 1, 50);
    const GByteArray *plain = invention->file;
    g_autoptr(GByteArray) members = wrap(g_byte_array_new(), wrappings[0], plain->data, 1000);
    wrap(members, wrappings[0], plain->data + 1000, plain->len - 1000);
    g_autoptr(GByteArray) zip =
        wrap(g_byte_array_new(), (struct wrapping){"zip", NULL}, members->data, members->len);
    assert_holds(test_write_file("app.zip", zip->data, zip->len), invention);
}

/* Decompressors hand over whole buffers only, so how many chunks survive is up to them. */
static void a_cut_wrapper_is_damage_and_keeps_whole_chunks(void)
{
    enum {
        EVENTS_PER_CHUNK = 500
    };
    g_autoptr(Invention) invention = invention_new(3);
    add_chunks(invention, 40, EVENTS_PER_CHUNK);
    const struct wrapping streamed[] = {{"raw", "gzip"}, {"zip", NULL}, {"ustar", "gzip"}};
    for (size_t i = 0; i < G_N_ELEMENTS(streamed); i++) {
        g_autoptr(GByteArray) file =
            wrap(g_byte_array_new(), streamed[i], invention->file->data, invention->file->len);
        g_autoptr(TestTrace) trace =
            test_trace_open(test_write_file("cut", file->data, file->len * 3 / 4));
        g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
        g_assert_cmpuint(trace->snapshot->damage->len, >, 0);
        g_assert_cmpuint(lines->len, >=, invention->lines->len / 2);
        g_assert_cmpuint(lines->len % EVENTS_PER_CHUNK, ==, 0);
        for (unsigned line = 0; line < lines->len; line++)
            g_assert_cmpstr(lines->pdata[line], ==, invention->lines->pdata[line]);
    }
}

static void assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(test_trace_try((const char *[]){path, NULL}, NULL, &error));
    g_assert_error(error, TINE_ERROR, TINE_ERROR_FAILED);
    g_assert_true(g_str_has_prefix(error->message, path));
    g_assert_nonnull(strstr(error->message, cause));
}

static void what_is_no_trace_is_refused_with_the_cause(void)
{
    const uint8_t future[100] = {'F', 'L', 'R', 0, 0, 7, 0, 1};
    g_autoptr(GByteArray) zip =
        wrap(g_byte_array_new(), (struct wrapping){"zip", NULL}, future + 4, 4);
    assert_refused(test_scratch_path(""), "the folder is empty");
    assert_refused(test_scratch_path("missing.jfr"), "No such file");
    assert_refused(test_write_file("empty.jfr", "", 0), "empty");
    assert_refused(test_write_file("text.jfr", "hello\n", 6), "not a trace");
    assert_refused(test_write_file("future.jfr", future, sizeof future), "7.1");
    assert_refused(test_write_file("other.zip", zip->data, zip->len), "none of the 2 files");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/input/wrappers", wrappers_open_from_files_and_pipes);
    g_test_add_func("/input/nested-wrappers", gzip_members_are_joined_inside_a_zip);
    g_test_add_func("/input/cut-wrapper", a_cut_wrapper_is_damage_and_keeps_whole_chunks);
    g_test_add_func("/input/refusals", what_is_no_trace_is_refused_with_the_cause);
    return g_test_run();
}
