/*
 * Keeps what was worked out from a block or a snapshot, for later questions. The least recently
 * used goes first, within a budget that it takes from the cache of blobs. Thread-safe.
 */
#pragma once

#include "index/model/snapshot.h"

enum {
    MEMO_BUDGET_BYTES = 84 << 20
};

enum memo_kind {
    MEMO_FOUNDERS,
    MEMO_BLOCK_FEEDLETS,
    MEMO_GROUP_FEEDLETS,
    MEMO_VERDICTS,
    MEMO_PASSING_ROWS,
    MEMO_PASSING_THREADS,
    MEMO_EXCERPT,
    MEMO_DURATIONS
};

#define MEMO_UNFILTERED UINT32_MAX

struct memo_key {
    uint32_t snapshot, block;
    uint32_t
        filter; /* filter_serial() or MEMO_UNFILTERED; 0 if no filter would change the result */
    enum memo_kind kind;
    uint64_t subject; /* whatever else the result depends on */
};

static inline struct memo_key memo_key(const struct snapshot *snapshot, const struct block_ref *ref,
                                       enum memo_kind kind, uint32_t filter)
{
    return (struct memo_key){snapshot->serial, (uint32_t)(ref - snapshot->blocks), filter, kind, 0};
}

/*
 * A new reference to the result. If it is NULL the caller must work the result out and call
 * memo_keep(), and others who want it meanwhile wait for that.
 */
GBytes *memo_claim(struct memo_key key);

/* Returns `result`, and keeps a reference of its own. */
GBytes *memo_keep(struct memo_key key, GBytes *result);
