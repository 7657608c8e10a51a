#include "viewer/screen/views/timeline.h"

#include "viewer/screen/views/events/tabulate.h"
#include "viewer/screen/views/timeline/questions.h"
#include "viewer/screen/widgets/pager.h"

enum {
    FAR_STEP = 10 /* columns */
};

/* Gauges and threads are two lists that the cursor crosses as one. */
static bool change_lane(struct timeline_view *timeline, struct app *app, enum action action)
{
    int64_t gauge_count = timeline_gauge_count(timeline);
    struct list *gauges = &timeline->gauge_list;
    bool needs_thread = action == ACTION_FOLD || action == ACTION_CHOOSE_THREAD;
    if (action == ACTION_UP && !timeline->is_on_gauge && timeline->lanes.list.row == 0) {
        timeline->is_on_gauge = gauge_count > 0;
        gauges->row = MAX(gauge_count - 1, 0);
    } else if (action == ACTION_UP && timeline->is_on_gauge) {
        gauges->row = MAX(gauges->row - 1, 0);
    } else if (action == ACTION_DOWN && timeline->is_on_gauge) {
        timeline->is_on_gauge = ++gauges->row < gauge_count;
        if (!timeline->is_on_gauge)
            lane_list_act(&timeline->lanes, app, ACTION_FIRST);
    } else if (!(needs_thread && timeline->is_on_gauge) &&
               lane_list_act(&timeline->lanes, app, action)) {
        timeline->is_on_gauge = action == ACTION_FIRST && gauge_count > 0;
        gauges->row = 0;
    } else {
        return false;
    }
    timeline->is_pinned = false;
    return true;
}

/* Past either edge the range pans, so that the cursor keeps going. */
static void step_cursor(struct app *app, const struct axis *axis, int columns)
{
    double place = axis_column(axis, app->focus.cursor) + 0.5 + columns;
    int64_t target = axis_time(axis, place);
    if (target == app->focus.cursor)
        target += columns;
    if (target < axis->from || target >= axis->to)
        focus_pan(&app->focus, app->snapshot, target - app->focus.cursor);
    struct span span = focus_span(&app->focus, app->snapshot);
    app->focus.cursor = CLAMP(target, span.from, span.to - 1);
}

/* Along a lane it goes to the next column that has an event; across lanes, to the very next one. */
static void jump_along(struct timeline_view *timeline, struct app *app, const struct axis *axis,
                       bool is_forward, bool is_any_lane)
{
    struct span whole = whole_span(app->snapshot);
    struct span here = cursor_column(axis, app->focus.cursor);
    struct find_question later = {.goal = FIND_FIRST, .from = here.to, .to = whole.to};
    struct find_question earlier = {.goal = FIND_LAST, .from = whole.from, .to = here.from};
    if (is_any_lane) {
        later.from = app->focus.cursor + 1;
        earlier.to = app->focus.cursor;
    }
    timeline_jump(timeline, app, is_forward ? later : earlier, is_any_lane);
}

static void end_selection(struct timeline_view *timeline, struct app *app, const struct axis *axis)
{
    struct span first = cursor_column(axis, MIN(timeline->anchor, app->focus.cursor));
    struct span last = cursor_column(axis, MAX(timeline->anchor, app->focus.cursor));
    timeline->is_selecting = false;
    app_remember(app);
    app->focus.cursor = first.from + (last.to - first.from) / 2;
    focus_set_range(&app->focus, app->snapshot, (struct span){first.from, last.to});
}

static bool act_on_selection(struct timeline_view *timeline, struct app *app,
                             const struct axis *axis, enum action action)
{
    if (action == ACTION_SELECT_RANGE || action == ACTION_OPEN || action == ACTION_FIT ||
        action == ACTION_COMPARE)
        end_selection(timeline, app, axis);
    else if (action == ACTION_BACK)
        timeline->is_selecting = false;
    else
        return false;
    return action != ACTION_COMPARE; /* which the program then does */
}

static void fit_item(struct timeline_view *timeline, struct app *app, const struct found *item)
{
    app_remember(app);
    focus_fit(&app->focus, app->snapshot, item->ts, item->dur);
    timeline->pinned_cursor = app->focus.cursor;
}

static void list_events(struct timeline_view *timeline, struct app *app, const struct found *item)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    const struct lane *lane = lane_list_current(&timeline->lanes);
    struct focus *focus = &app->focus;
    app_remember(app);
    if (timeline->is_on_gauge) {
        focus_set_feedlets(focus, NULL, NULL);
        focus_set_filter(focus, NULL);
    } else if (lane) {
        lane_list_choose(&timeline->lanes, lane, focus);
    }
    /* A table lists the events that start in the range, and this one may have started before. */
    if (item && focus->is_zoomed && item->ts < focus->range.from)
        focus_set_range(focus, app->snapshot, (struct span){item->ts, focus->range.to});
    if (item)
        g_key_file_set_string(state, VIEW_STATE, "type", item->ref->type->name);
    g_key_file_set_int64(state, VIEW_STATE, "at", item ? item->ts : focus->cursor);
    app_show(app, "Events", state);
}

static bool act_on_item(struct timeline_view *timeline, struct app *app, enum action action)
{
    const struct find_job *item = timeline_item(timeline);
    if (action == ACTION_OPEN || action == ACTION_LIST_EVENTS) {
        list_events(timeline, app, item && item->card ? &item->found : NULL);
    } else if (action == ACTION_FIT && item && item->card) {
        fit_item(timeline, app, &item->found);
    } else if (action == ACTION_DETAILS && item && item->card) {
        g_autofree char *text = event_card_text(item->card);
        pager_open(app, "Event", text);
    } else if ((action == ACTION_COPY || action == ACTION_COPY_EVENT) && item && item->card) {
        g_autofree char *text = event_card_text(item->card);
        app_copy(app, text);
    } else {
        return false;
    }
    return true;
}

static void open_oscilloscope(struct timeline_view *timeline)
{
    const struct gauge *gauge = timeline_gauge(timeline, timeline->gauge_list.row);
    const struct lane *lane = lane_list_current(&timeline->lanes);
    if (timeline->is_on_gauge && gauge)
        oscilloscope_open(&timeline->scope, g_strdup(gauge_name(gauge)), NULL, gauge);
    else if (lane)
        oscilloscope_open(&timeline->scope, lane_list_label(&timeline->lanes, lane),
                          lane_feedlets(lane), NULL);
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct timeline_view *timeline = (struct timeline_view *)view;
    struct axis axis = timeline_lay_out(timeline, app).axis;
    timeline->has_opened = true;
    if (timeline->scope.is_open)
        return oscilloscope_act(&timeline->scope, app, action);
    if (timeline->is_selecting && act_on_selection(timeline, app, &axis, action))
        return true;
    if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        step_cursor(app, &axis, action == ACTION_LEFT ? -1 : 1);
    } else if (action == ACTION_FAR_LEFT || action == ACTION_FAR_RIGHT) {
        step_cursor(app, &axis, action == ACTION_FAR_LEFT ? -FAR_STEP : FAR_STEP);
    } else if (action == ACTION_PREVIOUS_ITEM || action == ACTION_NEXT_ITEM) {
        jump_along(timeline, app, &axis, action == ACTION_NEXT_ITEM, false);
    } else if (action == ACTION_PREVIOUS_MATCH || action == ACTION_NEXT_MATCH) {
        jump_along(timeline, app, &axis, action == ACTION_NEXT_MATCH, true);
    } else if (action == ACTION_LONGEST) {
        timeline_jump_to_longest(timeline, app);
    } else if (action == ACTION_OSCILLOSCOPE) {
        open_oscilloscope(timeline);
    } else if (action == ACTION_SELECT_RANGE) {
        timeline->is_selecting = true;
        timeline->anchor = app->focus.cursor;
    } else {
        return act_on_item(timeline, app, action) || change_lane(timeline, app, action);
    }
    return true;
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint usual[] = {{ACTION_ZOOM_IN, "zoom", "w/s"},
                                        {ACTION_PAN_LEFT, "pan", "a/d"},
                                        {ACTION_OPEN, "events", NULL},
                                        {ACTION_FIT, "fit", NULL},
                                        {ACTION_FILTER, "filter", NULL},
                                        {ACTION_LONGEST, "longest", NULL},
                                        {ACTION_NEXT_ITEM, "item", ",/."},
                                        {ACTION_SELECT_RANGE, "range", NULL},
                                        {ACTION_WHOLE_TRACE, "whole trace", NULL},
                                        {ACTION_FOLD, "fold", NULL},
                                        {ACTION_OSCILLOSCOPE, "oscilloscope", NULL},
                                        {ACTION_CHOOSE_THREAD, "only this thread", NULL},
                                        {ACTION_BACK, "back", NULL},
                                        {0}};
    static const struct hint selecting[] = {{ACTION_LEFT, "extend", "h/l H/L"},
                                            {ACTION_OPEN, "zoom to the range", NULL},
                                            {ACTION_COMPARE, "compare", NULL},
                                            {ACTION_BACK, "cancel", NULL},
                                            {0}};
    const struct timeline_view *timeline = (const struct timeline_view *)view;
    if (timeline->scope.is_open)
        return oscilloscope_hints;
    return timeline->is_selecting ? selecting : usual;
}

static void save(const struct view *view, GKeyFile *state)
{
    const struct timeline_view *timeline = (const struct timeline_view *)view;
    lane_list_save(&timeline->lanes, state);
    if (timeline->is_on_gauge)
        g_key_file_set_int64(state, VIEW_STATE, "gauge", timeline->gauge_list.row);
}

static void restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    struct timeline_view *timeline = (struct timeline_view *)view;
    oscilloscope_close(&timeline->scope);
    lane_list_restore(&timeline->lanes, state);
    timeline->is_on_gauge = g_key_file_has_key(state, VIEW_STATE, "gauge", NULL);
    timeline->gauge_list.row = MAX(g_key_file_get_int64(state, VIEW_STATE, "gauge", NULL), 0);
    timeline->is_selecting = timeline->is_pinned = false;
    timeline->has_opened = true;
}

static void clear(struct view *view)
{
    struct timeline_view *timeline = (struct timeline_view *)view;
    oscilloscope_close(&timeline->scope);
    lane_list_clear(&timeline->lanes);
    slot_clear(&timeline->gauges);
    slot_clear(&timeline->item);
    slot_clear(&timeline->jump);
    slot_clear(&timeline->ceilings);
}

static const struct setting settings[] = {{"order", SETTING_CHOICE, lane_order_choice},
                                          {"pool", SETTING_NUMBER, NULL},
                                          {"feedlet", SETTING_NUMBER, NULL},
                                          {"gauge", SETTING_NUMBER, NULL},
                                          {0}};

const struct view_ops timeline_view = {
    .name = "Timeline",
    .shown_by = ACTION_TIMELINE,
    .state_size = sizeof(struct timeline_view),
    .request = timeline_request,
    .draw = timeline_draw,
    .act = act,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = all_events_tabulate,
};
