#include "viewer/screen/views/timeline.h"

#include "viewer/screen/live.h"
#include "viewer/screen/views/events/tabulate.h"
#include "viewer/screen/views/timeline/state.h"
#include "viewer/screen/widgets/pager.h"

#include <inttypes.h>

enum {
    FAR_STEP = 10 /* columns */
};

/* The view opens on a pause longer than this, unless threads were blocked this many times longer.
 */
#define OPENING_PAUSE 5e7
#define OPENING_THREADS 10

static void measure_gauges(struct job *job)
{
    struct gauges_job *gauges = (struct gauges_job *)job;
    gauges->gauges = gauges_compute(job->snapshot, &gauges->axis, &job->progress);
}

static void gauges_job_clear(struct job *job)
{
    g_clear_pointer(&((struct gauges_job *)job)->gauges, g_array_unref);
}

static void ask_gauges(struct slot *slot, struct app *app, struct axis axis)
{
    static const struct job_ops ops = {.run = measure_gauges, .clear = gauges_job_clear};
    struct gauges_job *job = g_new0(struct gauges_job, 1);
    job->axis = axis;
    slot_ask(slot, app, &job->job, &ops);
}

static void find_item(struct job *job)
{
    struct find_job *find = (struct find_job *)job;
    struct selection selection = find->question.gauge ? SELECT_ALL : job->selection;
    if (find->feedlets)
        selection.feedlets = find->feedlets;
    find->found = find_event(job->snapshot, &selection, &find->question, &job->progress);
    if (find->found.ref)
        find->card = event_card_new(job->snapshot, &job->time_style, &find->found,
                                    job->options->shows_secrets);
}

static void find_job_clear(struct job *job)
{
    struct find_job *find = (struct find_job *)job;
    g_clear_pointer(&find->card, event_card_free);
    g_clear_pointer(&find->feedlets, g_array_unref);
}

static void jump_to_item(struct job *job, struct app *app)
{
    struct find_job *find = (struct find_job *)job;
    struct timeline_view *timeline = find->view;
    if (!find->found.ref) {
        app_say(app, ROLE_TEXT, "No more events that way.");
        timeline->is_pinned = false;
        return;
    }
    struct span span = focus_span(&app->focus, app->snapshot);
    bool is_longest = find->question.goal == FIND_LONGEST;
    int64_t middle = MAX(find->found.ts, span.from) / 2 +
                     MIN(find->found.ts + MAX(find->found.dur, 0), span.to) / 2;
    focus_move_cursor(&app->focus, app->snapshot, is_longest ? middle : find->found.ts);
    if (!find->question.gauge && !find->feedlets) {
        timeline->is_on_gauge = false;
        lane_list_reveal(&timeline->lanes, find->found.feedlet);
    }
    timeline->pinned_cursor = app->focus.cursor;
    timeline->is_pinned = true;
}

/* A job that searches the cursor's lane, or with `is_any_lane` all threads. */
static struct job *new_search(struct timeline_view *timeline, struct find_question question,
                              bool is_any_lane)
{
    struct find_job *job = g_new0(struct find_job, 1);
    const struct gauge *gauge = timeline_gauge(timeline, timeline->gauge_list.row);
    const struct lane *lane = lane_list_current(&timeline->lanes);
    job->view = timeline;
    job->question = question;
    if (!is_any_lane && timeline->is_on_gauge && gauge) {
        job->gauge = (struct gauge){
            .jvm_id = gauge->jvm_id, .counter = gauge->counter, .series = gauge->series};
        job->question.gauge = &job->gauge;
    } else if (!is_any_lane && lane) {
        job->feedlets = lane_feedlets(lane);
    }
    return &job->job;
}

static struct span cursor_column(const struct axis *axis, int64_t cursor)
{
    unsigned column = axis_column(axis, cursor);
    return (struct span){MIN(axis_time(axis, column), cursor),
                         MAX(axis_time(axis, column + 1), cursor + 1)};
}

static void request_item(struct timeline_view *timeline, struct app *app, const struct axis *axis)
{
    static const struct job_ops ops = {.run = find_item, .clear = find_job_clear};
    const struct lane *lane = lane_list_current(&timeline->lanes);
    struct span column = cursor_column(axis, app->focus.cursor);
    struct find_question question = {.goal = FIND_LONGEST, .from = column.from, .to = column.to};
    timeline->is_pinned &= timeline->pinned_cursor == app->focus.cursor;
    if (timeline->is_pinned || timeline->lanes.lanes.pending || timeline->lanes.strips.pending)
        return;
    if (lane && !timeline->is_on_gauge)
        question.preferred =
            lane_list_state(&timeline->lanes, lane, axis_column(axis, column.from));
    if (slot_is_stale(&timeline->item, app, "%" PRId64 " %" PRId64 " %d %" PRId64 " %" PRIu64 " %d",
                      column.from, column.to, timeline->is_on_gauge, timeline->gauge_list.row,
                      lane ? lane_key(lane) : 0, question.preferred))
        slot_ask(&timeline->item, app, new_search(timeline, question, false), &ops);
}

static void jump(struct timeline_view *timeline, struct app *app, struct find_question question,
                 bool is_any_lane)
{
    static const struct job_ops ops = {find_item, jump_to_item, find_job_clear};
    slot_ask(&timeline->jump, app, new_search(timeline, question, is_any_lane), &ops);
}

static void jump_to_longest(struct timeline_view *timeline, struct app *app)
{
    struct span span = focus_span(&app->focus, app->snapshot);
    const struct lane *lane = timeline->is_on_gauge ? NULL : lane_list_current(&timeline->lanes);
    bool was_blocked = lane && lane->total->time[STATE_BLOCKED] > lane->total->longest / 10;
    struct find_question question = {.goal = FIND_LONGEST,
                                     .from = span.from,
                                     .to = span.to,
                                     .preferred = was_blocked ? STATE_BLOCKED : STATE_NONE};
    jump(timeline, app, question, false);
}

/* Starts on a notable pause, or else on the longest event of the most interesting thread. */
static void open_on_trouble(struct timeline_view *timeline, struct app *app)
{
    if (timeline->has_opened || app->indexer || timeline->gauges.pending ||
        timeline->lanes.lanes.pending)
        return;
    timeline->has_opened = true;
    if (live_is_sliding(app))
        return;
    const struct gauge *pauses = timeline_gauge(timeline, 0);
    const struct lane *first = lane_list_at(&timeline->lanes, 0);
    double blocked = first ? (double)first->total->time[STATE_BLOCKED] : 0;
    timeline->is_on_gauge = pauses && pauses->counter == COUNTER_NONE &&
                            (pauses->greatest > fmax(OPENING_PAUSE, blocked / OPENING_THREADS) ||
                             app->snapshot->feedlet_count == 0);
    if (timeline->is_on_gauge || lane_list_count(&timeline->lanes) > 0)
        jump_to_longest(timeline, app);
}

static void request(struct view *view, struct app *app)
{
    struct timeline_view *timeline = (struct timeline_view *)view;
    if (timeline->scope.is_open) {
        oscilloscope_request(&timeline->scope, app);
        return;
    }
    struct timeline_layout layout = timeline_lay_out(timeline, app);
    list_fit(&timeline->gauge_list, timeline_gauge_count(timeline),
             layout.gauges.height / layout.gauge_height);
    lane_list_request(&timeline->lanes, app, layout.lanes.height, layout.axis.columns, false);
    struct span whole = whole_span(app->snapshot);
    if (slot_is_stale(&timeline->gauges, app, "%u", layout.axis.columns))
        ask_gauges(&timeline->gauges, app, layout.axis);
    if (slot_is_stale_at_any_range(&timeline->ceilings, app, "ceilings"))
        ask_gauges(&timeline->ceilings, app, (struct axis){whole.from, whole.to, 1});
    open_on_trouble(timeline, app);
    request_item(timeline, app, &layout.axis);
}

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
    jump(timeline, app, is_forward ? later : earlier, is_any_lane);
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
        jump_to_longest(timeline, app);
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

static void restore(struct view *view, struct app *app, GKeyFile *state)
{
    (void)app;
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
    .request = request,
    .draw = timeline_draw,
    .act = act,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = all_events_tabulate,
};
