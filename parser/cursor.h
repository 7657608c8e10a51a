/*
 * Reads numbers from untrusted bytes. Failure sticks and yields zeros, so decode a record straight
 * through and test cursor_failed() once; loops over a count from the file test it too.
 */
#pragma once

#include "parser/hot.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A buffer under a cursor has this many readable bytes after its end, for whole-word loads. */
enum {
    CURSOR_SLACK = 16
};

#define VARINT_MORE_BITS UINT64_C(0x8080808080808080)

struct cursor {
    const uint8_t *at, *end; /* `at` is past `end` after a failure */
};

static inline struct cursor cursor_over(const uint8_t *bytes, size_t length)
{
    return (struct cursor){.at = bytes, .end = bytes + length};
}

static inline bool cursor_failed(const struct cursor *cursor)
{
    return cursor->at > cursor->end;
}

static inline void cursor_fail(struct cursor *cursor)
{
    cursor->at = cursor->end + 1;
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return cursor_failed(cursor) ? 0 : (size_t)(cursor->end - cursor->at);
}

static inline uint64_t load_little_endian(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* Returns the next `length` bytes, or NULL. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t length)
{
    if (G_UNLIKELY(cursor_failed(cursor) || length > cursor_left(cursor))) {
        cursor_fail(cursor);
        return NULL;
    }
    cursor->at += length;
    return cursor->at - length;
}

/* An unsigned number of 1 to 8 bytes. */
HOT_INLINE uint64_t cursor_big_endian(struct cursor *cursor, unsigned width)
{
    const uint8_t *bytes = cursor_take(cursor, width);
    return bytes ? GUINT64_SWAP_LE_BE(load_little_endian(bytes)) >> (64 - 8 * width) : 0;
}

HOT_INLINE uint64_t varint_join_groups(uint64_t word)
{
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

/* Seven bits a byte, lowest first; a ninth byte gives all its eight. */
HOT_INLINE uint64_t cursor_varint(struct cursor *cursor)
{
    if (G_UNLIKELY(cursor->at >= cursor->end)) {
        cursor_fail(cursor);
        return 0;
    }
    uint64_t word = load_little_endian(cursor->at);
    if (!(word & 0x80)) {
        cursor->at++;
        return word & 0x7f;
    }
    uint64_t stops = ~word & VARINT_MORE_BITS;
    if (G_UNLIKELY(!stops)) {
        cursor->at += 9;
        return varint_join_groups(word) | (uint64_t)cursor->at[-1] << 56;
    }
    cursor->at += __builtin_ctzll(stops) / 8 + 1;
    return varint_join_groups(word & (stops ^ (stops - 1)));
}

/* Steps over `count` varints, as many at a time as end within one word. */
HOT_INLINE void cursor_skip_varints(struct cursor *cursor, uint64_t count)
{
    while (count > 0 && cursor->at < cursor->end) {
        uint64_t stops = ~load_little_endian(cursor->at) & VARINT_MORE_BITS;
        uint64_t ending = ((stops >> 7) * UINT64_C(0x0101010101010101)) >> 56;
        if (!stops) {
            cursor->at += 9;
            count--;
        } else if (ending <= count) {
            cursor->at += 8 - __builtin_clzll(stops) / 8;
            count -= ending;
        } else {
            while (--count > 0)
                stops &= stops - 1;
            cursor->at += __builtin_ctzll(stops) / 8 + 1;
        }
    }
    if (count > 0)
        cursor_fail(cursor);
}

/* How many of the next bytes, up to `most`, are below 0x80. */
HOT_INLINE size_t cursor_count_ascii(const struct cursor *cursor, size_t most)
{
    most = MIN(most, cursor_left(cursor));
    for (size_t count = 0; count < most; count += sizeof(uint64_t)) {
        uint64_t others = load_little_endian(cursor->at + count) & VARINT_MORE_BITS;
        if (others)
            return MIN(most, count + (size_t)__builtin_ctzll(others) / 8);
    }
    return most;
}

enum {
    VARINT_MAX_BYTES = 9
};

/* The inverse of cursor_varint(). Returns the end of what it wrote. */
static inline uint8_t *varint_write(uint8_t *out, uint64_t value)
{
    for (int group = 0; group < 8 && value >= 0x80; group++, value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline void varint_append(GByteArray *out, uint64_t value)
{
    uint8_t bytes[VARINT_MAX_BYTES];
    g_byte_array_append(out, bytes, (unsigned)(varint_write(bytes, value) - bytes));
}

/* Makes a number near zero short as a varint, whatever its sign. */
static inline uint64_t zigzag(uint64_t number)
{
    return number << 1 ^ (uint64_t)((int64_t)number >> 63);
}

static inline uint64_t unzigzag(uint64_t code)
{
    return code >> 1 ^ -(code & 1);
}
