/* Rows of one block as bits, which are tested, combined and counted a word at a time. */
#pragma once

#include "parser/batch.h"

enum {
    WORD_BITS = 64
};

struct row_set {
    uint64_t words[BLOCK_ROWS / WORD_BITS];
};

static inline uint32_t row_set_words(uint32_t rows)
{
    return (rows + WORD_BITS - 1) / WORD_BITS;
}

/* The bits of a word that stand for rows from `first` to before `end`. It must have some. */
static inline uint64_t row_set_mask(uint32_t word, uint32_t first, uint32_t end)
{
    uint32_t start = word * WORD_BITS;
    return UINT64_MAX << (MAX(first, start) - start) &
           UINT64_MAX >> (WORD_BITS - MIN(end - start, WORD_BITS));
}

/* These read only the words of the rows from `first` to before `end`. */
uint32_t row_set_count(const uint64_t *words, uint32_t first, uint32_t end);
uint32_t row_set_list(const uint64_t *words, uint32_t first, uint32_t end, uint16_t *list);
