/* Finds particular pauses, for a screen. Each query here is of one JVM. */
#pragma once

#include "index/pauses/pauses.h"

struct pause_column {
    uint64_t count;     /* of the pauses that touch it */
    int64_t stopped;    /* how much of it they cover */
    struct pause worst; /* the longest of them, if there are any */
};

/*
 * Divides the query's time range, which must be bounded, into `count` equal columns. A pause that
 * began before the range is included.
 */
struct pause_column *pauses_by_column(const struct pause_query *query, unsigned count);

/*
 * The selected pause nearest after, or before, the place (ts, event_id), in that order of pauses.
 * For the first at or after a time, give an event_id of 0. False if there is none.
 */
bool pauses_step(const struct pause_query *query, int64_t ts, int64_t event_id, bool is_forward,
                 struct pause *found);

/* The GC pauses, as struct pause, that a safepoint holds. */
GArray *pauses_gc_within(const struct snapshot *snapshot, const struct pause *safepoint);
