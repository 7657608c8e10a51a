/*
 * The selected samples of one kind, weighted, with no stretch of time counted twice. Everything
 * that adds up samples starts here, so the totals of views, tables and exports agree.
 */
#pragma once

#include "index/profile/kinds.h"
#include "index/query/scan.h"

/* Which rows of which blocks count. Any thread may use it. Borrows the snapshot. */
struct sampling;

/* Of the selection, only the types matter here. */
struct sampling *sampling_new(const struct snapshot *snapshot, const struct selection *selection,
                              enum sample_kind kind);
void sampling_free(struct sampling *sampling);

/* Whether the snapshot has events that could be such samples, whatever the range and filter. */
bool sampling_has_events(const struct sampling *sampling);

/* NULL if the block holds no such samples. */
const struct sample_source *sampling_source(const struct sampling *sampling,
                                            const struct block_ref *ref);

/*
 * As scan_block(), but leaves in scan->rows only the samples, and puts the weight of each, which is
 * above 0, in `weights`. That has room for BLOCK_ROWS.
 */
bool sampling_scan(const struct sampling *sampling, struct scan *scan, const struct block_ref *ref,
                   int64_t *weights);

struct sample {
    const struct block_ref *ref;
    uint64_t ordinal; /* for block_event_id() */
    int64_t ts, dur, weight;
    uint64_t stack;      /* 0 if it has none */
    uint32_t feedlet;    /* likewise */
    struct value object; /* see struct sample_source; describe_value() names it */
};

/* The samples one at a time, block by block, and so only roughly in order of time. */
struct sample_walk;

/* Borrows the snapshot, what the selection points to, and `progress`, which may be NULL. */
struct sample_walk *sample_walk_new(const struct snapshot *snapshot,
                                    const struct selection *selection, enum sample_kind kind,
                                    struct progress *progress);
void sample_walk_free(struct sample_walk *walk);

/* False after the last, or once the progress is cancelled. */
bool sample_walk_next(struct sample_walk *walk, struct sample *sample);

/* For reading a sample's stack or object, until the next sample. */
struct constants *sample_walk_constants(struct sample_walk *walk);

/* The column of a block that its samples' objects are read from, if it has one. */
struct sample_objects {
    const struct field *field; /* of constants; NULL if there is none */
    struct column_view view;
};

struct sample_objects sample_objects_open(const struct sample_source *source,
                                          const struct block_ref *ref);
void sample_objects_close(struct sample_objects *objects);

typedef struct sampling Sampling;
typedef struct sample_walk SampleWalk;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampling, sampling_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleWalk, sample_walk_free)
