/*
 * Keeps what was worked out from a block, for later questions about it. The least recently used
 * goes first, within one budget for the whole program. Thread-safe.
 */
#pragma once

#include "index/model/snapshot.h"

enum {
    MEMO_BUDGET_BYTES = 24 << 20
};

enum memo_kind {
    MEMO_FEEDLETS,
    MEMO_PASSING_ROWS,
    MEMO_COARSE_EXCERPT,
    MEMO_WHOLE_EXCERPT
};

struct memo_key {
    uint32_t snapshot, block;
    uint32_t filter; /* its filter_serial(), or 0 if the result depends on none */
    enum memo_kind kind;
};

static inline struct memo_key memo_key(const struct snapshot *snapshot, const struct block_ref *ref,
                                       enum memo_kind kind, uint32_t filter)
{
    return (struct memo_key){snapshot->serial, (uint32_t)(ref - snapshot->blocks), filter, kind};
}

/*
 * A new reference to the result. If it is NULL the caller must work the result out and call
 * memo_keep(), and others who want it meanwhile wait for that.
 */
GBytes *memo_claim(struct memo_key key);

/* Returns `result`, and keeps a reference of its own. */
GBytes *memo_keep(struct memo_key key, GBytes *result);
