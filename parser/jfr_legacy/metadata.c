#include "parser/jfr_legacy/metadata.h"

#include "parser/java_text.h"

enum {
    ZONE_OFFSET_LIMIT = 18 * 3600
};

/* "" where the file has nothing. */
static const char *read_text(struct legacy_metadata *metadata, struct cursor *cursor)
{
    struct cursor bytes = legacy_take_text(cursor, LEGACY_UTF8);
    if (cursor_left(&bytes) == 0)
        return "";
    g_autoptr(GString) text = g_string_new(NULL);
    java_text_append_utf8(text, bytes.at, cursor_left(&bytes));
    return g_string_chunk_insert(metadata->strings, text->str);
}

static uint8_t read_byte(struct cursor *cursor)
{
    return (uint8_t)cursor_big_endian(cursor, 1);
}

static void read_field(struct legacy_metadata *metadata, struct cursor *cursor)
{
    struct declared_field field = {.name = read_text(metadata, cursor)};
    field.label = read_text(metadata, cursor);
    field.description = read_text(metadata, cursor);
    read_byte(cursor); /* whether it names the other thread of a transition */
    field.data = read_byte(cursor);
    field.content = legacy_u32(cursor);
    field.index = legacy_u32(cursor);
    legacy_u32(cursor);
    if (field.data > LEGACY_STRUCT_LIST)
        cursor_fail(cursor);
    g_array_append_val(metadata->fields, field);
}

static void read_struct(struct legacy_metadata *metadata, struct cursor *cursor)
{
    struct declared_run fields = {.first = metadata->fields->len, .count = legacy_count(cursor)};
    for (uint32_t i = 0; i < fields.count && !cursor_failed(cursor); i++)
        read_field(metadata, cursor);
    g_array_append_val(metadata->structs, fields);
}

static void read_event(struct legacy_metadata *metadata, struct cursor *cursor,
                       struct declared_type type)
{
    type.id = legacy_u32(cursor);
    type.label = read_text(metadata, cursor);
    type.description = read_text(metadata, cursor);
    type.name = read_text(metadata, cursor);
    type.has_start = read_byte(cursor);
    type.has_thread = read_byte(cursor);
    type.has_stack = read_byte(cursor);
    type.is_periodic = read_byte(cursor);
    type.struct_index = legacy_u32(cursor);
    legacy_u32(cursor);
    g_array_append_val(metadata->events, type);
}

static void read_pool(struct legacy_metadata *metadata, struct cursor *cursor,
                      struct declared_type type)
{
    type.id = legacy_u32(cursor);
    type.name = read_text(metadata, cursor);
    type.description = read_text(metadata, cursor);
    type.key = read_byte(cursor);
    type.struct_index = legacy_u32(cursor);
    if (!legacy_is_integer(type.key))
        cursor_fail(cursor);
    g_array_append_val(metadata->pools, type);
}

static void read_producer(struct legacy_metadata *metadata, struct cursor *cursor)
{
    legacy_u32(cursor); /* its id */
    struct declared_type type = {.producer = read_text(metadata, cursor)};
    legacy_take_text(cursor, LEGACY_UTF8); /* its description */
    type.uri = read_text(metadata, cursor);
    for (uint32_t left = legacy_count(cursor); left > 0 && !cursor_failed(cursor); left--)
        legacy_take_text(cursor, LEGACY_UTF8); /* a relation */
    type.structs = (struct declared_run){metadata->structs->len, legacy_count(cursor)};
    for (uint32_t left = type.structs.count; left > 0 && !cursor_failed(cursor); left--)
        read_struct(metadata, cursor);
    for (uint32_t left = legacy_count(cursor); left > 0 && !cursor_failed(cursor); left--)
        read_event(metadata, cursor, type);
    for (uint32_t left = legacy_count(cursor); left > 0 && !cursor_failed(cursor); left--)
        read_pool(metadata, cursor, type);
}

/* Early writers end the record before the locale. */
static int32_t read_zone_offset(struct cursor cursor)
{
    legacy_take_text(&cursor, LEGACY_UTF8);
    int32_t seconds = (int32_t)legacy_u32(&cursor) / 1000;
    return ABS(seconds) <= ZONE_OFFSET_LIMIT ? seconds : 0;
}

bool legacy_metadata_read(struct legacy_metadata *metadata, struct cursor cursor)
{
    metadata->strings = g_string_chunk_new(4096);
    metadata->fields = g_array_new(false, false, sizeof(struct declared_field));
    metadata->structs = g_array_new(false, false, sizeof(struct declared_run));
    metadata->events = g_array_new(false, false, sizeof(struct declared_type));
    metadata->pools = g_array_new(false, false, sizeof(struct declared_type));
    for (uint32_t left = legacy_count(&cursor); left > 0 && !cursor_failed(&cursor); left--)
        read_producer(metadata, &cursor);
    metadata->start_milliseconds = legacy_i64(&cursor);
    metadata->end_milliseconds = legacy_i64(&cursor);
    metadata->start_ticks = legacy_i64(&cursor);
    metadata->ticks_per_second = legacy_i64(&cursor);
    metadata->checkpoint_offset = (uint64_t)legacy_i64(&cursor);
    metadata->zone_offset = read_zone_offset(cursor);
    return !cursor_failed(&cursor);
}

void legacy_metadata_clear(struct legacy_metadata *metadata)
{
    g_clear_pointer(&metadata->strings, g_string_chunk_free);
    g_clear_pointer(&metadata->fields, g_array_unref);
    g_clear_pointer(&metadata->structs, g_array_unref);
    g_clear_pointer(&metadata->events, g_array_unref);
    g_clear_pointer(&metadata->pools, g_array_unref);
}

bool legacy_struct_fields(const struct legacy_metadata *metadata, const struct declared_type *owner,
                          uint32_t index, struct declared_run *fields)
{
    if (index >= owner->structs.count)
        return false;
    *fields = g_array_index(metadata->structs, struct declared_run, owner->structs.first + index);
    return true;
}
