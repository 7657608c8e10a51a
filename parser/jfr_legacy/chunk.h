/* One chunk of a 0.9 recording, and the constants of its checkpoints. */
#pragma once

#include "parser/jfr/chunk.h"
#include "parser/jfr_legacy/types.h"

/* One value of one key. A key can have another value in each checkpoint. */
struct legacy_entry {
    uint64_t key;
    int64_t ticks;   /* of its checkpoint */
    uint32_t pool;   /* the pool's layout, or LEGACY_JAVA_THREADS_BY_OS_ID */
    uint32_t number; /* until they are sorted, its order; then how many follow with its key */
    const uint8_t *start, *end; /* of the value; the key lies just before it */
};

enum {
    LEGACY_JAVA_THREADS_BY_OS_ID = UINT32_MAX
};

/* Counted by reference, and shared by the tasks that decode its parts. */
struct legacy_chunk {
    struct source *source;
    uint64_t offset, events_end, end;
    uint64_t checkpoint_offset;
    int32_t zone_offset;
    struct jfr_header clock; /* only its times are set */
    struct legacy_types types;
    GMutex pools_lock;
    GPtrArray *checkpoints;       /* the bytes; NULL until loaded */
    GArray *entries;              /* struct legacy_entry, by pool, key and ticks */
    struct id_table first_by_key; /* (key, pool) to index + 1 */
};

/* `body` is that of the metadata record, which lies from `events_end` to `end`. NULL if damaged. */
struct legacy_chunk *legacy_chunk_new(struct source *source, uint64_t offset, uint64_t events_end,
                                      struct cursor body);
struct legacy_chunk *legacy_chunk_ref(struct legacy_chunk *chunk);
void legacy_chunk_unref(struct legacy_chunk *chunk);

/* Only the first call does anything, and its batch gets any damage. */
void legacy_load_pools(struct legacy_chunk *chunk, struct batch *batch);

/* What the key meant at `ticks`: its next checkpoint's entry, or else its last. NULL if none. */
const struct legacy_entry *legacy_find_entry(const struct legacy_chunk *chunk, uint32_t pool,
                                             uint64_t key, int64_t ticks);

static inline int64_t legacy_moment(const struct legacy_chunk *chunk, int64_t ticks)
{
    int64_t ts = jfr_ticks_to_moment(&chunk->clock, ticks);
    return CLAMP(ts, TS_LEAST, TS_GREATEST);
}
