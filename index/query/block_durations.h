/*
 * The durations of a block's selected rows, in no order. Those of a block that lies wholly in the
 * range are kept, so that neither a second pass nor another range reads it again.
 */
#pragma once

#include "index/query/scan.h"

enum {
    /* Events that come by the million are brief, and many of them take exactly as long. */
    BRIEF_NANOSECONDS = 1 << 14
};

struct brief {
    uint16_t dur, times;
};

struct block_durations {
    uint32_t brief_count, other_count;
    struct packed others; /* their bits follow the briefs */
    struct brief briefs[];
};

/* The same for equal sets of threads. */
uint64_t feedlets_hash(const struct selection *selection);

/*
 * A struct block_durations, or NULL if no row can be selected. `threads` is feedlets_hash() of the
 * scan's selection. Without `counts_briefs`, all are others.
 */
GBytes *block_durations_get(struct scan *scan, const struct block_ref *ref, uint64_t threads,
                            bool counts_briefs);

void block_durations_unpack_others(const struct block_durations *durations, int64_t *out);
