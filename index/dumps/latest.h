/* Finds the latest event of each thread. */
#pragma once

#include "index/query/scan.h"

struct latest_event {
    const struct block_ref *ref; /* NULL if there is none */
    int64_t ts, dur;
    uint32_t row;
    uint8_t state; /* STATE_NONE if the event is the thread's end */
};

/* The last time at which the event shows its thread, looking back from `moment`. */
static inline int64_t latest_seen(const struct latest_event *event, int64_t moment)
{
    return MIN(event->ts + MAX(event->dur, 0), moment);
}

/* By feedlet_id: of the selected events that began by `moment` and tell a state, the last seen. */
struct latest_event *latest_events(const struct snapshot *snapshot,
                                   const struct selection *selection, int64_t moment,
                                   struct progress *progress);
