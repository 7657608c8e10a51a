#include "index/query/word_sort.h"

#include <glib.h>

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

void sort_words(uint64_t *words, size_t count)
{
    if (count <= FEW_WORDS) {
        insertion_sort(words, count);
        return;
    }
    uint64_t differences = 0;
    for (size_t i = 1; i < count; i++)
        differences |= words[i] ^ words[0];
    if (!differences)
        return;
    unsigned width = 64 - (unsigned)__builtin_clzll(differences);
    size_t ends[DIGITS] = {0};
    distribute(words, count, width > DIGIT_BITS ? width - DIGIT_BITS : 0, ends);
    for (size_t digit = 0, start = 0; digit < DIGITS; start = ends[digit++])
        sort_words(words + start, ends[digit] - start);
}

/* Quickselect. Its pivots are random, so that no order of the words makes it slow. */
uint64_t select_word(uint64_t *words, size_t count, size_t rank)
{
    uint64_t seed = count > FEW_WORDS ? g_random_int() : 0;
    for (int64_t first = 0, last = (int64_t)count - 1; first < last;) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        uint64_t pivot = words[first + (int64_t)(seed >> 33) % (last - first + 1)];
        int64_t left = first;
        int64_t right = last;
        while (left <= right) {
            while (words[left] < pivot)
                left++;
            while (words[right] > pivot)
                right--;
            if (left <= right) {
                uint64_t moved = words[left];
                words[left++] = words[right];
                words[right--] = moved;
            }
        }
        first = right < (int64_t)rank ? left : first;
        last = (int64_t)rank < left ? right : last;
    }
    return words[rank];
}
