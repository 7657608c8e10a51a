#include "parser/tuningfork/chunks.h"

#include <inttypes.h>

#define MAGIC "\xde\xad\xbe\xef\xca\xfe\xba\xbe"

enum {
    MAGIC_BYTES = 8,
    CHUNK_HEADER_BYTES = 16,
    PEEK_BYTES = CHUNK_HEADER_BYTES + EVENTS_HEADER_BYTES + 8,
    SEARCH_BYTES = 4096
};

/* The place of the first magic that starts before `limit`, or else `limit`. */
static uint64_t find_magic(const struct source *source, uint64_t offset, uint64_t limit)
{
    uint8_t bytes[SEARCH_BYTES + MAGIC_BYTES - 1];
    for (; offset < limit; offset += SEARCH_BYTES) {
        size_t length = source_read(source, offset, bytes, sizeof bytes);
        const uint8_t *found = memmem(bytes, length, MAGIC, MAGIC_BYTES);
        if (found)
            return MIN(offset + (uint64_t)(found - bytes), limit);
    }
    return limit;
}

/* Whether a chunk, or as much of one as the file has, starts there. */
static bool is_boundary(const struct chunk_walk *walk, uint64_t offset)
{
    uint8_t bytes[MAGIC_BYTES];
    return offset <= walk->length &&
           memcmp(bytes, MAGIC, source_read(walk->source, offset, bytes, sizeof bytes)) == 0;
}

static void skip_to(struct chunk_walk *walk, uint64_t offset, const char *cause)
{
    if (walk->told)
        source_damage(walk->source, walk->told, walk->offset, "%s; %" PRIu64 " bytes were skipped",
                      cause, offset - walk->offset);
    walk->offset = offset;
}

static void skip_tail(struct chunk_walk *walk)
{
    walk->tail_bytes = walk->length - walk->offset;
    skip_to(walk, walk->length,
            "the last chunk is unfinished, as the JVM still runs or was killed");
}

static void read_header(const struct chunk_walk *walk, struct feed_chunk *chunk)
{
    uint8_t bytes[PEEK_BYTES + CURSOR_SLACK] = {0};
    source_read(walk->source, walk->offset, bytes, PEEK_BYTES);
    struct cursor cursor = cursor_over(bytes + MAGIC_BYTES, PEEK_BYTES - MAGIC_BYTES);
    chunk->start = walk->offset + CHUNK_HEADER_BYTES;
    chunk->end = chunk->start + cursor_big_endian(&cursor, 4);
    chunk->type = (uint32_t)feed_int(&cursor);
    chunk->feedlet = feed_int(&cursor);
    chunk->sequence = feed_int(&cursor);
    chunk->first_tick = (int64_t)cursor_big_endian(&cursor, 8);
}

/* A length that leads to no chunk is believed only if it passes over none. */
static bool accept(struct chunk_walk *walk, const struct feed_chunk *chunk)
{
    uint64_t limit = MIN(chunk->end, walk->length);
    uint64_t next =
        is_boundary(walk, chunk->end) ? limit : find_magic(walk->source, chunk->start, limit);
    if (next < limit)
        skip_to(walk, next, "a chunk has a wrong length");
    else if (chunk->end > walk->length)
        skip_tail(walk);
    else if (chunk->type == FEED_EVENTS && chunk->end - chunk->start < EVENTS_HEADER_BYTES)
        skip_to(walk, chunk->end, "a chunk of events names no feedlet");
    else
        return true;
    return false;
}

/* Whether bytes that are still to come decide what lies at the walk's offset. */
static bool is_undecided(const struct chunk_walk *walk)
{
    if (walk->offset + CHUNK_HEADER_BYTES > walk->length)
        return true;
    struct feed_chunk chunk;
    read_header(walk, &chunk);
    if (is_boundary(walk, walk->offset) && chunk.end <= walk->length)
        return false;
    return find_magic(walk->source, walk->offset + 1, walk->length) == walk->length;
}

bool chunk_walk_next(struct chunk_walk *walk, struct feed_chunk *chunk)
{
    while (walk->offset < walk->length && !(walk->may_grow && is_undecided(walk))) {
        if (!is_boundary(walk, walk->offset)) {
            skip_to(walk, find_magic(walk->source, walk->offset, walk->length),
                    "no chunk starts here");
            continue;
        }
        read_header(walk, chunk);
        if (accept(walk, chunk)) {
            walk->offset = chunk->end;
            return true;
        }
    }
    return false;
}
