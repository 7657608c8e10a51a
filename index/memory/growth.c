#include "index/memory/growth.h"

enum {
    QUARTERS = 4,
    LEAST_POINTS = 4
};

#define LEAST_PACE 0.4 /* of a quarter's rise, against the mean of the last three */
#define NEAR_CEILING 0.85

/* The column after the last deep fall, if the level has since risen by not much more than that. */
static unsigned end_without_last_tooth(const struct level *level)
{
    unsigned first = axis_column(&level->axis, level->first.ts);
    unsigned last = axis_column(&level->axis, level->last.ts);
    unsigned trough = last;
    double deepest = 0;
    double previous = level->first.value;
    for (unsigned column = first; column <= last; column++) {
        if (level->cells[column].readings == 0)
            continue;
        double fall = previous - level->cells[column].least.value;
        previous = level->cells[column].least.value;
        if (column > first + (last - first) / QUARTERS && fall > deepest / 2) {
            trough = column;
            deepest = MAX(deepest, fall);
        }
    }
    return 1 + (previous - level->cells[trough].least.value <= 2 * deepest ? trough : last);
}

static GArray *lower_envelope(const struct level *level, unsigned end)
{
    GArray *points = g_array_new(false, false, sizeof(struct level_point));
    double least = INFINITY;
    for (unsigned column = level->axis.columns; column-- > 0;) {
        const struct level_cell *cell = &level->cells[column];
        if (cell->readings == 0)
            continue;
        least = MIN(least, cell->least.value);
        if (column < end)
            g_array_prepend_val(points, ((struct level_point){cell->least.ts, least}));
    }
    return points;
}

static struct level_point point_at(const struct level_point *points, unsigned count, int64_t ts)
{
    unsigned next = 1;
    while (next + 1 < count && points[next].ts < ts)
        next++;
    const struct level_point *before = &points[next - 1];
    double share = (double)(ts - before->ts) / (double)(points[next].ts - before->ts);
    return (struct level_point){ts, before->value + (points[next].value - before->value) * share};
}

static struct growth judge(const struct level_point *points, unsigned count, double ceiling)
{
    if (count < LEAST_POINTS)
        return (struct growth){0};
    struct level_point marks[QUARTERS + 1];
    int64_t step = (points[count - 1].ts - points[0].ts) / QUARTERS;
    for (int quarter = 0; quarter < QUARTERS; quarter++)
        marks[quarter] = point_at(points, count, points[0].ts + quarter * step);
    marks[QUARTERS] = points[count - 1];
    struct growth growth = {.start = marks[0], .settled = marks[1], .end = marks[QUARTERS]};
    double least_rise = LEAST_PACE * growth_amount(&growth) / (QUARTERS - 1);
    growth.is_steady = least_rise > 0;
    for (int quarter = 1; quarter < QUARTERS; quarter++)
        growth.is_steady &= marks[quarter + 1].value - marks[quarter].value >= least_rise ||
                            (ceiling > 0 && marks[quarter + 1].value >= NEAR_CEILING * ceiling);
    return growth;
}

static struct growth growth_before(const struct level *level, unsigned end, double ceiling)
{
    g_autoptr(GArray) envelope = lower_envelope(level, end);
    const struct level_point *points = (const struct level_point *)envelope->data;
    struct growth growth = judge(points, envelope->len, ceiling);
    unsigned half = 0;
    while (points[half].ts < points[0].ts + (points[envelope->len - 1].ts - points[0].ts) / 2)
        half++;
    struct growth late = judge(points + half, envelope->len - half, ceiling);
    late.is_late = true;
    if (!growth.is_steady && late.is_steady)
        growth = late;
    for (unsigned column = axis_column(&level->axis, growth.start.ts);
         growth.is_steady && column < end; column++)
        growth.readings += level->cells[column].readings;
    return growth;
}

struct growth growth_of(const struct level *level, double ceiling)
{
    return level && level->readings > 0
               ? growth_before(level, end_without_last_tooth(level), ceiling)
               : (struct growth){0};
}

struct growth growth_to_the_end(const struct level *level, double ceiling)
{
    return level && level->readings > 0 ? growth_before(level, level->axis.columns, ceiling)
                                        : (struct growth){0};
}
