/* What threads were doing in each column of an axis. */
#pragma once

#include "index/query/axis.h"
#include "index/query/selection.h"

enum {
    LANE_NOT_SHOWN = UINT16_MAX
};

struct timeline_question {
    struct axis axis; /* stands in for the selection's range */
    unsigned lane_count;
    const uint16_t *lane_of_feedlet; /* by id, with 0 for no thread */
};

/* Merged rows are spread over the columns that they touch, so counts can be fractions. */
struct timeline_cell {
    float instants[STATE_COUNT]; /* how many events without a duration */
    float covered[STATE_COUNT];  /* 1 is the whole column on one thread */
};

struct timeline {
    struct timeline_cell *cells; /* lane by lane */
};

/* NULL if it was cancelled. */
struct timeline *timeline_compute(const struct snapshot *snapshot,
                                  const struct selection *selection,
                                  const struct timeline_question *question,
                                  struct progress *progress);
void timeline_free(struct timeline *timeline);

/*
 * The one state to show for a cell of a lane with this many threads. Trouble outweighs rest, and
 * brief work between waits is STATE_EVENT, so that only an idle lane looks idle.
 */
enum state timeline_cell_state(const struct timeline_cell *cell, unsigned thread_count);
