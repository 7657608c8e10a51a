#include "parser/jfr_legacy/chunk.h"

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000,
    ENTRY_COUNT_LIMIT = 1 << 22
};

static bool set_clock(struct jfr_header *clock, const struct legacy_metadata *metadata)
{
    int64_t start = metadata->start_milliseconds;
    if (metadata->ticks_per_second <= 0 || start < TS_LEAST / NANOSECONDS_PER_MILLISECOND ||
        start > TS_GREATEST / NANOSECONDS_PER_MILLISECOND)
        return false;
    int64_t end = metadata->end_milliseconds;
    bool has_end = end >= start && end <= start + DUR_GREATEST / NANOSECONDS_PER_MILLISECOND;
    *clock =
        (struct jfr_header){.start_ts = start * NANOSECONDS_PER_MILLISECOND,
                            .duration = has_end ? (end - start) * NANOSECONDS_PER_MILLISECOND : 0,
                            .start_ticks = metadata->start_ticks,
                            .ticks_per_second = metadata->ticks_per_second};
    clock->ticks_per_nanosecond = (double)metadata->ticks_per_second / 1e9;
    return true;
}

struct legacy_chunk *legacy_chunk_new(struct source *source, uint64_t offset, uint64_t events_end,
                                      struct cursor body)
{
    g_auto(LegacyMetadata) metadata = {0};
    if (!legacy_metadata_read(&metadata, body))
        return NULL;
    struct legacy_chunk *chunk = g_atomic_rc_box_new0(struct legacy_chunk);
    chunk->source = source_ref(source);
    chunk->offset = offset;
    chunk->events_end = events_end;
    chunk->end = events_end + LEGACY_RECORD_HEAD_BYTES + cursor_left(&body);
    chunk->checkpoint_offset = metadata.checkpoint_offset;
    chunk->zone_offset = metadata.zone_offset;
    g_mutex_init(&chunk->pools_lock);
    if (!set_clock(&chunk->clock, &metadata) || !legacy_types_plan(&chunk->types, &metadata))
        g_clear_pointer(&chunk, legacy_chunk_unref);
    return chunk;
}

struct legacy_chunk *legacy_chunk_ref(struct legacy_chunk *chunk)
{
    return g_atomic_rc_box_acquire(chunk);
}

static void chunk_clear(struct legacy_chunk *chunk)
{
    id_table_clear(&chunk->first_by_key);
    g_clear_pointer(&chunk->entries, g_array_unref);
    g_clear_pointer(&chunk->checkpoints, g_ptr_array_unref);
    g_mutex_clear(&chunk->pools_lock);
    legacy_types_clear(&chunk->types);
    source_unref(chunk->source);
}

void legacy_chunk_unref(struct legacy_chunk *chunk)
{
    g_atomic_rc_box_release_full(chunk, (GDestroyNotify)chunk_clear);
}

static void skip_struct(struct cursor *cursor, const struct legacy_type *type)
{
    for (unsigned i = 0; i < type->fields->len; i++) {
        const struct legacy_field *field = legacy_type_field(type, i);
        uint32_t left = field->is_list ? legacy_count(cursor) : 1;
        for (; left > 0 && !cursor_failed(cursor); left--) {
            if (field->inner)
                skip_struct(cursor, field->inner);
            else if (legacy_is_text(field->data))
                legacy_take_text(cursor, field->data);
            else
                cursor_take(cursor, legacy_width(field->data));
        }
    }
}

static void add_entry(struct legacy_chunk *chunk, const struct legacy_type *pool,
                      struct legacy_entry entry)
{
    entry.number = chunk->entries->len;
    g_array_append_val(chunk->entries, entry);
    if (pool != chunk->types.java_threads)
        return;
    struct cursor value = {entry.start, entry.end};
    entry.key = cursor_big_endian(&value, legacy_width(legacy_type_field(pool, 0)->data));
    entry.pool = LEGACY_JAVA_THREADS_BY_OS_ID;
    g_array_append_val(chunk->entries, entry);
}

static void index_pool(struct legacy_chunk *chunk, struct cursor *cursor, int64_t ticks)
{
    const struct legacy_types *types = &chunk->types;
    const struct legacy_type *pool =
        legacy_type_by_id(types, &types->pool_by_id, legacy_u32(cursor));
    uint32_t left = legacy_count(cursor);
    if (left > 0 && (!pool || (uint64_t)chunk->entries->len + left > ENTRY_COUNT_LIMIT))
        cursor_fail(cursor);
    for (; pool && left > 0 && !cursor_failed(cursor); left--) {
        struct legacy_entry entry = {.ticks = ticks, .pool = pool->layout};
        entry.key = cursor_big_endian(cursor, legacy_width(pool->key));
        entry.start = cursor->at;
        skip_struct(cursor, pool);
        entry.end = cursor->at;
        if (!cursor_failed(cursor))
            add_entry(chunk, pool, entry);
    }
}

/* Each checkpoint must end before the one that points to it, so the chain cannot loop. */
static void follow_chain(struct legacy_chunk *chunk, struct batch *batch)
{
    g_auto(Window) window = {.source = chunk->source};
    uint64_t later = chunk->events_end;
    for (uint64_t place = chunk->checkpoint_offset; place != 0;) {
        uint64_t offset = chunk->offset + place;
        struct legacy_record record;
        uint8_t *bytes = NULL;
        if (offset >= chunk->offset + LEGACY_HEADER_BYTES &&
            legacy_record_at(&window, offset, later, &record) &&
            record.type == LEGACY_CHECKPOINT_RECORD)
            bytes = source_load(chunk->source, offset, record.size);
        if (!bytes) {
            source_damage(chunk->source, batch, later,
                          "the chain of checkpoints breaks; some names and stacks are lost");
            return;
        }
        g_ptr_array_add(chunk->checkpoints, bytes);
        struct cursor cursor = legacy_record_body(bytes, &record);
        int64_t ticks = legacy_i64(&cursor);
        place = (uint64_t)legacy_i64(&cursor);
        while (cursor_left(&cursor) > 0)
            index_pool(chunk, &cursor, ticks);
        if (cursor_failed(&cursor))
            source_damage(chunk->source, batch, offset,
                          "a checkpoint is damaged; some names and stacks are lost");
        later = offset;
    }
}

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

static int compare_entries(gconstpointer left, gconstpointer right)
{
    const struct legacy_entry *one = left;
    const struct legacy_entry *other = right;
    if (one->pool != other->pool)
        return COMPARE(one->pool, other->pool);
    if (one->key != other->key)
        return COMPARE(one->key, other->key);
    return one->ticks != other->ticks ? COMPARE(one->ticks, other->ticks)
                                      : COMPARE(other->number, one->number);
}

static void group_entries(struct legacy_chunk *chunk)
{
    g_array_sort(chunk->entries, compare_entries);
    for (unsigned i = chunk->entries->len; i-- > 0;) {
        struct legacy_entry *entry = &g_array_index(chunk->entries, struct legacy_entry, i);
        bool is_last = i + 1 == chunk->entries->len || entry[1].key != entry->key ||
                       entry[1].pool != entry->pool;
        entry->number = is_last ? 0 : entry[1].number + 1;
        id_table_set(&chunk->first_by_key, entry->key, entry->pool, i + 1);
    }
}

void legacy_load_pools(struct legacy_chunk *chunk, struct batch *batch)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chunk->pools_lock);
    if (chunk->checkpoints)
        return;
    chunk->checkpoints = g_ptr_array_new_with_free_func(g_free);
    chunk->entries = g_array_new(false, false, sizeof(struct legacy_entry));
    follow_chain(chunk, batch);
    group_entries(chunk);
}

const struct legacy_entry *legacy_find_entry(const struct legacy_chunk *chunk, uint32_t pool,
                                             uint64_t key, int64_t ticks)
{
    uint32_t number = id_table_get(&chunk->first_by_key, key, pool);
    if (!number)
        return NULL;
    const struct legacy_entry *low =
        &g_array_index(chunk->entries, struct legacy_entry, number - 1);
    for (const struct legacy_entry *high = low + low->number; low < high;) {
        const struct legacy_entry *middle = low + (high - low) / 2;
        if (middle->ticks < ticks)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
