/*
 * Exact nearest-rank percentiles of many groups of values, in bounded memory. The caller feeds the
 * same values again, in any order, for as long as it is asked to; twice is usual:
 *
 *     do
 *         ...quantiles_add() every value...
 *     while (quantiles_next_pass(quantiles));
 *
 * The first pass makes a histogram, and later ones look only at the bucket that holds the answer.
 */
#pragma once

#include "index/workers.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero for a group that got no values. */
struct distribution {
    uint64_t count;
    int64_t p50, p99, max;
};

struct quantiles;

struct quantiles *quantiles_new(void);
void quantiles_free(struct quantiles *quantiles);

/*
 * Adds values[i] to groups[i]. Number the groups densely from 0. Threads may add side by side, each
 * with its own `worker` below MOST_WORKERS.
 */
void quantiles_add(struct quantiles *quantiles, unsigned worker, const uint32_t *groups,
                   const int64_t *values, size_t count);

/* The same for one value, at least once. */
void quantiles_add_repeated(struct quantiles *quantiles, unsigned worker, uint32_t group,
                            int64_t value, uint64_t times);

/* After the first pass: false if no value from `least` to `greatest` need be added in this one. */
bool quantiles_may_want(const struct quantiles *quantiles, int64_t least, int64_t greatest);

/* The same for a block's values: lists the places of those that may be, and returns how many. */
uint32_t quantiles_sift(const struct quantiles *quantiles, const int64_t *values, uint32_t count,
                        uint16_t *places);

/* Ends a pass, which must have been whole, and returns whether another is needed. */
bool quantiles_next_pass(struct quantiles *quantiles);

/* After the last pass. */
struct distribution quantiles_of(const struct quantiles *quantiles, uint32_t group);

typedef struct quantiles Quantiles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quantiles, quantiles_free)
