/* After the definitions, pieces of the feed are decoded side by side and then paired in order. */
#include "parser/tuningfork/reader.h"

#include "parser/tuningfork/pairing.h"
#include "parser/tuningfork/survey.h"

/* With the major version, which is 1. */
#define SIGNATURE "\xca\xfe\xfe\xed\x2b\xad\x4d\xfb\0\0\0\1"

enum {
    PIECE_BYTES = 2 << 20
};

/* How often a growing feed's edges are paired across feedlets. Each waits for a whole interval. */
#define PAIRING_INTERVAL G_TIME_SPAN_SECOND

struct feed_reader {
    struct reader reader;
    struct feed *feed;
    struct survey *survey;
    struct pairing *pairing;
    struct chunk_walk walk;
    bool is_surveyed; /* since it last waited */
    bool has_ended;
    int64_t paired_at;  /* monotonic times; 0 for none */
    int64_t held_since; /* the next chunk has been waiting for its definitions */
    bool was_quiet;     /* when it last paired */
};

enum duty {
    DUTY_DECODE,
    DUTY_CATCH_UP,
    DUTY_CATCH_UP_FULLY,
    DUTY_END
};

struct feed_task {
    struct task task;
    struct feed *feed;
    struct pairing *pairing;
    enum duty duty;
    struct feed_piece piece; /* has chunks only to decode */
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
    if (task->duty == DUTY_DECODE) {
        pairing_add(task->pairing, &task->piece, batch);
        return false;
    }
    if (batch->layouts->len == 0)
        feed_begin_batch(task->feed, batch);
    if (task->duty == DUTY_END)
        return pairing_end(task->pairing, batch);
    return pairing_catch_up(task->pairing, task->duty == DUTY_CATCH_UP_FULLY, batch);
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

/* A batch with news of feedlets has them all, so that those without events are known too. */
static void survey(struct feed_reader *reader, struct batch *batch)
{
    if (!reader->feed) {
        reader->feed = feed_new(reader->reader.source);
        reader->survey = survey_new(reader->feed);
        reader->walk = (struct chunk_walk){reader->reader.source, .offset = FEED_HEADER_BYTES};
    }
    struct feed *feed = reader->feed;
    bool has_news = survey_catch_up(reader->survey, batch);
    reader->is_surveyed = true;
    reader->walk.length = feed->length;
    bool is_growing = feed->source->is_growing;
    if (!survey_has_begun(reader->survey) || (reader->pairing && !has_news && is_growing))
        return;
    feed_begin_batch(feed, batch);
    batch->starts_chunk = !reader->pairing;
    if (batch->starts_chunk && !is_growing)
        batch->print = source_print_chunk(feed->source, 0, feed->length, feed->start_ts);
    for (uint32_t feedlet = 0; feedlet < feed->feedlets->len; feedlet++)
        if (!is_growing || g_array_index(feed->feedlets, struct feed_feedlet, feedlet).name)
            feed_add_thread(feed, batch, feedlet);
    if (!reader->pairing)
        reader->pairing = pairing_new(feed);
}

/* Definitions can be written after the events that use them, so those wait a little. */
static bool must_hold(struct feed_reader *reader, const struct event_chunk *chunk)
{
    const struct source *source = reader->reader.source;
    if (!source->is_growing || source->is_quiet || events_are_defined(reader->feed, chunk))
        return false;
    int64_t now = g_get_monotonic_time();
    reader->held_since = reader->held_since ? reader->held_since : now;
    return now - reader->held_since < SOURCE_PATIENCE;
}

static GArray *cut_piece(struct feed_reader *reader)
{
    GArray *chunks = g_array_new(false, false, sizeof(struct event_chunk));
    uint64_t end = reader->walk.offset + PIECE_BYTES;
    struct event_chunk next = {0};
    for (uint64_t offset = reader->walk.offset;
         (offset < end || chunks->len == 0) && chunk_walk_next(&reader->walk, &next.chunk);
         offset = reader->walk.offset) {
        uint32_t number =
            id_table_get(&reader->feed->feedlet_by_id, (uint32_t)next.chunk.feedlet, 0);
        next.feedlet = number - 1;
        if (next.chunk.type != FEED_EVENTS || !number)
            continue;
        if (must_hold(reader, &next)) {
            reader->walk.offset = offset;
            return chunks;
        }
        g_array_append_val(chunks, next);
    }
    if (reader->walk.offset >= reader->walk.length)
        reader->held_since = 0;
    return chunks;
}

/* What is left to do once there is nothing to decode. False if that is to wait. */
static bool choose_duty(struct feed_reader *reader, enum duty *duty)
{
    const struct source *source = reader->reader.source;
    int64_t now = g_get_monotonic_time();
    reader->has_ended = !source->is_growing;
    *duty = source->is_quiet ? DUTY_CATCH_UP_FULLY : DUTY_CATCH_UP;
    *duty = reader->has_ended ? DUTY_END : *duty;
    bool is_due =
        source->is_quiet ? !reader->was_quiet : now - reader->paired_at >= PAIRING_INTERVAL;
    reader->was_quiet = source->is_quiet;
    reader->paired_at = is_due ? now : reader->paired_at;
    return is_due || reader->has_ended;
}

/* NULL if there is nothing to do for now. */
static struct task *cut_task(struct feed_reader *reader)
{
    g_autoptr(GArray) chunks = cut_piece(reader);
    enum duty duty = DUTY_DECODE;
    reader->reader.offset = reader->walk.offset;
    if (chunks->len == 0 && !choose_duty(reader, &duty))
        return NULL;
    struct feed_task *task = g_new(struct feed_task, 1);
    *task = (struct feed_task){.task = {.decode = decode, .finish = finish, .free = free_task},
                               .feed = feed_ref(reader->feed),
                               .pairing = pairing_ref(reader->pairing),
                               .duty = duty,
                               .piece = {.chunks = g_steal_pointer(&chunks)}};
    return &task->task;
}

static enum step step(struct reader *base, struct batch *batch, struct task **task,
                      G_GNUC_UNUSED GError **error)
{
    struct feed_reader *reader = (struct feed_reader *)base;
    if (reader->has_ended)
        return STEP_DONE;
    if (!reader->is_surveyed) {
        survey(reader, batch);
        return STEP_MORE;
    }
    *task = reader->pairing ? cut_task(reader) : NULL;
    reader->is_surveyed = *task != NULL;
    return *task ? STEP_MORE : STEP_WAITING;
}

static void close_reader(struct reader *base)
{
    struct feed_reader *reader = (struct feed_reader *)base;
    g_clear_pointer(&reader->pairing, pairing_unref);
    g_clear_pointer(&reader->survey, survey_free);
    g_clear_pointer(&reader->feed, feed_unref);
}

const struct format tuningfork_format = {
    .name = "tuningfork",
    .reader_size = sizeof(struct feed_reader),
    .can_grow = true,
    .probe = probe,
    .step = step,
    .close = close_reader,
};
