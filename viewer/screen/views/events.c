#include "viewer/screen/views/events.h"

#include "viewer/screen/mouse.h"
#include "viewer/screen/views/events/choose.h"
#include "viewer/screen/views/events/details.h"
#include "viewer/screen/views/events/empty.h"
#include "viewer/screen/views/events/grouped.h"
#include "viewer/screen/views/events/rows.h"
#include "viewer/screen/views/events/saved.h"
#include "viewer/screen/views/events/tabulate.h"
#include "viewer/screen/views/events/types.h"

enum {
    /* From this width on, two panes stand side by side. */
    WIDE = 140,
    TYPES_WIDTH = 42,
    HEIGHT_FOR_PREVIEW = 16,
    ROWS_ABOVE_DETAILS = 3 /* the title, the headings and the event's own row */
};

/* A part that is not shown has no width. */
struct arrangement {
    struct canvas types, table, preview, details, divider;
};

static bool lacks_type(const struct events *events, const struct app *app)
{
    return events->type && !events_type(events, app->snapshot);
}

static bool is_empty(const struct events *events, const struct app *app)
{
    return lacks_type(events, app) ||
           (events->groups.column ? grouped_is_empty(events) : rows_are_empty(events));
}

static struct arrangement arrange(const struct events *events, const struct app *app)
{
    struct arrangement parts = {.table = app->body};
    struct canvas *rest = &parts.table;
    bool is_wide = rest->width >= WIDE;
    bool has_rows = !events->groups.column && !is_empty(events, app);
    if (events->pane == PANE_DETAILS && has_rows) {
        parts.details = is_wide ? canvas_take_right(rest, rest->width * 11 / 20)
                                : canvas_take_bottom(rest, rest->height - ROWS_ABOVE_DETAILS);
        parts.divider = canvas_take_right(rest, is_wide);
        return parts;
    }
    if (is_wide || events->pane == PANE_TYPES) {
        parts.types = canvas_take_left(rest, is_wide ? TYPES_WIDTH : rest->width);
        parts.divider = canvas_take_left(rest, 1);
    }
    if (has_rows && rest->height >= HEIGHT_FOR_PREVIEW)
        parts.preview = canvas_take_bottom(rest, rest->height / 3);
    return parts;
}

static void request(struct view *view, struct app *app)
{
    struct events *events = (struct events *)view;
    struct arrangement parts = arrange(events, app);
    slice_update(events, app);
    bool has_table = parts.table.width > 0 && !lacks_type(events, app);
    if (has_table && events->groups.column) {
        grouped_request(events, app);
    } else if (has_table) {
        slot_clear(&events->groups.slot);
        rows_request(events, app, parts.table.height);
        details_request(events, app);
    }
    if (has_table)
        empty_request(events, app);
    /* After the table, whose scan has then counted its own blocks already. */
    if (!has_table || !(events->groups.column ? events->groups.slot : events->rows.slot).pending)
        types_request(events, app);
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    (void)canvas;
    struct events *events = (struct events *)view;
    struct arrangement parts = arrange(events, app);
    if (parts.types.width > 0)
        types_draw(events, parts.types);
    for (int row = 0; row < parts.divider.height; row++)
        canvas_text(parts.divider, row, 0, ROLE_BORDER, "│");
    if (parts.table.width == 0)
        return;
    if (is_empty(events, app))
        empty_draw(events, app, parts.table);
    else if (events->groups.column)
        grouped_draw(events, parts.table);
    else
        rows_draw(events, parts.table);
    if (parts.preview.width > 0)
        details_draw_preview(events, parts.preview);
    mouse_offer_pane(events->pane == PANE_TYPES ? parts.table : parts.types,
                     events->pane == PANE_TYPES ? PANE_TABLE : PANE_TYPES);
    if (events->pane == PANE_DETAILS)
        mouse_offer_pane(parts.table, PANE_TABLE);
    if (parts.details.width > 0)
        details_draw(events, parts.details);
}

static bool act_on_event(struct events *events, struct app *app, enum action action)
{
    const struct table_row *row = events->groups.column ? NULL : rows_current(events);
    if (!row || events->pane == PANE_TYPES)
        return false;
    const struct snapshot *snapshot = events->slice->snapshot;
    g_autoptr(Constants) constants = constants_new(snapshot);
    int64_t ts = table_row_ts(row);
    int64_t dur = (int64_t)table_row_value(snapshot, constants, row, "dur").bits;
    if (action == ACTION_OPEN) {
        uint64_t thread = table_row_value(snapshot, constants, row, "thread").bits;
        app_show_moment(app, ts, dur, constants_feedlet(constants, thread));
    } else if (action == ACTION_FIT) {
        app_remember(app);
        focus_fit(&app->focus, app->snapshot, ts, dur);
    } else if (action == ACTION_DETAILS) {
        events->pane = PANE_DETAILS;
    } else if (action == ACTION_COPY_EVENT) {
        details_copy(events, app);
    } else {
        /* Whatever the program does next, such as zooming, happens at this event. */
        focus_move_cursor(&app->focus, app->snapshot, ts);
        return false;
    }
    return true;
}

static bool act_in_pane(struct events *events, struct app *app, enum action action)
{
    struct arrangement parts = arrange(events, app);
    if (events->pane == PANE_TYPES)
        return types_act(events, app, action, parts.types.height);
    if (events->groups.column)
        return grouped_act(events, app, action, parts.table.height);
    if (action == ACTION_PREVIOUS_ITEM || action == ACTION_NEXT_ITEM)
        return rows_act(events, app, action == ACTION_NEXT_ITEM ? ACTION_DOWN : ACTION_UP,
                        parts.table.height);
    if (parts.details.width == 0)
        return rows_act(events, app, action, parts.table.height);
    if (action != ACTION_BACK && action != ACTION_LEFT && action != ACTION_DETAILS)
        return details_act(events, app, action, parts.details.height);
    events->pane = PANE_TABLE;
    return true;
}

static void switch_pane(struct events *events, const struct app *app, bool is_forward)
{
    unsigned count =
        events->groups.column || is_empty(events, app) ? PANE_DETAILS : PANE_DETAILS + 1;
    events->pane = (events->pane + (is_forward ? 1 : count - 1)) % count;
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct events *events = (struct events *)view;
    if (!events->slice) /* the window has been too small ever to show it */
        return false;
    if (act_in_pane(events, app, action))
        return true;
    if (action == ACTION_POINT && mouse_item() >= 0)
        events->pane = (enum pane)mouse_item();
    else if (action == ACTION_CHOOSE_TYPE)
        types_choose(events, app);
    else if (action == ACTION_GROUP_BY || action == ACTION_GROUP)
        choose_column(events, app, PURPOSE_GROUP);
    else if (action == ACTION_COLUMNS)
        choose_column(events, app, events->groups.column ? PURPOSE_MEASURE : PURPOSE_SHOW);
    else if (action == ACTION_PREVIOUS_PANE || action == ACTION_NEXT_PANE)
        switch_pane(events, app, action == ACTION_NEXT_PANE);
    else if (action == ACTION_BACK && events->pane != PANE_TYPES && app->places.length == 0)
        events->pane = PANE_TYPES;
    else
        return act_on_event(events, app, action);
    return true;
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint types[] = {{ACTION_OPEN, "table", NULL},
                                        {ACTION_CHOOSE_TYPE, "find a type", NULL},
                                        {ACTION_SORT_LEFT, "by name, count", "</>"},
                                        {ACTION_FILTER, "filter", NULL},
                                        {ACTION_GROUP_BY, "group by", NULL},
                                        {0}};
    static const struct hint rows[] = {{ACTION_DETAILS, "details", NULL},
                                       {ACTION_SORT_LEFT, "sort", "</>"},
                                       {ACTION_GROUP, "group", NULL},
                                       {ACTION_INCLUDE, "only, not", "i/x"},
                                       {ACTION_CHOOSE_TYPE, "type", NULL},
                                       {ACTION_COLUMNS, "columns", NULL},
                                       {ACTION_OPEN, "timeline", NULL},
                                       {ACTION_FILTER, "filter", NULL},
                                       {ACTION_NEXT_PANE, "pane", "[/]"},
                                       {ACTION_GROUP_BY, "group by", NULL},
                                       {ACTION_NEXT_MATCH, "same value", "n/N"},
                                       {ACTION_COPY, "copy cell, event", "y/Y"},
                                       {0}};
    static const struct hint groups[] = {{ACTION_OPEN, "events", NULL},
                                         {ACTION_SORT_LEFT, "sort", "</>"},
                                         {ACTION_COLUMNS, "figures of", NULL},
                                         {ACTION_GROUP, "ungroup", NULL},
                                         {ACTION_GROUP_BY, "group by", NULL},
                                         {ACTION_INCLUDE, "only, not", "i/x"},
                                         {0}};
    static const struct hint details[] = {
        {ACTION_BACK, "table", NULL},         {ACTION_NEXT_ITEM, "events", ",/."},
        {ACTION_INCLUDE, "only, not", "i/x"}, {ACTION_RIGHT, "in full", NULL},
        {ACTION_COPY, "copy", "y/Y"},         {ACTION_GROUP, "group", NULL},
        {ACTION_OPEN, "timeline", NULL},      {0}};
    const struct events *events = (const struct events *)view;
    if (events->pane == PANE_TYPES)
        return types;
    if (events->groups.column)
        return groups;
    return events->pane == PANE_DETAILS ? details : rows;
}

static void clear(struct view *view)
{
    struct events *events = (struct events *)view;
    rows_clear(&events->rows);
    grouped_clear(&events->groups);
    slot_clear(&events->types.slot);
    slot_clear(&events->details.slot);
    slot_clear(&events->explanation);
    slot_clear(&events->slice_question);
    g_clear_pointer(&events->slice, slice_unref);
    g_free(events->type);
}

const struct view_ops events_view = {.name = "Events",
                                     .shown_by = ACTION_EVENTS,
                                     .state_size = sizeof(struct events),
                                     .request = request,
                                     .draw = draw,
                                     .act = act,
                                     .hints = hints,
                                     .settings = events_settings,
                                     .save = events_save,
                                     .restore = events_restore,
                                     .clear = clear,
                                     .tabulate = events_tabulate};
