/* Shows work that turns out to be long, on standard error if that is a terminal. */
#pragma once

#include "index/progress.h"

/* A zeroed one is stopped. */
struct progress_bar {
    struct progress progress; /* for the work to advance */
    const char *label;
    GThread *painter;
    GMutex lock;
    GCond wake;
    bool is_stopping;
};

/* Begins a stage of the work, from nothing done, and returns what that should advance. */
struct progress *progress_bar_start(struct progress_bar *bar, const char *label);

/* Leaves the line empty. */
void progress_bar_stop(struct progress_bar *bar);
