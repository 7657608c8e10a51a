/*
 * The bytes of one file, readable at any offset from any thread. A pipe or a member of an archive
 * is spooled to a scratch file as far as it has been asked for, so that readers need
 * only one way to read.
 */
#pragma once

#include "parser/batch.h"
#include "parser/error.h"
#include "parser/id_table.h"

#include <sys/types.h>

/* Bytes that can be read only once, in order. `read` returns 0 at the end and -1 on an error. */
struct stream {
    ssize_t (*read)(struct stream *stream, uint8_t *buffer, size_t size, GError **error);
};

struct source {
    char *name;             /* for messages */
    int descriptor;         /* negative for a stream */
    struct scratch *spool;  /* NULL for a file */
    struct id_table prints; /* how often each has been given */
    uint64_t length;        /* readable so far */
    struct stream *stream;  /* gives the rest; NULL once there is no more */
    GError *stream_error;   /* why the stream ended early */

    /* For one that is followed. These and `length` change only while its reader waits. */
    bool is_growing;    /* what is cut short at its end may yet become whole */
    bool is_quiet;      /* it has not grown for SOURCE_PATIENCE, so nothing should be held back */
    uint64_t discarded; /* the bytes before this can no longer be read */
    uint64_t searched;  /* no format's first record lies before this */
};

/* How long a reader may keep a record back for the sake of bytes that could add to it. */
#define SOURCE_PATIENCE (2 * G_TIME_SPAN_SECOND)

/* Takes over `descriptor`, which is a regular file of `length` bytes. */
struct source *source_new_file(const char *name, int descriptor, uint64_t length);

/* Borrows `stream` until source_detach(). */
struct source *source_new_stream(const char *name, struct stream *stream);
void source_detach(struct source *source);

struct source *source_ref(struct source *source);
void source_unref(struct source *source);

/* Makes the bytes before `end` readable, and returns how many of them exist. One thread only. */
uint64_t source_extend(struct source *source, uint64_t end);

/* Spools one read's worth of the stream. source_extend() does not while the source is growing. */
void source_pull(struct source *source);

/* Gives back the room that a spool's bytes before `offset` take. */
void source_discard(struct source *source, uint64_t offset);

/* Returns the number of bytes read, which is short only at the end or if the file has shrunk. */
size_t source_read(const struct source *source, uint64_t offset, uint8_t *buffer, size_t size);

/* A copy of the bytes with slack for a cursor, or NULL if they are not all there. */
uint8_t *source_load(const struct source *source, uint64_t offset, size_t size);

/*
 * What a chunk has in common with its copies in other files, even with one that is cut short. Its
 * header, which a JVM rewrites, ends at `body`. Copies within this source get different prints.
 */
uint64_t source_print_chunk(struct source *source, uint64_t body, uint64_t end, int64_t start_ts);

/* Adds "app.jfr: byte 4096: ..." to the batch's damage. */
void source_damage(const struct source *source, struct batch *batch, uint64_t offset,
                   const char *format, ...) G_GNUC_PRINTF(4, 5);

/* A buffer that slides over a source, for one thread. */
struct window {
    const struct source *source;
    uint8_t *bytes;
    uint64_t offset; /* of bytes[0] */
    size_t length, capacity;
    size_t read_ahead;
};

const uint8_t *window_refill(struct window *window, uint64_t offset, size_t size, uint64_t limit);
void window_clear(struct window *window);

/*
 * The `size` bytes at `offset`, with slack for a cursor, until the next call; NULL if they are not
 * all there. Reads ahead, but not past `limit`.
 */
static inline const uint8_t *window_at(struct window *window, uint64_t offset, size_t size,
                                       uint64_t limit)
{
    if (G_LIKELY(offset >= window->offset && offset - window->offset + size <= window->length))
        return window->bytes + (offset - window->offset);
    return window_refill(window, offset, size, limit);
}

typedef struct source Source;
typedef struct window Window;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Window, window_clear)
