/* Walks from chunk to chunk, and cuts each into tasks. */
#include "parser/jfr_legacy/reader.h"

#include "parser/jfr/reader.h"
#include "parser/jfr_legacy/events.h"

#include <inttypes.h>

enum {
    TASK_BYTES = 16 << 20,
    METADATA_SIZE_LIMIT = 16 << 20,
    SEARCH_STEP = 64 << 10
};

static const uint8_t signature[] = {'F', 'L', 'R', 0, 0, 0, 0, 9};

struct legacy_reader {
    struct reader reader;
    struct legacy_chunk *chunk; /* being cut into tasks */
    bool has_met_bad_metadata;
};

static bool probe(const uint8_t *head, size_t length)
{
    return length >= sizeof signature && memcmp(head, signature, sizeof signature) == 0;
}

/* `bytes` has the length of a signature. */
static const struct format *format_of(const uint8_t *bytes)
{
    const size_t major = sizeof JFR_MAGIC + 1; /* the place of its low byte */
    if (probe(bytes, sizeof signature))
        return &jfr_legacy_format;
    bool is_later =
        memcmp(bytes, signature, major) == 0 && (bytes[major] == 1 || bytes[major] == 2);
    return is_later ? &jfr_format : NULL;
}

const struct format *jfr_format_at(struct source *source, uint64_t offset)
{
    uint8_t bytes[sizeof signature];
    source_extend(source, offset + sizeof bytes);
    return source_read(source, offset, bytes, sizeof bytes) == sizeof bytes ? format_of(bytes)
                                                                            : NULL;
}

/* The first signature of any format from `offset` on; else the end of the source. */
static uint64_t find_chunk(struct source *source, uint64_t offset)
{
    g_auto(Window) window = {.source = source};
    for (size_t step = 2 * sizeof signature;; step = MIN(2 * step, SEARCH_STEP)) {
        uint64_t end = source_extend(source, offset + step);
        const uint8_t *bytes = end > offset ? window_at(&window, offset, end - offset, end) : NULL;
        for (size_t at = 0; bytes && at + sizeof signature <= end - offset; at++)
            if (bytes[at] == signature[0] && format_of(bytes + at))
                return offset + at;
        if (!bytes || end < offset + step)
            return MAX(end, offset);
        offset = end - sizeof signature;
    }
}

static bool holds(struct source *source, uint64_t end)
{
    return source_extend(source, end) == end;
}

/* Many false headers may point at one record, so bad ones after the first are stepped over. */
static const char *read_metadata(struct legacy_reader *legacy, uint64_t offset, uint64_t *resume)
{
    struct source *source = legacy->reader.source;
    g_auto(Window) window = {.source = source};
    struct legacy_record record;
    if (!legacy_record_at(&window, offset, offset + METADATA_SIZE_LIMIT, &record) ||
        record.type != LEGACY_METADATA_RECORD)
        return "the chunk's metadata is damaged or larger than 16 MiB";
    if (!holds(source, offset + record.size))
        return "the file is cut short inside a chunk's metadata";
    const uint8_t *bytes = window_at(&window, offset, record.size, offset + record.size);
    if (bytes)
        legacy->chunk = legacy_chunk_new(source, legacy->reader.offset, offset,
                                         legacy_record_body(bytes, &record));
    if (legacy->chunk)
        return NULL;
    if (legacy->has_met_bad_metadata)
        *resume = offset + record.size;
    legacy->has_met_bad_metadata = true;
    return "the chunk's metadata is damaged or declares too much";
}

/* Opens the chunk at the reader's offset, or says why not, and where to look for the next. */
static const char *open_chunk(struct legacy_reader *legacy, uint64_t *resume)
{
    struct source *source = legacy->reader.source;
    uint64_t offset = legacy->reader.offset;
    *resume = offset + 1;
    source_extend(source, offset + LEGACY_HEADER_BYTES);
    g_autofree uint8_t *header = source_load(source, offset, LEGACY_HEADER_BYTES);
    if (!header)
        return "the file is cut short inside a chunk's header";
    if (!probe(header, LEGACY_HEADER_BYTES))
        return format_of(header) ? "a chunk of a later JFR format follows; open it without --follow"
                                 : "no chunk starts here";
    struct cursor cursor = cursor_over(header + sizeof signature, sizeof(int64_t));
    int64_t place = legacy_i64(&cursor);
    if (place == 0)
        return "the chunk was never finished, and has no metadata to read its events by";
    if (place < LEGACY_HEADER_BYTES || place > INT64_MAX / 2)
        return "the chunk's header has an impossible offset";
    if (!holds(source, offset + (uint64_t)place + LEGACY_RECORD_HEAD_BYTES))
        return "the file is cut short before a chunk's metadata, which its events are read by";
    return read_metadata(legacy, offset + (uint64_t)place, resume);
}

static void describe_chunk(const struct legacy_chunk *chunk, struct batch *batch)
{
    const struct jfr_header *header = &chunk->clock;
    batch_set_layouts(batch, chunk->types.layouts);
    batch->chunk = (struct chunk_header){
        .start_ts = header->start_ts,
        .end_ts = header->start_ts + header->duration,
        .zone_offset = chunk->zone_offset,
        .clock = CLOCK_WALL,
        .jvm.clock_origin = legacy_moment(chunk, 0),
        /* The only writer of this format that is not a JVM. */
        .producer = chunk->types.names_jvm ? NULL : g_strdup("async-profiler 1"),
        .is_from_agent = !chunk->types.names_jvm,
    };
    batch_add_property(batch, "format version", "0.9");
}

static uint64_t find_task_end(const struct legacy_chunk *chunk, uint64_t offset)
{
    if (chunk->events_end - offset <= TASK_BYTES)
        return chunk->events_end;
    g_auto(Window) window = {.source = chunk->source, .read_ahead = LEGACY_READ_AHEAD};
    struct legacy_record record;
    for (uint64_t stop = offset + TASK_BYTES; offset < stop; offset += record.size)
        if (!legacy_record_at(&window, offset, chunk->events_end, &record))
            return chunk->events_end;
    return offset;
}

static struct task *cut_task(struct legacy_reader *legacy, struct batch *batch)
{
    struct reader *reader = &legacy->reader;
    uint64_t start = reader->offset;
    reader->offset = find_task_end(legacy->chunk, start);
    describe_chunk(legacy->chunk, batch);
    struct task *task = legacy_events_task(legacy->chunk, start, reader->offset, reader->mask);
    if (reader->offset == legacy->chunk->events_end) {
        reader->offset = legacy->chunk->end;
        g_clear_pointer(&legacy->chunk, legacy_chunk_unref);
    }
    return task;
}

static enum step step(struct reader *reader, struct batch *batch, struct task **task,
                      GError **error)
{
    (void)error;
    struct legacy_reader *legacy = (struct legacy_reader *)reader;
    if (!legacy->chunk) {
        uint64_t start = reader->offset;
        if (!holds(reader->source, start + 1))
            return STEP_DONE;
        uint64_t resume = 0;
        const char *fault = open_chunk(legacy, &resume);
        if (!legacy->chunk) {
            reader->offset = find_chunk(reader->source, resume);
            source_damage(reader->source, batch, start, "%s; %" PRIu64 " bytes could not be read",
                          fault, reader->offset - start);
            return STEP_MORE;
        }
        reader->offset += LEGACY_HEADER_BYTES;
        batch->print = source_print_chunk(reader->source, reader->offset, legacy->chunk->end,
                                          legacy->chunk->clock.start_ts);
        batch->starts_chunk = true;
    }
    *task = cut_task(legacy, batch);
    return STEP_MORE;
}

static void close_reader(struct reader *reader)
{
    g_clear_pointer(&((struct legacy_reader *)reader)->chunk, legacy_chunk_unref);
}

const struct format jfr_legacy_format = {
    .name = "jfr",
    .reader_size = sizeof(struct legacy_reader),
    .probe = probe,
    .step = step,
    .close = close_reader,
};
