/* Finds the rows that meet a plan's terms, a part's worth at a time. */
#pragma once

#include "index/sql/condition.h"

/* The entries of a key index that are still to be visited. */
struct entry_range {
    const uint64_t *at, *end;
};

struct walk {
    struct relation *relation;
    struct plan *plan;
    struct condition conditions[MOST_TERMS];
    unsigned condition_count;
    int64_t first_ts, last_ts; /* both belong to the range */
    int64_t least_end;
    unsigned first_part, next_part, end_part;
    struct entry_range entries; /* NULL unless the plan's index is in use */
    struct part *part;          /* of the latest step, and its rows */
    struct rows rows;
    uint16_t *list;
    struct vector vectors[]; /* one per column */
};

struct walk *walk_new(struct relation *relation);
void walk_free(struct walk *walk);

/* Takes a value for each term. Builds the plan's index once scans have cost as much as that. */
void walk_start(struct walk *walk, struct plan *plan, sqlite3_value **values);

/* Starts again with the same values. Not for a plan with index terms. */
void walk_rewind(struct walk *walk);

/* False at the end, or once the session is cancelled. */
bool walk_step(struct walk *walk);

static inline unsigned walk_part_index(const struct walk *walk)
{
    return (unsigned)(walk->part - relation_part(walk->relation, 0));
}

/* A column of the latest part. */
static inline const struct vector *walk_vector(struct walk *walk, unsigned column)
{
    struct vector *vector = &walk->vectors[column];
    if (G_UNLIKELY(vector->part != walk->part)) {
        vector_close(vector);
        vector_open(vector, walk->relation, walk->part, column);
    }
    return vector;
}

/* Names a row of a relation. */
static inline uint64_t row_address(unsigned part_index, uint32_t row)
{
    return (uint64_t)part_index * BLOCK_ROWS + row;
}

typedef struct walk Walk;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)
