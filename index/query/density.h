/* How many selected events start in each column of an axis. */
#pragma once

#include "index/query/axis.h"
#include "index/query/selection.h"

/* The axis stands in for the selection's range. NULL if it was cancelled. */
uint64_t *density_compute(const struct snapshot *snapshot, const struct selection *selection,
                          const struct axis *axis, struct progress *progress);
