#include "viewer/screen/views/events/saved.h"

#include "viewer/screen/views/events/cells.h"
#include "viewer/screen/views/events/rows.h"

static const char *const pane_names[] = {
    [PANE_TYPES] = "types", [PANE_TABLE] = "table", [PANE_DETAILS] = "details"};

/* What is absent has its default, which keeps a bookmark short. */
static void put_text(GKeyFile *state, const char *key, const char *text)
{
    if (text)
        g_key_file_set_string(state, VIEW_STATE, key, text);
}

static void put_number(GKeyFile *state, const char *key, int64_t number)
{
    if (number != 0)
        g_key_file_set_int64(state, VIEW_STATE, key, number);
}

static char *get_text(GKeyFile *state, const char *key)
{
    g_autofree char *text = g_key_file_get_string(state, VIEW_STATE, key, NULL);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static int64_t get_number(GKeyFile *state, const char *key)
{
    return g_key_file_get_int64(state, VIEW_STATE, key, NULL);
}

static void save_rows(const struct events *events, GKeyFile *state)
{
    char **columns = cells_chosen_columns(events);
    if (columns)
        g_key_file_set_string_list(state, VIEW_STATE, "columns", (const char *const *)columns,
                                   g_strv_length(columns));
    put_text(state, "sort", events->rows.sort);
    put_text(state, "descending", events->rows.is_descending ? "true" : NULL);
    put_number(state, "column", events->rows.column);
    struct spot spot = rows_spot(events);
    if (spot.is_set) {
        g_key_file_set_int64(state, VIEW_STATE, "at", spot.ts);
        put_number(state, "event", spot.event_id);
        put_number(state, "line", events->rows.list.row - events->rows.list.top);
    }
}

void events_save(const struct view *view, GKeyFile *state)
{
    const struct events *events = (const struct events *)view;
    const struct groups_pane *groups = &events->groups;
    put_text(state, "type", events->type);
    put_text(state, "pane", events->pane == PANE_TABLE ? NULL : pane_names[events->pane]);
    save_rows(events, state);
    put_text(state, "measure", groups->measure);
    if (!groups->column)
        return;
    put_text(state, "group", groups->column);
    put_text(state, "group-sort", groups->sort == FIGURE_COUNT ? NULL : figure_name(groups->sort));
    put_text(state, "group-rising", groups->is_rising ? "true" : NULL);
    put_number(state, "group-row", groups->list.row);
}

static void restore_spot(struct rows_pane *rows, const struct app *app, GKeyFile *state)
{
    rows->spot = (struct spot){.is_set = g_key_file_has_key(state, VIEW_STATE, "at", NULL),
                               .ts = get_number(state, "at"),
                               .event_id = get_number(state, "event")};
    int64_t line = rows->spot.event_id ? get_number(state, "line") : app->body.height / 4;
    rows->list = (struct list){.row = CLAMP(line, 0, app->body.height)};
    /* A bookmark's own event means nothing in a trace of another time. */
    struct span whole = whole_span(app->snapshot);
    if (rows->spot.event_id && rows->spot.ts >= whole.to)
        rows->spot.is_set = false;
}

static void restore_rows(struct events *events, const struct app *app, GKeyFile *state)
{
    char **columns = g_key_file_get_string_list(state, VIEW_STATE, "columns", NULL, NULL);
    if (columns)
        cells_choose_columns(events, columns);
    g_autofree char *sort = get_text(state, "sort");
    rows_sort(events, sort, g_key_file_get_boolean(state, VIEW_STATE, "descending", NULL));
    events->rows.column = (unsigned)CLAMP(get_number(state, "column"), 0, INT_MAX);
    restore_spot(&events->rows, app, state);
}

static void restore_groups(struct groups_pane *groups, GKeyFile *state)
{
    g_autofree char *column = get_text(state, "group");
    g_autofree char *measure = get_text(state, "measure");
    g_autofree char *sort = get_text(state, "group-sort");
    replace_text(&groups->column, column);
    replace_text(&groups->measure, measure);
    groups->cursor = groups->sort =
        figure_named(sort) < FIGURES ? figure_named(sort) : FIGURE_COUNT;
    groups->is_rising = g_key_file_get_boolean(state, VIEW_STATE, "group-rising", NULL);
    groups->list.row = CLAMP(get_number(state, "group-row"), 0, MOST_GROUPS);
}

void events_restore(struct view *view, struct app *app, GKeyFile *state)
{
    struct events *events = (struct events *)view;
    g_autofree char *type = get_text(state, "type");
    g_autofree char *pane = get_text(state, "pane");
    events_set_type(events, type);
    restore_rows(events, app, state);
    restore_groups(&events->groups, state);
    events->pane = PANE_TABLE;
    if (g_strcmp0(pane, pane_names[PANE_TYPES]) == 0)
        events->pane = PANE_TYPES;
    else if (g_strcmp0(pane, pane_names[PANE_DETAILS]) == 0 && !events->groups.column)
        events->pane = PANE_DETAILS;
}

static const char *pane_choice(unsigned place)
{
    return place < G_N_ELEMENTS(pane_names) ? pane_names[place] : NULL;
}

static const char *figure_choice(unsigned place)
{
    return place < FIGURES ? figure_name(place) : NULL;
}

const struct setting events_settings[] = {{"type", SETTING_TEXT, NULL},
                                          {"pane", SETTING_CHOICE, pane_choice},
                                          {"columns", SETTING_TEXT, NULL},
                                          {"sort", SETTING_TEXT, NULL},
                                          {"descending", SETTING_FLAG, NULL},
                                          {"group", SETTING_TEXT, NULL},
                                          {"measure", SETTING_TEXT, NULL},
                                          {"group-sort", SETTING_CHOICE, figure_choice},
                                          {"group-rising", SETTING_FLAG, NULL},
                                          {"group-row", SETTING_NUMBER, NULL},
                                          {"column", SETTING_NUMBER, NULL},
                                          {"at", SETTING_NUMBER, NULL},
                                          {"event", SETTING_NUMBER, NULL},
                                          {"line", SETTING_NUMBER, NULL},
                                          {0}};
