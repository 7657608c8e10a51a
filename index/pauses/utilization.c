#include "index/pauses/utilization.h"

#define SHORTEST_WINDOW INT64_C(1000000)

struct stop {
    int64_t start, end;
    int64_t stopped_before;
};

int64_t round_step(unsigned place)
{
    static const int64_t leading[] = {1, 2, 5};
    int64_t step = leading[place % G_N_ELEMENTS(leading)];
    for (unsigned i = 0; i < place / G_N_ELEMENTS(leading); i++)
        step *= 10;
    return step;
}

void utilization_init(struct utilization *utilization)
{
    *utilization = (struct utilization){.stops = g_array_new(false, false, sizeof(struct stop)),
                                        .last_end = INT64_MIN};
    for (unsigned i = 0; i < UTILIZATION_WINDOWS; i++)
        utilization->points[i].window = SHORTEST_WINDOW * round_step(i);
}

void utilization_clear(struct utilization *utilization)
{
    g_array_unref(utilization->stops);
}

static void forget_old_stops(struct utilization *utilization)
{
    unsigned count = utilization->oldest[UTILIZATION_WINDOWS - 1];
    if (count <= utilization->stops->len / 2)
        return;
    g_array_remove_range(utilization->stops, 0, count);
    for (unsigned i = 0; i < UTILIZATION_WINDOWS; i++)
        utilization->oldest[i] -= count;
}

/* Any window can slide, losing no stopped time, until it ends with a pause: only those are tried.
 */
void utilization_add(struct utilization *utilization, int64_t start, int64_t end)
{
    struct stop stop = {MAX(start, utilization->last_end), end, utilization->stopped};
    if (stop.end <= stop.start)
        return;
    utilization->stopped += stop.end - stop.start;
    utilization->last_end = end;
    const struct stop *stops =
        &g_array_index(g_array_append_val(utilization->stops, stop), struct stop, 0);
    for (unsigned i = 0; i < UTILIZATION_WINDOWS; i++) {
        struct utilization_point *point = &utilization->points[i];
        int64_t from = end - point->window;
        const struct stop *oldest = &stops[utilization->oldest[i]];
        while (oldest->end <= from)
            oldest++;
        utilization->oldest[i] = (unsigned)(oldest - stops);
        int64_t stopped =
            utilization->stopped - oldest->stopped_before - MAX(from - oldest->start, 0);
        if (stopped > point->stopped)
            *point = (struct utilization_point){point->window, stopped, end};
    }
    forget_old_stops(utilization);
}
