/* A stretch of time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The moments with from <= ts < to. */
struct time_range {
    int64_t from, to;
};

static inline bool time_range_is_empty(struct time_range range)
{
    return range.from >= range.to;
}

/* The part that two have in common, which may be empty. */
static inline struct time_range time_range_common(struct time_range one, struct time_range other)
{
    return (struct time_range){MAX(one.from, other.from), MIN(one.to, other.to)};
}

/* For sorting ranges, or structs whose first member is one. */
static inline int time_range_compare_starts(gconstpointer left, gconstpointer right)
{
    int64_t one = ((const struct time_range *)left)->from;
    int64_t other = ((const struct time_range *)right)->from;
    return (one > other) - (one < other);
}
