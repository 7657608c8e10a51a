/* A chunk's header, and the clock that it describes. */
#pragma once

#include "parser/layout.h"

enum {
    JFR_HEADER_BYTES = 68
};

#define JFR_MAGIC "FLR" /* with its terminating NUL */

struct jfr_header {
    unsigned major, minor;
    uint64_t size, checkpoint_offset, metadata_offset;
    int64_t start_ts, duration, start_ticks, ticks_per_second;
    double ticks_per_nanosecond;
    bool is_finished, fixed_width;
    bool is_locked; /* the JVM was rewriting it, so its fields may not agree */
    bool is_last;   /* no recording goes on after it */
};

enum jfr_ticks {
    JFR_NO_TICKS,
    JFR_TICKS_MOMENT,
    JFR_TICKS_SPAN
};

/* False if the bytes do not start with the magic. */
bool jfr_header_parse(const uint8_t *bytes, struct jfr_header *header);

/* What makes the header unusable, or NULL. */
const char *jfr_header_fault(const struct jfr_header *header);

static inline bool jfr_ticks_are_nanoseconds(const struct jfr_header *header)
{
    return header->ticks_per_second == 1000000000;
}

/* Divides in floating point and truncates, as the JDK does, so as to agree to the last ns. */
static inline int64_t jfr_ticks_to_span(const struct jfr_header *header, int64_t ticks)
{
    double span = (double)ticks / header->ticks_per_nanosecond;
    if (G_LIKELY(jfr_ticks_are_nanoseconds(header)))
        return span < 0x1p63 ? (int64_t)span : INT64_MAX;
    return (int64_t)CLAMP(span, -0x1p62, 0x1p62);
}

static inline int64_t jfr_ticks_to_moment(const struct jfr_header *header, int64_t ticks)
{
    int64_t elapsed = (int64_t)((uint64_t)ticks - (uint64_t)header->start_ticks);
    uint64_t span = (uint64_t)jfr_ticks_to_span(header, elapsed);
    return (int64_t)((uint64_t)header->start_ts + span);
}

/* Ticks to nanoseconds, if that is what the value holds. Sentinels stay. */
static inline uint64_t jfr_convert(const struct jfr_header *header, enum jfr_ticks kind,
                                   uint64_t value)
{
    int64_t ticks = (int64_t)value;
    if (kind == JFR_NO_TICKS || ticks == INT64_MIN)
        return value;
    if (kind == JFR_TICKS_MOMENT)
        return (uint64_t)jfr_ticks_to_moment(header, ticks);
    return ticks == SPAN_FOREVER ? value : (uint64_t)jfr_ticks_to_span(header, ticks);
}
