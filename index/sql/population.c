#include "index/sql/population.h"

#include "index/query/word_sort.h"
#include "index/sql/computed.h"

enum {
    RUN_WORDS = 2 << 20
};

struct run {
    uint64_t first, count; /* in words of the file */
    bool has_reals;
};

/* It keeps the order. */
static uint64_t word_as_real(uint64_t word)
{
    return word_of_real((double)integer_of_word(word));
}

static void end_run(struct population *population)
{
    GArray *words = population->words;
    if (!population->runs) {
        population->runs = g_array_new(false, false, sizeof(struct run));
        population->file = scratch_new(-1);
    }
    struct run run = {population->count - words->len, words->len, population->has_reals};
    g_array_append_val(population->runs, run);
    sort_words(&g_array_index(words, uint64_t, 0), words->len);
    population->has_failed |= !scratch_write(population->file, run.first * sizeof(uint64_t),
                                             words->data, run.count * sizeof(uint64_t));
    g_array_set_size(words, 0);
}

void population_add(struct population *population, struct sql_cell number)
{
    GArray *words = population->words ?: g_array_new(false, false, sizeof(uint64_t));
    population->words = words;
    if (words->len == RUN_WORDS)
        end_run(population);
    bool is_real = number.type == SQL_REAL;
    for (unsigned i = 0; is_real && !population->has_reals && i < words->len; i++)
        g_array_index(words, uint64_t, i) = word_as_real(g_array_index(words, uint64_t, i));
    population->has_reals |= is_real;
    uint64_t word = is_real ? word_of_real(number.real) : word_of_integer(number.integer);
    if (population->has_reals && !is_real)
        word = word_as_real(word);
    g_array_append_val(words, word);
    population->count++;
}

static uint64_t count_up_to(struct population *population, const struct run *run, uint64_t limit)
{
    uint64_t low = 0;
    for (uint64_t high = run->count; low < high && !population->has_failed;) {
        uint64_t middle = low + (high - low) / 2;
        uint64_t word = 0;
        population->has_failed |=
            scratch_read(population->file, (run->first + middle) * sizeof word, &word,
                         sizeof word) != sizeof word;
        if ((run->has_reals == population->has_reals ? word : word_as_real(word)) <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Bisects for the least word that more than `rank` words do not exceed. */
static uint64_t search_runs(struct population *population, uint64_t rank)
{
    if (population->words->len > 0)
        end_run(population);
    uint64_t low = 0;
    for (uint64_t high = UINT64_MAX; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        uint64_t count = 0;
        for (unsigned i = 0; i < population->runs->len; i++)
            count +=
                count_up_to(population, &g_array_index(population->runs, struct run, i), middle);
        if (count > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

struct sql_cell population_at(struct population *population, uint64_t rank)
{
    uint64_t word = population->runs ? search_runs(population, rank)
                                     : select_word(&g_array_index(population->words, uint64_t, 0),
                                                   population->words->len, rank);
    return population->has_reals ? sql_real(real_of_word(word))
                                 : sql_integer(integer_of_word(word));
}

void population_clear(struct population *population)
{
    g_clear_pointer(&population->words, g_array_unref);
    g_clear_pointer(&population->runs, g_array_unref);
    g_clear_pointer(&population->file, scratch_free);
}
