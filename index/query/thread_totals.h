/* How each thread spent the selected time. */
#pragma once

#include "index/query/selection.h"

struct thread_total {
    int64_t events, samples;   /* that start in the range; samples that found it running */
    int64_t longest;           /* of the events that overlap it */
    int64_t time[STATE_COUNT]; /* within the range, of events that overlap it */
};

/* Lets threads share a total, since one each for millions would take too much memory. */
struct total_places {
    const uint32_t *of_feedlet;
    uint32_t count;
    bool *is_present; /* by feedlet id; set for each thread that has anything in the range */
};

/*
 * By place, or without `places` by feedlet id, which is 0 for events of no thread. NULL if it was
 * cancelled.
 */
struct thread_total *thread_totals_compute(const struct snapshot *snapshot,
                                           const struct selection *selection,
                                           const struct total_places *places,
                                           struct progress *progress);

void thread_total_add(struct thread_total *sum, const struct thread_total *total);
