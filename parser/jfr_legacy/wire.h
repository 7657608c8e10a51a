/* The values and records of JFR format 0.9, which are all of fixed width and big-endian. */
#pragma once

#include "parser/cursor.h"
#include "parser/source.h"

/* As the file numbers them. */
enum legacy_data {
    LEGACY_BOOLEAN,
    LEGACY_I8,
    LEGACY_U8,
    LEGACY_I16,
    LEGACY_U16,
    LEGACY_I32,
    LEGACY_U32,
    LEGACY_I64,
    LEGACY_U64,
    LEGACY_FLOAT,
    LEGACY_DOUBLE,
    LEGACY_UTF8,
    LEGACY_UTF16,
    LEGACY_LIST,
    LEGACY_STRUCT,
    LEGACY_STRUCT_LIST
};

static inline bool legacy_is_integer(enum legacy_data data)
{
    return data >= LEGACY_I8 && data <= LEGACY_U64;
}

static inline bool legacy_is_unsigned(enum legacy_data data)
{
    return data % 2 == 0;
}

static inline bool legacy_is_text(enum legacy_data data)
{
    return data == LEGACY_UTF8 || data == LEGACY_UTF16;
}

/* The bytes that a number or a flag takes. */
static inline unsigned legacy_width(enum legacy_data data)
{
    static const uint8_t widths[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return widths[data];
}

static inline uint32_t legacy_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_big_endian(cursor, sizeof(uint32_t));
}

static inline int64_t legacy_i64(struct cursor *cursor)
{
    return (int64_t)cursor_big_endian(cursor, sizeof(int64_t));
}

/* A number of things that follow, each of at least one byte. Fails if they cannot all fit. */
static inline uint32_t legacy_count(struct cursor *cursor)
{
    uint32_t count = legacy_u32(cursor);
    if (count > cursor_left(cursor))
        cursor_fail(cursor);
    return cursor_failed(cursor) ? 0 : count;
}

/* Steps over a text, and returns a cursor over its bytes. */
static inline struct cursor legacy_take_text(struct cursor *cursor, enum legacy_data data)
{
    uint64_t length = data == LEGACY_UTF8 ? cursor_big_endian(cursor, sizeof(uint16_t))
                                          : sizeof(uint16_t) * (uint64_t)legacy_count(cursor);
    const uint8_t *bytes = cursor_take(cursor, length);
    return bytes ? cursor_over(bytes, length) : cursor_over(cursor->end, 0);
}

enum legacy_record_type {
    LEGACY_METADATA_RECORD,
    LEGACY_CHECKPOINT_RECORD,
    LEGACY_LOSS_RECORD
};

enum {
    LEGACY_HEADER_BYTES = 16,
    LEGACY_RECORD_HEAD_BYTES = 8,
    LEGACY_RECORD_SIZE_LIMIT = 256 << 20,
    LEGACY_READ_AHEAD = 256 << 10
};

struct legacy_record {
    uint32_t size, type;
};

/* Reads the head of the record at `offset`. False unless the whole record lies before `end`. */
static inline bool legacy_record_at(struct window *window, uint64_t offset, uint64_t end,
                                    struct legacy_record *record)
{
    if (offset > end || end - offset < LEGACY_RECORD_HEAD_BYTES)
        return false;
    const uint8_t *head = window_at(window, offset, LEGACY_RECORD_HEAD_BYTES, end);
    if (!head)
        return false;
    struct cursor cursor = cursor_over(head, LEGACY_RECORD_HEAD_BYTES);
    record->size = legacy_u32(&cursor);
    record->type = legacy_u32(&cursor);
    return record->size >= LEGACY_RECORD_HEAD_BYTES &&
           record->size <= MIN(end - offset, LEGACY_RECORD_SIZE_LIMIT);
}

static inline struct cursor legacy_record_body(const uint8_t *bytes,
                                               const struct legacy_record *record)
{
    return cursor_over(bytes + LEGACY_RECORD_HEAD_BYTES, record->size - LEGACY_RECORD_HEAD_BYTES);
}
