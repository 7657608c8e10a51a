/* How long work reports on itself, is stopped, and shares the processors. */
#pragma once

#include "parser/error.h"

#include <stdatomic.h>
#include <stdint.h>

/* Wherever one is taken, NULL will do. */
struct progress {
    void (*changed)(struct progress *progress); /* optional; called on the working thread */
    _Atomic uint64_t done, total;               /* total is 0 if it is not known */
    atomic_bool is_cancelled;                   /* set from any thread */
};

static inline bool progress_is_cancelled(const struct progress *progress)
{
    return progress && progress->is_cancelled;
}

/* Fails with TINE_ERROR_CANCELLED if the work should stop. */
bool progress_advance(struct progress *progress, uint64_t amount, GError **error);

/* Each worker holds a batch in memory, so more than this would pass the memory budget. */
enum {
    MOST_WORKERS = 4
};

unsigned worker_count(void);

/*
 * Calls `work` on each of `count` shares, side by side, and returns when all are done. They lie
 * `stride` bytes apart; with 0, all get the same one. `count` is from 1 to MOST_WORKERS. A share
 * whose thread cannot be started is done by the caller, so none may wait for another to begin.
 */
void workers_run(unsigned count, GThreadFunc work, gpointer shares, size_t stride);
