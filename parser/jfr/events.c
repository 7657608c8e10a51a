#include "parser/jfr/events.h"

#include "parser/jfr/pools.h"
#include "parser/jfr/provenance.h"
#include "parser/jfr/values.h"

#include <inttypes.h>

enum {
    PREFETCHED_ROWS = 16
};

struct events_task {
    struct task task;
    struct jfr_chunk *chunk;
    uint64_t start, end;
    const struct type_mask *mask;
};

/* Events are decoded with their times in ticks. This sink converts them a column at a time. */
struct clock_sink {
    struct sink sink;
    struct sink *next;
    const struct jfr_chunk *chunk;
    int64_t last_end;
};

/* Counts faults of one kind, to report them in one message. */
struct tally {
    uint64_t count, first_offset;
};

struct scan {
    struct jfr_decoder decoder;
    bool *is_wanted; /* per type */
    struct tally undecodable, undeclared;
};

static void count_fault(struct tally *tally, uint64_t offset)
{
    if (tally->count++ == 0)
        tally->first_offset = offset;
}

static bool leads_in_ticks(const struct jfr_type *type, unsigned column)
{
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].column == column)
            return type->fields[i].ticks != JFR_NO_TICKS;
    return false;
}

/* `ts` and `dur` are still in ticks. Only clocks that do not tick in nanoseconds leave any. */
static void note_end_remainders(const struct jfr_chunk *chunk, const struct event_block *block)
{
    const uint64_t *ts = event_block_column(block, COLUMN_TS);
    const uint64_t *dur = event_block_column(block, COLUMN_DUR);
    uint64_t *remainders = event_block_column(block, COLUMN_END_REMAINDER);
    for (uint32_t row = 0; row < block->rows; row++) {
        uint64_t start = ts[row] - (uint64_t)chunk->header.start_ticks;
        uint64_t fine_end = (start + dur[row]) * END_REMAINDERS_PER_NANOSECOND;
        uint64_t rounded_end = (uint64_t)jfr_ticks_to_span(chunk, (int64_t)start) +
                               (uint64_t)jfr_ticks_to_span(chunk, (int64_t)dur[row]);
        remainders[row] = (uint64_t)(int8_t)((uint64_t)jfr_ticks_to_span(chunk, (int64_t)fine_end) -
                                             rounded_end * END_REMAINDERS_PER_NANOSECOND);
    }
}

/* The JDK orders events as if every duration were in ticks. Datadog has some in milliseconds. */
static void order_by_other_duration(const struct jfr_chunk *chunk, const struct layout *layout,
                                    const struct event_block *block)
{
    const struct field *field = layout_field(layout, "duration");
    if (!field || field != layout->fields + 1 || field->column == COLUMN_DUR ||
        field->kind > FIELD_UNSIGNED)
        return;
    const uint64_t *durations = event_block_column(block, field->column);
    uint64_t *remainders = event_block_column(block, COLUMN_END_REMAINDER);
    for (uint32_t row = 0; row < block->rows; row++) {
        int64_t ticks = CLAMP((int64_t)durations[row], 0, INT64_C(1) << 52);
        int64_t span = jfr_ticks_to_span(chunk, ticks * END_REMAINDERS_PER_NANOSECOND);
        remainders[row] += (uint64_t)MIN(span, DUR_GREATEST);
    }
}

VECTORIZED static void shift_moments(uint64_t *values, uint32_t count, uint64_t shift)
{
    for (uint32_t row = 0; row < count; row++)
        values[row] += (int64_t)values[row] == INT64_MIN ? 0 : shift;
}

static void convert_column(const struct jfr_chunk *chunk, const struct jfr_field *field,
                           const struct event_block *block)
{
    uint64_t *values = event_block_column(block, field->column);
    /* A start or a duration is never the months from the chunk that it takes to be rounded. */
    if (!jfr_ticks_are_nanoseconds(chunk) || field->column >= COLUMN_FIELDS)
        for (uint32_t row = 0; row < block->rows; row++)
            values[row] = jfr_convert(chunk, field, values[row]);
    else if (field->ticks == JFR_TICKS_MOMENT)
        shift_moments(values, block->rows,
                      (uint64_t)chunk->header.start_ts - (uint64_t)chunk->header.start_ticks);
}

/* Returns the latest end. */
VECTORIZED static int64_t clamp_times(int64_t *restrict ts, int64_t *restrict dur, uint32_t count)
{
    int64_t last_end = INT64_MIN;
    for (uint32_t row = 0; row < count; row++) {
        int64_t start = MAX(ts[row], TS_LEAST);
        int64_t length = MAX(dur[row], -DUR_GREATEST);
        ts[row] = start = MIN(start, TS_GREATEST);
        dur[row] = length = MIN(length, DUR_GREATEST);
        last_end = MAX(last_end, start + length);
    }
    return last_end;
}

static void convert_block(struct sink *sink, const struct batch *batch,
                          const struct event_block *block)
{
    struct clock_sink *clock = (struct clock_sink *)sink;
    const struct jfr_chunk *chunk = clock->chunk;
    const struct jfr_type *type = &chunk->metadata->types[block->layout];
    const struct layout *layout = jfr_layout(chunk->metadata, type);
    if (!jfr_ticks_are_nanoseconds(chunk) && leads_in_ticks(type, COLUMN_TS) &&
        (leads_in_ticks(type, COLUMN_DUR) || !layout_field_at(layout, COLUMN_DUR)))
        note_end_remainders(chunk, block);
    order_by_other_duration(chunk, layout, block);
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].ticks != JFR_NO_TICKS && !type->fields[i].is_array)
            convert_column(chunk, &type->fields[i], block);
    int64_t *ts = (int64_t *)event_block_column(block, COLUMN_TS);
    if (!layout_field_at(layout, COLUMN_TS))
        for (uint32_t row = 0; row < block->rows; row++)
            ts[row] = chunk->header.start_ts;
    int64_t last_end =
        clamp_times(ts, (int64_t *)event_block_column(block, COLUMN_DUR), block->rows);
    clock->last_end = MAX(clock->last_end, last_end);
    clock->next->events(clock->next, batch, block);
}

HOT_INLINE bool decode_event(struct jfr_decoder *decoder, const struct jfr_type *type,
                             struct jfr_cursor cursor)
{
    struct event_block *block = &decoder->batch->blocks[type->index];
    uint64_t *row = batch_begin_event(decoder->batch, block);
    size_t stride = block->capacity;
    const struct jfr_field *end = type->fields + type->field_count;
    jfr_decoder_look_back(decoder, type->duty == JFR_LOOKS_BACK);
    for (const struct jfr_field *field = type->fields; field < end; field++) {
        uint64_t *cell = &row[field->column * stride];
        /* There are more columns in flight than the processor follows by itself. */
        __builtin_prefetch(cell + PREFETCHED_ROWS, 1);
        *cell = jfr_read_field(decoder, &cursor, field);
    }
    if (G_UNLIKELY(jfr_failed(&cursor)))
        return false;
    if (G_UNLIKELY(type->duty == JFR_NAMES_JVM))
        jfr_note_provenance(decoder->chunk->metadata, type, decoder->batch);
    else if (G_UNLIKELY(type->duty == JFR_NAMES_SETTING))
        jfr_note_setting(decoder, type);
    batch_end_event(decoder->batch, block);
    return true;
}

/* Returns where it stopped, which is before the task's end only if a record's size is wrong. */
HOT_INLINE uint64_t scan_records(struct scan *scan, const struct events_task *task,
                                 bool fixed_width)
{
    const struct jfr_metadata *metadata = task->chunk->metadata;
    struct batch *batch = scan->decoder.batch;
    const uint64_t end = task->end;
    g_auto(Window) window = {.source = task->chunk->source, .read_ahead = JFR_READ_AHEAD};
    uint64_t offset = task->start;
    struct jfr_record record;
    for (; offset < end && jfr_record_at(&window, offset, end, fixed_width, &record);
         offset += record.size) {
        if (record.type <= JFR_CHECKPOINT_RECORD)
            continue;
        const struct jfr_type *type = jfr_type_by_id(metadata, record.type);
        if (G_UNLIKELY(!type || !type->is_event)) {
            count_fault(&scan->undeclared, offset);
        } else if (!scan->is_wanted[type->index]) {
            batch_skip_event(batch, &batch->blocks[type->index]);
        } else {
            const uint8_t *bytes = window_at(&window, offset, record.size, end);
            if (G_UNLIKELY(!bytes))
                break;
            struct cursor body = cursor_over(bytes + record.body, record.size - record.body);
            if (!decode_event(&scan->decoder, type, (struct jfr_cursor){body, fixed_width}))
                count_fault(&scan->undecodable, offset);
        }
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
static bool *choose_types(const struct events_task *task)
{
    const struct jfr_metadata *metadata = task->chunk->metadata;
    const struct type_mask *mask = task->chunk->header.duration > 0 ? task->mask : NULL;
    bool *is_wanted = g_new0(bool, metadata->type_count);
    for (unsigned i = 0; i < metadata->type_count; i++) {
        const struct jfr_type *type = &metadata->types[i];
        bool is_needed = type->duty == JFR_NAMES_JVM || type->duty == JFR_NAMES_SETTING;
        is_wanted[i] =
            type->is_event && (is_needed || type_mask_has(mask, jfr_layout(metadata, type)->name));
    }
    return is_wanted;
}

static void decode_part(const struct events_task *task, struct batch *batch)
{
    struct clock_sink clock = {.sink.events = convert_block,
                               .next = batch->sink,
                               .chunk = task->chunk,
                               .last_end = batch->chunk.end_ts};
    jfr_load_pools(task->chunk, batch);
    struct scan scan = {.is_wanted = choose_types(task)};
    jfr_decoder_init(&scan.decoder, task->chunk, batch);
    batch->sink = &clock.sink;
    /* Two calls make two copies of the loop, neither of which tests the flag. */
    uint64_t stop = task->chunk->header.fixed_width ? scan_records(&scan, task, true)
                                                    : scan_records(&scan, task, false);
    report_faults(&scan, task, stop);
    batch_flush(batch);
    batch->sink = clock.next;
    if (task->chunk->header.duration <= 0)
        batch->chunk.end_ts = clock.last_end;
    jfr_name_producer(task->chunk->metadata, batch);
    jfr_decoder_clear(&scan.decoder);
    g_free(scan.is_wanted);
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
    return &task->task;
}
