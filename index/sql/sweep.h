/* Finds the rows that meet a plan's terms, a part's worth at a time. */
#pragma once

#include "index/sql/condition.h"

/* The entries of a key index that are still to be visited. */
struct entry_range {
    const uint64_t *at, *end;
};

struct sweep {
    struct relation *relation;
    struct plan *plan;
    struct condition conditions[MOST_TERMS];
    unsigned condition_count;
    bool is_possible;          /* no condition refuses every row */
    int64_t first_ts, last_ts; /* both belong to the range */
    int64_t least_end;
    unsigned next_part, end_part;
    struct entry_range entries; /* NULL unless the plan's index is in use */
    struct part *part;          /* of the latest step, and its rows */
    struct rows rows;
    uint16_t *list;
    struct vector vectors[]; /* one per column */
};

struct sweep *sweep_new(struct relation *relation);
void sweep_free(struct sweep *sweep);

/* Takes a value for each term. Builds the plan's index once scans have cost as much as that. */
void sweep_start(struct sweep *sweep, struct plan *plan, sqlite3_value **values);

/* Starts again with the same values, over all or part of the time that they allowed. */
void sweep_between(struct sweep *sweep, int64_t first_ts, int64_t last_ts);

/* False at the end, or once the session is cancelled. */
bool sweep_step(struct sweep *sweep);

static inline unsigned sweep_part_index(const struct sweep *sweep)
{
    return (unsigned)(sweep->part - relation_part(sweep->relation, 0));
}

/* A column of the latest part. */
static inline const struct vector *sweep_vector(struct sweep *sweep, unsigned column)
{
    struct vector *vector = &sweep->vectors[column];
    if (G_UNLIKELY(vector->part != sweep->part)) {
        vector_close(vector);
        vector_open(vector, sweep->relation, sweep->part, column);
    }
    return vector;
}

/* Names a row of a relation. */
static inline uint64_t row_address(unsigned part_index, uint32_t row)
{
    return (uint64_t)part_index * BLOCK_ROWS + row;
}

typedef struct sweep Sweep;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)
