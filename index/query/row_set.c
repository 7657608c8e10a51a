#include "index/query/row_set.h"

#include "parser/hot.h"

VECTORIZED uint32_t row_set_count(const uint64_t *words, uint32_t first, uint32_t end)
{
    uint32_t count = 0;
    for (uint32_t word = first / WORD_BITS; word < row_set_words(end); word++)
        count += (uint32_t)__builtin_popcountll(words[word] & row_set_mask(word, first, end));
    return count;
}

uint32_t row_set_list(const uint64_t *words, uint32_t first, uint32_t end, uint16_t *list)
{
    uint32_t count = 0;
    for (uint32_t word = first / WORD_BITS; word < row_set_words(end); word++)
        for (uint64_t left = words[word] & row_set_mask(word, first, end); left; left &= left - 1)
            list[count++] = (uint16_t)(word * WORD_BITS + (uint32_t)__builtin_ctzll(left));
    return count;
}
