/*
 * Works out who held a lock while others waited. A wait's previousOwner is only the last of its
 * holders, and so usually a fellow victim. Instead, moments are picked evenly from all the time
 * waited, and at each the holder is the one who let go next. Its own events say what it was doing.
 */
#pragma once

#include "index/findings/threads/blame.h"

struct lock_wait {
    int64_t from, to;
    uint64_t address, stack;
    uint32_t feedlet;
    uint32_t previous_owner; /* 0 if it is not recorded, as with all parks */
};

/* Shares are of the time waited. Members that the evidence does not settle are zero. */
struct holder {
    enum strength strength;
    uint32_t feedlet;
    double thread_share;
    bool takes_turns;     /* many threads held it, none for most of the time */
    struct location site; /* where it was held */

    uint64_t stack;                /* of one of the holder's events during a hold */
    const struct event_type *type; /* of that event */
    int64_t from, to;              /* the longest hold that was looked at */
};

/* `waits` are struct lock_wait, at least one, in any order. */
struct holder holder_find(struct context *context, const char *lock_class, const GArray *waits);
