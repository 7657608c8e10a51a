/* Tells a level that keeps growing from one that warms up, or rises and falls back. */
#pragma once

#include "index/memory/levels.h"

enum {
    GROWTH_COLUMNS = 240 /* enough for the axis of a level that is to be judged */
};

/* The values are of the level's lower envelope: the least that it ever was from then on. */
struct growth {
    bool is_steady;
    bool is_late; /* it is steady only in the second half */
    struct level_point start, end;
    struct level_point settled; /* a quarter of the way, past what could be warm-up */
    uint64_t readings;
};

/*
 * `level` may be NULL. One that has come near `ceiling`, unless that is 0, need grow no further. A
 * last rise that is like one which was undone before is left out.
 */
struct growth growth_of(const struct level *level, double ceiling);

/* The same with that last rise, for when there is other evidence that it will stay. */
struct growth growth_to_the_end(const struct level *level, double ceiling);

/* Since it settled. */
static inline double growth_amount(const struct growth *growth)
{
    return growth->end.value - growth->settled.value;
}

static inline int64_t growth_span(const struct growth *growth)
{
    return growth->end.ts - growth->settled.ts;
}

static inline double growth_per_minute(const struct growth *growth)
{
    const double minute = 60e9;
    return growth_amount(growth) * minute / (double)MAX(growth_span(growth), 1);
}
