/*
 * Safepoints and GC pauses, each once, with the best figures of all the logs and recordings that
 * report it. They are worked out as they are read, so memory does not grow with their number.
 */
#pragma once

#include "index/query/selection.h"

#define MILLISECOND INT64_C(1000000)

/* A figure that no source has. */
#define FIGURE_NONE INT64_MIN

enum pause_kind {
    PAUSE_SAFEPOINT,
    PAUSE_GC /* lies within a safepoint, so the two are never added */
};

/* Spans are in nanoseconds and sizes in bytes. */
enum figure {
    FIGURE_TOTAL,
    FIGURE_TTSP,
    FIGURE_CLEANUP,
    FIGURE_VMOP,
    FIGURE_LEAVING,
    FIGURE_SPIN, /* spin and block are parts of the time to safepoint */
    FIGURE_BLOCK,
    FIGURE_SINCE_LAST,
    FIGURE_THREADS,
    FIGURE_RUNNING,
    FIGURE_WAIT_TO_BLOCK,
    FIGURE_PAGE_TRAPS,
    FIGURE_GC_ID,
    FIGURE_HEAP_BEFORE,
    FIGURE_HEAP_AFTER,
    FIGURE_HEAP_CAPACITY,
    FIGURE_COUNT
};

/* A set of enum figure. */
#define FIGURE_BIT(figure) (1U << (figure))
#define ALL_FIGURES (FIGURE_BIT(FIGURE_COUNT) - 1)

/* What accounts of one pause are matched by, and so what every reader gives. */
#define BASIC_FIGURES                                                                     \
    (FIGURE_BIT(FIGURE_TOTAL) | FIGURE_BIT(FIGURE_TTSP) | FIGURE_BIT(FIGURE_SINCE_LAST) | \
     FIGURE_BIT(FIGURE_GC_ID))

/* The phases that follow one another are the figures from TTSP to LEAVING. */
enum {
    FIRST_PHASE = FIGURE_TTSP,
    LAST_PHASE = FIGURE_LEAVING
};

/* It holds nothing that needs freeing. Equal texts have equal pointers; each may be NULL. */
struct pause {
    int64_t ts;
    int64_t figures[FIGURE_COUNT];
    const char *name;         /* the operation, or the kind of GC pause */
    const char *cause;        /* of a GC pause */
    const char *late_threads; /* their names, with ", " between */
    int64_t event_id;         /* of its best source; no other pause has the same */
    uint32_t trace_id, jvm_id;
    bool is_from_log, is_from_recording; /* either or both */
    bool is_lower_bound;                 /* the total is */
    bool is_ttsp_lower_bound;
    bool has_truncated_phases; /* spin, block, cleanup and vmop are whole milliseconds */
    bool is_time_approximate;  /* its line had no stamp */
};

static inline int64_t pause_total(const struct pause *pause)
{
    return MAX(pause->figures[FIGURE_TOTAL], 0);
}

static inline int64_t pause_end(const struct pause *pause)
{
    return pause->ts + pause_total(pause);
}

/*
 * A pause is selected if it starts in the time range and any of its events passes the types and
 * the filter. The chosen threads make no difference, since a pause stops them all.
 */
struct pause_query {
    const struct snapshot *snapshot;
    struct selection selection;
    enum pause_kind kind;
    uint32_t jvm_id;           /* 0 for each JVM in turn */
    struct progress *progress; /* if it is cancelled, answers stop short */
};

struct pause_reader;

/*
 * Borrows what the query points to. Only `figures` and the basic ones hold, and
 * has_truncated_phases only with them all. The fewer, the quicker.
 */
struct pause_reader *pause_reader_of(const struct pause_query *query, unsigned figures);

static inline struct pause_reader *pause_reader_new(const struct pause_query *query)
{
    return pause_reader_of(query, ALL_FIGURES);
}

void pause_reader_free(struct pause_reader *reader);

/* Valid until the next call; NULL after the last. A JVM's times rise, but for stamps' error. */
const struct pause *pause_reader_next(struct pause_reader *reader);

/* Whether the JVM has events of that kind of pause, selected or not. */
bool pauses_exist(const struct snapshot *snapshot, uint32_t jvm_id, enum pause_kind kind);

/* What best shows the JVM's stops: its safepoints, or for want of any its GC pauses. */
enum pause_kind pauses_best_kind(const struct snapshot *snapshot, uint32_t jvm_id);

/* Whether a log of the JVM says for how long the application ran between its pauses. */
bool pauses_have_gaps(const struct snapshot *snapshot, uint32_t jvm_id);

/* An upper bound of the length of any pause of the query's JVM. */
int64_t pauses_reach(const struct pause_query *query);

typedef struct pause_reader PauseReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PauseReader, pause_reader_free)
