/* When samples were taken: their weight in each of a run of equal stretches of time. */
#pragma once

#include "index/profile/profile.h"

struct heat_options {
    enum sample_kind kind;
    int64_t from, cell_length;
    unsigned cell_count;
    /*
     * Unless `method` is 0, only the samples that have it in their stack count. The profile must be
     * of the same selection, and its paths must not have been merged.
     */
    const struct profile *profile;
    uint32_t method;
};

/* A weight for each cell. NULL if it was cancelled. */
double *heat_compute(const struct snapshot *snapshot, const struct selection *selection,
                     const struct heat_options *options, struct progress *progress);

/* Cells from `first` to `last`, both included. */
struct cell_run {
    unsigned first, last;
};

/* The cell, with the neighbours that stay nearer to its weight than to the mean. */
struct cell_run heat_spike(const double *weights, unsigned count, unsigned cell);
