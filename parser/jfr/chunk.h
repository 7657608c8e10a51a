/* One chunk of a recording: a file of its own, with its own types, constants and clock. */
#pragma once

#include "parser/jfr/metadata.h"

enum {
    JFR_HEADER_BYTES = 68,
    JFR_PAST_CHUNKS = 16
};

#define JFR_MAGIC "FLR" /* with its terminating NUL */

struct jfr_header {
    unsigned major, minor;
    uint64_t size, checkpoint_offset, metadata_offset;
    int64_t start_ts, duration, start_ticks, ticks_per_second;
    bool is_finished, fixed_width;
    bool is_locked; /* the JVM was rewriting it, so its fields may not agree */
    bool is_last;   /* no recording goes on after it */
};

/* Where the value of each pool key lies. Values are decoded only if an event needs them. */
struct jfr_pools {
    struct id_table entry_by_key; /* (key, type index) to index + 1 */
    GArray *entries;              /* struct cursor, over one value */
    GPtrArray *checkpoints;       /* the bytes */
    uint64_t chain_start;         /* the header's checkpoint_offset when they were loaded */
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
    double ticks_per_nanosecond;
    struct jfr_metadata *metadata;
    struct jfr_past past; /* of those before it */
    GMutex pools_lock;
    struct jfr_pools pools; /* loaded by the first task that needs them */
};

/* False if the bytes do not start with the magic. */
bool jfr_header_parse(const uint8_t *bytes, struct jfr_header *header);

/* What makes the header unusable, or NULL. */
const char *jfr_header_fault(const struct jfr_header *header);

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

static inline bool jfr_ticks_are_nanoseconds(const struct jfr_chunk *chunk)
{
    return chunk->header.ticks_per_second == 1000000000;
}

/* Divides in floating point and truncates, as the JDK does, so that results agree to the last ns.
 */
static inline int64_t jfr_ticks_to_span(const struct jfr_chunk *chunk, int64_t ticks)
{
    double span = (double)ticks / chunk->ticks_per_nanosecond;
    if (G_LIKELY(jfr_ticks_are_nanoseconds(chunk)))
        return span < 0x1p63 ? (int64_t)span : INT64_MAX;
    return (int64_t)CLAMP(span, -0x1p62, 0x1p62);
}

static inline int64_t jfr_ticks_to_moment(const struct jfr_chunk *chunk, int64_t ticks)
{
    int64_t elapsed = (int64_t)((uint64_t)ticks - (uint64_t)chunk->header.start_ticks);
    uint64_t span = (uint64_t)jfr_ticks_to_span(chunk, elapsed);
    return (int64_t)((uint64_t)chunk->header.start_ts + span);
}
