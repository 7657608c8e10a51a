/* Builds the indexes on a thread of its own, while the screen shows what there is so far. */
#pragma once

#include "index/workspace.h"
#include "viewer/screen/jobs.h"

struct indexer {
    struct progress progress;
    struct workspace *workspace;
    const struct workers *workers;
    GThread *thread; /* NULL if none could be had, in which case it is done and has failed */
    atomic_bool has_news, is_done;
    int64_t started_at;
    int64_t next_showing; /* monotonic time before which news can wait */
    GError *error;
};

/* Goes on reading the followed traces, once they are indexed. It is done when they have ended. */
struct indexer *indexer_follow(struct workspace *workspace, const struct workers *workers);

/* NULL if there is nothing to build. */
struct indexer *indexer_start(struct workspace *workspace, const struct workers *workers);

/* Whether the traces are small, or could yet be refused at their first bytes. */
bool indexer_may_end_soon(const struct indexer *indexer);

/* Whether it is time for a new snapshot. */
bool indexer_take_news(struct indexer *indexer);

/* The milliseconds until it will be. The first news after a snapshot wakes the workers' pipe. */
int indexer_patience(const struct indexer *indexer);

/* Stops it if it is still running, and frees it. Being stopped is no failure. */
bool indexer_finish(struct indexer *indexer, GError **error);
