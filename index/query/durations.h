/* How long the selected events of each type took. */
#pragma once

#include "index/query/quantiles.h"
#include "index/query/selection.h"

/* Bars start at 0, then at 1, 2, 5, 10, 20, 50... nanoseconds. */
enum {
    DURATION_BARS = 57
};

int64_t duration_bar_start(unsigned bar);
unsigned duration_bar_of(int64_t dur);

struct durations {
    const struct event_type *type;
    struct distribution distribution;
    int64_t total;
    uint64_t bars[DURATION_BARS];
};

/* A struct durations for each type that has some, most telling first. NULL if it was cancelled. */
GArray *durations_compute(const struct snapshot *snapshot, const struct selection *selection,
                          struct progress *progress);
