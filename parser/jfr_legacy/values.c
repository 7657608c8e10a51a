#include "parser/jfr_legacy/values.h"

#include "parser/java_text.h"
#include "parser/jfr/values.h"

enum {
    /* A path from an old object to its GC root takes two levels a link, for up to 200 links. */
    NESTING_LIMIT = 1024,
    NULL_CONSTANT = 1 /* as constant_of_entry holds it */
};

void legacy_decoder_init(struct legacy_decoder *decoder, const struct legacy_chunk *chunk,
                         struct batch *batch)
{
    *decoder = (struct legacy_decoder){
        .chunk = chunk, .batch = batch, .constant_of_entry = g_new0(uint32_t, chunk->entries->len)};
}

void legacy_decoder_clear(struct legacy_decoder *decoder)
{
    g_clear_pointer(&decoder->constant_of_entry, g_free);
    id_table_clear(&decoder->loader_by_class);
    id_table_clear(&decoder->name_by_layout);
    id_table_clear(&decoder->thread_by_os_id);
}

uint64_t legacy_type_name(struct legacy_decoder *decoder, const struct legacy_type *type)
{
    uint32_t name = id_table_get(&decoder->name_by_layout, type->layout, 0);
    if (!name) {
        name = batch_add_text(decoder->batch, legacy_layout(&decoder->chunk->types, type)->name);
        id_table_set(&decoder->name_by_layout, type->layout, 0, name);
    }
    return name;
}

struct legacy_members legacy_members_of(const struct batch *batch, uint64_t constant)
{
    const struct constant *record = &g_array_index(batch->constants, struct constant, constant);
    if (record->layout == CONSTANT_TEXT || record->length == 0)
        return (struct legacy_members){0};
    return (struct legacy_members){batch->layouts->pdata[record->layout],
                                   &g_array_index(batch->words, uint64_t, record->offset), 1};
}

uint64_t legacy_member(struct legacy_members members, const char *name, enum field_kind kind)
{
    const struct field *field = members.layout ? layout_field(members.layout, name) : NULL;
    if (!field || (kind == FIELD_INTEGER ? field->kind > FIELD_BOOLEAN : field->kind != kind))
        return 0;
    return members.values[field->column * members.stride];
}

static uint64_t read_text(struct batch *batch, struct cursor *cursor, enum legacy_data data)
{
    struct cursor bytes = legacy_take_text(cursor, data);
    size_t start = batch->text->len;
    if (data == LEGACY_UTF8)
        java_text_append_utf8(batch->text, bytes.at, cursor_left(&bytes));
    else
        while (cursor_left(&bytes) > 0)
            java_text_append_unit(batch->text, start,
                                  (uint16_t)cursor_big_endian(&bytes, sizeof(uint16_t)));
    return batch_end_text(batch, start);
}

static uint32_t add_record(struct batch *batch, uint32_t layout, const uint64_t *values,
                           uint32_t count)
{
    size_t start = batch_begin_record(batch, count);
    memcpy(&g_array_index(batch->words, uint64_t, start), values, count * sizeof *values);
    return batch_end_record(batch, layout, start, count);
}

static uint64_t read_struct(struct legacy_decoder *decoder, struct cursor *cursor,
                            const struct legacy_type *type)
{
    size_t start = batch_begin_record(decoder->batch, type->fields->len);
    decoder->depth++;
    for (unsigned i = 0; i < type->fields->len; i++) {
        uint64_t value = legacy_read_field(decoder, cursor, legacy_type_field(type, i));
        g_array_index(decoder->batch->words, uint64_t, start + i) = value;
    }
    decoder->depth--;
    return batch_end_record(decoder->batch, type->layout, start, type->fields->len);
}

/* The file keeps a thread's name under its OS id, and the rest under its Java id. */
static uint64_t join_thread(struct legacy_decoder *decoder, uint64_t os_id, uint64_t name)
{
    const struct legacy_types *types = &decoder->chunk->types;
    uint64_t members[LEGACY_THREAD_MEMBERS] = {[LEGACY_OS_NAME] = name, [LEGACY_OS_ID] = os_id};
    const struct legacy_entry *java =
        legacy_find_entry(decoder->chunk, LEGACY_JAVA_THREADS_BY_OS_ID, os_id, decoder->ticks);
    if (java) {
        unsigned width = legacy_width(types->java_threads->key);
        struct cursor cursor = {java->start - width, java->end};
        members[LEGACY_JAVA_NAME] = name;
        members[LEGACY_JAVA_ID] = cursor_big_endian(&cursor, width);
        uint64_t rest = read_struct(decoder, &cursor, types->java_threads);
        members[LEGACY_GROUP] =
            legacy_member(legacy_members_of(decoder->batch, rest), "group", FIELD_STRUCT);
    }
    return add_record(decoder->batch, types->thread_layout, members, LEGACY_THREAD_MEMBERS);
}

/* Unless asked to name them, async-profiler lists no threads, though its samples have their ids. */
static uint64_t unlisted_thread(struct legacy_decoder *decoder, uint64_t os_id)
{
    const struct legacy_types *types = &decoder->chunk->types;
    uint32_t thread = id_table_get(&decoder->thread_by_os_id, os_id, 0);
    if (thread || os_id == 0 || types->names_jvm)
        return thread;
    g_autofree char *name = g_strdup_printf("tid %" G_GUINT64_FORMAT, os_id);
    uint64_t members[LEGACY_THREAD_MEMBERS] = {
        [LEGACY_OS_NAME] = batch_add_text(decoder->batch, name), [LEGACY_OS_ID] = os_id};
    thread = add_record(decoder->batch, types->thread_layout, members, LEGACY_THREAD_MEMBERS);
    id_table_set(&decoder->thread_by_os_id, os_id, 0, thread);
    return thread;
}

static uint64_t read_entry(struct legacy_decoder *decoder, const struct legacy_type *pool,
                           const struct legacy_entry *entry)
{
    struct cursor cursor = {entry->start, entry->end};
    if (pool->role == LEGACY_PLAIN)
        return read_struct(decoder, &cursor, pool);
    uint64_t first = legacy_read_field(decoder, &cursor, legacy_type_field(pool, 0));
    return pool->role == LEGACY_OS_THREAD ? join_thread(decoder, entry->key, first) : first;
}

/*
 * The keys inside an entry mean what they did at its own checkpoint. It reads as null while it is
 * being decoded, which is what ends a cycle.
 */
static uint64_t resolve(struct legacy_decoder *decoder, const struct legacy_type *pool,
                        uint64_t key)
{
    const struct legacy_chunk *chunk = decoder->chunk;
    const struct legacy_entry *entry = legacy_find_entry(chunk, pool->layout, key, decoder->ticks);
    if (!entry)
        return pool->role == LEGACY_OS_THREAD ? unlisted_thread(decoder, key) : 0;
    uint32_t *known =
        &decoder->constant_of_entry[entry - &g_array_index(chunk->entries, struct legacy_entry, 0)];
    if (*known)
        return *known - 1;
    if (decoder->depth >= NESTING_LIMIT) {
        decoder->went_too_deep = true;
        return 0;
    }
    int64_t ticks = decoder->ticks;
    *known = NULL_CONSTANT;
    decoder->ticks = entry->ticks;
    uint64_t value = read_entry(decoder, pool, entry);
    decoder->ticks = ticks;
    *known = (uint32_t)value + 1;
    return value;
}

uint64_t legacy_thread(struct legacy_decoder *decoder, uint32_t os_id)
{
    const struct legacy_type *threads = decoder->chunk->types.os_threads;
    return threads ? resolve(decoder, threads, os_id) : 0;
}

static uint64_t loader_of_class(struct legacy_decoder *decoder, uint64_t class)
{
    uint32_t loader = id_table_get(&decoder->loader_by_class, class, 0);
    if (class && !loader) {
        loader = add_record(decoder->batch, decoder->chunk->types.loader_layout, &class, 1);
        id_table_set(&decoder->loader_by_class, class, 0, loader);
    }
    return loader;
}

static uint64_t read_item(struct legacy_decoder *decoder, struct cursor *cursor,
                          const struct legacy_field *field)
{
    if (field->inner)
        return read_struct(decoder, cursor, field->inner);
    if (legacy_is_text(field->data))
        return read_text(decoder->batch, cursor, field->data);
    unsigned width = legacy_width(field->data);
    uint64_t value = cursor_big_endian(cursor, width);
    if (field->pool) {
        value = resolve(decoder, field->pool, value);
        return field->is_loader ? loader_of_class(decoder, value) : value;
    }
    if (!legacy_is_integer(field->data))
        return field->data == LEGACY_BOOLEAN ? value != 0 : value;
    value = jfr_narrow(value, width, legacy_is_unsigned(field->data));
    return field->is_ticks ? jfr_convert(&decoder->chunk->clock, JFR_TICKS_SPAN, value) : value;
}

uint64_t legacy_read_field(struct legacy_decoder *decoder, struct cursor *cursor,
                           const struct legacy_field *field)
{
    /* A record that is cut short must not cost more than one that is whole. */
    if (cursor_failed(cursor))
        return 0;
    if (!field->is_list)
        return read_item(decoder, cursor, field);
    uint32_t count = legacy_count(cursor);
    size_t start = batch_begin_record(decoder->batch, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t item = cursor_failed(cursor) ? 0 : read_item(decoder, cursor, field);
        g_array_index(decoder->batch->words, uint64_t, start + i) = item;
    }
    return batch_end_record(decoder->batch, field->list_layout, start, count);
}
