/* A stretch of time, divided evenly among the columns of the screen. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>

struct axis {
    int64_t from, to;
    unsigned columns;
};

static inline double axis_columns_per_nanosecond(const struct axis *axis)
{
    return axis->columns / (double)(axis->to - axis->from);
}

/* A moment outside the axis gives the nearest column. */
static inline unsigned axis_column(const struct axis *axis, int64_t ts)
{
    double place = (double)(ts - axis->from) * axis_columns_per_nanosecond(axis);
    return (unsigned)CLAMP(place, 0, axis->columns - 1);
}

/* The moment at a place that is measured in columns: 3.5 is the middle of the fourth. */
static inline int64_t axis_time(const struct axis *axis, double place)
{
    return axis->from + (int64_t)ceil(place / axis_columns_per_nanosecond(axis));
}
