/* JFR's primitive values and record framing. */
#pragma once

#include "parser/cursor.h"
#include "parser/source.h"

/* Integers are varints unless the chunk's header says otherwise; then each has its own width. */
struct jfr_cursor {
    struct cursor bytes;
    bool fixed_width;
};

enum jfr_width {
    JFR_SHORT_BYTES = 2,
    JFR_INT_BYTES = 4,
    JFR_LONG_BYTES = 8
};

HOT_INLINE uint64_t jfr_number(struct jfr_cursor *cursor, enum jfr_width width)
{
    if (G_UNLIKELY(cursor->fixed_width))
        return cursor_big_endian(&cursor->bytes, width);
    return cursor_varint(&cursor->bytes);
}

static inline bool jfr_failed(const struct jfr_cursor *cursor)
{
    return cursor_failed(&cursor->bytes);
}

/* A number of things that follow, each of at least one byte. Fails if they cannot all fit. */
HOT_INLINE uint32_t jfr_count(struct jfr_cursor *cursor)
{
    uint64_t count = jfr_number(cursor, JFR_INT_BYTES);
    if (G_LIKELY(count <= cursor_left(&cursor->bytes)))
        return (uint32_t)count;
    cursor_fail(&cursor->bytes);
    return 0;
}

enum jfr_string_tag {
    JFR_STRING_NULL,
    JFR_STRING_EMPTY,
    JFR_STRING_POOLED,
    JFR_STRING_UTF8,
    JFR_STRING_UTF16,
    JFR_STRING_LATIN1
};

/* Appends the characters that follow `tag`; a null or pooled string has none. */
void jfr_append_string(struct jfr_cursor *cursor, uint64_t tag, GString *out);

HOT_INLINE void jfr_skip_units(struct jfr_cursor *cursor, uint64_t count)
{
    if (cursor->fixed_width) {
        cursor_take(&cursor->bytes, count * JFR_SHORT_BYTES);
    } else {
        size_t run = cursor_count_ascii(&cursor->bytes, count);
        cursor->bytes.at += run;
        cursor_skip_varints(&cursor->bytes, count - run);
    }
}

HOT_INLINE void jfr_skip_string(struct jfr_cursor *cursor)
{
    switch (cursor_big_endian(&cursor->bytes, 1)) {
    case JFR_STRING_NULL:
    case JFR_STRING_EMPTY:
        break;
    case JFR_STRING_POOLED:
        jfr_number(cursor, JFR_LONG_BYTES);
        break;
    case JFR_STRING_UTF8:
    case JFR_STRING_LATIN1:
        cursor_take(&cursor->bytes, jfr_count(cursor));
        break;
    case JFR_STRING_UTF16:
        jfr_skip_units(cursor, jfr_count(cursor));
        break;
    default:
        cursor_fail(&cursor->bytes);
    }
}

enum jfr_record_type {
    JFR_METADATA_RECORD,
    JFR_CHECKPOINT_RECORD
};

enum {
    JFR_RECORD_HEAD_BYTES = 2 * VARINT_MAX_BYTES,
    JFR_RECORD_SIZE_LIMIT = 1 << 30
};

struct jfr_record {
    uint64_t size, type;
    size_t body; /* where the body starts, from the start of the record */
};

/* Reads the head of a record. False unless the whole record fits in the `room` bytes from there. */
HOT_INLINE bool jfr_record_parse(const uint8_t *head, uint64_t room, bool fixed_width,
                                 struct jfr_record *record)
{
    uint64_t word = load_little_endian(head);
    /* Most have a size of one byte and a type of one or two, in no order that could be foreseen. */
    if (G_LIKELY(!fixed_width && !(word & 0x80) && (word & 0x808000) != 0x808000)) {
        uint64_t is_long = word >> 15 & 1;
        record->size = word & 0x7f;
        record->type = (word >> 8 & 0x7f) | (word >> 9 & 0x3f80 & -is_long);
        record->body = 2 + is_long;
        return record->size >= record->body && record->size <= room;
    }
    struct jfr_cursor cursor = {cursor_over(head, MIN(room, JFR_RECORD_HEAD_BYTES)), fixed_width};
    record->size = jfr_number(&cursor, JFR_INT_BYTES);
    record->type = jfr_number(&cursor, JFR_LONG_BYTES);
    record->body = (size_t)(cursor.bytes.at - head);
    return !jfr_failed(&cursor) && record->size >= record->body &&
           record->size <= MIN(room, JFR_RECORD_SIZE_LIMIT);
}

/* The same for the record at `offset`, which must lie before `end`. */
HOT_INLINE bool jfr_record_at(struct window *window, uint64_t offset, uint64_t end,
                              bool fixed_width, struct jfr_record *record)
{
    const uint8_t *head = window_at(window, offset, MIN(end - offset, JFR_RECORD_HEAD_BYTES), end);
    return G_LIKELY(head) && jfr_record_parse(head, end - offset, fixed_width, record);
}
