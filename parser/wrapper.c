#include "parser/wrapper.h"

#include <archive.h>
#include <archive_entry.h>

enum {
    READ_STEP = 64 * 1024,
    /* All that comes out of a file, at every depth, is at most this and so many times its size. */
    EXPANSION_FREE_MIB = 512,
    EXPANSION_FACTOR = 250,
    TAR_BLOCK_BYTES = 512,
    MOST_FILTERS = 4,       /* compressions of one another, which libarchive undoes together */
    BYTES_PER_MEMBER = 4096 /* that it counts as, even if it is empty */
};

struct wrapper {
    struct stream stream; /* of the current member */
    struct source *source, *member;
    struct wrapper *outermost;
    struct archive *archive;
    struct archive_entry *entry; /* read but not yet handed out */
    int status;                  /* of libarchive's latest step */
    GError *fault;               /* a limit that was passed, until it is told */
    uint64_t offset;
    uint64_t expanded; /* in the outermost */
    bool is_past_limit, has_told_outer_fault;

    /* The part of the member that libarchive has given and that has not yet been read. */
    const uint8_t *block;
    size_t block_left;
    uint64_t hole_left, member_offset;

    uint8_t buffer[READ_STEP];
};

/* Counts bytes that have come out. False, with the fault set the first time, past the limit. */
static bool expand(struct wrapper *wrapper, uint64_t bytes)
{
    struct wrapper *outermost = wrapper->outermost;
    outermost->expanded += bytes;
    if (!outermost->is_past_limit &&
        outermost->expanded >
            ((uint64_t)EXPANSION_FREE_MIB << 20) + EXPANSION_FACTOR * outermost->source->length) {
        outermost->is_past_limit = true;
        g_clear_error(&wrapper->fault);
        fail(&wrapper->fault, TINE_ERROR_FAILED,
             "it expands to more than %d MiB plus %d times its size; if that is right, unpack it "
             "first",
             EXPANSION_FREE_MIB, EXPANSION_FACTOR);
    }
    return !outermost->is_past_limit;
}

static la_ssize_t read_wrapped(struct archive *archive, void *data, const void **buffer)
{
    (void)archive;
    struct wrapper *wrapper = data;
    *buffer = wrapper->buffer;
    uint64_t end = source_extend(wrapper->source, wrapper->offset + READ_STEP);
    size_t size = end > wrapper->offset ? end - wrapper->offset : 0;
    size = source_read(wrapper->source, wrapper->offset, wrapper->buffer, size);
    wrapper->offset += size;
    return (la_ssize_t)size;
}

static la_int64_t seek_wrapped(struct archive *archive, void *data, la_int64_t offset, int whence)
{
    (void)archive;
    struct wrapper *wrapper = data;
    uint64_t base = whence == SEEK_CUR ? wrapper->offset : 0;
    uint64_t place = (whence == SEEK_END ? wrapper->source->length : base) + (uint64_t)offset;
    if (place > INT64_MAX / 2)
        return ARCHIVE_FATAL;
    wrapper->offset = place;
    return (la_int64_t)place;
}

static bool is_bare(struct wrapper *wrapper)
{
    int format = archive_format(wrapper->archive);
    return format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY;
}

static bool is_compressed(struct wrapper *wrapper)
{
    return archive_filter_count(wrapper->archive) > 1;
}

/* libarchive's filters drop the block that they are working on when they meet a fault. */
static void tell_breakage(struct wrapper *wrapper, GError **error)
{
    g_autofree char *reason = g_strdup(archive_error_string(wrapper->archive) ?: "no reason given");
    const char *loss = "";
    if (archive_format(wrapper->archive) == 0)
        loss = "; nothing could be unpacked, but zcat or its like may recover the file's start";
    else if (is_compressed(wrapper))
        loss = "; its last block is lost too, which zcat or its like may recover";
    if (wrapper->status == ARCHIVE_RETRY)
        fail(error, TINE_ERROR_FAILED,
             "byte %" G_GINT64_FORMAT ": a member's header is damaged, so that member is lost",
             (gint64)archive_read_header_position(wrapper->archive));
    else if (wrapper->entry && archive_entry_is_encrypted(wrapper->entry))
        fail(error, TINE_ERROR_FAILED, "it is encrypted; unpack it first");
    else
        fail(error, TINE_ERROR_FAILED, "the compressed data is damaged or cut short (%s)%s",
             g_strchomp(reason), loss);
}

/* Sets `error` to why the bytes ended, unless they are whole or that has been told already. */
static bool take_fault(struct wrapper *wrapper, GError **error)
{
    const GError *outer = wrapper->source->stream_error;
    bool is_broken = wrapper->status < ARCHIVE_OK && !wrapper->outermost->is_past_limit;
    if (outer && !wrapper->has_told_outer_fault) {
        wrapper->has_told_outer_fault = true;
        g_clear_error(&wrapper->fault);
        g_propagate_error(error, g_error_copy(outer));
    } else if (wrapper->fault) {
        g_propagate_error(error, g_steal_pointer(&wrapper->fault));
    } else if (is_broken) {
        tell_breakage(wrapper, error);
    } else {
        return false;
    }
    return true;
}

/* Takes a block at a time: archive_read_data() drops what it has gathered when it meets a fault. */
static bool next_block(struct wrapper *wrapper)
{
    const void *block = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    wrapper->status = archive_read_data_block(wrapper->archive, &block, &size, &offset);
    /* A zip's last block comes together with the warning of a wrong checksum. */
    if (wrapper->status != ARCHIVE_OK && (wrapper->status != ARCHIVE_WARN || size == 0))
        return false;
    wrapper->block = block;
    wrapper->block_left = size;
    wrapper->hole_left = MAX((uint64_t)offset, wrapper->member_offset) - wrapper->member_offset;
    return true;
}

/* A fault that has been read ahead to is not that of a whole member before it. */
static ssize_t end_bytes(struct wrapper *wrapper, GError **error)
{
    bool is_whole = wrapper->status == ARCHIVE_EOF && !is_bare(wrapper);
    return !is_whole && take_fault(wrapper, error) ? -1 : 0;
}

static ssize_t read_member(struct stream *stream, uint8_t *buffer, size_t size, GError **error)
{
    struct wrapper *wrapper = (struct wrapper *)stream;
    while (wrapper->block_left == 0 && wrapper->hole_left == 0)
        if (wrapper->status == ARCHIVE_WARN || !next_block(wrapper))
            return end_bytes(wrapper, error);
    bool is_hole = wrapper->hole_left > 0;
    size = MIN(size, is_hole ? wrapper->hole_left : wrapper->block_left);
    if (!expand(wrapper, size))
        return take_fault(wrapper, error) ? -1 : 0;
    if (is_hole) {
        memset(buffer, 0, size);
        wrapper->hole_left -= size;
    } else {
        memcpy(buffer, wrapper->block, size);
        wrapper->block += size;
        wrapper->block_left -= size;
    }
    wrapper->member_offset += size;
    return (ssize_t)size;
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

/* A warning is about a name that the locale cannot spell, or the like. */
static void read_header(struct wrapper *wrapper)
{
    wrapper->status = archive_read_next_header(wrapper->archive, &wrapper->entry);
    if (wrapper->status == ARCHIVE_WARN)
        wrapper->status = ARCHIVE_OK;
    if (wrapper->status != ARCHIVE_OK || !expand(wrapper, BYTES_PER_MEMBER))
        wrapper->entry = NULL;
    wrapper->block_left = wrapper->hole_left = wrapper->member_offset = 0;
}

static void close_archive(struct wrapper *wrapper)
{
    g_clear_pointer(&wrapper->archive, archive_read_free);
    g_clear_error(&wrapper->fault);
}

static void open_archive(struct wrapper *wrapper, bool may_be_tar)
{
    close_archive(wrapper);
    wrapper->offset = 0;
    wrapper->archive = new_archive(wrapper, may_be_tar);
    wrapper->status = archive_read_open1(wrapper->archive);
    if (archive_filter_count(wrapper->archive) - 1 > MOST_FILTERS)
        fail(&wrapper->fault, TINE_ERROR_FAILED, "it is packed more than %d deep; unpack it first",
             MOST_FILTERS);
    else if (wrapper->status == ARCHIVE_OK)
        read_header(wrapper);
}

struct wrapper *wrapper_open(struct source *source, struct wrapper *outer)
{
    struct wrapper *wrapper = g_new0(struct wrapper, 1);
    wrapper->stream.read = read_member;
    wrapper->source = source_ref(source);
    wrapper->outermost = outer ? outer->outermost : wrapper;
    open_archive(wrapper, true);
    /* The NULs that truncation leaves at the front of a log look like a tar with nothing in it. */
    if (wrapper->status == ARCHIVE_EOF && !wrapper->outermost->is_past_limit)
        open_archive(wrapper, false);
    if (is_bare(wrapper) && !is_compressed(wrapper) && !wrapper->fault)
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
    close_archive(wrapper);
    source_unref(wrapper->source);
    g_free(wrapper);
}

static char *member_name(struct wrapper *wrapper)
{
    if (is_bare(wrapper))
        return g_strdup(wrapper->source->name);
    const char *name = archive_entry_pathname(wrapper->entry);
    g_autofree char *valid = g_utf8_make_valid(name ? name : "a member", -1);
    return g_strdup_printf("%s: %s", wrapper->source->name, valid);
}

/* To step over a member of a compressed archive is to unpack it, which must count as well. */
static void pass_member(struct wrapper *wrapper)
{
    while (is_compressed(wrapper) && wrapper->status == ARCHIVE_OK && next_block(wrapper))
        if (!expand(wrapper, wrapper->block_left))
            break;
    if (wrapper->status != ARCHIVE_FATAL && !wrapper->outermost->is_past_limit)
        read_header(wrapper);
    else
        wrapper->entry = NULL;
}

/* Each try looks at the next block of a tar. */
static void find_header(struct wrapper *wrapper)
{
    while (wrapper->status == ARCHIVE_RETRY && expand(wrapper, TAR_BLOCK_BYTES))
        read_header(wrapper);
}

bool wrapper_can_go_on(const struct wrapper *wrapper)
{
    return wrapper->status == ARCHIVE_RETRY && !wrapper->outermost->is_past_limit;
}

struct source *wrapper_next(struct wrapper *wrapper, GError **error)
{
    find_header(wrapper);
    if (wrapper->member) {
        end_member(wrapper);
        if (is_bare(wrapper) || wrapper->status == ARCHIVE_FATAL ||
            wrapper->outermost->is_past_limit)
            return NULL;
        pass_member(wrapper);
    }
    while (wrapper->entry && archive_entry_filetype(wrapper->entry) != AE_IFREG)
        pass_member(wrapper);
    if (!wrapper->entry) {
        if (take_fault(wrapper, error))
            g_prefix_error(error, "%s: ", wrapper->source->name);
        return NULL;
    }
    g_autofree char *name = member_name(wrapper);
    wrapper->member = source_new_stream(name, &wrapper->stream);
    return source_ref(wrapper->member);
}

uint64_t wrapper_offset(const struct wrapper *wrapper)
{
    return wrapper->offset;
}
