#include "index/query/period.h"

#include <math.h>
#include <stdbool.h>

enum {
    LEAST_PERIODS = 4,
    LARGEST_BURST = 16,
    /* In a steady beat, three gaps in four are this near to the median, as a part of it. */
    TOLERANCE_PARTS = 10
};

int compare_moments(gconstpointer left, gconstpointer right)
{
    int64_t one = *(const int64_t *)left;
    int64_t other = *(const int64_t *)right;
    return (one > other) - (one < other);
}

/* The median gap between moments that are `burst` apart, or 0 if those gaps are not steady. */
static int64_t steady_gap(const int64_t *moments, unsigned count, unsigned burst)
{
    g_autoptr(GArray) gaps = g_array_sized_new(false, false, sizeof(int64_t), count);
    for (unsigned i = burst; i < count; i++)
        g_array_append_val(gaps, (int64_t){moments[i] - moments[i - burst]});
    g_array_sort(gaps, compare_moments);
    int64_t median = g_array_index(gaps, int64_t, gaps->len / 2);
    unsigned near = 0;
    for (unsigned i = 0; i < gaps->len; i++)
        near += ABS(g_array_index(gaps, int64_t, i) - median) <= median / TOLERANCE_PARTS;
    /* The gaps within a large burst are steady too, but they make up little of the time. */
    bool fills_time =
        (double)median * near / burst >= (double)(moments[count - 1] - moments[0]) / 2;
    return near * 4 >= gaps->len * 3 && fills_time ? median : 0;
}

/* The median's error would add up over the strips, so it takes the mean of the gaps on the beat. */
static int64_t refine(const int64_t *moments, unsigned count, unsigned burst, int64_t median)
{
    double beats = 0;
    double span = 0;
    for (unsigned i = burst; i < count; i += burst) {
        double gap = (double)(moments[i] - moments[i - burst]);
        double steps = gap / (double)median;
        if (fabs(steps - round(steps)) * TOLERANCE_PARTS <= 1) {
            beats += round(steps);
            span += gap;
        }
    }
    return beats > 0 ? llround(span / beats) : median;
}

int64_t period_of(const GArray *moments)
{
    for (unsigned burst = 1; burst <= LARGEST_BURST && moments->len > burst * LEAST_PERIODS;
         burst++) {
        const int64_t *first = &g_array_index(moments, int64_t, 0);
        int64_t gap = steady_gap(first, moments->len, burst);
        if (gap > 0)
            return refine(first, moments->len, burst, gap);
    }
    return 0;
}
