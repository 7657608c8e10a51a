#include "index/sql/word_sort.h"

#include <stdbool.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    FEW_WORDS = 48
};

static void insertion_sort(uint64_t *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t word = words[i];
        size_t place = i;
        for (; place > 0 && words[place - 1] > word; place--)
            words[place] = words[place - 1];
        words[place] = word;
    }
}

/* Orders the words by the digit at `shift`, and says where each digit's words end. */
static void distribute(uint64_t *words, size_t count, unsigned shift, size_t ends[DIGITS])
{
    size_t next[DIGITS];
    for (size_t i = 0; i < count; i++)
        ends[words[i] >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0, total = 0; digit < DIGITS; digit++) {
        next[digit] = total;
        ends[digit] = total += ends[digit];
    }
    /* Each swap puts one word in its place, and none waits for the one before it. */
    for (size_t placed = 0; placed < count;)
        for (size_t digit = 0; digit < DIGITS; digit++)
            for (size_t i = next[digit]; i < ends[digit]; i++, placed++) {
                uint64_t word = words[i];
                size_t home = next[word >> shift & (DIGITS - 1)]++;
                words[i] = words[home];
                words[home] = word;
            }
}

/* Orders the words by the first digit in which they differ. False if that leaves them sorted. */
static bool split(uint64_t *words, size_t count, size_t ends[DIGITS])
{
    if (count <= FEW_WORDS) {
        insertion_sort(words, count);
        return false;
    }
    uint64_t differences = 0;
    for (size_t i = 1; i < count; i++)
        differences |= words[i] ^ words[0];
    if (!differences)
        return false;
    unsigned width = 64 - (unsigned)__builtin_clzll(differences);
    memset(ends, 0, DIGITS * sizeof *ends);
    distribute(words, count, width > DIGIT_BITS ? width - DIGIT_BITS : 0, ends);
    return true;
}

void sort_words(uint64_t *words, size_t count)
{
    size_t ends[DIGITS];
    if (split(words, count, ends))
        for (size_t digit = 0, start = 0; digit < DIGITS; start = ends[digit++])
            sort_words(words + start, ends[digit] - start);
}

uint64_t select_word(uint64_t *words, size_t count, size_t rank)
{
    size_t ends[DIGITS];
    if (!split(words, count, ends))
        return words[rank];
    size_t digit = 0;
    size_t start = 0;
    while (ends[digit] <= rank)
        start = ends[digit++];
    return select_word(words + start, ends[digit] - start, rank - start);
}
