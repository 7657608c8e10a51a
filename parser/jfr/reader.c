/* Walks from chunk to chunk, and cuts each into tasks. */
#include "parser/jfr/reader.h"

#include "parser/jfr/events.h"

#include <inttypes.h>

enum {
    /* A chunk with more bytes left than the first is cut into tasks of about the second. */
    WHOLE_TASK_BYTES = 32 << 20,
    PART_TASK_BYTES = 16 << 20,
    METADATA_SIZE_LIMIT = 64 << 20,
    SEARCH_STEP = 64 << 10
};

struct jfr_reader {
    struct reader reader;
    struct jfr_chunk *chunk; /* being cut into tasks */
    uint64_t chunk_start;    /* of the latest chunk, sound or not */
    bool follows_live_chunk;
    GBytes *metadata_bytes; /* of the latest metadata, which the next chunk often repeats */
    struct jfr_metadata *metadata;
};

static bool probe(const uint8_t *head, size_t length)
{
    return length >= sizeof JFR_MAGIC && memcmp(head, JFR_MAGIC, sizeof JFR_MAGIC) == 0;
}

static bool read_header(struct source *source, uint64_t offset, struct jfr_header *header)
{
    source_extend(source, offset + JFR_HEADER_BYTES);
    g_autofree uint8_t *bytes = source_load(source, offset, JFR_HEADER_BYTES);
    return bytes && jfr_header_parse(bytes, header);
}

/* Each flush ends with a copy of the chunk's header, whose size reaches just to its own end. */
static bool starts_chunk(const struct jfr_reader *jfr, uint64_t offset)
{
    struct jfr_header header;
    return read_header(jfr->reader.source, offset, &header) && !jfr_header_fault(&header) &&
           jfr->chunk_start + header.size != offset + JFR_HEADER_BYTES;
}

/* The first sound chunk header that starts from `offset` on; else the end of the source. */
static uint64_t find_chunk(const struct jfr_reader *jfr, uint64_t offset)
{
    struct source *source = jfr->reader.source;
    g_auto(Window) window = {.source = source};
    for (;; offset += SEARCH_STEP - sizeof JFR_MAGIC) {
        uint64_t end = source_extend(source, offset + SEARCH_STEP);
        size_t length = end > offset ? end - offset : 0;
        const uint8_t *bytes = window_refill(&window, offset, length, offset + length);
        for (const uint8_t *at = bytes;
             at && (at = memmem(at, length - (size_t)(at - bytes), JFR_MAGIC, sizeof JFR_MAGIC));
             at++) {
            uint64_t found = offset + (size_t)(at - bytes);
            if (starts_chunk(jfr, found))
                return found;
        }
        if (!bytes || length < SEARCH_STEP)
            return end;
    }
}

static bool load_metadata(struct jfr_reader *jfr, const struct jfr_header *header)
{
    g_auto(Window) window = {.source = jfr->reader.source};
    uint64_t offset = jfr->reader.offset + header->metadata_offset;
    uint64_t end = jfr->reader.offset + header->size;
    struct jfr_record record;
    if (!jfr_record_at(&window, offset, end, header->fixed_width, &record) ||
        record.type != JFR_METADATA_RECORD || record.size > METADATA_SIZE_LIMIT)
        return false;
    const uint8_t *bytes = window_at(&window, offset, record.size, end);
    if (!bytes)
        return false;
    struct jfr_cursor cursor = {cursor_over(bytes + record.body, record.size - record.body),
                                header->fixed_width};
    for (int i = 0; i < 3; i++)
        jfr_number(&cursor, JFR_LONG_BYTES); /* start, duration, and an id that proves nothing */
    g_autoptr(GBytes) body = g_bytes_new(cursor.bytes.at, cursor_left(&cursor.bytes));
    if (jfr->metadata && g_bytes_equal(body, jfr->metadata_bytes))
        return true;
    g_clear_pointer(&jfr->metadata, jfr_metadata_unref);
    g_clear_pointer(&jfr->metadata_bytes, g_bytes_unref);
    jfr->metadata = jfr_metadata_read(&cursor);
    jfr->metadata_bytes = g_steal_pointer(&body);
    return jfr->metadata != NULL;
}

/* Opens the chunk at the reader's offset, or says why not. */
static char *open_chunk(struct jfr_reader *jfr)
{
    struct source *source = jfr->reader.source;
    uint64_t offset = jfr->reader.offset;
    struct jfr_header header;
    if (!read_header(source, offset, &header))
        return g_strdup(source->length - offset < JFR_HEADER_BYTES
                            ? "the file is cut short inside a chunk's header"
                            : "no chunk starts here");
    if (jfr_header_fault(&header))
        return g_strdup(jfr_header_fault(&header));
    if (source_extend(source, offset + header.size) < offset + header.size)
        return g_strdup_printf("the file is cut short inside a chunk of %" PRIu64 " bytes",
                               header.size);
    if (!load_metadata(jfr, &header))
        return g_strdup("the chunk's metadata is damaged");
    jfr->chunk = jfr_chunk_new(source, offset, &header, jfr->metadata);
    jfr->reader.offset += JFR_HEADER_BYTES;
    return NULL;
}

static void describe_chunk(const struct jfr_chunk *chunk, struct batch *batch)
{
    const struct jfr_header *header = &chunk->header;
    batch_set_layouts(batch, chunk->metadata->layouts);
    batch->chunk = (struct chunk_header){
        .start_ts = header->start_ts,
        .end_ts = header->start_ts + MAX(header->duration, 0),
        .zone_offset = chunk->metadata->zone_offset,
        .clock = CLOCK_WALL,
        .jvm.clock_origin = CLAMP(jfr_ticks_to_moment(chunk, 0), TS_LEAST, TS_GREATEST),
    };
    g_autofree char *version = g_strdup_printf("%u.%u", header->major, header->minor);
    batch_add_property(batch, "format version", version);
    if (!header->is_finished)
        batch_add_property(batch, "unfinished",
                           "the JVM was still writing; events since its last flush are missing");
}

/* Where the next task ends: at the end of a record, or of the chunk. Checkpoints cost it little. */
static uint64_t find_task_end(const struct jfr_chunk *chunk, uint64_t offset)
{
    uint64_t end = jfr_chunk_end(chunk);
    if (end - offset <= WHOLE_TASK_BYTES)
        return end;
    g_auto(Window) window = {.source = chunk->source, .read_ahead = JFR_READ_AHEAD};
    struct jfr_record record;
    for (uint64_t stop = offset + PART_TASK_BYTES; offset < stop; offset += record.size)
        if (!jfr_record_at(&window, offset, end, chunk->header.fixed_width, &record))
            return end;
    return offset;
}

static struct task *cut_task(struct jfr_reader *jfr, struct batch *batch)
{
    uint64_t start = jfr->reader.offset;
    jfr->reader.offset = find_task_end(jfr->chunk, start);
    describe_chunk(jfr->chunk, batch);
    struct task *task = jfr_events_task(jfr->chunk, start, jfr->reader.offset, jfr->reader.mask);
    if (jfr->reader.offset == jfr_chunk_end(jfr->chunk)) {
        jfr->follows_live_chunk = !jfr->chunk->header.is_finished;
        g_clear_pointer(&jfr->chunk, jfr_chunk_unref);
    }
    return task;
}

static bool check_version(struct source *source, GError **error)
{
    struct jfr_header header;
    if (!read_header(source, 0, &header) || header.major == 1 || header.major == 2)
        return true;
    return fail(error, TINE_ERROR_FAILED, "%s: JFR format %u.%u is not supported (1.x and 2.x are)",
                source->name, header.major, header.minor);
}

static enum step step(struct reader *reader, struct batch *batch, struct task **task,
                      GError **error)
{
    struct jfr_reader *jfr = (struct jfr_reader *)reader;
    if (reader->offset == 0 && !check_version(reader->source, error))
        return STEP_FAILED;
    if (!jfr->chunk) {
        /* Past a live chunk's size lie bytes that the JVM had not yet vouched for. */
        if (jfr->follows_live_chunk)
            reader->offset = find_chunk(jfr, reader->offset);
        jfr->follows_live_chunk = false;
        uint64_t start = jfr->chunk_start = reader->offset;
        if (source_extend(reader->source, start + 1) <= start)
            return STEP_DONE;
        g_autofree char *fault = open_chunk(jfr);
        if (!jfr->chunk) {
            reader->offset = MAX(find_chunk(jfr, start + 1), start + 1);
            source_damage(reader->source, batch, start, "%s; %" PRIu64 " bytes could not be read",
                          fault, reader->offset - start);
            return STEP_MORE;
        }
        batch->starts_chunk = true;
    }
    *task = cut_task(jfr, batch);
    return STEP_MORE;
}

static void close_reader(struct reader *reader)
{
    struct jfr_reader *jfr = (struct jfr_reader *)reader;
    g_clear_pointer(&jfr->chunk, jfr_chunk_unref);
    g_clear_pointer(&jfr->metadata, jfr_metadata_unref);
    g_clear_pointer(&jfr->metadata_bytes, g_bytes_unref);
}

const struct format jfr_format = {
    .name = "jfr",
    .reader_size = sizeof(struct jfr_reader),
    .probe = probe,
    .step = step,
    .close = close_reader,
};
