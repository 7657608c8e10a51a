/* Turns the ticks of a chunk's clock into nanoseconds. */
#pragma once

#include "parser/jfr/chunk.h"

/* Ticks to nanoseconds, if that is what the field holds. Sentinels stay. */
static inline uint64_t jfr_convert(const struct jfr_chunk *chunk, const struct jfr_field *field,
                                   uint64_t value)
{
    int64_t ticks = (int64_t)value;
    if (field->ticks == JFR_NO_TICKS || ticks == INT64_MIN)
        return value;
    if (field->ticks == JFR_TICKS_MOMENT)
        return (uint64_t)jfr_ticks_to_moment(chunk, ticks);
    return ticks == SPAN_FOREVER ? value : (uint64_t)jfr_ticks_to_span(chunk, ticks);
}

/* Events are decoded with their times in ticks. This sink converts them a column at a time. */
struct jfr_clock_sink {
    struct sink sink;
    struct sink *next;
    const struct jfr_chunk *chunk;
    int64_t last_end; /* of the chunk's header, and of the events so far */
};

/* One to put in front of the batch's own. */
struct jfr_clock_sink jfr_clock_sink_for(const struct jfr_chunk *chunk, const struct batch *batch);
