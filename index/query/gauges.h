/* What each JVM as a whole went through in each column of an axis: pauses, load and heap. */
#pragma once

#include "index/query/axis.h"
#include "index/query/spans.h"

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

/* As spans_load() without merging, but only what the gauge is drawn from, unless that is NULL. */
bool gauge_load_spans(const struct gauge *gauge, struct spans *spans, struct scan *scan,
                      const struct block_ref *ref, int64_t from, int64_t to);

/* A copy without the values, which can outlast them. */
static inline struct gauge gauge_identity(const struct gauge *gauge)
{
    return (struct gauge){
        .jvm_id = gauge->jvm_id, .counter = gauge->counter, .series = gauge->series};
}
