#include "index/sql/population.h"

#include "index/query/word_sort.h"
#include "index/sql/computed.h"

enum {
    FIRST_WORDS = 16,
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
    if (!population->runs) {
        population->runs = g_array_new(false, false, sizeof(struct run));
        population->file = scratch_new(-1);
    }
    struct run run = {population->count - population->held, population->held,
                      population->has_reals};
    g_array_append_val(population->runs, run);
    sort_words(population->words, run.count);
    population->has_failed |= !scratch_write(population->file, run.first * sizeof(uint64_t),
                                             population->words, run.count * sizeof(uint64_t));
    population->held = 0;
}

static void make_room(struct population *population)
{
    if (population->room == RUN_WORDS) {
        end_run(population);
        return;
    }
    population->room = MAX(population->room * 2, FIRST_WORDS);
    population->words = g_renew(uint64_t, population->words, population->room);
}

static inline void add_word(struct population *population, uint64_t word)
{
    if (G_UNLIKELY(population->held == population->room))
        make_room(population);
    population->words[population->held++] = word;
    population->count++;
}

void population_add_integer(struct population *population, int64_t number)
{
    uint64_t word = word_of_integer(number);
    add_word(population, population->has_reals ? word_as_real(word) : word);
}

void population_add_real(struct population *population, double number)
{
    for (size_t i = 0; !population->has_reals && i < population->held; i++)
        population->words[i] = word_as_real(population->words[i]);
    population->has_reals = true;
    add_word(population, word_of_real(number));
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
    if (population->held > 0)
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
                                     : select_word(population->words, population->held, rank);
    return population->has_reals ? sql_real(real_of_word(word))
                                 : sql_integer(integer_of_word(word));
}

void population_clear(struct population *population)
{
    g_clear_pointer(&population->words, g_free);
    g_clear_pointer(&population->runs, g_array_unref);
    g_clear_pointer(&population->file, scratch_free);
}
