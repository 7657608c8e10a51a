/* How long work reports on itself, and is stopped. */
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
