#include "viewer/screen/views/timeline/questions.h"

#include "viewer/screen/live.h"

#include <inttypes.h>

/* It opens on a pause longer than this, unless threads were blocked this many times longer. */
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
        job->gauge = gauge_identity(gauge);
        job->question.gauge = &job->gauge;
    } else if (!is_any_lane && lane) {
        job->feedlets = lane_feedlets(lane);
    }
    return &job->job;
}

struct span cursor_column(const struct axis *axis, int64_t cursor)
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

void timeline_jump(struct timeline_view *timeline, struct app *app, struct find_question question,
                   bool is_any_lane)
{
    static const struct job_ops ops = {find_item, jump_to_item, find_job_clear};
    slot_ask(&timeline->jump, app, new_search(timeline, question, is_any_lane), &ops);
}

void timeline_jump_to_longest(struct timeline_view *timeline, struct app *app)
{
    struct span span = focus_span(&app->focus, app->snapshot);
    const struct lane *lane = timeline->is_on_gauge ? NULL : lane_list_current(&timeline->lanes);
    bool was_blocked = lane && lane->total->time[STATE_BLOCKED] > lane->total->longest / 10;
    struct find_question question = {.goal = FIND_LONGEST,
                                     .from = span.from,
                                     .to = span.to,
                                     .preferred = was_blocked ? STATE_BLOCKED : STATE_NONE};
    timeline_jump(timeline, app, question, false);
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
        timeline_jump_to_longest(timeline, app);
}

void timeline_request(struct view *view, struct app *app)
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
