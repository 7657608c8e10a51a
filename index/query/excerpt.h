/*
 * The times and threads of the rows of a block that pass a filter, and summaries of those. They are
 * made when first asked for and then kept, so that a filter does not make each zoom read events.
 */
#pragma once

#include "index/query/scan.h"
#include "index/store/block.h"

/* Rows in order of time, with the columns of a summary or else its first three. */
struct level {
    int64_t grain; /* 0 if each row is an event */
    uint32_t rows;
    struct packed columns[SUMMARY_COLUMNS]; /* their offsets count from the level itself */
    uint32_t size;                          /* with its bits; the next coarser level follows */
};

/*
 * Whether rows that were merged by `level_grain` will do for a question from `from` on, that allows
 * merging by `grain`. They reach less than two grains on, so a block wholly earlier is exact too.
 */
static inline bool grain_suits(int64_t level_grain, const struct block *block, int64_t from,
                               int64_t grain)
{
    return level_grain <= grain || block_last_ts(block) + 2 * level_grain <= from;
}

/*
 * The coarsest level that suits, which lasts as long as `*holder` does. NULL if the question is so
 * narrow that the block's own rows had better be read. Some row must pass the scan's filter.
 */
const struct level *excerpt_level(struct scan *scan, const struct block_ref *ref, int64_t from,
                                  int64_t grain, GBytes **holder);

static inline struct unpacker level_column(const struct level *level, unsigned column)
{
    const struct packed *packed = &level->columns[column];
    return unpacker_over(packed, (const uint8_t *)level + packed->offset);
}
