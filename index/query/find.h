/* Finds one event by its place in time. */
#pragma once

#include "index/query/gauges.h"

enum find_goal {
    FIND_FIRST, /* to start in the stretch */
    FIND_LAST,
    FIND_LONGEST /* that overlaps it */
};

struct find_question {
    enum find_goal goal;
    int64_t from, to;          /* stand in for the selection's range */
    const struct gauge *gauge; /* if set, only among its events */
    /* For FIND_LONGEST, any event in this state comes first; with STATE_NONE, any but waiting. */
    enum state preferred;
};

struct found {
    const struct block_ref *ref; /* NULL if there is none */
    uint32_t row, feedlet;
    int64_t ts, dur;
    bool is_preferred;
};

struct found find_event(const struct snapshot *snapshot, const struct selection *selection,
                        const struct find_question *question, struct progress *progress);
