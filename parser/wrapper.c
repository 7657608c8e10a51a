#include "parser/wrapper.h"

#include <archive.h>
#include <archive_entry.h>

enum {
    READ_STEP = 64 * 1024
};

struct wrapper {
    struct stream stream; /* of the current member */
    struct source *source, *member;
    struct archive *archive;
    struct archive_entry *entry; /* read but not yet handed out */
    uint64_t offset;
    uint8_t buffer[READ_STEP];
};

static la_ssize_t read_wrapped(struct archive *archive, void *data, const void **buffer)
{
    (void)archive;
    struct wrapper *wrapper = data;
    uint64_t end = source_extend(wrapper->source, wrapper->offset + READ_STEP);
    size_t size = end > wrapper->offset ? end - wrapper->offset : 0;
    size = source_read(wrapper->source, wrapper->offset, wrapper->buffer, size);
    wrapper->offset += size;
    *buffer = wrapper->buffer;
    return (la_ssize_t)size;
}

static la_int64_t seek_wrapped(struct archive *archive, void *data, la_int64_t offset, int whence)
{
    (void)archive;
    struct wrapper *wrapper = data;
    if (whence == SEEK_END)
        offset += (la_int64_t)wrapper->source->length;
    else if (whence == SEEK_CUR)
        offset += (la_int64_t)wrapper->offset;
    if (offset < 0)
        return ARCHIVE_FATAL;
    wrapper->offset = (uint64_t)offset;
    return offset;
}

static bool fail_wrapper(struct wrapper *wrapper, GError **error)
{
    const char *reason = archive_error_string(wrapper->archive);
    return fail(error, TINE_ERROR_FAILED, "the compressed data is damaged or cut short (%s)",
                reason ? reason : "no reason given");
}

static ssize_t read_member(struct stream *stream, uint8_t *buffer, size_t size, GError **error)
{
    struct wrapper *wrapper = (struct wrapper *)stream;
    la_ssize_t got = archive_read_data(wrapper->archive, buffer, size);
    if (got < 0)
        fail_wrapper(wrapper, error);
    return got < 0 ? -1 : got;
}

/* Filters are named one by one because "all" includes some that run other programs. */
static struct archive *new_archive(struct wrapper *wrapper, bool may_be_tar)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip(archive);
    if (may_be_tar)
        archive_read_support_format_tar(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    archive_read_set_read_callback(archive, read_wrapped);
    if (!wrapper->source->stream)
        archive_read_set_seek_callback(archive, seek_wrapped);
    archive_read_set_callback_data(archive, wrapper);
    return archive;
}

static int read_header(struct wrapper *wrapper)
{
    int status = archive_read_next_header(wrapper->archive, &wrapper->entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        wrapper->entry = NULL;
    return status;
}

static bool is_bare(struct wrapper *wrapper)
{
    int format = archive_format(wrapper->archive);
    return format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY;
}

static int open_archive(struct wrapper *wrapper, bool may_be_tar)
{
    g_clear_pointer(&wrapper->archive, archive_read_free);
    wrapper->offset = 0;
    wrapper->archive = new_archive(wrapper, may_be_tar);
    return archive_read_open1(wrapper->archive) == ARCHIVE_OK ? read_header(wrapper)
                                                              : ARCHIVE_FATAL;
}

struct wrapper *wrapper_open(struct source *source)
{
    struct wrapper *wrapper = g_new0(struct wrapper, 1);
    wrapper->stream.read = read_member;
    wrapper->source = source_ref(source);
    /* The NULs that truncation leaves at the front of a log look like a tar with nothing in it. */
    if (open_archive(wrapper, true) == ARCHIVE_EOF)
        open_archive(wrapper, false);
    if (is_bare(wrapper) && archive_filter_count(wrapper->archive) == 1)
        g_clear_pointer(&wrapper, wrapper_close);
    return wrapper;
}

static void end_member(struct wrapper *wrapper)
{
    if (wrapper->member)
        source_detach(wrapper->member);
    g_clear_pointer(&wrapper->member, source_unref);
}

void wrapper_close(struct wrapper *wrapper)
{
    end_member(wrapper);
    archive_read_free(wrapper->archive);
    source_unref(wrapper->source);
    g_free(wrapper);
}

static char *member_name(struct wrapper *wrapper)
{
    const char *name = archive_entry_pathname(wrapper->entry);
    if (is_bare(wrapper) || !name)
        return g_strdup(wrapper->source->name);
    return g_strdup_printf("%s: %s", wrapper->source->name, name);
}

struct source *wrapper_next(struct wrapper *wrapper, GError **error)
{
    if (wrapper->member) {
        bool was_last = is_bare(wrapper) || wrapper->member->stream_error;
        end_member(wrapper);
        if (was_last)
            return NULL;
        read_header(wrapper);
    }
    while (wrapper->entry && archive_entry_filetype(wrapper->entry) != AE_IFREG)
        read_header(wrapper);
    if (!wrapper->entry) {
        if (archive_errno(wrapper->archive) != 0) {
            fail_wrapper(wrapper, error);
            g_prefix_error(error, "%s: ", wrapper->source->name);
        }
        return NULL;
    }
    g_autofree char *name = member_name(wrapper);
    wrapper->member = source_new_stream(name, &wrapper->stream, error);
    return wrapper->member ? source_ref(wrapper->member) : NULL;
}

uint64_t wrapper_offset(const struct wrapper *wrapper)
{
    return wrapper->offset;
}
