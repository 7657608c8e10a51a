#include "viewer/screen/views/safepoints/state.h"

#include "index/pauses/sightings.h"

#include <inttypes.h>

struct notices_job {
    struct job job;
    GArray *notices;
};

struct step_job {
    struct pauses_job pauses;
    struct safepoints_view *view;
    int steps;
    bool is_seeking; /* for a pause that was saved, rather than for a neighbour */
    bool is_found;
    struct pause pause; /* where to start, and then what was found */
};

const GArray *safepoints_notices(const struct safepoints_view *view)
{
    const struct notices_job *job = (const struct notices_job *)view->notices.answer;
    return job ? job->notices : NULL;
}

static const struct pauses_job *answer_about_jvm(const struct safepoints_view *view,
                                                 const struct slot *slot)
{
    const struct pauses_job *job = (const struct pauses_job *)slot->answer;
    return job && job->jvm_id == view->jvm_id && job->kind == view->kind ? job : NULL;
}

const struct chart_job *safepoints_chart(const struct safepoints_view *view)
{
    return (const struct chart_job *)answer_about_jvm(view, &view->chart);
}

const struct pause_statistics *safepoints_statistics(const struct safepoints_view *view)
{
    const struct pauses_job *job = answer_about_jvm(view, &view->statistics);
    return job ? ((const struct statistics_job *)job)->statistics : NULL;
}

const struct details_job *safepoints_details(const struct safepoints_view *view)
{
    return view->chosen.event_id ? (const struct details_job *)view->details.answer : NULL;
}

const struct jvm *safepoints_jvm(const struct safepoints_view *view, const struct app *app)
{
    return &g_array_index(app->snapshot->jvms, struct jvm, view->jvm_id - 1);
}

bool safepoints_has_own_clock(const struct safepoints_view *view, const struct app *app)
{
    return safepoints_jvm(view, app)->clock != app->time_style.clock;
}

struct time_style safepoints_time_style(const struct safepoints_view *view, const struct app *app)
{
    struct time_style style = app->time_style;
    style.clock = safepoints_jvm(view, app)->clock;
    return style;
}

struct focus *safepoints_time(struct safepoints_view *view, struct app *app)
{
    return safepoints_has_own_clock(view, app) ? &view->own_time : &app->focus;
}

struct snapshot safepoints_extent(const struct safepoints_view *view, const struct app *app)
{
    const struct jvm *jvm = safepoints_jvm(view, app);
    return (struct snapshot){.start_ts = jvm->first_ts, .end_ts = jvm->last_ts};
}

static uint32_t jvm_with_pauses_after(const struct snapshot *snapshot, uint32_t jvm_id)
{
    unsigned count = snapshot->jvms->len;
    for (unsigned i = 0; i < count; i++) {
        uint32_t next = (jvm_id + i) % count + 1;
        if (pauses_exist(snapshot, next, pauses_best_kind(snapshot, next)))
            return next;
    }
    return MIN(MAX(jvm_id, 1), count);
}

uint32_t safepoints_next_jvm(const struct safepoints_view *view, const struct snapshot *snapshot)
{
    return jvm_with_pauses_after(snapshot, view->jvm_id);
}

/* A JVM that is stuck, or else the first with pauses. */
static uint32_t most_urgent_jvm(const struct safepoints_view *view, const struct snapshot *snapshot)
{
    const GArray *notices = safepoints_notices(view);
    const struct pause_notice *first =
        notices && notices->len > 0 ? &g_array_index(notices, struct pause_notice, 0) : NULL;
    if (first && first->kind == NOTICE_STUCK && first->jvm_id <= snapshot->jvms->len)
        return first->jvm_id;
    return jvm_with_pauses_after(snapshot, 0);
}

static void settle_subject(struct safepoints_view *view, const struct snapshot *snapshot)
{
    if (!view->is_jvm_kept || view->jvm_id == 0 || view->jvm_id > snapshot->jvms->len)
        view->jvm_id = most_urgent_jvm(view, snapshot);
    view->kind = view->prefers_gc && pauses_exist(snapshot, view->jvm_id, PAUSE_GC)
                     ? PAUSE_GC
                     : pauses_best_kind(snapshot, view->jvm_id);
}

static struct pause_query query_of(struct pauses_job *pauses)
{
    struct job *job = &pauses->job;
    struct pause_query query = {job->snapshot, job->selection, pauses->kind, pauses->jvm_id,
                                &job->progress};
    query.selection.from = pauses->from;
    query.selection.to = pauses->to;
    return query;
}

static struct pauses_job about(const struct safepoints_view *view, int64_t from, int64_t to)
{
    return (struct pauses_job){.jvm_id = view->jvm_id, .kind = view->kind, .from = from, .to = to};
}

static bool is_stale(struct slot *slot, const struct app *app, const struct pauses_job *question,
                     unsigned columns)
{
    return slot_is_stale_at_any_range(slot, app, "%u %d %" PRId64 " %" PRId64 " %u",
                                      question->jvm_id, question->kind, question->from,
                                      question->to, columns);
}

static void find_notices(struct job *job)
{
    ((struct notices_job *)job)->notices = pause_notices(job->snapshot);
}

static void notices_clear(struct job *job)
{
    g_clear_pointer(&((struct notices_job *)job)->notices, g_array_unref);
}

static void ask_notices(struct safepoints_view *view, struct app *app)
{
    static const struct job_ops ops = {.run = find_notices, .clear = notices_clear};
    if (!slot_is_stale_at_any_range(&view->notices, app, "notices"))
        return;
    struct notices_job *job = g_new0(struct notices_job, 1);
    slot_ask(&view->notices, app, &job->job, &ops);
}

static void fill_chart(struct job *job)
{
    struct chart_job *chart = (struct chart_job *)job;
    struct pause_query query = query_of(&chart->pauses);
    chart->columns = pauses_by_column(&query, chart->axis.columns);
}

static void chart_clear(struct job *job)
{
    g_free(((struct chart_job *)job)->columns);
}

static void ask_chart(struct safepoints_view *view, struct app *app, unsigned columns)
{
    static const struct job_ops ops = {.run = fill_chart, .clear = chart_clear};
    struct snapshot extent = safepoints_extent(view, app);
    struct span span = focus_span(safepoints_time(view, app), &extent);
    struct pauses_job question = about(view, span.from, span.to);
    if (!is_stale(&view->chart, app, &question, columns))
        return;
    struct chart_job *job = g_new(struct chart_job, 1);
    *job = (struct chart_job){.pauses = question,
                              .axis = {span.from, span.to, columns},
                              .time_style = safepoints_time_style(view, app)};
    slot_ask(&view->chart, app, &job->pauses.job, &ops);
}

static void fill_statistics(struct job *job)
{
    struct statistics_job *statistics = (struct statistics_job *)job;
    struct pause_query query = query_of(&statistics->pauses);
    statistics->statistics = pause_statistics_new(&query);
}

static void statistics_clear(struct job *job)
{
    g_clear_pointer(&((struct statistics_job *)job)->statistics, pause_statistics_free);
}

static void ask_statistics(struct safepoints_view *view, struct app *app)
{
    static const struct job_ops ops = {.run = fill_statistics, .clear = statistics_clear};
    struct selection range = focus_selection(safepoints_time(view, app));
    struct pauses_job question = about(view, range.from, range.to);
    if (!is_stale(&view->statistics, app, &question, 0))
        return;
    struct statistics_job *job = g_new0(struct statistics_job, 1);
    job->pauses = question;
    slot_ask(&view->statistics, app, &job->pauses.job, &ops);
}

static void fill_details(struct job *job)
{
    struct details_job *details = (struct details_job *)job;
    if (details->kind == PAUSE_SAFEPOINT)
        details->gc_pauses = pauses_gc_within(job->snapshot, &details->pause);
    details->sightings = pause_sightings(job->snapshot, &details->pause, &job->progress);
}

static void details_clear(struct job *job)
{
    g_clear_pointer(&((struct details_job *)job)->gc_pauses, g_array_unref);
    g_clear_pointer(&((struct details_job *)job)->sightings, g_array_unref);
}

static void ask_details(struct safepoints_view *view, struct app *app)
{
    static const struct job_ops ops = {.run = fill_details, .clear = details_clear};
    if (!view->chosen.event_id ||
        !slot_is_stale_at_any_range(&view->details, app, "%" PRId64, view->chosen.event_id))
        return;
    struct details_job *job = g_new(struct details_job, 1);
    *job = (struct details_job){.kind = view->kind, .pause = view->chosen};
    slot_ask(&view->details, app, &job->job, &ops);
}

/* The user's choice holds while it is in sight; otherwise the longest pause is chosen. */
static void settle_choice(struct safepoints_view *view, const struct app *app)
{
    const struct chart_job *chart = safepoints_chart(view);
    struct pause *chosen = &view->chosen;
    if (!chart || view->chart.pending || view->step.pending)
        return;
    view->is_pinned = view->is_pinned && view->chosen_filter == app->focus.filter &&
                      chosen->jvm_id == view->jvm_id && chosen->ts < chart->axis.to &&
                      pause_end(chosen) >= chart->axis.from;
    if (view->is_pinned)
        return;
    *chosen = (struct pause){0};
    for (unsigned i = 0; i < chart->axis.columns; i++)
        if (chart->columns[i].count > 0 &&
            (!chosen->event_id || pause_total(&chart->columns[i].worst) > pause_total(chosen)))
            *chosen = chart->columns[i].worst;
}

void safepoints_ask(struct safepoints_view *view, struct app *app, unsigned columns)
{
    ask_notices(view, app);
    settle_subject(view, app->snapshot);
    if (!view->jvm_id)
        return;
    ask_chart(view, app, columns);
    settle_choice(view, app);
    ask_details(view, app);
    ask_statistics(view, app);
}

static void pin(struct safepoints_view *view, const struct app *app, const struct pause *pause)
{
    view->chosen = *pause;
    view->is_pinned = true;
    view->chosen_filter = app->focus.filter;
    view->steps = 0;
    slot_cancel(&view->step);
}

void safepoints_choose(struct safepoints_view *view, struct app *app, const struct pause *pause)
{
    struct snapshot extent = safepoints_extent(view, app);
    struct focus *time = safepoints_time(view, app);
    struct span span = focus_span(time, &extent);
    int64_t middle = pause->ts + pause_total(pause) / 2;
    bool is_in_sight = pause->ts < span.to && pause_end(pause) >= span.from;
    focus_move_cursor(time, &extent, is_in_sight ? CLAMP(middle, span.from, span.to - 1) : middle);
    pin(view, app, pause);
}

static void take_steps(struct job *job)
{
    struct step_job *step = (struct step_job *)job;
    struct pause_query query = query_of(&step->pauses);
    struct pause next;
    for (int i = 0;
         i < ABS(step->steps) &&
         pauses_step(&query, step->pause.ts, step->pause.event_id, step->steps > 0, &next);
         i++) {
        step->pause = next;
        step->is_found = true;
    }
}

static void arrive(struct job *job, struct app *app)
{
    const struct step_job *step = (const struct step_job *)job;
    struct safepoints_view *view = step->view;
    view->steps = 0;
    if (!answer_about_jvm(view, &view->step) || view->jvm_id > app->snapshot->jvms->len)
        return;
    if (step->is_found && step->is_seeking)
        pin(view, app, &step->pause);
    else if (step->is_found)
        safepoints_choose(view, app, &step->pause);
    else if (!step->is_seeking && step->steps != 0)
        app_say(app, ROLE_TEXT, "There is no %s pause.", step->steps > 0 ? "later" : "earlier");
}

static void ask_step(struct safepoints_view *view, struct app *app, struct step_job question)
{
    static const struct job_ops ops = {.run = take_steps, .apply = arrive};
    struct step_job *job = g_memdup2(&question, sizeof question);
    job->pauses = about(view, INT64_MIN, INT64_MAX);
    job->view = view;
    slot_ask(&view->step, app, &job->pauses.job, &ops);
}

void safepoints_step(struct safepoints_view *view, struct app *app, int steps)
{
    struct pause cursor = {.ts = safepoints_time(view, app)->cursor};
    view->steps += steps;
    ask_step(view, app,
             (struct step_job){.steps = view->steps,
                               .pause = view->chosen.event_id ? view->chosen : cursor});
}

void safepoints_seek(struct safepoints_view *view, struct app *app, int64_t ts, int64_t event_id)
{
    settle_subject(view, app->snapshot);
    if (view->jvm_id)
        ask_step(view, app,
                 (struct step_job){.steps = 1,
                                   .is_seeking = true,
                                   .pause = {.ts = ts, .event_id = event_id - 1}});
}

void safepoints_clear(struct view *base)
{
    struct safepoints_view *view = (struct safepoints_view *)base;
    slot_clear(&view->notices);
    slot_clear(&view->chart);
    slot_clear(&view->statistics);
    slot_clear(&view->details);
    slot_clear(&view->step);
}
