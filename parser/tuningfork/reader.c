/* After the definitions, pieces of the feed are decoded side by side and then paired in order. */
#include "parser/tuningfork/reader.h"

#include "parser/tuningfork/pairing.h"

/* With the major version, which is 1. */
#define SIGNATURE "\xca\xfe\xfe\xed\x2b\xad\x4d\xfb\0\0\0\1"

enum {
    PIECE_BYTES = 2 << 20
};

struct feed_reader {
    struct reader reader;
    struct feed *feed;
    struct pairing *pairing;
    struct chunk_walk walk;
    bool has_ended;
};

struct feed_task {
    struct task task;
    struct feed *feed;
    struct pairing *pairing;
    struct feed_piece piece; /* without chunks in the last task */
};

static bool probe(const uint8_t *head, size_t length)
{
    return length >= FEED_HEADER_BYTES && memcmp(head, SIGNATURE, sizeof SIGNATURE - 1) == 0;
}

static void decode(struct task *base, struct batch *batch)
{
    struct feed_task *task = (struct feed_task *)base;
    feed_begin_batch(task->feed, batch);
    events_decode(task->feed, &task->piece, batch);
}

static bool finish(struct task *base, struct batch *batch)
{
    struct feed_task *task = (struct feed_task *)base;
    if (task->piece.chunks->len > 0) {
        pairing_add(task->pairing, &task->piece, batch);
        return false;
    }
    if (batch->layouts->len == 0)
        feed_begin_batch(task->feed, batch);
    return pairing_end(task->pairing, batch);
}

static void free_task(struct task *base)
{
    struct feed_task *task = (struct feed_task *)base;
    g_array_unref(task->piece.chunks);
    g_free(task->piece.edges);
    pairing_unref(task->pairing);
    feed_unref(task->feed);
    g_free(task);
}

/* The first batch has every feedlet, so that those without events are known too. */
static void begin(struct feed_reader *reader, struct batch *batch)
{
    struct feed *feed = reader->feed = feed_survey(reader->reader.source, batch);
    reader->pairing = pairing_new(feed);
    reader->walk = (struct chunk_walk){feed->source, FEED_HEADER_BYTES, .length = feed->length};
    feed_begin_batch(feed, batch);
    batch->starts_chunk = true;
    for (uint32_t feedlet = 0; feedlet < feed->feedlets->len; feedlet++)
        feed_add_thread(feed, batch, feedlet);
}

static GArray *cut_piece(struct feed_reader *reader)
{
    GArray *chunks = g_array_new(false, false, sizeof(struct event_chunk));
    uint64_t end = reader->walk.offset + PIECE_BYTES;
    struct event_chunk next = {0};
    while ((reader->walk.offset < end || chunks->len == 0) &&
           chunk_walk_next(&reader->walk, &next.chunk)) {
        uint32_t number =
            id_table_get(&reader->feed->feedlet_by_id, (uint32_t)next.chunk.feedlet, 0);
        next.feedlet = number - 1;
        if (next.chunk.type == FEED_EVENTS && number)
            g_array_append_val(chunks, next);
    }
    return chunks;
}

static enum step step(struct reader *base, struct batch *batch, struct task **task,
                      G_GNUC_UNUSED GError **error)
{
    struct feed_reader *reader = (struct feed_reader *)base;
    if (reader->has_ended)
        return STEP_DONE;
    if (!reader->feed) {
        begin(reader, batch);
        return STEP_MORE;
    }
    struct feed_task *next = g_new(struct feed_task, 1);
    *next = (struct feed_task){.task = {.decode = decode, .finish = finish, .free = free_task},
                               .feed = feed_ref(reader->feed),
                               .pairing = pairing_ref(reader->pairing),
                               .piece = {.chunks = cut_piece(reader)}};
    reader->has_ended = next->piece.chunks->len == 0;
    base->offset = reader->walk.offset;
    *task = &next->task;
    return STEP_MORE;
}

static void close_reader(struct reader *base)
{
    struct feed_reader *reader = (struct feed_reader *)base;
    g_clear_pointer(&reader->pairing, pairing_unref);
    g_clear_pointer(&reader->feed, feed_unref);
}

const struct format tuningfork_format = {
    .name = "tuningfork",
    .reader_size = sizeof(struct feed_reader),
    .probe = probe,
    .step = step,
    .close = close_reader,
};
