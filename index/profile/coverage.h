/*
 * Which source speaks for which stretch of time. One JVM can be sampled twice at once: by itself
 * and by an agent, by two kinds of event, or in two dumps that overlap.
 */
#pragma once

#include "index/profile/kinds.h"
#include "index/query/selection.h"

/* What async-profiler's execution samples in a chunk were taken by. */
enum agent_mode {
    AGENT_ABSENT, /* the chunk is not async-profiler's */
    AGENT_CPU,
    AGENT_WALL,
    AGENT_CPU_AND_WALL
};

/* The events of one rank in one chunk. */
struct cover {
    const struct chunk *chunk;
    unsigned trace_index, rank;
    uint32_t jvm_id;
    enum agent_mode mode;
    GArray *shadows; /* struct time_range, in which a better cover counts instead; NULL for none */
};

struct covered_block {
    const struct sample_source *source; /* NULL if the block has no samples that count */
    struct cover *cover;
};

struct coverage {
    struct covered_block *blocks; /* as snapshot.blocks */
    GPtrArray *covers;
};

/* `types` may be NULL for all. */
struct coverage coverage_of(const struct snapshot *snapshot, const struct type_mask *types,
                            enum sample_kind kind);
void coverage_clear(struct coverage *coverage);

bool cover_is_shadowed_at(const struct cover *cover, int64_t ts);
