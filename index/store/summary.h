/* Makes the coarser blocks that a wide view of the timeline is drawn from. */
#pragma once

#include "index/store/draft.h"

/* Attaches as many levels as pay. The arrays are the block's sorted rows; `thread` has codes. */
void summarize(struct draft *draft, const uint64_t *ts, const uint64_t *dur,
               const uint64_t *thread);

/*
 * The same for some of the rows of `whole`, by the grains of its summaries, so that these serve
 * wherever those do. A level that would have many more than `most_rows` is made coarser.
 */
void summarize_part(struct draft *draft, const uint64_t *const columns[COLUMN_THREAD + 1],
                    const struct block *whole, uint32_t most_rows);
