/*
 * The values of one group of an aggregate, to be taken by rank. Past a few million they go to a
 * temporary file in sorted runs, so memory is bounded. A zeroed struct is empty.
 */
#pragma once

#include "index/sql/sql.h"
#include "parser/scratch.h"

struct population {
    uint64_t count;
    GArray *words;  /* the latest run, in a form that sorts as the numbers do */
    bool has_reals; /* whether those are reals; integers stay exact until a real turns up */
    GArray *runs;   /* the earlier ones, which are in the file */
    struct scratch *file;
    bool has_failed; /* to write or read it */
};

/* Takes an integer or a real. */
void population_add(struct population *population, struct sql_cell number);

/* The value with this rank, from 0. Add nothing afterwards, and check `has_failed`. */
struct sql_cell population_at(struct population *population, uint64_t rank);

void population_clear(struct population *population);
