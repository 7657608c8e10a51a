/* Threads as rows: pools gathered into one, sorted, and unfolded as the user or the room says. */
#pragma once

#include "index/query/thread_totals.h"
#include "index/spelling.h"

enum lane_order {
    LANES_BY_INTEREST,
    LANES_BY_NAME,
    LANES_BY_EVENTS,
    LANES_BY_SAMPLES,
    LANES_BY_BLOCKED,
    LANES_BY_IO,
    LANES_BY_WAITING,
    LANES_BY_LONGEST,
    LANE_ORDER_COUNT
};

struct lane {
    const char *name; /* the snapshot's; the pool's name for a pool */
    uint32_t feedlet; /* for a pool its least member, which identifies it */
    bool is_unfolded, is_in_pool;
    GArray *members; /* uint32_t, rising; NULL unless it is a pool */
    const struct thread_total *total;
};

struct lanes_question {
    enum lane_order order;
    GHashTable *folds; /* the user's choices: a pool's name to whether it is unfolded */
    int room;          /* other pools unfold while all rows fit in this many */
    uint32_t revealed; /* a thread whose pool unfolds in any case; 0 for none */
};

struct lanes {
    GArray *rows;                /* struct lane */
    struct thread_total *totals; /* these two hold what the rows point to */
    GPtrArray *pool_totals;
};

/* Only threads that have selected events. NULL if it was cancelled. */
struct lanes *lanes_compute(const struct snapshot *snapshot, const struct selection *selection,
                            const struct lanes_question *question, struct progress *progress);
void lanes_free(struct lanes *lanes);

/* The count or time that an order goes by. */
int64_t thread_figure(const struct thread_total *total, enum lane_order order);

/* Its threads, for a selection. */
GArray *lane_feedlets(const struct lane *lane);

/* "12,345" or "1.2 M". */
struct spelling spell_brief_count(int64_t count);

/* "http-exec (200)" or "main", marked with its JVM if there are several. */
char *lane_label(const struct snapshot *snapshot, const struct lane *lane);

/* "" with one JVM; otherwise "[4242] ", by process id or else by number. */
char *jvm_prefix(const struct snapshot *snapshot, uint32_t jvm_id);

/* The same number for a lane in any answer. */
static inline uint64_t lane_key(const struct lane *lane)
{
    return (uint64_t)lane->feedlet * 2 + (lane->members != NULL);
}
