#include "index/pauses/lookup.h"

#include "index/pauses/accounts.h"

/* How far outside its safepoint a GC pause can seem to lie. */
#define STAMP_ERROR (3 * MILLISECOND)
#define FIRST_SEARCH_SPAN (100 * MILLISECOND)

enum {
    SEARCH_GROWTH = 16
};

struct grid {
    int64_t from, span;
    unsigned count;
    unsigned latest; /* the column of the latest pause, where the next is likely to lie */
    int64_t latest_from, latest_to;
};

static int64_t column_start(const struct grid *grid, unsigned column)
{
    return grid->from + (int64_t)(((__int128)grid->span * column + grid->count - 1) / grid->count);
}

static unsigned column_at(const struct grid *grid, int64_t ts)
{
    __int128 place = (__int128)MAX(ts - grid->from, 0) * grid->count / grid->span;
    return (unsigned)MIN(place, grid->count - 1);
}

static void add_to_column(struct pause_column *column, int64_t from, int64_t to,
                          const struct pause *pause)
{
    if (column->count++ == 0 || pause_total(pause) > pause_total(&column->worst))
        column->worst = *pause;
    int64_t covered = MIN(pause_end(pause), to) - MAX(pause->ts, from);
    column->stopped = saturating_add(column->stopped, MAX(covered, 0));
}

static void add_to_columns(struct grid *grid, const struct pause *pause,
                           struct pause_column *columns)
{
    int64_t last_moment = MAX(pause_end(pause) - 1, pause->ts);
    if (last_moment < grid->from)
        return;
    if (pause->ts >= grid->latest_from && last_moment < grid->latest_to) {
        add_to_column(&columns[grid->latest], grid->latest_from, grid->latest_to, pause);
        return;
    }
    for (unsigned i = column_at(grid, pause->ts), last = column_at(grid, last_moment); i <= last;
         i++) {
        grid->latest = i;
        grid->latest_from = column_start(grid, i);
        grid->latest_to = column_start(grid, i + 1);
        add_to_column(&columns[i], grid->latest_from, grid->latest_to, pause);
    }
}

struct pause_column *pauses_by_column(const struct pause_query *query, unsigned count)
{
    struct pause_column *columns = g_new0(struct pause_column, count);
    struct grid grid = {query->selection.from, query->selection.to - query->selection.from,
                        .count = count};
    if (grid.span <= 0 || count == 0)
        return columns;
    struct pause_query wider = *query;
    wider.selection.from = saturating_add(grid.from, -pauses_reach(query));
    g_autoptr(PauseReader) reader = pause_reader_new(&wider);
    for (const struct pause *pause; (pause = pause_reader_next(reader));)
        add_to_columns(&grid, pause, columns);
    return columns;
}

static bool is_beyond(const struct pause *pause, int64_t ts, int64_t event_id, bool is_forward)
{
    if (pause->ts != ts)
        return (pause->ts > ts) == is_forward;
    return pause->event_id != event_id && (pause->event_id > event_id) == is_forward;
}

static bool find_nearest(const struct pause_query *query, int64_t ts, int64_t event_id,
                         bool is_forward, struct pause *found)
{
    bool is_found = false;
    g_autoptr(PauseReader) reader = pause_reader_new(query);
    for (const struct pause *pause; (pause = pause_reader_next(reader));) {
        if (is_beyond(pause, ts, event_id, is_forward) &&
            (!is_found || is_beyond(found, pause->ts, pause->event_id, is_forward))) {
            *found = *pause;
            is_found = true;
        }
    }
    return is_found;
}

bool pauses_step(const struct pause_query *query, int64_t ts, int64_t event_id, bool is_forward,
                 struct pause *found)
{
    const struct selection *bounds = &query->selection;
    struct pause_query near = *query;
    for (int64_t span = FIRST_SEARCH_SPAN; span < DUR_GREATEST / SEARCH_GROWTH;
         span *= SEARCH_GROWTH) {
        near.selection.from = MAX(bounds->from, is_forward ? ts : saturating_add(ts, -span));
        near.selection.to = MIN(bounds->to, saturating_add(ts, is_forward ? span : 1));
        if (find_nearest(&near, ts, event_id, is_forward, found))
            return true;
    }
    return find_nearest(query, ts, event_id, is_forward, found);
}

static GArray *list_near(const struct snapshot *snapshot, const struct pause *around,
                         enum pause_kind kind)
{
    struct pause_query query = {snapshot, SELECT_ALL, kind, around->jvm_id, NULL};
    query.selection.from = saturating_add(around->ts, -pauses_reach(&query));
    query.selection.to = pause_end(around) + STAMP_ERROR;
    GArray *pauses = g_array_new(false, false, sizeof(struct pause));
    g_autoptr(PauseReader) reader = pause_reader_new(&query);
    for (const struct pause *pause; (pause = pause_reader_next(reader));)
        if (pause_end(pause) + STAMP_ERROR > around->ts)
            g_array_append_vals(pauses, pause, 1);
    return pauses;
}

/*
 * How well the safepoint would hold the GC pause. A log has the pause just before its safepoint,
 * which says more than stamps in milliseconds do. Otherwise the overlap decides.
 */
static int64_t fit(const struct pause *safepoint, const struct pause *gc)
{
    bool is_same_log = safepoint->is_from_log && gc->is_from_log &&
                       safepoint->trace_id == gc->trace_id && !safepoint->is_lower_bound;
    if (is_same_log && safepoint->event_id > gc->event_id)
        return INT64_MAX - (safepoint->event_id - gc->event_id);
    return MIN(pause_end(safepoint), pause_end(gc)) - MAX(safepoint->ts, gc->ts);
}

static bool fits_best(const GArray *rivals, const struct pause *safepoint, const struct pause *gc)
{
    for (unsigned i = 0; i < rivals->len; i++)
        if (fit(&g_array_index(rivals, struct pause, i), gc) > fit(safepoint, gc))
            return false;
    return safepoint->is_lower_bound || pause_total(gc) <= pause_total(safepoint) + MILLISECOND;
}

GArray *pauses_gc_within(const struct snapshot *snapshot, const struct pause *safepoint)
{
    GArray *pauses = list_near(snapshot, safepoint, PAUSE_GC);
    for (unsigned i = pauses->len; i-- > 0;) {
        const struct pause *gc = &g_array_index(pauses, struct pause, i);
        g_autoptr(GArray) rivals = list_near(snapshot, gc, PAUSE_SAFEPOINT);
        if (!fits_best(rivals, safepoint, gc))
            g_array_remove_index(pauses, i);
    }
    return pauses;
}
