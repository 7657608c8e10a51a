/* Sorts millions of numbers in place, where qsort() would take a copy and several times as long. */
#pragma once

#include <stdint.h>
#include <string.h>

#define WORD_SIGN (UINT64_C(1) << 63)

void sort_words(uint64_t *words, size_t count);

/* The word that sorting would put at `rank`. It reorders them. */
uint64_t select_word(uint64_t *words, size_t count, size_t rank);

/* Words that sort as the numbers do. */
static inline uint64_t word_of_integer(int64_t number)
{
    return (uint64_t)number ^ WORD_SIGN;
}

static inline int64_t integer_of_word(uint64_t word)
{
    return (int64_t)(word ^ WORD_SIGN);
}

static inline uint64_t word_of_real(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits & WORD_SIGN ? ~bits : bits | WORD_SIGN;
}

static inline double real_of_word(uint64_t word)
{
    uint64_t bits = word & WORD_SIGN ? word & ~WORD_SIGN : ~word;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}
