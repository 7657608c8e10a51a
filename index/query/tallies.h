/* Numbered histograms, by which quantiles.c closes in on the value that has some rank. */
#pragma once

#include "index/progress.h"
#include "index/workers.h"

enum {
    /* The first tallies have fine buckets, some more have coarse ones, and the others have none. */
    FINE_HISTOGRAMS = 256,
    COARSE_HISTOGRAMS = 4096
};

struct tally {
    uint64_t count;
    int64_t least, greatest;
    unsigned precision;
    uint64_t *buckets; /* NULL if it has no histogram */
};

/* An array of struct tally for one worker, which grows as places are used. */
GArray *tallies_new(void);

/* Buckets are narrowest near `origin`, which must be the same in each call about one place. */
void tallies_add(GArray *tallies, uint32_t place, int64_t value, int64_t origin, uint64_t times);

/* Adds values[i] at groups[i], once each and with an origin of 0. */
void tallies_add_values(GArray *all, const uint32_t *groups, const int64_t *values, size_t count);

/* Adds the workers' tallies to one of them, and returns a copy that borrows its buckets. */
struct tally tallies_merge(GArray *const each[MOST_WORKERS], uint32_t place, int64_t origin);

/* The wanted value has this rank, from 0, among the `count` values from low to high. */
struct bracket {
    int64_t low, high;
    uint64_t count, rank;
};

/* Takes a tally of the values among which the rank counts, and keeps the bucket that holds it. */
void bracket_narrow(struct bracket *bracket, const struct tally *tally, int64_t origin);
