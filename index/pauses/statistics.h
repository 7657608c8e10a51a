/* What the selected pauses of one JVM come to. */
#pragma once

#include "index/pauses/pauses.h"
#include "index/pauses/utilization.h"
#include "index/query/quantiles.h"

struct pause_totals {
    const char *name; /* NULL for pauses whose source names none */
    uint64_t count;
    int64_t sums[LAST_PHASE + 1];     /* by enum figure; FIGURE_NONE if no pause has it */
    struct distribution totals, ttsp; /* of the pauses that have that figure */
    struct pause worst;               /* the longest */
    bool is_lower_bound;              /* some total is */
    bool is_ttsp_lower_bound;
};

/* Pauses so close together that they are felt as one. */
struct pause_burst {
    int64_t ts, dur, stopped;
    uint64_t count;
    const char *name; /* of its longest pause */
};

#define BURST_GAP INT64_C(1000000) /* between its pauses, the application runs for less */

enum {
    BURST_PAUSES = 3,   /* a burst has at least this many */
    PAUSE_BUCKETS = 26, /* under 1 us, then from 1, 2, 5, 10 us and so on to 100 s */
    PAUSE_LIST_LIMIT = 100
};

struct pause_statistics {
    struct pause_totals all;
    GArray *by_name; /* struct pause_totals, the greatest sum first */
    uint64_t bucket_counts[PAUSE_BUCKETS];
    int64_t bucket_sums[PAUSE_BUCKETS];
    GArray *longest; /* struct pause, the longest first */
    int64_t span;    /* how much of the selection the JVM's traces cover; 0 without a clock */
    /* These two are empty unless the time between pauses is known. */
    GArray *bursts;      /* struct pause_burst, the most stopped first */
    GArray *utilization; /* struct utilization_point, for the windows that fit in the span */
};

/* The costly parts. Without them the percentiles are all zero, and `utilization` is empty. */
enum pause_detail {
    PAUSE_PERCENTILES = 1,
    PAUSE_UTILIZATION = 2
};

/* query->jvm_id must not be 0. `details` is a set of enum pause_detail. */
struct pause_statistics *pause_statistics_some(const struct pause_query *query, unsigned details);

static inline struct pause_statistics *pause_statistics_new(const struct pause_query *query)
{
    return pause_statistics_some(query, PAUSE_PERCENTILES | PAUSE_UTILIZATION);
}

void pause_statistics_free(struct pause_statistics *statistics);

/* The fraction of the span that those pauses take; NAN if it is not known. */
double pause_share(const struct pause_statistics *statistics, const struct pause_totals *totals);

/* The least total in a bucket. */
int64_t pause_bucket_start(unsigned bucket);

typedef struct pause_statistics PauseStatistics;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PauseStatistics, pause_statistics_free)
