#include "parser/live/tail.h"

#include "parser/text/piece.h"

#include <fcntl.h>
#include <unistd.h>

/* A pipe is drained in one poll for as long as its writer keeps up, within these bounds. */
#define LONGEST_DRAINING (50 * G_TIME_SPAN_MILLISECOND)

enum {
    REFILL_MILLISECONDS = 2,
    SPOOL_BYTES = 8 << 20,               /* that have been read are kept, at most */
    UNRECOGNISED_SPOOL_BYTES = 64 << 20, /* may come before the first record */
    LEAST_PROBED_BYTES = 20,
    SNIFFED_BYTES = 512,
    SEARCH_OVERLAP = 8192
};

struct sample sample_take(const struct source *source, uint64_t end)
{
    struct sample sample = {.offset = end - MIN(end, TAIL_SAMPLE_BYTES)};
    sample.length = source_read(source, sample.offset, sample.bytes, end - sample.offset);
    return sample;
}

static bool sample_is_in(const struct sample *sample, int descriptor)
{
    uint8_t bytes[TAIL_SAMPLE_BYTES];
    return pread(descriptor, bytes, sample->length, (off_t)sample->offset) ==
               (ssize_t)sample->length &&
           memcmp(bytes, sample->bytes, sample->length) == 0;
}

static void take_head(struct tail *tail)
{
    tail->head = sample_take(tail->source, MIN(tail->source->length, TAIL_SAMPLE_BYTES));
}

struct tail *tail_open(const char *path, const struct type_mask *mask, GError **error)
{
    struct tail *tail = g_new(struct tail, 1);
    *tail = (struct tail){.path = g_strdup(path),
                          .pipe = pipe_unopened(NULL),
                          .mask = mask,
                          .changed_at = g_get_monotonic_time(),
                          .needs_step = true};
    tail->source = input_open_source(path, &tail->pipe, error);
    if (!tail->source) {
        tail_close(tail);
        return NULL;
    }
    tail->source->is_growing = true;
    if (!tail_is_pipe(tail) && fstat(tail->source->descriptor, &tail->status) == 0) {
        const struct timespec *mtime = &tail->status.st_mtim;
        double age = (double)g_get_real_time() - (double)mtime->tv_sec * G_USEC_PER_SEC -
                     (double)mtime->tv_nsec / 1000;
        tail->changed_at -= (int64_t)CLAMP(age, 0, G_TIME_SPAN_DAY);
        tail->source->length = (uint64_t)tail->status.st_size;
        take_head(tail);
    }
    return tail;
}

void tail_close(struct tail *tail)
{
    g_clear_pointer(&tail->reader, reader_close);
    g_clear_pointer(&tail->whole, input_close);
    g_clear_pointer(&tail->source, source_unref);
    pipe_clear(&tail->pipe);
    g_free(tail->path);
    g_free(tail);
}

static void trim_spool(struct tail *tail)
{
    struct source *source = tail->source;
    uint64_t unneeded = tail->reader ? tail->reader->offset : source->searched;
    if (unneeded > source->discarded + (tail->reader ? SPOOL_BYTES : UNRECOGNISED_SPOOL_BYTES))
        source_discard(source, unneeded);
}

static enum tail_change poll_pipe(struct tail *tail, int64_t now)
{
    struct source *source = tail->source;
    uint64_t known = source->length;
    trim_spool(tail);
    while (source->stream && source->length - known < SPOOL_BYTES &&
           g_get_monotonic_time() - now < LONGEST_DRAINING &&
           pipe_is_ready(&tail->pipe, source->length > known ? REFILL_MILLISECONDS : 0))
        source_pull(source);
    if (!source->stream)
        tail_end(tail);
    return source->length > known ? TAIL_GREW : TAIL_SAME;
}

static enum tail_change poll_file(struct tail *tail)
{
    struct source *source = tail->source;
    struct stat known = tail->status;
    if (fstat(source->descriptor, &tail->status) != 0 ||
        (tail->status.st_size == known.st_size && has_same_mtime(&tail->status, &known)))
        return TAIL_SAME;
    if (tail->status.st_size < known.st_size || !sample_is_in(&tail->latest, source->descriptor))
        return TAIL_LOST_BYTES;
    source->length = (uint64_t)tail->status.st_size;
    take_head(tail);
    return TAIL_GREW;
}

enum tail_change tail_poll(struct tail *tail, int64_t now)
{
    struct source *source = tail->source;
    if (!source->is_growing)
        return TAIL_SAME;
    nlink_t links = tail->status.st_nlink;
    enum tail_change change = tail_is_pipe(tail) ? poll_pipe(tail, now) : poll_file(tail);
    /* One that has just been removed is given time to be replaced. */
    if (change != TAIL_SAME || tail->status.st_nlink != links)
        tail->changed_at = now;
    bool is_quiet = now - tail->changed_at >= SOURCE_PATIENCE;
    tail->needs_step |= is_quiet != source->is_quiet || now - tail->changed_at <= MTIME_GRAIN;
    source->is_quiet = is_quiet;
    return change;
}

void tail_end(struct tail *tail)
{
    tail->source->is_growing = false;
    tail->needs_step = true;
    source_detach(tail->source);
}

void tail_leave(struct tail *tail)
{
    tail->source->length = tail->reader ? tail->reader->offset : 0;
    tail_end(tail);
}

bool tail_end_in_copy(struct tail *tail, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool is_copy = tail->latest.length > 0 && sample_is_in(&tail->latest, descriptor) &&
                   fstat(descriptor, &status) == 0;
    if (is_copy) {
        close(tail->source->descriptor);
        tail->source->descriptor = descriptor;
        tail->source->length = (uint64_t)status.st_size;
        tail_end(tail);
    } else {
        close(descriptor);
    }
    return is_copy;
}

/* A log that was truncated under its writer starts with NULs; an archive has them further on. */
static bool is_binary(struct source *source)
{
    struct piece piece = piece_before_first(source, NULL);
    uint8_t head[SNIFFED_BYTES];
    size_t length = source_read(source, 0, head, MIN(source->length, sizeof head));
    piece.end = length;
    return piece.encoding == ENCODING_UTF8 && length > 0 &&
           (piece_is_binary(source, &piece) || (head[0] && memchr(head, 0, length)));
}

static void read_as_whole(struct tail *tail)
{
    g_clear_pointer(&tail->reader, reader_close);
    tail->source->is_growing = false;
    tail->whole = input_over(tail->source, tail->mask);
}

/* Leaves a reader or a whole input, unless more bytes are needed to tell. */
static void recognise(struct tail *tail)
{
    struct source *source = tail->source;
    if (!source->is_growing) {
        read_as_whole(tail);
        return;
    }
    if (source->length < LEAST_PROBED_BYTES || tail_is_part(tail))
        return;
    tail->reader = reader_open(source, tail->mask);
    if (tail->reader && tail->reader->format->can_grow)
        return;
    if (!tail->reader && !is_binary(source)) {
        tail->reader = reader_search(source, tail->mask);
        source->searched = (source->length - MIN(source->length, SEARCH_OVERLAP)) / 2 * 2;
    } else if (tail_is_pipe(tail) || source->is_quiet) {
        read_as_whole(tail);
    } else {
        g_clear_pointer(&tail->reader, reader_close);
    }
}

static enum step step_reader(struct tail *tail, struct batch *batch, struct task **task,
                             GError **error)
{
    struct reader *reader = tail->reader;
    enum step step = input_step_reader(reader, batch, task, error);
    if (step == STEP_WAITING && !tail_is_pipe(tail) &&
        reader->offset != tail->latest.offset + tail->latest.length)
        tail->latest = sample_take(tail->source, reader->offset);
    return step;
}

enum step tail_step(struct tail *tail, struct batch *batch, struct task **task, GError **error)
{
    batch->reader = tail->number;
    if (!tail->reader && !tail->whole)
        recognise(tail);
    struct supply *supply = tail->whole ? input_supply(tail->whole) : NULL;
    enum step step = STEP_WAITING;
    if (supply)
        step = supply->step(supply, batch, task, error);
    else if (tail->reader)
        step = step_reader(tail, batch, task, error);
    tail->needs_step = step != STEP_WAITING;
    return step;
}

const char *tail_format(const struct tail *tail)
{
    if (tail->whole)
        return input_supply(tail->whole)->format;
    return tail->reader ? tail->reader->format->name : NULL;
}

uint64_t tail_offset(const struct tail *tail)
{
    if (tail->whole)
        return input_supply(tail->whole)->offset;
    return tail->reader ? tail->reader->offset : 0;
}
