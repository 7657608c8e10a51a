/* Finds the chunks of a feed, stepping over whatever is not one. */
#pragma once

#include "parser/cursor.h"
#include "parser/source.h"

enum {
    FEED_HEADER_BYTES = 20,
    EVENTS_HEADER_BYTES = 8 /* a feedlet id and a sequence number */
};

enum feed_chunk_type {
    FEED_PROPERTIES = 1,
    FEED_FEEDLETS = 2,
    FEED_TYPE_SPACE = 3,
    FEED_TYPES = 4,
    FEED_EVENTS = 5,
    FEED_STRINGS = 6,
    FEED_HEAP_SPACES = 0x10064
};

struct feed_chunk {
    uint64_t start, end; /* of its body */
    uint32_t type;
    int32_t feedlet, sequence; /* these three only of events, and as far as the body has them */
    int64_t first_tick;
};

struct chunk_walk {
    const struct source *source;
    uint64_t offset, length;
    struct batch *told; /* gets the damage; may be NULL */
    uint64_t tail_bytes;
    bool may_grow; /* it stops before an unfinished chunk instead of stepping over it */
};

bool chunk_walk_next(struct chunk_walk *walk, struct feed_chunk *chunk);

HOT_INLINE int32_t feed_int(struct cursor *cursor)
{
    return (int32_t)cursor_big_endian(cursor, 4);
}

/* A string's bytes without the NULs that Jikes RVM pads it with; NULL if it overruns. */
HOT_INLINE const uint8_t *feed_string(struct cursor *cursor, size_t *length)
{
    *length = cursor_big_endian(cursor, 4);
    const uint8_t *bytes = cursor_take(cursor, *length);
    while (bytes && *length > 0 && bytes[*length - 1] == 0)
        --*length;
    return bytes;
}
