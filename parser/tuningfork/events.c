#include "parser/tuningfork/events.h"

#include "parser/java_text.h"

#include <xxhash.h>

enum {
    SLICE_BYTES = 256 * 1024,
    MOST_EVENT_BYTES = 32 << 20,
    FIRST_EDGES = 1024
};

struct decoder {
    const struct feed *feed;
    struct feed_piece *piece;
    struct batch *batch;
    struct window window;
    struct id_table texts, threads;
    struct event_chunk *chunk;
    uint32_t thread;
    bool has_undefined_type;
    int32_t undefined_type;
};

static uint32_t read_text(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    uint64_t hash = XXH3_64bits(bytes, length);
    uint32_t id = id_table_get(&decoder->texts, hash, (uint32_t)length);
    if (!id) {
        size_t start = decoder->batch->text->len;
        java_text_append_utf8(decoder->batch->text, bytes, length);
        id = batch_end_text(decoder->batch, start);
        id_table_set(&decoder->texts, hash, (uint32_t)length, id);
    }
    return id;
}

/* Returns the cell after the values. */
HOT_INLINE uint64_t *read_values(struct decoder *decoder, struct cursor *cursor,
                                 const struct feed_type *type, uint64_t *cell, size_t stride)
{
    uint32_t unsigned_ints = type->unsigned_ints;
    for (uint32_t i = type->counts[VALUE_INT]; i > 0; i--, cell += stride, unsigned_ints >>= 1) {
        int32_t number = feed_int(cursor);
        *cell = unsigned_ints & 1 ? (uint32_t)number : (uint64_t)(int64_t)number;
    }
    for (uint32_t i = type->counts[VALUE_LONG] + type->counts[VALUE_DOUBLE]; i > 0;
         i--, cell += stride)
        *cell = cursor_big_endian(cursor, 8);
    for (uint32_t i = type->counts[VALUE_STRING]; i > 0; i--, cell += stride) {
        size_t length;
        const uint8_t *bytes = feed_string(cursor, &length);
        *cell = bytes ? read_text(decoder, bytes, length) : 0;
    }
    return cell;
}

HOT_INLINE void note_edge(struct decoder *decoder, const struct feed_type *type, int64_t tick,
                          uint64_t reason)
{
    struct feed_piece *piece = decoder->piece;
    if (G_UNLIKELY(piece->edge_count == piece->edge_capacity)) {
        piece->edge_capacity = MAX(2 * piece->edge_capacity, FIRST_EDGES);
        piece->edges = g_renew(struct edge, piece->edges, piece->edge_capacity);
    }
    piece->edges[piece->edge_count++] = (struct edge){.tick = tick,
                                                      .ordinal = decoder->batch->event_count,
                                                      .timer = type->timer,
                                                      .feedlet = decoder->chunk->feedlet,
                                                      .reason = (uint8_t)MIN(reason, NO_REASON),
                                                      .is_stop = type->is_stop};
}

HOT_INLINE bool read_event(struct decoder *decoder, struct cursor *cursor)
{
    const struct feed *feed = decoder->feed;
    int64_t tick = (int64_t)cursor_big_endian(cursor, 8);
    int32_t id = feed_int(cursor);
    uint32_t number = id_table_get(&feed->type_by_id, (uint32_t)id, 0);
    if (G_UNLIKELY(!number || cursor_failed(cursor))) {
        decoder->has_undefined_type = !cursor_failed(cursor);
        decoder->undefined_type = id;
        return false;
    }
    const struct feed_type *type = &g_array_index(feed->types, struct feed_type, number - 1);
    struct event_block *block = &decoder->batch->blocks[type->layout];
    uint64_t *row = batch_begin_event(decoder->batch, block);
    const size_t stride = block->capacity;
    uint64_t *after = read_values(decoder, cursor, type, row + COLUMN_FIELDS * stride, stride);
    if (G_UNLIKELY(cursor_failed(cursor)))
        return false;
    if (feed->frequency != NANOSECOND_TICKS)
        *after = (uint64_t)tick;
    row[COLUMN_TS * stride] = (uint64_t)feed_time(feed, tick);
    row[COLUMN_THREAD * stride] = decoder->thread;
    if (type->timer != NO_TIMER)
        note_edge(decoder, type, tick, type->has_reason ? row[COLUMN_FIELDS * stride] : NO_REASON);
    batch_end_event(decoder->batch, block);
    decoder->chunk->least_tick = MIN(decoder->chunk->least_tick, tick);
    decoder->chunk->greatest_tick = MAX(decoder->chunk->greatest_tick, tick);
    return true;
}

/* Returns how many of the bytes were whole events. */
static size_t read_slice(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    struct cursor cursor = cursor_over(bytes, length);
    const uint8_t *done = bytes;
    while (done < cursor.end && read_event(decoder, &cursor))
        done = cursor.at;
    return (size_t)(done - bytes);
}

/* A chunk can be of any size, so it is read in slices. Returns where its whole events end. */
static uint64_t read_slices(struct decoder *decoder, uint64_t offset, uint64_t end)
{
    for (size_t wanted = SLICE_BYTES; offset < end && wanted <= MOST_EVENT_BYTES;) {
        size_t length = MIN(wanted, end - offset);
        const uint8_t *bytes = window_at(&decoder->window, offset, length, decoder->feed->length);
        size_t taken = bytes ? read_slice(decoder, bytes, length) : 0;
        bool is_last = offset + length == end;
        offset += taken;
        if (is_last || decoder->has_undefined_type)
            break;
        if (taken == 0)
            wanted *= 2;
    }
    return offset;
}

static void read_chunk(struct decoder *decoder, struct event_chunk *chunk)
{
    const struct feed *feed = decoder->feed;
    decoder->chunk = chunk;
    decoder->has_undefined_type = false;
    decoder->thread = id_table_get(&decoder->threads, chunk->feedlet, 0);
    if (!decoder->thread) {
        decoder->thread = feed_add_thread(feed, decoder->batch, chunk->feedlet);
        id_table_set(&decoder->threads, chunk->feedlet, 0, decoder->thread);
    }
    chunk->least_tick = INT64_MAX;
    chunk->greatest_tick = INT64_MIN;
    uint64_t end = read_slices(decoder, chunk->chunk.start + EVENTS_HEADER_BYTES, chunk->chunk.end);
    chunk->edges_end = decoder->piece->edge_count;
    chunk->is_cut = end < chunk->chunk.end;
    if (decoder->has_undefined_type)
        source_damage(feed->source, decoder->batch, end,
                      "event type %d is never defined; the rest of the chunk was skipped",
                      decoder->undefined_type);
    else if (chunk->chunk.end - end > MOST_EVENT_BYTES)
        source_damage(feed->source, decoder->batch, end,
                      "an event passes the limit of 32 MiB; the rest of the chunk was skipped");
    else if (chunk->is_cut)
        source_damage(feed->source, decoder->batch, end,
                      "an event overruns its chunk; the events before it were kept");
}

void events_decode(const struct feed *feed, struct feed_piece *piece, struct batch *batch)
{
    struct decoder decoder = {feed, piece, batch,
                              .window = {.source = feed->source, .read_ahead = SLICE_BYTES}};
    for (unsigned i = 0; i < piece->chunks->len; i++)
        read_chunk(&decoder, &g_array_index(piece->chunks, struct event_chunk, i));
    batch_flush(batch);
    window_clear(&decoder.window);
    id_table_clear(&decoder.texts);
    id_table_clear(&decoder.threads);
}

static void skip_values(struct cursor *cursor, const struct feed_type *type)
{
    const uint32_t *counts = type->counts;
    cursor_take(cursor, 4 * (uint64_t)counts[VALUE_INT] +
                            8 * ((uint64_t)counts[VALUE_LONG] + counts[VALUE_DOUBLE]));
    size_t length;
    for (uint32_t i = counts[VALUE_STRING]; i > 0; i--)
        feed_string(cursor, &length);
}

bool events_are_defined(const struct feed *feed, const struct event_chunk *chunk)
{
    if (!g_array_index(feed->feedlets, struct feed_feedlet, chunk->feedlet).name)
        return false;
    uint64_t start = chunk->chunk.start + EVENTS_HEADER_BYTES;
    size_t length = MIN(chunk->chunk.end - start, MOST_EVENT_BYTES);
    g_autofree uint8_t *bytes = source_load(feed->source, start, length);
    for (struct cursor cursor = cursor_over(bytes, bytes ? length : 0); cursor_left(&cursor) > 0;) {
        cursor_take(&cursor, sizeof(int64_t));
        uint32_t number = id_table_get(&feed->type_by_id, (uint32_t)feed_int(&cursor), 0);
        if (!number)
            return cursor_failed(&cursor);
        skip_values(&cursor, &g_array_index(feed->types, struct feed_type, number - 1));
    }
    return true;
}
