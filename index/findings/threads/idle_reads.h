/*
 * Tells a read that waits for an answer from one that waits for something to do. A recording does
 * not say which it is, and the idle ones are the longest, so this goes by several signs.
 */
#pragma once

#include "index/findings/threads/blame.h"

/* The slow operations of one method on one peer, or on its files. */
struct calls {
    const struct sums_entry *all;
    int64_t port;         /* 0 for files */
    bool has_other_ports; /* the method also reads from other ports that a kernel chose */
    int64_t empty_time;   /* in reads that brought nothing */
    int64_t span; /* from the first to the last, less the time in which the JVM stood still */
};

/* Whether a kernel may have chosen it, as it does for the client's end of a connection. */
bool is_ephemeral_port(int64_t port);

bool reads_are_idle(struct context *context, const struct calls *reads);

/* Whether the stack is that of a known client, waiting for the answer to its request. */
bool awaits_answer(struct context *context, uint64_t stack);
