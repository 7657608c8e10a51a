#include "index/pauses/percentiles.h"

#include "parser/id_table.h"

/* Each name has a number from 1, and all pauses together have 0. A number has these groups. */
enum {
    GROUP_OF_TOTALS,
    GROUP_OF_TTSP,
    GROUPS_PER_NUMBER
};

enum {
    BUFFERED_VALUES = 1024
};

struct pause_percentiles {
    struct id_table number_by_name;
    struct quantiles *quantiles;
};

struct buffer {
    uint32_t groups[BUFFERED_VALUES];
    int64_t values[BUFFERED_VALUES];
    size_t count;
};

static uint32_t find_number(struct id_table *numbers, const char *name)
{
    uint32_t number = id_table_get(numbers, (uintptr_t)name, 0);
    if (!number) {
        number = (uint32_t)numbers->count + 1;
        id_table_set(numbers, (uintptr_t)name, 0, number);
    }
    return number;
}

static inline void add(struct buffer *buffer, uint32_t group, int64_t figure)
{
    buffer->groups[buffer->count] = group;
    buffer->values[buffer->count] = figure;
    buffer->count += figure != FIGURE_NONE;
}

/* Each value counts under its name, and again among all. */
static void flush(struct buffer *buffer, struct quantiles *quantiles)
{
    quantiles_add(quantiles, 0, buffer->groups, buffer->values, buffer->count);
    for (size_t i = 0; i < BUFFERED_VALUES; i++)
        buffer->groups[i] %= GROUPS_PER_NUMBER;
    quantiles_add(quantiles, 0, buffer->groups, buffer->values, buffer->count);
    buffer->count = 0;
}

static void run_pass(struct pause_percentiles *percentiles, const struct pause_query *query)
{
    struct buffer buffer = {0};
    g_autoptr(PauseReader) reader = pause_reader_of(query, BASIC_FIGURES);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        uint32_t first = find_number(&percentiles->number_by_name, pause->name) * GROUPS_PER_NUMBER;
        add(&buffer, first + GROUP_OF_TOTALS, pause->figures[FIGURE_TOTAL]);
        add(&buffer, first + GROUP_OF_TTSP, pause->figures[FIGURE_TTSP]);
        if (buffer.count > BUFFERED_VALUES - GROUPS_PER_NUMBER)
            flush(&buffer, percentiles->quantiles);
    }
    flush(&buffer, percentiles->quantiles);
}

struct pause_percentiles *pause_percentiles_new(const struct pause_query *query)
{
    g_autoptr(PausePercentiles) percentiles = g_new0(struct pause_percentiles, 1);
    percentiles->quantiles = quantiles_new();
    do {
        run_pass(percentiles, query);
        if (progress_is_cancelled(query->progress))
            return NULL;
    } while (quantiles_next_pass(percentiles->quantiles));
    return g_steal_pointer(&percentiles);
}

void pause_percentiles_free(struct pause_percentiles *percentiles)
{
    id_table_clear(&percentiles->number_by_name);
    quantiles_free(percentiles->quantiles);
    g_free(percentiles);
}

static void apply(const struct quantiles *quantiles, uint32_t number, struct pause_totals *totals)
{
    totals->totals = quantiles_of(quantiles, number * GROUPS_PER_NUMBER + GROUP_OF_TOTALS);
    totals->ttsp = quantiles_of(quantiles, number * GROUPS_PER_NUMBER + GROUP_OF_TTSP);
}

void pause_percentiles_apply(const struct pause_percentiles *percentiles,
                             struct pause_statistics *statistics)
{
    apply(percentiles->quantiles, 0, &statistics->all);
    for (unsigned i = 0; i < statistics->by_name->len; i++) {
        struct pause_totals *totals = &g_array_index(statistics->by_name, struct pause_totals, i);
        apply(percentiles->quantiles,
              id_table_get(&percentiles->number_by_name, (uintptr_t)totals->name, 0), totals);
    }
}
