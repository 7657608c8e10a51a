/* What each JVM as a whole went through in each column of an axis: pauses, load and heap. */
#pragma once

#include "index/query/axis.h"
#include "index/query/selection.h"

struct gauge {
    uint32_t jvm_id;
    enum counter counter; /* COUNTER_NONE for pauses */
    const char *series;   /* for COUNTER_SERIES: its name, which lasts as the workspace does */
    /* Per column: the longest pause that touches it, or the counter's peak. NaN if unknown. */
    double *values;
    double least, greatest;
};

/*
 * Every gauge that the traces have, as struct gauge, whatever the axis shows. They are the backdrop
 * to any selection, so none narrows them. NULL if it was cancelled.
 */
GArray *gauges_compute(const struct snapshot *snapshot, const struct axis *axis,
                       struct progress *progress);

/* Whether the block has events that this gauge is drawn from. */
bool gauge_draws_on(const struct gauge *gauge, const struct block_ref *ref);
