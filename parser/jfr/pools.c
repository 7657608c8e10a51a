#include "parser/jfr/pools.h"

enum {
    INLINE_DEPTH_LIMIT = 32,
    CHECKPOINT_READ_AHEAD = 1024,
    /* The chain runs backwards. Where its steps are this short, so many bytes are read at once. */
    SHORT_STEP_BYTES = 4096,
    READ_BEHIND_BYTES = 16384,
    ENTRIES_AT_ONCE = 64,
    PREFETCHED_KEYS = 16
};

static void skip_field(struct jfr_cursor *cursor, const struct jfr_field *field, unsigned depth)
{
    uint64_t count = field->is_array ? jfr_count(cursor) : 1;
    if (!field->is_pooled && field->type->is_all_varints && !cursor->fixed_width) {
        cursor_skip_varints(&cursor->bytes, count * field->type->field_count);
        return;
    }
    for (; count > 0 && !jfr_failed(cursor); count--) {
        if (field->is_pooled)
            jfr_number(cursor, JFR_LONG_BYTES);
        else
            jfr_skip_inline(cursor, field->type, depth);
    }
}

static void skip_struct(struct jfr_cursor *cursor, const struct jfr_type *type, unsigned depth)
{
    if (type->is_all_varints && !cursor->fixed_width)
        cursor_skip_varints(&cursor->bytes, type->field_count);
    else if (depth > INLINE_DEPTH_LIMIT || type->field_count == 0)
        cursor_fail(&cursor->bytes);
    else
        for (unsigned i = 0; i < type->field_count && !jfr_failed(cursor); i++)
            skip_field(cursor, &type->fields[i], depth + 1);
}

void jfr_skip_inline(struct jfr_cursor *cursor, const struct jfr_type *type, unsigned depth)
{
    switch (type->encoding) {
    case JFR_BOOLEAN:
    case JFR_BYTE:
        cursor_take(&cursor->bytes, 1);
        break;
    case JFR_FLOAT:
        cursor_take(&cursor->bytes, sizeof(float));
        break;
    case JFR_DOUBLE:
        cursor_take(&cursor->bytes, sizeof(double));
        break;
    case JFR_CHAR:
    case JFR_SHORT:
        jfr_number(cursor, JFR_SHORT_BYTES);
        break;
    case JFR_INT:
        jfr_number(cursor, JFR_INT_BYTES);
        break;
    case JFR_LONG:
        jfr_number(cursor, JFR_LONG_BYTES);
        break;
    case JFR_STRING:
        jfr_skip_string(cursor);
        break;
    case JFR_STRUCT:
    case JFR_UNKNOWN:
        skip_struct(cursor, type, depth);
        break;
    }
}

/* Notes the entries, and adds to `keys` the slots that they are to get in the table. */
static void index_pool(struct jfr_chunk *chunk, struct jfr_cursor *cursor, GArray *keys)
{
    const struct jfr_type *type =
        jfr_type_by_id(chunk->metadata, jfr_number(cursor, JFR_LONG_BYTES));
    uint32_t count = jfr_count(cursor);
    if (!type && count > 0)
        cursor_fail(&cursor->bytes);
    while (type && count > 0 && !jfr_failed(cursor)) {
        struct cursor values[ENTRIES_AT_ONCE];
        struct id_slot slots[ENTRIES_AT_ONCE];
        unsigned found = 0;
        for (; found < MIN(count, ENTRIES_AT_ONCE) && !jfr_failed(cursor); found++) {
            slots[found] = (struct id_slot){jfr_number(cursor, JFR_LONG_BYTES), type->index,
                                            chunk->pools.entries->len + found + 1};
            values[found].at = cursor->bytes.at;
            jfr_skip_inline(cursor, type, 0);
            values[found].end = cursor->bytes.at;
        }
        count -= found;
        found -= jfr_failed(cursor);
        g_array_append_vals(chunk->pools.entries, values, found);
        g_array_append_vals(keys, slots, found);
    }
}

/*
 * The chain runs backwards, and a key that is met again replaces the entry, as in the JDK. The
 * `earlier_entries`, which are those of earlier flushes, keep their keys.
 */
static void file_keys(struct id_table *table, const GArray *keys, unsigned earlier_entries)
{
    id_table_reserve(table, keys->len);
    for (unsigned i = 0; i < keys->len; i++) {
        const struct id_slot *slot = &g_array_index(keys, struct id_slot, i);
        const struct id_slot *later = slot + MIN(PREFETCHED_KEYS, keys->len - 1 - i);
        id_table_prefetch(table, later->key, later->tag);
        uint32_t known = id_table_get(table, slot->key, slot->tag);
        if (known == 0 || known > earlier_entries)
            id_table_set(table, slot->key, slot->tag, slot->id);
    }
}

/* Returns the distance to the next checkpoint of the chain, which is 0 after the last. */
static uint64_t index_checkpoint(struct jfr_chunk *chunk, struct jfr_cursor *cursor, GArray *keys)
{
    jfr_number(cursor, JFR_LONG_BYTES); /* start */
    jfr_number(cursor, JFR_LONG_BYTES); /* duration */
    uint64_t delta = jfr_number(cursor, JFR_LONG_BYTES);
    cursor_take(&cursor->bytes, 1); /* flags */
    for (uint32_t left = jfr_count(cursor); left > 0 && !jfr_failed(cursor); left--)
        index_pool(chunk, cursor, keys);
    return delta;
}

static void read_behind(struct window *window, const struct jfr_chunk *chunk, uint64_t from,
                        uint64_t to)
{
    if (to < from && from - to <= SHORT_STEP_BYTES && to < window->offset) {
        uint64_t start = from - MIN(from - chunk->offset, READ_BEHIND_BYTES);
        window_refill(window, start, from - start, jfr_chunk_end(chunk));
    }
}

/* Most checkpoints are so small that the window has them already. NULL if the file has shrunk. */
static const uint8_t *keep_checkpoint(struct jfr_pools *pools, const struct window *window,
                                      uint64_t offset, size_t size)
{
    size_t start = offset - window->offset;
    if (start + size <= window->length)
        return (const uint8_t *)g_string_chunk_insert_len(pools->small_checkpoints,
                                                          (const char *)window->bytes + start,
                                                          (gssize)size + CURSOR_SLACK);
    uint8_t *bytes = source_load(window->source, offset, size);
    g_ptr_array_add(pools->checkpoints, bytes);
    return bytes;
}

static void follow_chain(struct jfr_chunk *chunk, struct batch *batch, GArray *keys)
{
    g_auto(Window) window = {.source = chunk->source, .read_ahead = CHECKPOINT_READ_AHEAD};
    bool fixed_width = chunk->header.fixed_width;
    uint64_t end = jfr_chunk_end(chunk);
    uint64_t offset = chunk->offset;
    g_auto(IdTable) visited = {.is_dense = true};
    uint64_t unvisited = chunk->header.size; /* checkpoints that overlap run out of these bytes */
    for (uint64_t delta = chunk->header.checkpoint_offset; delta != 0;) {
        uint64_t next = offset + delta;
        if (chunk->pools.chain_start && next == chunk->offset + chunk->pools.chain_start)
            return;
        read_behind(&window, chunk, offset, next);
        struct jfr_record record;
        const uint8_t *bytes = NULL;
        if (next >= chunk->offset + JFR_HEADER_BYTES && next < end &&
            !id_table_get(&visited, next, 0) &&
            jfr_record_at(&window, next, end, fixed_width, &record) &&
            record.type == JFR_CHECKPOINT_RECORD && record.size <= unvisited)
            bytes = keep_checkpoint(&chunk->pools, &window, next, record.size);
        if (!bytes) {
            source_damage(chunk->source, batch, offset,
                          "the chain of checkpoints breaks; some names and stacks are lost");
            return;
        }
        offset = next;
        id_table_set(&visited, next, 0, true);
        unvisited -= record.size;
        struct jfr_cursor cursor = {cursor_over(bytes + record.body, record.size - record.body),
                                    fixed_width};
        delta = index_checkpoint(chunk, &cursor, keys);
        if (cursor.bytes.at != cursor.bytes.end)
            source_damage(chunk->source, batch, offset,
                          "a checkpoint is damaged; some names and stacks are lost");
    }
}

void jfr_load_pools(struct jfr_chunk *chunk, struct batch *batch)
{
    g_mutex_lock(&chunk->pools_lock);
    if (!chunk->pools.entries) {
        chunk->pools.entries = g_array_new(false, false, sizeof(struct cursor));
        chunk->pools.checkpoints = g_ptr_array_new_with_free_func(g_free);
        chunk->pools.small_checkpoints = g_string_chunk_new(READ_BEHIND_BYTES);
    }
    if (chunk->pools.chain_start != chunk->header.checkpoint_offset) {
        unsigned earlier_entries = chunk->pools.entries->len;
        g_autoptr(GArray) keys = g_array_new(false, false, sizeof(struct id_slot));
        follow_chain(chunk, batch, keys);
        file_keys(&chunk->pools.entry_by_key, keys, earlier_entries);
        chunk->pools.chain_start = chunk->header.checkpoint_offset;
    }
    g_mutex_unlock(&chunk->pools_lock);
}
