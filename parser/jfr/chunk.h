/* One chunk of a recording: a file of its own, with its own types, constants and clock. */
#pragma once

#include "parser/jfr/metadata.h"

enum {
    JFR_PAST_CHUNKS = 16
};

/* Where the value of each pool key lies. Values are decoded only if an event needs them. */
struct jfr_pools {
    struct id_table entry_by_key; /* (key, type index) to index + 1 */
    GArray *entries;              /* struct cursor, over one value */
    GPtrArray *checkpoints;       /* the bytes */
    GStringChunk *small_checkpoints;
    uint64_t chain_start; /* the header's checkpoint_offset when they were loaded */
};

/* The latest chunks that one JVM wrote with the same metadata, the newest first. */
struct jfr_past {
    unsigned count;
    struct jfr_past_chunk {
        uint64_t offset;
        struct jfr_header header;
    } chunks[JFR_PAST_CHUNKS];
};

/* Counted by reference, and shared by the tasks that decode its parts. It grows between them. */
struct jfr_chunk {
    struct source *source;
    uint64_t offset;
    struct jfr_header header;
    struct jfr_metadata *metadata;
    struct jfr_past past; /* of those before it */
    GMutex pools_lock;
    struct jfr_pools pools; /* loaded by the first task that needs them */
};

struct jfr_chunk *jfr_chunk_new(struct source *source, uint64_t offset,
                                const struct jfr_header *header, struct jfr_metadata *metadata);

/* Puts the chunk at the head of its own past, to make that of the next. */
struct jfr_past jfr_chunk_recall(const struct jfr_chunk *chunk);

/* Gives the chunk that past, if its clock shows it to be the same JVM's. */
void jfr_chunk_inherit(struct jfr_chunk *chunk, const struct jfr_past *past);

/* Gives a chunk that has no task the metadata of a later flush, in which types have other places.
 */
void jfr_chunk_set_metadata(struct jfr_chunk *chunk, struct jfr_metadata *metadata);

struct jfr_chunk *jfr_chunk_ref(struct jfr_chunk *chunk);
void jfr_chunk_unref(struct jfr_chunk *chunk);

static inline uint64_t jfr_chunk_end(const struct jfr_chunk *chunk)
{
    return chunk->offset + chunk->header.size;
}
