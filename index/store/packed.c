#include "index/store/packed.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

VECTORIZED void packed_bound(struct packed *packed, const uint64_t *values, size_t count)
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

/* Eight values fill `width` whole bytes. With the width known, all the shifts are constants. */
HOT_INLINE void write_eight(uint8_t *out, const uint64_t *values, uint64_t least, unsigned width)
{
    uint64_t word = 0;
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8 * width; bit += width) {
        uint64_t value = *values++ - least;
        word |= value << bit % 64;
        if (bit % 64 + width >= 64) {
            store_little_endian(out + bit / 64 * sizeof word, word);
            word = value >> 1 >> (63 - bit % 64);
        }
    }
    store_little_endian(out + width / 8 * sizeof word, word);
}

#define WRITE_CASE(width)                                                 \
    case width:                                                           \
        for (size_t i = 0; i < eights; i++)                               \
            write_eight(out + i * (width), values + i * 8, least, width); \
        break;
// clang-format off
#define WRITE_CASES(base)                                                                       \
    WRITE_CASE((base) + 1) WRITE_CASE((base) + 2) WRITE_CASE((base) + 3) WRITE_CASE((base) + 4) \
    WRITE_CASE((base) + 5) WRITE_CASE((base) + 6) WRITE_CASE((base) + 7) WRITE_CASE((base) + 8)
// clang-format on

static void write_eights(uint8_t *out, const uint64_t *values, size_t eights, uint64_t least,
                         unsigned width)
{
    switch (width) {
        WRITE_CASES(0)
        WRITE_CASES(8)
        WRITE_CASES(16)
        WRITE_CASES(24)
        WRITE_CASES(32)
        WRITE_CASE(64)
    default:
        for (size_t i = 0; i < eights; i++)
            write_eight(out + i * width, values + i * 8, least, width);
    }
}

void packed_fill(const struct packed *packed, const uint64_t *values, size_t count, uint8_t *bits)
{
    unsigned width = packed_width(packed);
    size_t eights = count / 8;
    write_eights(bits, values, eights, (uint64_t)packed->least, width);
    uint64_t rest[8];
    for (size_t i = 0; i < 8; i++)
        rest[i] = eights * 8 + i < count ? values[eights * 8 + i] : (uint64_t)packed->least;
    write_eights(bits + eights * width, rest, 1, (uint64_t)packed->least, width);
}

uint8_t *packed_write(struct packed *packed, const uint64_t *values, size_t count)
{
    packed_bound(packed, values, count);
    if (packed_width(packed) == 0)
        return NULL;
    uint8_t *bits = g_malloc(packed_room(packed, count));
    packed_fill(packed, values, count, bits);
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

#ifdef __x86_64__
/* How to take two pairs of values out of the 16 bytes at the start of each pair. */
struct quartet {
    size_t offsets[2];
    __m256i shuffle, shifts;
};

__attribute__((target("avx2"))) static struct quartet quartet_at(size_t index, size_t width)
{
    struct quartet quartet = {.offsets = {index * width / 8, (index + 2) * width / 8}};
    for (size_t i = 0; i < 4; i++) {
        size_t bit = (index + i) * width - quartet.offsets[i / 2] * 8;
        quartet.shuffle[i] = 0x0706050403020100 + 0x0101010101010101 * (int64_t)(bit / 8);
        quartet.shifts[i] = (int64_t)(bit % 8);
    }
    return quartet;
}

/* Eight values fill whole bytes, so all eights lie alike. It reads up to 16 bytes past them. */
__attribute__((target("avx2"))) static void
unpack_eights(const struct unpacker *unpacker, size_t first, size_t eights, uint64_t *out)
{
    const size_t width = unpacker->width;
    const struct quartet quartets[] = {quartet_at(first % 8, width),
                                       quartet_at(first % 8 + 4, width)};
    const __m256i mask = _mm256_set1_epi64x((int64_t)unpacker->mask);
    const __m256i least = _mm256_set1_epi64x((int64_t)unpacker->least);
    for (const uint8_t *bits = unpacker->bits + first / 8 * width; eights-- > 0; bits += width) {
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++, out += 4) {
            const __m128i_u *low = (const __m128i_u *)(bits + quartets[i].offsets[0]);
            const __m128i_u *high = (const __m128i_u *)(bits + quartets[i].offsets[1]);
            __m256i words =
                _mm256_shuffle_epi8(_mm256_loadu2_m128i(high, low), quartets[i].shuffle);
            __m256i values = _mm256_srlv_epi64(words, quartets[i].shifts) & mask;
            _mm256_storeu_si256((__m256i_u *)out, _mm256_add_epi64(values, least));
        }
    }
}
#endif

void unpack_range(const struct unpacker *unpacker, size_t first, size_t count, uint64_t *out)
{
    const struct unpacker local = *unpacker;
    size_t done = 0;
#ifdef __x86_64__
    G_STATIC_ASSERT(CURSOR_SLACK >= 16);
    if (count >= 32 && __builtin_cpu_supports("avx2")) {
        unpack_eights(&local, first, count / 8, out);
        done = count / 8 * 8;
    }
#endif
    for (size_t i = done; i < count; i++)
        out[i] = unpack(&local, first + i);
}

void unpack_rows(const struct unpacker *unpacker, const uint16_t *rows, size_t count, uint64_t *out)
{
    const struct unpacker local = *unpacker;
    for (size_t i = 0; i < count; i++)
        out[i] = unpack(&local, rows[i]);
}
