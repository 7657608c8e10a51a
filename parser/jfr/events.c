#include "parser/jfr/events.h"

#include "parser/jfr/columns.h"
#include "parser/jfr/pools.h"
#include "parser/jfr/provenance.h"
#include "parser/jfr/ticks.h"

#include <inttypes.h>

enum {
    FIRST_BIN_CAPACITY = 8
};

struct events_task {
    struct task task;
    struct jfr_chunk *chunk;
    uint64_t start, end;
    const struct type_mask *mask;
};

enum treatment {
    TREAT_AS_UNDECLARED,
    TREAT_BY_COUNTING,
    TREAT_BY_DECODING
};

/* The events of one type that lie in the window and wait to be decoded together. */
struct bin {
    enum treatment treatment;
    uint32_t count, capacity;
    struct jfr_event *events;
    struct jfr_event first[FIRST_BIN_CAPACITY]; /* most types have no more */
};

struct scan {
    struct jfr_decoder decoder;
    struct window window;
    struct bin *bins; /* by jfr_type_number() */
    GArray *waiting;  /* uint32_t: the numbers of the bins that are not empty */
    struct jfr_faults undecodable, undeclared;
};

static void empty_bin(struct scan *scan, uint32_t number)
{
    struct bin *bin = &scan->bins[number];
    const struct jfr_slice slice = {&scan->decoder.chunk->metadata->types[number - 1],
                                    &scan->window, bin->events, bin->count};
    jfr_decode_slice(&scan->decoder, slice, &scan->undecodable);
    bin->count = 0;
}

static void empty_bins(struct scan *scan)
{
    for (unsigned i = 0; i < scan->waiting->len; i++)
        empty_bin(scan, g_array_index(scan->waiting, uint32_t, i));
    g_array_set_size(scan->waiting, 0);
}

static void bin_clear(struct bin *bin)
{
    if (bin->events != bin->first)
        g_free(bin->events);
}

/* For a bin that is full or empty. */
static void prepare_bin(struct scan *scan, uint32_t number)
{
    struct bin *bin = &scan->bins[number];
    if (bin->count == 0)
        g_array_append_val(scan->waiting, number);
    if (bin->count == JFR_SLICE_EVENTS) {
        empty_bin(scan, number);
    } else if (bin->count == bin->capacity) {
        bin->capacity = MIN(bin->capacity * 4, JFR_SLICE_EVENTS);
        struct jfr_event *events = g_new(struct jfr_event, bin->capacity);
        memcpy(events, bin->events, bin->count * sizeof *events);
        bin_clear(bin);
        bin->events = events;
    }
}

HOT_INLINE void put_in_bin(struct scan *scan, uint32_t number, size_t at,
                           const struct jfr_record *record)
{
    struct bin *bin = &scan->bins[number];
    if (G_UNLIKELY(bin->count == bin->capacity || bin->count == 0))
        prepare_bin(scan, number);
    bin->events[bin->count++] =
        (struct jfr_event){.start = (uint32_t)at,
                           .body = (uint32_t)(at + record->body),
                           .end = (uint32_t)(at + record->size),
                           .ordinal = (uint32_t)scan->decoder.batch->event_count++};
}

/*
 * Sorts the window's records into bins, from `*at` on. Returns how many bytes the window must have
 * there to go on; 0 at `end`, or if a record's size is wrong. Both count from the window's start.
 */
HOT_INLINE size_t sort_window(struct scan *scan, size_t *at, size_t end, bool fixed_width)
{
    const struct jfr_metadata metadata = *scan->decoder.chunk->metadata;
    const struct window window = scan->window;
    struct batch *batch = scan->decoder.batch;
    for (struct jfr_record record; *at < end; *at += record.size) {
        if (G_UNLIKELY(*at + JFR_RECORD_HEAD_BYTES > window.length && end > window.length))
            return MIN(end - *at, JFR_RECORD_HEAD_BYTES);
        if (G_UNLIKELY(!jfr_record_parse(window.bytes + *at, end - *at, fixed_width, &record)))
            return 0;
        if (G_UNLIKELY(record.type <= JFR_CHECKPOINT_RECORD))
            continue;
        uint32_t number = jfr_type_number(&metadata, record.type);
        enum treatment treatment = scan->bins[number].treatment;
        if (treatment == TREAT_BY_COUNTING)
            batch_skip_event(batch, &batch->blocks[number - 1]);
        else if (G_UNLIKELY(treatment == TREAT_AS_UNDECLARED))
            jfr_count_fault(&scan->undeclared, window.offset + *at);
        else if (G_LIKELY(*at + record.size <= window.length))
            put_in_bin(scan, number, *at, &record);
        else
            return MIN(end - *at, MAX(record.size, JFR_RECORD_HEAD_BYTES));
    }
    return 0;
}

/* Returns where it stopped, which is before the task's end only if a record's size is wrong. */
static uint64_t scan_records(struct scan *scan, const struct events_task *task)
{
    uint64_t offset = task->start;
    size_t needed = MIN(task->end - offset, JFR_RECORD_HEAD_BYTES);
    while (needed > 0 && window_refill(&scan->window, offset, needed, task->end)) {
        size_t at = 0;
        /* Two calls make two copies of the loop, neither of which tests the flag. */
        needed = task->chunk->header.fixed_width
                     ? sort_window(scan, &at, task->end - offset, true)
                     : sort_window(scan, &at, task->end - offset, false);
        offset += at;
        empty_bins(scan);
    }
    return offset;
}

static void report_faults(const struct scan *scan, const struct events_task *task, uint64_t stop)
{
    const struct source *source = task->chunk->source;
    struct batch *batch = scan->decoder.batch;
    if (scan->undecodable.count > 0)
        source_damage(source, batch, scan->undecodable.first_offset,
                      "events that do not fit their type were left out: %" PRIu64,
                      scan->undecodable.count);
    if (scan->undeclared.count > 0)
        source_damage(source, batch, scan->undeclared.first_offset,
                      "events of types that the chunk does not declare were left out: %" PRIu64,
                      scan->undeclared.count);
    if (scan->decoder.went_too_deep)
        source_damage(source, batch, task->start,
                      "constants are nested past the limit; the deepest are shown as null");
    if (scan->decoder.ran_out)
        source_damage(source, batch, task->start,
                      "structs and arrays take memory past the limit; the last are shown as null");
    if (stop < task->end)
        source_damage(source, batch, stop,
                      "a record has an impossible size; the last %" PRIu64
                      " bytes of its chunk are lost",
                      task->end - stop);
}

/* A chunk whose header gives no duration gets it from its events, so all must be decoded. */
static struct bin *make_bins(const struct events_task *task)
{
    const struct jfr_metadata *metadata = task->chunk->metadata;
    const struct type_mask *mask = task->chunk->header.duration > 0 ? task->mask : NULL;
    struct bin *bins = g_new0(struct bin, metadata->type_count + 1);
    for (unsigned i = 0; i < metadata->type_count; i++) {
        const struct jfr_type *type = &metadata->types[i];
        bool is_needed = type_mask_needs(mask, jfr_layout(metadata, type)->name);
        bins[i + 1].events = bins[i + 1].first;
        bins[i + 1].capacity = FIRST_BIN_CAPACITY;
        if (type->is_event)
            bins[i + 1].treatment = is_needed ? TREAT_BY_DECODING : TREAT_BY_COUNTING;
    }
    return bins;
}

static void scan_clear(struct scan *scan)
{
    for (unsigned i = 0; i <= scan->decoder.chunk->metadata->type_count; i++)
        bin_clear(&scan->bins[i]);
    g_free(scan->bins);
    g_array_unref(scan->waiting);
    window_clear(&scan->window);
    jfr_decoder_clear(&scan->decoder);
}

static void decode_part(const struct events_task *task, struct batch *batch)
{
    struct jfr_clock_sink clock = jfr_clock_sink_for(task->chunk, batch);
    jfr_load_pools(task->chunk, batch);
    struct scan scan = {.window = {.source = task->chunk->source, .read_ahead = JFR_READ_AHEAD},
                        .bins = make_bins(task),
                        .waiting = g_array_new(false, false, sizeof(uint32_t))};
    jfr_decoder_init(&scan.decoder, task->chunk, batch);
    batch->sink = &clock.sink;
    report_faults(&scan, task, scan_records(&scan, task));
    jfr_mentions_finish(&scan.decoder.mentions, batch);
    scan_clear(&scan);
    batch_flush(batch);
    batch->sink = clock.next;
    if (task->chunk->header.duration <= 0)
        batch->chunk.end_ts = clock.last_end;
    jfr_name_producer(task->chunk->metadata, batch);
}

/* Narrows the part to its first event that names the JVM. False if it has none. */
static bool find_jvm_event(struct events_task *part)
{
    const struct jfr_chunk *chunk = part->chunk;
    g_auto(Window) window = {.source = chunk->source, .read_ahead = JFR_READ_AHEAD};
    struct jfr_record record;
    for (; part->start < part->end &&
           jfr_record_at(&window, part->start, part->end, chunk->header.fixed_width, &record);
         part->start += record.size) {
        const struct jfr_type *type = jfr_type_by_id(chunk->metadata, record.type);
        if (type && type->duty == JFR_NAMES_JVM) {
            part->end = part->start + record.size;
            return true;
        }
    }
    return false;
}

static void drop_block(G_GNUC_UNUSED struct sink *sink, G_GNUC_UNUSED const struct batch *batch,
                       G_GNUC_UNUSED const struct event_block *block)
{
}

/* Threads are told apart by their JVM, so a chunk's first batch must say which that is. */
static void name_jvm_from_rest(const struct events_task *task, struct batch *batch)
{
    struct events_task rest = {
        .chunk = task->chunk, .start = task->end, .end = jfr_chunk_end(task->chunk)};
    if (!find_jvm_event(&rest))
        return;
    struct sink nowhere = {drop_block};
    struct batch *scratch = batch_new(&nowhere);
    batch_set_layouts(scratch, batch->layouts);
    decode_part(&rest, scratch);
    batch->chunk.jvm.pid = scratch->chunk.jvm.pid;
    batch->chunk.jvm.start_ts = scratch->chunk.jvm.start_ts;
    batch->chunk.jvm.version = g_steal_pointer(&scratch->chunk.jvm.version);
    batch_free(scratch);
}

static void decode_events(struct task *base, struct batch *batch)
{
    const struct events_task *task = (struct events_task *)base;
    decode_part(task, batch);
    if (batch->starts_chunk && !batch->chunk.jvm.version)
        name_jvm_from_rest(task, batch);
}

static void free_task(struct task *base)
{
    jfr_chunk_unref(((struct events_task *)base)->chunk);
    g_free(base);
}

struct task *jfr_events_task(struct jfr_chunk *chunk, uint64_t start, uint64_t end,
                             const struct type_mask *mask)
{
    struct events_task *task = g_new(struct events_task, 1);
    *task = (struct events_task){.task = {.decode = decode_events, .free = free_task},
                                 .chunk = jfr_chunk_ref(chunk),
                                 .start = start,
                                 .end = end,
                                 .mask = mask};
    task->task.is_small = chunk->header.size <= SMALL_TASK_BYTES;
    return &task->task;
}
