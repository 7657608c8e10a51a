/* Folds a stretch of time by a period into stacked strips, so that periodic work lines up. */
#pragma once

#include "index/query/gauges.h"

/* Where there are more periods than strips, each strip overlays several. */
struct folding {
    int64_t origin; /* where the first period starts */
    int64_t period, periods, periods_per_strip;
    unsigned strips, columns;
};

struct fold_cell {
    uint64_t starts;
    int64_t ts, dur; /* of the longest event here; `dur` is negative if there is none */
    uint32_t feedlet;
    bool is_crossed; /* by an event that is longer than the period, and is only at its start */
};

struct fold_question {
    int64_t from, to;          /* stand in for the selection's range */
    const struct gauge *gauge; /* if set, only its events */
    int64_t period;            /* 0 to detect it */
    unsigned most_strips, columns;
};

/* A wait is idleness, so it counts as an instant at its start. */
struct fold {
    struct folding folding;
    const struct event_type *periodic_type; /* that the period was detected from, if it was */
    struct fold_cell *cells;                /* strip by strip */
    struct fold_cell longest;               /* of all, with the sum of the starts */
};

/* Without a period to detect, it takes one that fills the strips. NULL if it was cancelled. */
struct fold *fold_compute(const struct snapshot *snapshot, const struct selection *selection,
                          const struct fold_question *question, struct progress *progress);
void fold_free(struct fold *fold);

/* A moment outside the strips gives the nearest. */
struct fold_cell *fold_cell_at(const struct fold *fold, int64_t ts);
unsigned folding_strip(const struct folding *folding, int64_t ts);
unsigned folding_column(const struct folding *folding, int64_t ts);

/* The middle of a cell, in its strip's first period. */
int64_t folding_time(const struct folding *folding, unsigned strip, unsigned column);
