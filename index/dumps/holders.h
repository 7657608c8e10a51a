/* Works out who waits for whom in a dump whose lines have been read. */
#pragma once

#include "index/dumps/dump.h"

/* One entry of the JVM's own report of a deadlock. */
struct reported_wait {
    const char *waiter, *holder; /* names, which need not be unique */
    uint64_t address;
};

/* Sets every thread's `awaited`, `holder`, `waiters` and `is_deadlocked`, and the deadlocks. */
void holders_resolve(struct thread_dump *dump, const GArray *reported_waits);
