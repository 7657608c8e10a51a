/* Walks from chunk to chunk, or from flush to flush of a live one, and cuts each into tasks. */
#include "parser/jfr/reader.h"

#include "parser/jfr/dictionary.h"
#include "parser/jfr/events.h"
#include "parser/jfr/remains.h"

#include <inttypes.h>

enum {
    /* A chunk is cut into tasks of about this size, while twice as much is left. */
    PART_TASK_BYTES = 16 << 20,
    /* A first chunk larger than this starts with a small task, to have something to show. */
    LARGE_CHUNK_BYTES = 8 << 20,
    FIRST_TASK_BYTES = 1 << 20,
    SEARCH_STEP = 4 << 10
};

struct jfr_reader {
    struct reader reader;
    struct jfr_chunk *chunk; /* being cut into tasks, or waiting for its next flush */
    uint64_t chunk_start;    /* of the latest chunk, sound or not */
    bool follows_loose_end;  /* bytes that belong to no chunk may come next */
    bool has_tasks;          /* since it last waited */
    struct jfr_dictionary dictionary;
    struct jfr_past past;  /* for the next chunk */
    uint64_t past_version; /* of the dictionary, for which `past` holds */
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
    return jfr_dictionary_load(&jfr->dictionary, jfr->reader.source, jfr->chunk_start, header);
}

/* Two reads that agree were not torn by a flush. One that was is taken for locked. */
static bool read_live_header(struct source *source, uint64_t offset, struct jfr_header *header)
{
    source_extend(source, offset + JFR_HEADER_BYTES);
    g_autofree uint8_t *first = source_load(source, offset, JFR_HEADER_BYTES);
    if (!first || !jfr_header_parse(first, header))
        return false;
    if (!header->is_finished || source->is_growing) {
        g_autofree uint8_t *second = source_load(source, offset, JFR_HEADER_BYTES);
        header->is_locked |= !second || memcmp(first, second, JFR_HEADER_BYTES) != 0;
    }
    return true;
}

/* The latest chunk's header. One that was left locked is replaced by its newest copy. */
static bool read_own_header(struct jfr_reader *jfr, struct jfr_header *header)
{
    struct source *source = jfr->reader.source;
    if (!read_live_header(source, jfr->chunk_start, header))
        return false;
    if (header->is_locked && (!source->is_growing || source->is_quiet))
        jfr_unlock_header(source, jfr->chunk_start, find_chunk(jfr, jfr->chunk_start + 1), header);
    return true;
}

static bool is_all_there(struct jfr_reader *jfr, const struct jfr_header *header)
{
    uint64_t end = jfr->chunk_start + header->size;
    return source_extend(jfr->reader.source, end) == end;
}

/* Whether a growing source may yet make the latest chunk readable. `header` is NULL if it has none.
 */
static bool is_premature(struct jfr_reader *jfr, const struct jfr_header *header)
{
    const struct source *source = jfr->reader.source;
    if (!source->is_growing)
        return false;
    if (source->length - jfr->chunk_start < JFR_HEADER_BYTES ||
        (header && (header->is_locked || header->metadata_offset == 0)))
        return true;
    return !header || jfr_header_fault(header) ? !source->is_quiet : !is_all_there(jfr, header);
}

/* Why the latest chunk cannot be read as its header says; NULL once its metadata is loaded. */
static char *find_fault(struct jfr_reader *jfr, const struct jfr_header *header)
{
    if (!header)
        return g_strdup(jfr->reader.source->length - jfr->chunk_start < JFR_HEADER_BYTES
                            ? "the file is cut short inside a chunk's header"
                            : "no chunk starts here");
    if (jfr_header_fault(header))
        return g_strdup(jfr_header_fault(header));
    if (!is_all_there(jfr, header))
        return g_strdup_printf("the file is cut short inside a chunk of %" PRIu64 " bytes",
                               header->size);
    return load_metadata(jfr, header) ? NULL : jfr_dictionary_fault(&jfr->dictionary);
}

static void open_chunk(struct jfr_reader *jfr, const struct jfr_header *header, struct batch *batch)
{
    jfr->chunk =
        jfr_chunk_new(jfr->reader.source, jfr->chunk_start, header, jfr->dictionary.metadata);
    if (jfr->past_version == jfr->dictionary.version)
        jfr_chunk_inherit(jfr->chunk, &jfr->past);
    jfr->reader.offset += JFR_HEADER_BYTES;
    batch->print = source_print_chunk(jfr->reader.source, jfr->reader.offset,
                                      jfr_chunk_end(jfr->chunk), header->start_ts);
    batch->starts_chunk = true;
}

static void note_unfinished(struct batch *batch)
{
    batch_add_property(batch, "unfinished",
                       "the JVM was still writing; events since its last flush are missing");
}

/* Keeps what can be kept of a chunk that has a fault, and says what is lost. */
static void salvage_chunk(struct jfr_reader *jfr, struct jfr_header *header, const char *fault,
                          struct batch *batch)
{
    struct source *source = jfr->reader.source;
    uint64_t start = jfr->chunk_start;
    uint64_t end = MAX(find_chunk(jfr, start + 1), start + 1);
    if (header && jfr_salvage_header(source, start, end, header) && load_metadata(jfr, header)) {
        source_damage(source, batch, start,
                      "%s; the events in its first %" PRIu64
                      " bytes were kept, and some may lack names and stacks",
                      fault, header->size);
        open_chunk(jfr, header, batch);
        jfr->follows_loose_end = true;
        return;
    }
    jfr->reader.offset = end;
    source_damage(source, batch, start, "%s; %" PRIu64 " bytes could not be read", fault,
                  end - start);
}

/* The JVM has begun it, and has not flushed yet. */
static bool is_unflushed(const struct jfr_header *header)
{
    return !header->is_finished && header->metadata_offset == 0 && header->size == JFR_HEADER_BYTES;
}

/* Unless it returns STEP_MORE and leaves a chunk, there is no task to cut. */
static enum step begin_chunk(struct jfr_reader *jfr, struct batch *batch)
{
    struct reader *reader = &jfr->reader;
    if (jfr->follows_loose_end)
        reader->offset = MAX(find_chunk(jfr, reader->offset), reader->offset);
    jfr->follows_loose_end = false;
    jfr->chunk_start = reader->offset;
    reader->outlook.is_whole = source_extend(reader->source, reader->offset + 1) <= reader->offset;
    if (reader->outlook.is_whole)
        return reader->source->is_growing ? STEP_WAITING : STEP_DONE;
    struct jfr_header read;
    struct jfr_header *header = read_own_header(jfr, &read) ? &read : NULL;
    if (is_premature(jfr, header))
        return STEP_WAITING;
    if (header && is_unflushed(header)) {
        note_unfinished(batch);
        reader->offset = find_chunk(jfr, reader->offset + 1);
        return STEP_MORE;
    }
    g_autofree char *fault = find_fault(jfr, header);
    if (fault)
        salvage_chunk(jfr, header, fault, batch);
    else
        open_chunk(jfr, header, batch);
    return STEP_MORE;
}

static bool is_later_flush(struct jfr_reader *jfr, const struct jfr_header *header)
{
    const struct jfr_header *known = &jfr->chunk->header;
    return !header->is_locked && !jfr_header_fault(header) && is_all_there(jfr, header) &&
           header->start_ts == known->start_ts &&
           (header->size > known->size || (header->size == known->size && header->is_finished));
}

/* Takes in what the JVM has flushed since the open chunk's header was read. False if nothing. */
static bool extend_chunk(struct jfr_reader *jfr, struct batch *batch)
{
    struct jfr_chunk *chunk = jfr->chunk;
    struct jfr_header header;
    if (jfr->has_tasks || !read_own_header(jfr, &header) || !is_later_flush(jfr, &header))
        return false;
    if (header.metadata_offset != chunk->header.metadata_offset) {
        if (!load_metadata(jfr, &header))
            source_damage(chunk->source, batch, chunk->offset + header.metadata_offset,
                          "the chunk's newer metadata is damaged");
        else if (jfr->dictionary.metadata != chunk->metadata)
            jfr_chunk_set_metadata(chunk, jfr->dictionary.metadata);
    }
    chunk->header = header;
    return true;
}

static void close_chunk(struct jfr_reader *jfr, struct batch *batch)
{
    const struct jfr_header *header = &jfr->chunk->header;
    struct outlook *outlook = &jfr->reader.outlook;
    if (!header->is_finished)
        note_unfinished(batch);
    jfr->follows_loose_end |= !header->is_finished; /* the JVM had not yet vouched for those */
    outlook->is_last = header->is_last;
    /* Before 2.1 nothing says that a recording ends, so a gap proves nothing. */
    if (header->is_finished && header->minor > 0 && header->duration > 0) {
        outlook->start_ts = outlook->start_ts ? outlook->start_ts : header->start_ts;
        outlook->end_ts = header->start_ts + header->duration;
    }
    jfr->past = jfr_chunk_recall(jfr->chunk);
    jfr->past_version = jfr->dictionary.version;
    g_clear_pointer(&jfr->chunk, jfr_chunk_unref);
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
        .jvm.clock_origin = CLAMP(jfr_ticks_to_moment(header, 0), TS_LEAST, TS_GREATEST),
    };
    g_autofree char *version = g_strdup_printf("%u.%u", header->major, header->minor);
    batch_add_property(batch, "format version", version);
}

/* Only a whole index is looked at while it is built. */
static bool is_awaited(const struct jfr_reader *jfr)
{
    return jfr->reader.offset == JFR_HEADER_BYTES && !jfr->reader.mask &&
           jfr->chunk->header.size > LARGE_CHUNK_BYTES;
}

/* Where the next task ends: at the end of a record, or of the chunk. Checkpoints cost it little. */
static uint64_t find_task_end(const struct jfr_chunk *chunk, uint64_t offset, uint64_t bytes)
{
    uint64_t end = jfr_chunk_end(chunk);
    uint64_t stop = offset + bytes;
    if (end - offset <= 2 * bytes)
        return end;
    g_auto(Window) window = {.source = chunk->source, .read_ahead = JFR_READ_AHEAD};
    struct jfr_record record;
    for (; offset < stop; offset += record.size)
        if (!jfr_record_at(&window, offset, end, chunk->header.fixed_width, &record))
            return end;
    return offset;
}

static bool may_flush_again(const struct jfr_reader *jfr)
{
    return jfr->reader.source->is_growing && !jfr->chunk->header.is_finished;
}

static struct task *cut_task(struct jfr_reader *jfr, struct batch *batch)
{
    uint64_t start = jfr->reader.offset;
    jfr->reader.offset =
        find_task_end(jfr->chunk, start, is_awaited(jfr) ? FIRST_TASK_BYTES : PART_TASK_BYTES);
    describe_chunk(jfr->chunk, batch);
    struct task *task = jfr_events_task(jfr->chunk, start, jfr->reader.offset, jfr->reader.mask);
    jfr->has_tasks = true;
    if (jfr->reader.offset == jfr_chunk_end(jfr->chunk) && !may_flush_again(jfr))
        close_chunk(jfr, batch);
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
    enum step result = STEP_MORE;
    if (!jfr->chunk) {
        result = begin_chunk(jfr, batch);
    } else if (reader->offset == jfr_chunk_end(jfr->chunk) && !extend_chunk(jfr, batch)) {
        if (may_flush_again(jfr))
            result = STEP_WAITING;
        else
            close_chunk(jfr, batch);
    }
    if (result == STEP_WAITING)
        jfr->has_tasks = false;
    else if (jfr->chunk)
        *task = cut_task(jfr, batch);
    return result;
}

static void close_reader(struct reader *reader)
{
    struct jfr_reader *jfr = (struct jfr_reader *)reader;
    g_clear_pointer(&jfr->chunk, jfr_chunk_unref);
    jfr_dictionary_clear(&jfr->dictionary);
}

const struct format jfr_format = {
    .name = "jfr",
    .reader_size = sizeof(struct jfr_reader),
    .can_grow = true,
    .probe = probe,
    .step = step,
    .close = close_reader,
};
