/* How work shares the processors. */
#pragma once

#include <glib.h>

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
