#include "index/filter/matching.h"

#include "parser/hot.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    /* Rows are unpacked this many at a time, and not at all where none of them is left. */
    RUN_ROWS = 8 * WORD_BITS,
    /* Wherever in a byte such a value starts, it lies within four. */
    NARROW_WIDTH = 25
};

/* With no `codes`, it is the band that values must be in. */
struct criterion {
    const struct row_set *codes;
    struct band band;
};

HOT_INLINE bool has_code(const struct row_set *codes, uint64_t code)
{
    return codes->words[code / WORD_BITS] >> code % WORD_BITS & 1;
}

VECTORIZED static uint64_t match_word(const struct criterion *criterion, const uint64_t *values)
{
    const struct band band = criterion->band;
    uint64_t passed = 0;
    if (criterion->codes)
        for (uint64_t bit = 0; bit < WORD_BITS; bit++)
            passed |= (uint64_t)has_code(criterion->codes, values[bit]) << bit;
    else
        for (uint64_t bit = 0; bit < WORD_BITS; bit++)
            passed |= (uint64_t)band_holds(&band, values[bit]) << bit;
    return passed;
}

/* Any values on any processor. `first` starts a word. */
static void match_unpacked(const struct unpacker *values, const struct criterion *criterion,
                           uint32_t first, uint32_t rows, struct row_set *set)
{
    uint64_t run[RUN_ROWS] = {0}; /* so that what follows the last row is a code */
    for (; first < rows; first += RUN_ROWS) {
        uint32_t count = MIN(rows - first, RUN_ROWS);
        if (row_set_count(set->words, first, first + count) == 0)
            continue;
        unpack_range(values, first, count, run);
        for (uint32_t row = 0; row < count; row += WORD_BITS)
            set->words[(first + row) / WORD_BITS] &= match_word(criterion, run + row);
    }
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

enum method {
    METHOD_RANGE,
    METHOD_FEW_CODES, /* their bits fit in one register */
    METHOD_MANY_CODES
};

/* Eight values fill whole bytes, so all eights lie alike: four from the start, four from `half`. */
struct octet {
    size_t width, half;
    __m256i shuffle, shifts, mask;
    __m256i least, greatest; /* of the distances that pass */
    const int *codes;
};

AVX2 static struct octet octet_of(const struct unpacker *values)
{
    struct octet octet = {.width = values->width, .half = 4 * values->width / 8};
    uint32_t shuffle[8];
    uint32_t shifts[8];
    for (size_t i = 0; i < 8; i++) {
        size_t bit = i * octet.width - i / 4 * octet.half * 8;
        shuffle[i] = 0x03020100 + 0x01010101 * (uint32_t)(bit / 8);
        shifts[i] = bit % 8;
    }
    octet.shuffle = _mm256_loadu_si256((const __m256i_u *)shuffle);
    octet.shifts = _mm256_loadu_si256((const __m256i_u *)shifts);
    octet.mask = _mm256_set1_epi32((int)values->mask);
    return octet;
}

/* A bit for each of eight values that fails. It reads up to 16 bytes past them. */
AVX2 HOT_INLINE uint64_t failing_eight(const struct octet *octet, enum method method,
                                       const uint8_t *bits)
{
    __m256i bytes =
        _mm256_loadu2_m128i((const __m128i_u *)(bits + octet->half), (const __m128i_u *)bits);
    __m256i eight =
        _mm256_srlv_epi32(_mm256_shuffle_epi8(bytes, octet->shuffle), octet->shifts) & octet->mask;
    __m256i fails;
    if (method == METHOD_RANGE) {
        fails =
            _mm256_cmpgt_epi32(octet->least, eight) | _mm256_cmpgt_epi32(eight, octet->greatest);
    } else {
        __m256i places = _mm256_srli_epi32(eight, 5);
        __m256i words = method == METHOD_FEW_CODES
                            ? _mm256_permutevar8x32_epi32(
                                  _mm256_loadu_si256((const __m256i_u *)octet->codes), places)
                            : _mm256_i32gather_epi32(octet->codes, places, sizeof(int));
        fails = ~_mm256_sllv_epi32(words, ~eight & _mm256_set1_epi32(31));
    }
    return (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(fails));
}

AVX2 HOT_INLINE void match_words(const struct octet octet, enum method method, const uint8_t *bits,
                                 uint32_t words, struct row_set *set)
{
    for (uint32_t word = 0; word < words; word++, bits += 8 * octet.width) {
        uint64_t failed = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            failed |= failing_eight(&octet, method, bits + i * octet.width) << 8 * i;
        set->words[word] &= ~failed;
    }
}

/* A bound of the band as a distance from the least value, or else just outside what those can be.
 */
static int distance_of(const struct unpacker *values, int64_t bound)
{
    if (bound < (int64_t)values->least)
        return -1;
    return (int)MIN((uint64_t)bound - values->least, values->mask + 1);
}

AVX2 static void match_narrow(const struct unpacker *values, const struct criterion *criterion,
                              uint32_t words, struct row_set *set)
{
    struct octet octet = octet_of(values);
    octet.least = _mm256_set1_epi32(distance_of(values, criterion->band.least));
    octet.greatest = _mm256_set1_epi32(distance_of(values, criterion->band.greatest));
    octet.codes = (const int *)criterion->codes;
    if (!criterion->codes)
        match_words(octet, METHOD_RANGE, values->bits, words, set);
    else if (values->width <= 8)
        match_words(octet, METHOD_FEW_CODES, values->bits, words, set);
    else
        match_words(octet, METHOD_MANY_CODES, values->bits, words, set);
}

/* Whether distances from the least value can stand in for the values. */
static bool is_narrow(const struct unpacker *values, const struct criterion *criterion)
{
    G_STATIC_ASSERT(CURSOR_SLACK >= 16);
    const struct band *band = &criterion->band;
    if (values->width > NARROW_WIDTH || !__builtin_cpu_supports("avx2"))
        return false;
    if (criterion->codes)
        return values->least == 0;
    return !band->flip && !band->negative_flip &&
           !(band->has_none && band->none - values->least <= values->mask);
}
#endif

static void match(const struct unpacker *values, const struct criterion *criterion, uint32_t rows,
                  struct row_set *set)
{
    uint32_t done = 0;
#ifdef __x86_64__
    if (is_narrow(values, criterion)) {
        match_narrow(values, criterion, rows / WORD_BITS, set);
        done = rows / WORD_BITS * WORD_BITS;
    }
#endif
    match_unpacked(values, criterion, done, rows, set);
}

void match_band(const struct unpacker *values, const struct band *band, uint32_t rows,
                struct row_set *set)
{
    match(values, &(struct criterion){.band = *band}, rows, set);
}

void match_codes(const struct unpacker *values, const struct row_set *passing, uint32_t rows,
                 struct row_set *set)
{
    match(values, &(struct criterion){.codes = passing}, rows, set);
}
