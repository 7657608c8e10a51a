/*
 * The values of one group of an aggregate, to be taken by rank. Past a few million they go to a
 * temporary file in sorted runs, so memory is bounded. A zeroed struct is empty.
 */
#pragma once

#include "index/sql/sql.h"
#include "parser/scratch.h"

struct population {
    uint64_t count;
    uint64_t *words; /* the latest run, in a form that sorts as the numbers do */
    size_t held, room;
    bool has_reals; /* whether those are reals; integers stay exact until a real turns up */
    GArray *runs;   /* the earlier ones, which are in the file */
    struct scratch *file;
    bool has_failed; /* to write or read it */
};

void population_add_integer(struct population *population, int64_t number);
void population_add_real(struct population *population, double number);

/* The value with this rank, from 0. Add nothing afterwards, and check `has_failed`. */
struct sql_cell population_at(struct population *population, uint64_t rank);

void population_clear(struct population *population);
