#include "viewer/screen/views/timeline/oscilloscope.h"

#include "index/filter/quantity.h"
#include "viewer/screen/widgets/questions.h"

#include <inttypes.h>

enum {
    FAR_STEP = 10
};

struct fold_job {
    struct job job;
    struct oscilloscope *scope;
    struct fold_question question;
    struct gauge gauge;
    GArray *feedlets;
    struct fold *fold;
};

struct period_dialogue {
    struct dialogue dialogue;
    struct oscilloscope *scope;
};

const struct hint oscilloscope_hints[] = {{ACTION_SHORTER_PERIOD, "nudge", "(/)"},
                                          {ACTION_HALVE_PERIOD, "halve, double", "{/}"},
                                          {ACTION_SET_PERIOD, "period", NULL},
                                          {ACTION_OPEN, "go there", NULL},
                                          {ACTION_BACK, "lanes", NULL},
                                          {ACTION_LONGEST, "longest", NULL},
                                          {ACTION_ZOOM_IN, "zoom", "w/s"},
                                          {ACTION_FILTER, "filter", NULL},
                                          {0}};

void oscilloscope_open(struct oscilloscope *scope, char *label, GArray *feedlets,
                       const struct gauge *gauge)
{
    scope->is_open = true;
    scope->label = label;
    scope->feedlets = feedlets;
    if (gauge)
        scope->gauge = gauge_identity(gauge);
}

void oscilloscope_close(struct oscilloscope *scope)
{
    slot_clear(&scope->fold);
    g_clear_pointer(&scope->feedlets, g_array_unref);
    g_free(scope->label);
    *scope = (struct oscilloscope){0};
}

const struct fold *oscilloscope_fold(const struct oscilloscope *scope)
{
    const struct fold_job *job = (const struct fold_job *)scope->fold.answer;
    return job ? job->fold : NULL;
}

static void compute(struct job *base)
{
    struct fold_job *job = (struct fold_job *)base;
    struct selection selection = base->selection;
    selection.feedlets = job->feedlets;
    job->question.gauge = job->feedlets ? NULL : &job->gauge;
    job->fold = fold_compute(base->snapshot, &selection, &job->question, &base->progress);
}

static void move_cursor(struct app *app, int64_t ts)
{
    struct span span = focus_span(&app->focus, app->snapshot);
    app->focus.cursor = CLAMP(ts, span.from, span.to - 1);
}

static void start_on_longest(struct job *base, struct app *app)
{
    const struct fold_job *job = (struct fold_job *)base;
    if (!job->scope->has_placed_cursor && job->fold && job->fold->longest.starts > 0)
        move_cursor(app, job->fold->longest.ts);
    job->scope->has_placed_cursor = true;
}

static void clear_job(struct job *base)
{
    struct fold_job *job = (struct fold_job *)base;
    g_clear_pointer(&job->fold, fold_free);
    g_clear_pointer(&job->feedlets, g_array_unref);
}

void oscilloscope_request(struct oscilloscope *scope, struct app *app)
{
    static const struct job_ops ops = {compute, start_on_longest, clear_job};
    struct canvas strips = oscilloscope_strips(app);
    if (!slot_is_stale(&scope->fold, app, "%" PRId64 " %d %d", scope->period, strips.height,
                       strips.width))
        return;
    struct span span = focus_span(&app->focus, app->snapshot);
    struct fold_job *job = g_new0(struct fold_job, 1);
    job->scope = scope;
    job->gauge = scope->gauge;
    job->feedlets = scope->feedlets ? g_array_ref(scope->feedlets) : NULL;
    job->question = (struct fold_question){span.from, span.to, .period = scope->period,
                                           .most_strips = (unsigned)MAX(strips.height, 1),
                                           .columns = (unsigned)MAX(strips.width, 1)};
    slot_ask(&scope->fold, app, &job->job, &ops);
}

static bool take_period(struct dialogue *dialogue, struct app *app, const char *text,
                        GError **error)
{
    static const struct field field = {"period", .unit = UNIT_NANOSECONDS};
    long double period = 0;
    if (*text && (!quantity_parse(text, &field, app->snapshot, NULL, &period) ||
                  !(period >= 1 && period <= DUR_GREATEST)))
        return fail(error, TINE_ERROR_USAGE,
                    "Type a span such as 16.7ms, or nothing to detect it.");
    ((struct period_dialogue *)dialogue)->scope->period = (int64_t)period;
    return true;
}

static void ask_for_period(struct oscilloscope *scope, struct app *app)
{
    struct period_dialogue *dialogue = g_new0(struct period_dialogue, 1);
    dialogue->scope = scope;
    ask_for_text(&dialogue->dialogue, app, "Period (empty to detect):", "", take_period);
}

/* A nudge moves the last period by one column against the first. */
static bool change_period(struct oscilloscope *scope, const struct folding *folding,
                          enum action action)
{
    int64_t period = scope->period && scope->fold.pending ? scope->period : folding->period;
    int64_t nudge = MAX(period / folding->columns / folding->periods, 1);
    if (action == ACTION_SHORTER_PERIOD || action == ACTION_LONGER_PERIOD)
        period += action == ACTION_LONGER_PERIOD ? nudge : -nudge;
    else if (action == ACTION_HALVE_PERIOD || action == ACTION_DOUBLE_PERIOD)
        period = action == ACTION_DOUBLE_PERIOD ? period * 2 : period / 2;
    else
        return false;
    scope->period = CLAMP(period, 1, DUR_GREATEST);
    return true;
}

static bool move(struct app *app, const struct folding *folding, enum action action)
{
    static const struct {
        enum action action;
        int strips, columns;
    } moves[] = {{ACTION_UP, -1, 0},
                 {ACTION_DOWN, 1, 0},
                 {ACTION_LEFT, 0, -1},
                 {ACTION_RIGHT, 0, 1},
                 {ACTION_FAR_LEFT, 0, -FAR_STEP},
                 {ACTION_FAR_RIGHT, 0, FAR_STEP},
                 {ACTION_PAGE_UP, -FAR_STEP, 0},
                 {ACTION_PAGE_DOWN, FAR_STEP, 0},
                 {ACTION_FIRST, -G_MAXINT16, 0},
                 {ACTION_LAST, G_MAXINT16, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        if (moves[i].action != action)
            continue;
        int strip = (int)folding_strip(folding, app->focus.cursor) + moves[i].strips;
        int column = (int)folding_column(folding, app->focus.cursor) + moves[i].columns;
        move_cursor(app, folding_time(folding, (unsigned)CLAMP(strip, 0, (int)folding->strips - 1),
                                      (unsigned)CLAMP(column, 0, (int)folding->columns - 1)));
        return true;
    }
    return false;
}

/* Shows the cell's longest event among the lanes, or else a period from the cursor on. */
static void go_to_moment(struct oscilloscope *scope, struct app *app, const struct fold *fold)
{
    struct fold_cell cell = *fold_cell_at(fold, app->focus.cursor);
    int64_t ts = cell.dur < 0 ? app->focus.cursor : cell.ts;
    int64_t dur = cell.dur > 0 ? cell.dur : fold->folding.period;
    oscilloscope_close(scope);
    app_remember(app);
    focus_fit(&app->focus, app->snapshot, ts, dur);
    if (cell.dur <= 0)
        move_cursor(app, ts);
}

bool oscilloscope_act(struct oscilloscope *scope, struct app *app, enum action action)
{
    const struct fold *fold = oscilloscope_fold(scope);
    if (action == ACTION_OSCILLOSCOPE || action == ACTION_BACK)
        oscilloscope_close(scope);
    else if (action == ACTION_SET_PERIOD)
        ask_for_period(scope, app);
    else if (fold && action == ACTION_OPEN)
        go_to_moment(scope, app, fold);
    else if (fold && action == ACTION_LONGEST && fold->longest.starts > 0)
        move_cursor(app, fold->longest.ts);
    else
        return fold &&
               (change_period(scope, &fold->folding, action) || move(app, &fold->folding, action));
    return true;
}
