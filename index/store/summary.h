/* Makes the coarser blocks that a wide view of the timeline is drawn from. */
#pragma once

#include "index/store/draft.h"

/* Attaches as many levels as pay. The arrays are the block's sorted rows; `thread` has codes. */
void summarize(struct draft *draft, const uint64_t *ts, const uint64_t *dur,
               const uint64_t *thread);
