#include "parser/source.h"

#include "parser/cursor.h"
#include "parser/scratch.h"

#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    SPOOL_STEP = 128 * 1024,
    PRINTED_BYTES = 32 * 1024
};

struct source *source_new_file(const char *name, int descriptor, uint64_t length)
{
    struct source *source = g_atomic_rc_box_new0(struct source);
    source->name = g_strdup(name);
    source->descriptor = descriptor;
    source->length = length;
    return source;
}

struct source *source_new_stream(const char *name, struct stream *stream)
{
    struct source *source = source_new_file(name, -1, 0);
    source->spool = scratch_new(-1);
    source->stream = stream;
    return source;
}

void source_detach(struct source *source)
{
    source->stream = NULL;
}

struct source *source_ref(struct source *source)
{
    return g_atomic_rc_box_acquire(source);
}

static void source_clear(struct source *source)
{
    if (source->spool)
        scratch_free(source->spool);
    else
        close(source->descriptor);
    id_table_clear(&source->prints);
    g_clear_error(&source->stream_error);
    g_free(source->name);
}

void source_unref(struct source *source)
{
    g_atomic_rc_box_release_full(source, (GDestroyNotify)source_clear);
}

static bool write_at(struct source *source, uint64_t place, const uint8_t *bytes, size_t size)
{
    if (scratch_write(source->spool, place, bytes, size))
        return true;
    g_set_error_literal(&source->stream_error, G_FILE_ERROR, G_FILE_ERROR_NOSPC, SCRATCH_REFUSAL);
    return false;
}

void source_pull(struct source *source)
{
    g_autofree uint8_t *buffer = g_malloc(SPOOL_STEP);
    ssize_t size = source->stream->read(source->stream, buffer, SPOOL_STEP, &source->stream_error);
    if (size > 0 && write_at(source, source->length - source->discarded, buffer, (size_t)size))
        source->length += (size_t)size;
    else
        source_detach(source);
}

uint64_t source_extend(struct source *source, uint64_t end)
{
    while (source->stream && !source->is_growing && source->length < end)
        source_pull(source);
    return MIN(end, source->length);
}

void source_discard(struct source *source, uint64_t offset)
{
    size_t kept = source->length - offset;
    g_autofree uint8_t *bytes = source_load(source, offset, kept);
    if (!bytes)
        return;
    if (!write_at(source, 0, bytes, kept)) {
        source_detach(source);
        return;
    }
    scratch_truncate(source->spool, kept);
    source->discarded = offset;
}

size_t source_read(const struct source *source, uint64_t offset, uint8_t *buffer, size_t size)
{
    if (offset < source->discarded)
        return 0;
    return source->spool ? scratch_read(source->spool, offset - source->discarded, buffer, size)
                         : file_read(source->descriptor, offset, buffer, size);
}

uint8_t *source_load(const struct source *source, uint64_t offset, size_t size)
{
    g_autofree uint8_t *bytes = g_malloc(size + CURSOR_SLACK);
    memset(bytes + size, 0, CURSOR_SLACK);
    return source_read(source, offset, bytes, size) == size ? g_steal_pointer(&bytes) : NULL;
}

uint64_t source_print_chunk(struct source *source, uint64_t body, uint64_t end, int64_t start_ts)
{
    g_autofree uint8_t *bytes = g_malloc(PRINTED_BYTES);
    size_t size = source_read(source, body, bytes, MIN(end - body, PRINTED_BYTES));
    uint64_t hash = XXH3_64bits_withSeed(bytes, size, (uint64_t)start_ts);
    uint32_t count = id_table_get(&source->prints, hash, 0) + 1;
    id_table_set(&source->prints, hash, 0, count);
    return hash + count;
}

void source_damage(const struct source *source, struct batch *batch, uint64_t offset,
                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(batch->damage,
                    g_strdup_printf("%s: byte %" PRIu64 ": %s", source->name, offset, what));
}

const uint8_t *window_refill(struct window *window, uint64_t offset, size_t size, uint64_t limit)
{
    size_t wanted = MAX(size, MIN(window->read_ahead, limit - offset));
    if (wanted > window->capacity || !window->bytes) {
        g_free(window->bytes);
        window->bytes = g_malloc(wanted + CURSOR_SLACK);
        window->capacity = wanted;
    }
    window->offset = offset;
    window->length = source_read(window->source, offset, window->bytes, wanted);
    memset(window->bytes + window->length, 0, CURSOR_SLACK);
    return window->length >= size ? window->bytes : NULL;
}

void window_clear(struct window *window)
{
    g_clear_pointer(&window->bytes, g_free);
    window->length = window->capacity = 0;
}
