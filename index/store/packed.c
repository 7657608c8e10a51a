#include "index/store/packed.h"

static void find_bounds(struct packed *packed, const uint64_t *values, size_t count)
{
    int64_t least = count > 0 ? (int64_t)values[0] : 0;
    int64_t greatest = least;
    for (size_t i = 1; i < count; i++) {
        least = MIN(least, (int64_t)values[i]);
        greatest = MAX(greatest, (int64_t)values[i]);
    }
    *packed = (struct packed){.least = least, .greatest = greatest};
}

static void store_little_endian(uint8_t *out, uint64_t word)
{
    word = GUINT64_TO_LE(word);
    memcpy(out, &word, sizeof word);
}

uint8_t *packed_write(struct packed *packed, const uint64_t *values, size_t count)
{
    find_bounds(packed, values, count);
    const unsigned width = packed_width(packed);
    const uint64_t least = (uint64_t)packed->least;
    if (width == 0)
        return NULL;
    uint8_t *bits = g_malloc(packed_size(packed, count) + CURSOR_SLACK);
    if (width == 64) {
        for (size_t i = 0; i < count; i++)
            store_little_endian(bits + i * sizeof(uint64_t), values[i] - least);
        return bits;
    }
    uint8_t *out = bits;
    uint64_t pending = 0;
    unsigned filled = 0;
    for (size_t i = 0; i < count; i++) {
        pending |= (values[i] - least) << filled;
        filled += width;
        store_little_endian(out, pending);
        out += filled / 8;
        pending >>= filled & ~7U;
        filled %= 8;
    }
    return bits;
}

struct unpacker unpacker_over(const struct packed *packed, const uint8_t *bits)
{
    static const uint8_t no_bits[CURSOR_SLACK];
    unsigned width = bits ? packed_width(packed) : 0;
    return (struct unpacker){.bits = bits ? bits : no_bits,
                             .least = (uint64_t)packed->least,
                             .mask = width == 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1,
                             .width = width};
}

void unpack_range(const struct unpacker *unpacker, size_t first, size_t count, uint64_t *out)
{
    const struct unpacker local = *unpacker;
    for (size_t i = 0; i < count; i++)
        out[i] = unpack(&local, first + i);
}

void unpack_rows(const struct unpacker *unpacker, const uint16_t *rows, size_t count, uint64_t *out)
{
    const struct unpacker local = *unpacker;
    for (size_t i = 0; i < count; i++)
        out[i] = unpack(&local, rows[i]);
}
