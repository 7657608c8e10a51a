/* Sums of samples by stack, thread or object, worked out on all cores. */
#pragma once

#include "index/profile/samples.h"

enum tally_key {
    TALLY_BY_STACK = 1,
    TALLY_BY_FEEDLET = 2,
    TALLY_BY_OBJECT = 4
};

struct tally_options {
    enum sample_kind kind;
    unsigned keys; /* enum tally_key; those left out are 0 in every row */
    /* Unless it is 0, a sample's weight halves with each such span that it lies before `now`. */
    int64_t half_life, now;
};

/* Equal stacks or objects can have several ids, so group by text what must be one row. */
struct tally_row {
    uint64_t stack;
    struct value object;
    uint32_t feedlet;
    uint64_t count; /* of events */
    double weight;
    double squares; /* the sum of the squared weights, which estimates the variance of `weight` */
};

/* struct tally_row, by stack, feedlet and object. NULL if it was cancelled. */
GArray *tally_samples(const struct snapshot *snapshot, const struct selection *selection,
                      const struct tally_options *options, struct progress *progress);
