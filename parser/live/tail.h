/* One file or pipe that is being followed, with the reader that has got so far in it. */
#pragma once

#include "parser/input.h"

#include <sys/stat.h>

enum {
    TAIL_SAMPLE_BYTES = 256
};

/* Some bytes of a file, by which to know it again. */
struct sample {
    uint64_t offset;
    size_t length;
    uint8_t bytes[TAIL_SAMPLE_BYTES];
};

/* Up to TAIL_SAMPLE_BYTES that end at `end`. */
struct sample sample_take(const struct source *source, uint64_t end);

struct tail {
    char *path;
    struct source *source;
    struct pipe pipe;
    const struct type_mask *mask;
    struct reader *reader; /* NULL until the format is known */
    struct input *whole;   /* instead, for what cannot be read as it grows, such as an archive */
    struct stat status;    /* as last polled */
    struct sample head;    /* its first bytes */
    struct sample latest;  /* the last that were read */
    int64_t changed_at;    /* monotonic time */
    bool needs_step;
    uint32_t number; /* for batch.reader */
};

/* Borrows `mask`. */
struct tail *tail_open(const char *path, const struct type_mask *mask, GError **error);
void tail_close(struct tail *tail);

enum tail_change {
    TAIL_SAME,
    TAIL_GREW,
    TAIL_LOST_BYTES /* some that were read are gone or changed; it must be ended */
};

/* Looks for new bytes, and sets needs_step. Only while the reader waits, as for all below. */
enum tail_change tail_poll(struct tail *tail, int64_t now);

/* No more will come: what is there is read as the end of a file. */
void tail_end(struct tail *tail);

/* The same, leaving out what the reader has not taken. */
void tail_leave(struct tail *tail);

/* Ends a file that has lost bytes with the rest of `path`, if that is a copy made beforehand. */
bool tail_end_in_copy(struct tail *tail, const char *path);

/* As format.step. Fails at the end if the file is no trace. */
enum step tail_step(struct tail *tail, struct batch *batch, struct task **task, GError **error);

/* NULL while it is not known. */
const char *tail_format(const struct tail *tail);
uint64_t tail_offset(const struct tail *tail);

static inline bool tail_is_pipe(const struct tail *tail)
{
    return tail->pipe.descriptor >= 0;
}

/* JDK 11 renames a chunk once it is whole. Until then its header holds whatever was in a buffer. */
static inline bool tail_is_part(const struct tail *tail)
{
    return g_str_has_suffix(tail->path, ".part");
}

static inline bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static inline bool has_same_mtime(const struct stat *one, const struct stat *other)
{
    return one->st_mtim.tv_sec == other->st_mtim.tv_sec &&
           one->st_mtim.tv_nsec == other->st_mtim.tv_nsec;
}

/* Times of change are coarse, so for this long after one another may not show. */
#define MTIME_GRAIN (50 * G_TIME_SPAN_MILLISECOND)
