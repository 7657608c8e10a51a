#include "parser/jfr/chunk.h"

enum {
    MOST_DRIFT = 100000000 /* nanoseconds, of ticks against the wall clock within one chunk */
};

struct jfr_chunk *jfr_chunk_new(struct source *source, uint64_t offset,
                                const struct jfr_header *header, struct jfr_metadata *metadata)
{
    struct jfr_chunk *chunk = g_atomic_rc_box_new0(struct jfr_chunk);
    chunk->source = source_ref(source);
    chunk->offset = offset;
    chunk->header = *header;
    chunk->metadata = jfr_metadata_ref(metadata);
    g_mutex_init(&chunk->pools_lock);
    return chunk;
}

struct jfr_past jfr_chunk_recall(const struct jfr_chunk *chunk)
{
    struct jfr_past past = {.count = MIN(chunk->past.count + 1, JFR_PAST_CHUNKS),
                            .chunks = {{chunk->offset, chunk->header}}};
    memcpy(past.chunks + 1, chunk->past.chunks, (past.count - 1) * sizeof *past.chunks);
    return past;
}

void jfr_chunk_inherit(struct jfr_chunk *chunk, const struct jfr_past *past)
{
    const struct jfr_header *latest = &past->chunks[0].header;
    int64_t start_ts =
        CLAMP(jfr_ticks_to_moment(&chunk->header, latest->start_ticks), TS_LEAST, TS_GREATEST);
    if (latest->start_ts < chunk->header.start_ts && ABS(start_ts - latest->start_ts) <= MOST_DRIFT)
        chunk->past = *past;
}

void jfr_chunk_set_metadata(struct jfr_chunk *chunk, struct jfr_metadata *metadata)
{
    const struct id_table *old_types = &chunk->metadata->type_by_id;
    g_autofree const struct jfr_type **types =
        g_new0(const struct jfr_type *, chunk->metadata->type_count);
    for (size_t i = 0; i < old_types->capacity; i++)
        if (old_types->slots[i].id)
            types[old_types->slots[i].id - 1] = jfr_type_by_id(metadata, old_types->slots[i].key);
    g_auto(IdTable) old_keys = chunk->pools.entry_by_key;
    chunk->pools.entry_by_key = (struct id_table){0};
    for (size_t i = 0; i < old_keys.capacity; i++) {
        const struct id_slot *slot = &old_keys.slots[i];
        if (slot->id && types[slot->tag])
            id_table_set(&chunk->pools.entry_by_key, slot->key, types[slot->tag]->index, slot->id);
    }
    chunk->past.count = 0;
    jfr_metadata_unref(chunk->metadata);
    chunk->metadata = jfr_metadata_ref(metadata);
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
    g_clear_pointer(&chunk->pools.small_checkpoints, g_string_chunk_free);
    g_mutex_clear(&chunk->pools_lock);
    jfr_metadata_unref(chunk->metadata);
    source_unref(chunk->source);
}

void jfr_chunk_unref(struct jfr_chunk *chunk)
{
    g_atomic_rc_box_release_full(chunk, (GDestroyNotify)chunk_clear);
}
