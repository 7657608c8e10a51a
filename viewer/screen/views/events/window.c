#include "viewer/screen/views/events/window.h"

static struct table_order order_of(const struct window_job *window)
{
    return (struct table_order){window->base.type, window->sort, window->is_descending};
}

static bool count_rows(struct window_job *window)
{
    const struct table *table = window->base.slice->table;
    g_autofree uint64_t *counts =
        table_count_by_type(table, window->base.type, &window->base.job.progress);
    for (unsigned i = 0; counts && i < table->snapshot->types->len; i++) {
        const struct event_type *type = table->snapshot->types->pdata[i];
        window->total += window->base.type || !type->is_derived ? (int64_t)counts[i] : 0;
    }
    return counts != NULL;
}

static void anchor_at(struct window_job *window, const struct table_row *row)
{
    struct table_order order = order_of(window);
    uint64_t position;
    table_position(window->base.slice->table, &order, row, &position, &window->base.job.progress);
    window->anchor = *row;
    window->cursor = window->anchor_position = (int64_t)position;
}

/* In time order any near row will do. In another, a different event could be anywhere. */
static void seek_spot(struct window_job *window)
{
    const struct spot *spot = &window->spot;
    struct table_row row;
    if (table_row_near(window->base.slice->table, window->base.type, spot->ts, spot->event_id, &row,
                       &window->base.job.progress) &&
        (strcmp(window->sort, "ts") == 0 || !spot->event_id || row.event_id == spot->event_id))
        anchor_at(window, &row);
}

static void seek_match(struct window_job *window)
{
    struct selection selection = window->base.slice->table->selection;
    selection.filter = window->match;
    g_autoptr(Table) matches = table_new(window->base.slice->snapshot, &selection);
    struct table_order order = order_of(window);
    g_autoptr(GArray) found = table_page(matches, &order, &window->anchor, window->direction, 1,
                                         &window->base.job.progress);
    window->has_no_match = !found || found->len == 0;
    if (!window->has_no_match)
        anchor_at(window, &g_array_index(found, struct table_row, 0));
}

static bool append_page(struct window_job *window, const struct table_row *next_to,
                        enum direction direction, int64_t count)
{
    struct table_order order = order_of(window);
    g_autoptr(GArray) page = table_page(window->base.slice->table, &order, next_to, direction,
                                        (unsigned)MAX(count, 0), &window->base.job.progress);
    if (page)
        g_array_append_vals(window->rows, page->data, page->len);
    return page != NULL;
}

/* Reads from whichever is nearest of the start, the end and the anchor. It may read extra rows. */
static bool fetch_rows(struct window_job *window, int64_t first, int64_t end)
{
    int64_t at = window->anchor_position;
    int64_t from_anchor = window->anchor.ref ? MAX(end, at) - MIN(first, at) : INT64_MAX;
    if (end <= MIN(from_anchor, window->total - first))
        return append_page(window, NULL, DIRECTION_FORWARD, end);
    if (window->total - first <= from_anchor) {
        window->first = first;
        return append_page(window, NULL, DIRECTION_BACKWARD, window->total - first);
    }
    window->first = MIN(first, at);
    if (!append_page(window, &window->anchor, DIRECTION_BACKWARD, at - first))
        return false;
    g_array_append_val(window->rows, window->anchor);
    return append_page(window, &window->anchor, DIRECTION_FORWARD, end - at - 1);
}

static void keep_rows(struct window_job *window, int64_t first, int64_t end)
{
    GArray *rows = window->rows;
    g_array_remove_range(rows, 0, (unsigned)MIN(first - window->first, rows->len));
    g_array_set_size(rows, (unsigned)MIN(end - first, rows->len));
    window->first = first;
}

static void write_cells(struct window_job *window)
{
    const struct snapshot *snapshot = window->base.slice->snapshot;
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct cell_writer writer = {snapshot, &window->base.job.time_style, constants,
                                 window->decimals, window->shows_secrets};
    for (unsigned i = 0; i < window->rows->len; i++) {
        const struct table_row *row = &g_array_index(window->rows, struct table_row, i);
        int64_t ts = table_row_ts(row);
        g_array_append_val(window->moments, ts);
        for (char **column = window->columns; *column; column++)
            g_ptr_array_add(window->cells, cells_text(&writer, row, *column));
        constants_trim(constants);
    }
}

static void write_headings(struct window_job *window)
{
    window->headings = g_new(struct grid_column, g_strv_length(window->columns));
    for (unsigned i = 0; window->columns[i]; i++) {
        struct table_column column =
            table_column_named(window->base.slice->snapshot, window->base.type, window->columns[i]);
        window->headings[i] = cells_heading(&column);
        if (strcmp(column.name, window->sort) == 0)
            window->headings[i].sort = window->is_descending ? -1 : 1;
    }
}

void window_job_run(struct job *job)
{
    struct window_job *window = (struct window_job *)job;
    window->rows = g_array_new(false, false, sizeof(struct table_row));
    window->moments = g_array_new(false, false, sizeof(int64_t));
    window->cells = g_ptr_array_new_with_free_func(g_free);
    if (!count_rows(window))
        return;
    if (window->seek == SEEK_SPOT)
        seek_spot(window);
    else if (window->seek == SEEK_MATCH)
        seek_match(window);
    window->cursor = CLAMP(window->cursor, 0, MAX(window->total - 1, 0));
    int64_t first = MAX(window->cursor - window->reach, 0);
    int64_t end = MIN(window->cursor + window->reach + 1, window->total);
    if (!fetch_rows(window, first, end))
        return;
    keep_rows(window, first, end);
    write_cells(window);
    write_headings(window);
}

void window_job_clear(struct job *job)
{
    struct window_job *window = (struct window_job *)job;
    g_free(window->sort);
    g_strfreev(window->columns);
    g_clear_pointer(&window->match, filter_unref);
    g_clear_pointer(&window->rows, g_array_unref);
    g_clear_pointer(&window->moments, g_array_unref);
    g_clear_pointer(&window->cells, g_ptr_array_unref);
    g_free(window->headings);
    slice_job_clear(job);
}

const struct table_row *window_row(const struct window_job *window, int64_t position)
{
    if (!window || position < window->first || position >= window->first + window->rows->len)
        return NULL;
    return &g_array_index(window->rows, struct table_row, position - window->first);
}
