#include "parser/jfr/ticks.h"

static bool leads_in_ticks(const struct jfr_type *type, unsigned column)
{
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].column == column)
            return type->fields[i].ticks != JFR_NO_TICKS;
    return false;
}

/* `ts` and `dur` are still in ticks. Only clocks that do not tick in nanoseconds leave any. */
static void note_end_remainders(const struct jfr_header *header, const struct event_block *block)
{
    const uint64_t *ts = event_block_column(block, COLUMN_TS);
    const uint64_t *dur = event_block_column(block, COLUMN_DUR);
    uint64_t *remainders = event_block_column(block, COLUMN_END_REMAINDER);
    for (uint32_t row = 0; row < block->rows; row++) {
        uint64_t start = ts[row] - (uint64_t)header->start_ticks;
        uint64_t fine_end = (start + dur[row]) * END_REMAINDERS_PER_NANOSECOND;
        uint64_t rounded_end = (uint64_t)jfr_ticks_to_span(header, (int64_t)start) +
                               (uint64_t)jfr_ticks_to_span(header, (int64_t)dur[row]);
        remainders[row] =
            (uint64_t)(int8_t)((uint64_t)jfr_ticks_to_span(header, (int64_t)fine_end) -
                               rounded_end * END_REMAINDERS_PER_NANOSECOND);
    }
}

/* The JDK orders events as if every duration were in ticks. Datadog has some in milliseconds. */
static void order_by_other_duration(const struct jfr_header *header, const struct layout *layout,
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
        int64_t span = jfr_ticks_to_span(header, ticks * END_REMAINDERS_PER_NANOSECOND);
        remainders[row] += (uint64_t)MIN(span, DUR_GREATEST);
    }
}

VECTORIZED static void shift_moments(uint64_t *values, uint32_t count, uint64_t shift)
{
    for (uint32_t row = 0; row < count; row++)
        values[row] += (int64_t)values[row] == INT64_MIN ? 0 : shift;
}

static void convert_column(const struct jfr_header *header, const struct jfr_field *field,
                           const struct event_block *block)
{
    uint64_t *values = event_block_column(block, field->column);
    /* A start or a duration is never the months from the chunk that it takes to be rounded. */
    if (!jfr_ticks_are_nanoseconds(header) || field->column >= COLUMN_FIELDS)
        for (uint32_t row = 0; row < block->rows; row++)
            values[row] = jfr_convert(header, field->ticks, values[row]);
    else if (field->ticks == JFR_TICKS_MOMENT)
        shift_moments(values, block->rows,
                      (uint64_t)header->start_ts - (uint64_t)header->start_ticks);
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
    struct jfr_clock_sink *clock = (struct jfr_clock_sink *)sink;
    const struct jfr_header *header = &clock->chunk->header;
    const struct jfr_metadata *metadata = clock->chunk->metadata;
    const struct jfr_type *type = &metadata->types[block->layout];
    const struct layout *layout = jfr_layout(metadata, type);
    if (!jfr_ticks_are_nanoseconds(header) && leads_in_ticks(type, COLUMN_TS) &&
        (leads_in_ticks(type, COLUMN_DUR) || !layout_field_at(layout, COLUMN_DUR)))
        note_end_remainders(header, block);
    order_by_other_duration(header, layout, block);
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].ticks != JFR_NO_TICKS && !type->fields[i].is_array)
            convert_column(header, &type->fields[i], block);
    int64_t *ts = (int64_t *)event_block_column(block, COLUMN_TS);
    if (!layout_field_at(layout, COLUMN_TS))
        for (uint32_t row = 0; row < block->rows; row++)
            ts[row] = header->start_ts;
    int64_t last_end =
        clamp_times(ts, (int64_t *)event_block_column(block, COLUMN_DUR), block->rows);
    clock->last_end = MAX(clock->last_end, last_end);
    clock->next->events(clock->next, batch, block);
}

struct jfr_clock_sink jfr_clock_sink_for(const struct jfr_chunk *chunk, const struct batch *batch)
{
    return (struct jfr_clock_sink){.sink.events = convert_block,
                                   .next = batch->sink,
                                   .chunk = chunk,
                                   .last_end = batch->chunk.end_ts};
}
