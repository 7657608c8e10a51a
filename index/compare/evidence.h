/*
 * Tells a difference from noise. Evidence is a signed number of standard deviations, positive for
 * more in AFTER. Each test asks whether the sides differ by more than a tolerance, which stands for
 * what two runs of one program do anyway; so no number of samples makes a small difference count.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum side {
    BEFORE,
    AFTER,
    SIDES
};

static inline enum side other_side(enum side side)
{
    return side == AFTER ? BEFORE : AFTER;
}

enum {
    SLICES = 12,
    NO_SLICE = SLICES /* for samples whose course in time is not to count */
};

/* Some samples of one side. */
struct amount {
    double weight, squares;
    float slices[SLICES]; /* the weight, by equal parts of the side's time */
};

/* A `sign` of -1 takes away what 1 added. */
void amount_note(struct amount *amount, unsigned slice, double weight, int sign);
void amount_add(struct amount *amount, const struct amount *other, int sign);

struct pair {
    struct amount sides[SIDES];
};

/* How many independent samples of equal weight would say as much as that side's do. */
double pair_effective_count(const struct pair *pair, const double exposures[SIDES], enum side side);

/* That weight per exposure differs by more than `tolerance`, which is 0.25 for 25%. */
double rate_evidence(const struct pair *pair, const double exposures[SIDES], double tolerance);

/* The same for `part` measured against `rest`, which a uniform slowdown leaves as it is. */
double share_evidence(const struct pair *part, const struct pair *rest,
                      const double exposures[SIDES], double tolerance);

/* Lengths, kept as sums of logarithms so that one outlier cannot carry their mean. */
struct lengths {
    double count, sum, squares;
};

void lengths_note(struct lengths *lengths, double length);

/* The geometric mean; NAN of none. */
double lengths_typical(const struct lengths *lengths);
double length_evidence(const struct lengths lengths[SIDES], double tolerance);

/* What the best of so many tests reaches by chance in at most one comparison of a thousand. */
double evidence_needed(size_t tests);
