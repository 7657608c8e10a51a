/* Arrays of integers, stored as distances from the least, in as few bits as hold the greatest. */
#pragma once

#include "parser/cursor.h"

struct packed {
    int64_t least, greatest;
    uint32_t blob, offset; /* where the bits are; no blob if all values are equal */
};

/* Any value can be taken out of one unaligned word, so widths from 57 to 63 become 64. */
static inline unsigned packed_width(const struct packed *packed)
{
    uint64_t range = (uint64_t)packed->greatest - (uint64_t)packed->least;
    unsigned width = range ? 64 - (unsigned)__builtin_clzll(range) : 0;
    return width > 56 ? 64 : width;
}

static inline size_t packed_size(const struct packed *packed, size_t count)
{
    return (count * packed_width(packed) + 7) / 8;
}

/* What packed_fill() may write over, and an unpacker read. */
static inline size_t packed_room(const struct packed *packed, size_t count)
{
    return (count / 8 + 1) * packed_width(packed) + CURSOR_SLACK;
}

void packed_bound(struct packed *packed, const uint64_t *values, size_t count);
void packed_fill(const struct packed *packed, const uint64_t *values, size_t count, uint8_t *bits);

/* Does both, and returns the bits; NULL if none are needed. */
uint8_t *packed_write(struct packed *packed, const uint64_t *values, size_t count);

/* Loaded bits, which are followed by slack as under a cursor. */
struct unpacker {
    const uint8_t *bits;
    uint64_t least, mask;
    unsigned width;
};

/* Without `bits`, every value reads as the least. */
struct unpacker unpacker_over(const struct packed *packed, const uint8_t *bits);

static inline uint64_t unpack(const struct unpacker *unpacker, size_t index)
{
    size_t bit = index * unpacker->width;
    return unpacker->least +
           ((load_little_endian(unpacker->bits + bit / 8) >> (bit % 8)) & unpacker->mask);
}

void unpack_range(const struct unpacker *unpacker, size_t first, size_t count, uint64_t *out);
void unpack_rows(const struct unpacker *unpacker, const uint16_t *rows, size_t count,
                 uint64_t *out);
