#include "parser/jfr/chunk.h"

enum {
    FLAG_VARINTS = 1
};

bool jfr_header_parse(const uint8_t *bytes, struct jfr_header *header)
{
    if (memcmp(bytes, JFR_MAGIC, sizeof JFR_MAGIC) != 0)
        return false;
    struct cursor cursor = cursor_over(bytes, JFR_HEADER_BYTES);
    cursor_take(&cursor, sizeof JFR_MAGIC);
    header->major = (unsigned)cursor_big_endian(&cursor, 2);
    header->minor = (unsigned)cursor_big_endian(&cursor, 2);
    header->size = cursor_big_endian(&cursor, 8);
    header->checkpoint_offset = cursor_big_endian(&cursor, 8);
    header->metadata_offset = cursor_big_endian(&cursor, 8);
    header->start_ts = (int64_t)cursor_big_endian(&cursor, 8);
    header->duration = (int64_t)cursor_big_endian(&cursor, 8);
    header->start_ticks = (int64_t)cursor_big_endian(&cursor, 8);
    header->ticks_per_second = (int64_t)cursor_big_endian(&cursor, 8);
    header->is_finished = cursor_big_endian(&cursor, 1) == 0;
    header->fixed_width = !(cursor_big_endian(&cursor, 3) & FLAG_VARINTS);
    return true;
}

const char *jfr_header_fault(const struct jfr_header *header)
{
    if (header->major != 1 && header->major != 2)
        return "the chunk is of an unknown version";
    if (header->metadata_offset == 0)
        return "the chunk was never finished, and has no metadata to read its events by";
    if (header->size < JFR_HEADER_BYTES || header->size > INT64_MAX / 2 ||
        header->metadata_offset < JFR_HEADER_BYTES || header->metadata_offset >= header->size)
        return "the chunk's header has impossible offsets";
    if (header->ticks_per_second <= 0 || header->start_ts < TS_LEAST ||
        header->start_ts > TS_GREATEST || header->duration < -DUR_GREATEST ||
        header->duration > DUR_GREATEST)
        return "the chunk's header has an impossible clock";
    return NULL;
}

struct jfr_chunk *jfr_chunk_new(struct source *source, uint64_t offset,
                                const struct jfr_header *header, struct jfr_metadata *metadata)
{
    struct jfr_chunk *chunk = g_atomic_rc_box_new0(struct jfr_chunk);
    chunk->source = source_ref(source);
    chunk->offset = offset;
    chunk->header = *header;
    chunk->ticks_per_nanosecond = (double)header->ticks_per_second / 1e9;
    chunk->metadata = jfr_metadata_ref(metadata);
    g_mutex_init(&chunk->pools_lock);
    return chunk;
}

struct jfr_chunk *jfr_chunk_ref(struct jfr_chunk *chunk)
{
    return g_atomic_rc_box_acquire(chunk);
}

static void chunk_clear(struct jfr_chunk *chunk)
{
    id_table_clear(&chunk->pools.entry_by_key);
    g_clear_pointer(&chunk->pools.entries, g_array_unref);
    g_clear_pointer(&chunk->pools.checkpoints, g_ptr_array_unref);
    g_mutex_clear(&chunk->pools_lock);
    jfr_metadata_unref(chunk->metadata);
    source_unref(chunk->source);
}

void jfr_chunk_unref(struct jfr_chunk *chunk)
{
    g_atomic_rc_box_release_full(chunk, (GDestroyNotify)chunk_clear);
}
