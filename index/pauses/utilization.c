#include "index/pauses/utilization.h"

#include "index/query/durations.h"

#define SHORTEST_WINDOW INT64_C(1000000)

enum {
    STOPS_BETWEEN_FORGETTING = 4096
};

struct stop {
    int64_t start, end;
    int64_t stopped_before;
};

void utilization_init(struct utilization *utilization)
{
    *utilization = (struct utilization){.stops = g_array_new(false, false, sizeof(struct stop)),
                                        .last_end = INT64_MIN};
    for (unsigned i = 0; i < UTILIZATION_WINDOWS; i++)
        utilization->points[i].window = duration_bar_start(duration_bar_of(SHORTEST_WINDOW) + i);
}

void utilization_clear(struct utilization *utilization)
{
    g_array_unref(utilization->stops);
}

/* The first stop that reaches into the window that ends with the latest. */
static const struct stop *advance(struct utilization *utilization, unsigned window)
{
    const struct stop *stops = &g_array_index(utilization->stops, struct stop, 0);
    int64_t from = utilization->last_end - utilization->points[window].window;
    unsigned low = utilization->oldest[window];
    unsigned step = 1;
    while (low + step < utilization->stops->len && stops[low + step - 1].end <= from) {
        low += step;
        step *= 2;
    }
    for (; step > 0; step /= 2)
        if (low + step < utilization->stops->len && stops[low + step - 1].end <= from)
            low += step;
    utilization->oldest[window] = low;
    return &stops[low];
}

static void forget_old_stops(struct utilization *utilization)
{
    advance(utilization, UTILIZATION_WINDOWS - 1);
    unsigned count = utilization->oldest[UTILIZATION_WINDOWS - 1];
    if (count <= utilization->stops->len / 2)
        return;
    g_array_remove_range(utilization->stops, 0, count);
    for (unsigned i = 0; i < UTILIZATION_WINDOWS; i++)
        utilization->oldest[i] -= MIN(count, utilization->oldest[i]);
}

static void try_window(struct utilization *utilization, unsigned window)
{
    struct utilization_point *point = &utilization->points[window];
    const struct stop *oldest = advance(utilization, window);
    int64_t from = utilization->last_end - point->window;
    int64_t stopped = utilization->stopped - oldest->stopped_before - MAX(from - oldest->start, 0);
    if (stopped > point->stopped)
        *point = (struct utilization_point){point->window, stopped, utilization->last_end};
    utilization->rests_to[window] = point->stopped == point->window
                                        ? INT64_MAX
                                        : utilization->stopped + point->stopped - stopped;
}

/* A window loses no stopped time by sliding until it ends with a pause, so only those count. */
void utilization_add(struct utilization *utilization, int64_t start, int64_t end)
{
    struct stop stop = {MAX(start, utilization->last_end), end, utilization->stopped};
    if (stop.end <= stop.start)
        return;
    utilization->stopped += stop.end - stop.start;
    utilization->last_end = end;
    if (g_array_append_val(utilization->stops, stop)->len % STOPS_BETWEEN_FORGETTING == 0)
        forget_old_stops(utilization);
    if (utilization->stopped <= utilization->all_rest_to)
        return;
    utilization->all_rest_to = INT64_MAX;
    for (unsigned i = 0; i < UTILIZATION_WINDOWS; i++) {
        if (utilization->stopped > utilization->rests_to[i])
            try_window(utilization, i);
        utilization->all_rest_to = MIN(utilization->all_rest_to, utilization->rests_to[i]);
    }
}
