#include "viewer/screen/views/events/rows.h"

#include "viewer/screen/narrowing.h"
#include "viewer/screen/views/events/window.h"

enum {
    HEADER_ROWS = 2,
    /* The window reaches this many screens each way, and moves on when less than one is left. */
    REACH_IN_SCREENS = 3,
    WIDTH_FOR_MICROSECONDS = 120
};

/* The view's own part of a window's job. */
struct rows_job {
    struct window_job window;
    struct rows_pane *pane;
    int height;
};

static const struct window_job *window_of(const struct events *events)
{
    return (const struct window_job *)events->rows.slot.answer;
}

const struct table_row *rows_current(const struct events *events)
{
    return events->rows.is_current ? window_row(window_of(events), events->rows.list.row) : NULL;
}

struct spot rows_spot(const struct events *events)
{
    const struct table_row *row = rows_current(events);
    if (!row)
        return events->rows.spot;
    const struct window_job *window = window_of(events);
    int64_t position = events->rows.list.row;
    /* A cursor at the top stays at the top, whatever comes to be there. */
    return (struct spot){.is_set = position > 0,
                         .ts = g_array_index(window->moments, int64_t, position - window->first),
                         .event_id = row->event_id};
}

bool rows_are_empty(const struct events *events)
{
    return window_of(events) && window_of(events)->total == 0;
}

static void take_window(struct job *job, struct app *app)
{
    struct rows_job *answer = (struct rows_job *)job;
    struct window_job *window = &answer->window;
    struct rows_pane *pane = answer->pane;
    if (!pane->is_current) {
        g_free(pane->widths);
        pane->widths = g_new0(int, g_strv_length(window->columns));
    }
    if (window->has_no_match)
        app_say(app, ROLE_TEXT, "No %s row has this value.",
                window->direction == DIRECTION_FORWARD ? "later" : "earlier");
    struct list *list = &pane->list;
    if (window->seek == SEEK_MATCH) {
        bool is_visible =
            window->cursor >= list->top && window->cursor < list->top + answer->height;
        *list = (struct list){window->cursor,
                              is_visible ? list->top : window->cursor - answer->height / 2};
    } else if (!pane->is_current) {
        *list = (struct list){window->cursor, window->cursor - (list->row - list->top)};
    }
    pane->is_current = true;
    list_fit(list, window->total, answer->height);
}

static int decimals_for(const struct app *app)
{
    return app->body.width >= WIDTH_FOR_MICROSECONDS ? 6 : 3;
}

static struct window_job *window_new(struct events *events, const struct app *app, int height)
{
    struct rows_pane *pane = &events->rows;
    struct rows_job *job = g_new0(struct rows_job, 1);
    job->pane = pane;
    job->height = MAX(height - HEADER_ROWS, 1);
    job->window = (struct window_job){.sort = g_strdup(pane->sort ? pane->sort : "ts"),
                                      .is_descending = pane->is_descending,
                                      .columns = cells_column_names(events, app->snapshot),
                                      .decimals = decimals_for(app),
                                      .shows_secrets = app->options->shows_secrets,
                                      .reach = (unsigned)job->height * REACH_IN_SCREENS};
    const struct window_job *old = pane->is_current ? window_of(events) : NULL;
    if (old && old->rows->len > 0) {
        job->window.cursor = pane->list.row;
        job->window.anchor_position =
            CLAMP(pane->list.row, old->first, old->first + old->rows->len - 1);
        job->window.anchor = *window_row(old, job->window.anchor_position);
    }
    return &job->window;
}

static void ask(struct events *events, struct app *app, struct window_job *window)
{
    static const struct job_ops ops = {window_job_run, take_window, window_job_clear};
    slice_job_ask(&window->base, &ops, &events->rows.slot, events, app);
}

static bool needs_more(const struct events *events, int height)
{
    const struct window_job *window = window_of(events);
    const struct list *list = &events->rows.list;
    int64_t reach = 2 * MAX(height - HEADER_ROWS, 1);
    /* A damaged index can give fewer rows than it counted, and asking again would not help. */
    if (window->cursor == list->row && window->reach >= reach)
        return false;
    return MAX(list->row - reach, 0) < window->first ||
           MIN(list->row + reach, window->total) > window->first + window->rows->len;
}

void rows_request(struct events *events, struct app *app, int height)
{
    struct rows_pane *pane = &events->rows;
    if (slot_is_stale(&pane->slot, app, "%u %d", events->edition, decimals_for(app))) {
        pane->spot = rows_spot(events);
        pane->is_current = false;
        struct window_job *window = window_new(events, app, height);
        window->seek = pane->spot.is_set ? SEEK_SPOT : SEEK_POSITION;
        window->spot = pane->spot;
        ask(events, app, window);
    } else if (pane->is_current && !pane->slot.pending && needs_more(events, height)) {
        ask(events, app, window_new(events, app, height));
    }
}

static void draw_title(const struct events *events, struct canvas canvas)
{
    const struct window_job *window = window_of(events);
    const struct event_type *type = window->base.type;
    g_autoptr(GString) title = g_string_new(type ? type->name : "All events");
    g_string_append_printf(title, "  %s of %s", spell_count(events->rows.list.row + 1).text,
                           spell_count(window->total).text);
    if (!g_strv_contains((const char *const *)window->columns, window->sort))
        g_string_append_printf(title, ", by %s%s", window->sort, window->is_descending ? "▼" : "▲");
    canvas_rule(canvas, 0, title->str);
}

void rows_draw(struct events *events, struct canvas canvas)
{
    const struct window_job *window = window_of(events);
    struct rows_pane *pane = &events->rows;
    int height = canvas.height - HEADER_ROWS;
    if (!window || height < 1)
        return;
    list_fit(&pane->list, window->total, height);
    draw_title(events, canvas_take_top(&canvas, 1));
    /* While the cursor is ahead of the window, the window's nearest rows stay on the screen. */
    int64_t loaded = window->rows->len;
    int64_t top = CLAMP(pane->list.top - window->first, 0, MAX(loaded - height, 0));
    unsigned column_count = g_strv_length(window->columns);
    bool has_row = events->pane != PANE_TYPES && window_row(window, pane->list.row);
    struct grid grid = {.columns = window->headings,
                        .column_count = column_count,
                        .cells = (char **)window->cells->pdata + top * column_count,
                        .row_count = (unsigned)MIN(loaded - top, height),
                        .cursor_row = has_row ? (int)(pane->list.row - window->first - top) : -1,
                        .cursor_column = events->pane == PANE_TABLE
                                             ? (int)MIN(pane->column, column_count - 1)
                                             : -1};
    grid_draw_steadily(&grid, canvas, &pane->first_column, pane->widths);
}

void rows_sort(struct events *events, const char *column, bool is_descending)
{
    struct rows_pane *pane = &events->rows;
    replace_text(&pane->sort, g_strcmp0(column, "ts") == 0 ? NULL : column);
    pane->is_descending = is_descending;
    pane->spot.is_set = pane->is_current = false;
    events->edition++;
}

static bool move_column(struct events *events, enum action action, unsigned count)
{
    unsigned *column = &events->rows.column;
    if (action == ACTION_LEFT && *column == 0)
        events->pane = PANE_TYPES;
    else if (action == ACTION_LEFT || action == ACTION_FAR_LEFT)
        *column = action == ACTION_LEFT ? *column - 1 : 0;
    else if (action == ACTION_RIGHT || action == ACTION_FAR_RIGHT)
        *column = action == ACTION_RIGHT ? MIN(*column + 1, count - 1) : count - 1;
    else
        return false;
    return true;
}

static void find_match(struct events *events, struct app *app, const char *column,
                       enum direction direction, int height)
{
    g_autofree char *term =
        cells_term(&window_of(events)->base, rows_current(events), column, false);
    struct filter *match = narrowed_filter(app, term);
    if (!match)
        return;
    struct window_job *window = window_new(events, app, height);
    window->seek = SEEK_MATCH;
    window->match = match;
    window->direction = direction;
    ask(events, app, window);
}

static void copy_cell(const struct events *events, struct app *app, const char *column)
{
    const struct snapshot *snapshot = events->slice->snapshot;
    const struct table_row *row = rows_current(events);
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct value value = table_row_value(snapshot, constants, row, column);
    g_autoptr(GString) text = g_string_new(NULL);
    if (strcmp(column, "type") == 0)
        g_string_append(text, row->ref->type->name);
    else if (strcmp(column, "ts") == 0)
        g_string_append(text, spell_date_time(&app->time_style, table_row_ts(row), 9).text);
    else
        append_readable_value(text, &app->time_style, constants, value);
    app_copy(app, text->str);
}

static bool act_on_cell(struct events *events, struct app *app, enum action action,
                        const char *column, int height)
{
    if (action == ACTION_INCLUDE || action == ACTION_EXCLUDE) {
        g_autofree char *term = cells_term(&window_of(events)->base, rows_current(events), column,
                                           action == ACTION_EXCLUDE);
        narrow_as_step(app, term);
    } else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH) {
        find_match(events, app, column,
                   action == ACTION_NEXT_MATCH ? DIRECTION_FORWARD : DIRECTION_BACKWARD, height);
    } else if (action == ACTION_COPY) {
        copy_cell(events, app, column);
    } else {
        return false;
    }
    return true;
}

static bool act_on_column(struct events *events, struct app *app, enum action action,
                          const char *column, int height)
{
    if (action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT) {
        rows_sort(events, column, action == ACTION_SORT_RIGHT);
    } else if (action == ACTION_GROUP) {
        events_group_by(events, app, column);
    } else {
        return rows_current(events) && act_on_cell(events, app, action, column, height);
    }
    return true;
}

static bool needs_one_column(enum action action)
{
    return action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT || action == ACTION_GROUP ||
           action == ACTION_INCLUDE || action == ACTION_EXCLUDE || action == ACTION_COPY ||
           action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH;
}

bool rows_act(struct events *events, struct app *app, enum action action, int height)
{
    struct rows_pane *pane = &events->rows;
    if (pane->is_current &&
        list_act(&pane->list, action, window_of(events)->total, MAX(height - HEADER_ROWS, 1)))
        return true;
    g_auto(GStrv) columns = cells_column_names(events, app->snapshot);
    unsigned count = g_strv_length(columns);
    pane->column = MIN(pane->column, count - 1);
    if (move_column(events, action, count))
        return true;
    if (strcmp(columns[pane->column], SUMMARY_COLUMN) != 0)
        return act_on_column(events, app, action, columns[pane->column], height);
    if (needs_one_column(action))
        app_say(app, ROLE_TEXT, "%s",
                with_keys(
                    "This sums up several fields: {details} shows each, {columns} adds a column."));
    return needs_one_column(action);
}

void rows_clear(struct rows_pane *rows)
{
    slot_clear(&rows->slot);
    g_free(rows->sort);
    g_clear_pointer(&rows->chosen_columns, g_hash_table_unref);
    g_free(rows->widths);
}
