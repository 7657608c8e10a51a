#include "index/findings/threads/standstills.h"

#include "index/query/time_range.h"

enum {
    MOST_OF_EACH_KIND = 1 << 18
};

#define SHORTEST (10 * MILLISECOND)

/* They are in order, and do not overlap. */
struct standstill {
    struct time_range range;
    int64_t total_before; /* the time in all earlier ones */
};

static void add_pauses(struct context *context, enum pause_kind kind, GArray *standstills)
{
    struct pause_query query = context_pause_query(context, kind);
    query.selection = (struct selection){.from = query.selection.from, .to = query.selection.to};
    g_autoptr(PauseReader) reader = pause_reader_of(&query, BASIC_FIGURES);
    unsigned limit = standstills->len + MOST_OF_EACH_KIND;
    for (const struct pause *pause;
         standstills->len < limit && (pause = pause_reader_next(reader));)
        if (pause_total(pause) >= SHORTEST)
            g_array_append_vals(standstills, &(struct standstill){{pause->ts, pause_end(pause)}, 0},
                                1);
}

GArray *standstills_find(struct context *context, const char *type_name)
{
    GArray *standstills = g_array_new(false, false, sizeof(struct standstill));
    if (!context_type(context, type_name))
        return standstills;
    add_pauses(context, PAUSE_SAFEPOINT, standstills);
    add_pauses(context, PAUSE_GC, standstills);
    g_array_sort(standstills, time_range_compare_starts);
    for (unsigned i = 1; i < standstills->len; i++) {
        struct standstill *stop = &g_array_index(standstills, struct standstill, i);
        const struct time_range last = stop[-1].range;
        stop->range =
            (struct time_range){MAX(stop->range.from, last.to), MAX(stop->range.to, last.to)};
        stop->total_before = saturating_add(stop[-1].total_before, last.to - last.from);
    }
    return standstills;
}

static int64_t total_until(const GArray *standstills, int64_t ts)
{
    unsigned low = 0, high = standstills->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (g_array_index(standstills, struct standstill, middle).range.from < ts)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return 0;
    const struct standstill *stop = &g_array_index(standstills, struct standstill, low - 1);
    return saturating_add(stop->total_before, MIN(ts, stop->range.to) - stop->range.from);
}

int64_t standstills_between(const GArray *standstills, int64_t from, int64_t to)
{
    return total_until(standstills, to) - total_until(standstills, from);
}
