/*
 * The selected events of a block that overlap a stretch of time, as plain arrays. Where it is exact
 * enough they are read from a summary, which is why a wide view costs no more than a narrow one.
 */
#pragma once

#include "index/query/scan.h"

/* For one thread. It can include rows that end before the stretch. */
struct spans {
    uint32_t count;
    bool is_summary;
    int64_t ts[BLOCK_ROWS], dur[BLOCK_ROWS];
    uint64_t thread_code[BLOCK_ROWS];
    int64_t events[BLOCK_ROWS], busy[BLOCK_ROWS], longest[BLOCK_ROWS]; /* only of a summary */
    uint8_t state[BLOCK_ROWS];                                         /* enum state */
    uint32_t code_count;
    uint32_t feedlet_of_code[BLOCK_ROWS];
};

/*
 * Rows may be merged if they start within `grain` of each other. With 0 they never are, and
 * scan->rows says which they are. False if there are none.
 */
bool spans_load(struct spans *spans, struct scan *scan, const struct block_ref *ref, int64_t from,
                int64_t to, int64_t grain);

/* The same for a type that is a pause, or else false. Rows that are no pause have STATE_NONE. */
bool spans_load_pauses(struct spans *spans, struct scan *scan, const struct block_ref *ref,
                       int64_t from, int64_t to, int64_t grain);
