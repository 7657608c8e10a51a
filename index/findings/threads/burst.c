#include "index/findings/threads/burst.h"

#include <math.h>
#include <stdlib.h>

struct series *series_new(const struct context *context, int64_t least_width)
{
    struct series *series = g_new(struct series, 1);
    series->from = context->from;
    series->width = MAX(least_width, context_span(context) / MOST_SLOTS + 1);
    series->count = (unsigned)CLAMP(context_span(context) / series->width, 1, MOST_SLOTS);
    for (unsigned i = 0; i < series->count; i++)
        series->values[i] = NAN;
    return series;
}

unsigned series_slot(const struct series *series, int64_t ts)
{
    int64_t slot = saturating_add(ts, -series->from) / series->width;
    return (unsigned)CLAMP(slot, 0, series->count - 1);
}

static int compare_values(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

double series_low(const struct series *series)
{
    g_autofree double *known = g_new(double, series->count);
    unsigned count = 0;
    for (unsigned i = 0; i < series->count; i++)
        if (!isnan(series->values[i]))
            known[count++] = series->values[i];
    qsort(known, count, sizeof *known, compare_values);
    return count ? known[count / 4] : NAN;
}

struct slots {
    unsigned first, end;
};

/* The run with the greatest sum above the threshold, of those that follow a second of calm. */
static struct slots greatest_run(const struct series *series, double threshold)
{
    struct slots best = {0}, run = {0};
    double best_sum = 0, sum = 0;
    int64_t calm = 0;
    for (; run.end < series->count; run.end++) {
        double value = series->values[run.end];
        calm += value <= threshold && calm < SECOND ? series->width : 0;
        /* A calm slot counts heavily against, so that separate bursts stay apart. */
        sum += value > threshold ? value - threshold : -threshold - sum / 4;
        if (sum <= 0 || calm < SECOND || isnan(value)) {
            sum = 0;
            run.first = run.end + 1;
        } else if (sum > best_sum) {
            best_sum = sum;
            best = (struct slots){run.first, run.end + 1};
        }
    }
    return best;
}

bool burst_is_calm_at(const struct burst *burst, const struct series *series, int64_t ts)
{
    return (ts < burst->from || ts >= burst->to) &&
           series->values[series_slot(series, ts)] <= burst->threshold;
}

/* Returns the mean of all that is outside the burst, calm or not. */
static double measure(const struct series *series, struct slots run, struct burst *burst)
{
    double outside = 0;
    unsigned outside_count = 0, calm_count = 0;
    for (unsigned i = 0; i < series->count; i++) {
        double value = series->values[i];
        if (i >= run.first && i < run.end) {
            burst->level += value / (run.end - run.first);
        } else if (!isnan(value)) {
            outside += value, outside_count++;
            burst->usual += value <= burst->threshold ? value : 0;
            calm_count += value <= burst->threshold;
        }
    }
    burst->usual /= MAX(calm_count, 1);
    burst->calm_time = calm_count * series->width;
    return outside / MAX(outside_count, 1);
}

bool burst_find(const struct series *series, double least_rise, struct burst *burst)
{
    double low = series_low(series);
    *burst = (struct burst){.threshold = low + MAX(least_rise, low / 2)};
    struct slots run = greatest_run(series, burst->threshold);
    burst->from = series->from + run.first * series->width;
    burst->to = series->from + run.end * series->width;
    double outside = measure(series, run, burst);
    /* What fills most of the range and never ends is the normal load, after a slow start. */
    bool is_the_norm = run.end - run.first > series->count / 2 && run.end + 2 > series->count;
    return burst->to - burst->from >= SECOND && !is_the_norm && burst->level > 1.5 * outside &&
           burst->level >= burst->usual + least_rise;
}
