#include "index/profile/edges.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/tables.h"
#include "viewer/screen/widgets/grid.h"

enum {
    FIGURES_WIDTH = 20, /* all but the weights */
    SIDE_BY_SIDE_WIDTH = 110
};

struct calls_job {
    struct profile_job base;
    char *method;
    bool is_of_edges;
    struct calls *calls;
};

static void calls_run(struct job *base)
{
    struct calls_job *job = (struct calls_job *)base;
    const struct profile *profile = job_profile(&job->base);
    job->calls = job->is_of_edges
                     ? edges_calls(base->snapshot, profile->book, job->method, &base->progress)
                     : calls_compute(profile, method_named(profile, job->method), &base->progress);
}

static void calls_clear(struct job *base)
{
    struct calls_job *job = (struct calls_job *)base;
    g_clear_pointer(&job->calls, calls_free);
    g_free(job->method);
    profile_job_clear(base);
}

void calls_request(struct flame *flame, struct app *app, const char *method)
{
    static const struct job_ops ops = {.run = calls_run, .clear = calls_clear};
    if (!method) {
        slot_clear(&flame->calls.calls);
    } else if (slot_is_stale(&flame->calls.calls, app, "%u %s", flame->profile_number, method)) {
        struct calls_job *job = g_new0(struct calls_job, 1);
        job->method = g_strdup(method);
        job->is_of_edges = flame_survey(flame)->has_edges && flame_kind(flame) == SAMPLE_CPU;
        profile_job_ask(&job->base, &ops, &flame->calls.calls, flame, app);
    }
}

void calls_show(struct flame *flame, const char *method)
{
    flame_set_text(&flame->calls.method, method);
    flame->calls.callers = flame->calls.callees = (struct list){0};
    flame->pane = FLAME_CALLS;
}

static const struct calls_job *answer(const struct flame *flame)
{
    return (const struct calls_job *)flame->calls.calls.answer;
}

/* The cursor leaves a table that is empty. */
static bool is_on_callees(const struct flame *flame)
{
    const struct calls *calls = answer(flame)->calls;
    return calls->callees->len > 0 && (flame->calls.is_on_callees || calls->callers->len == 0);
}

static const struct named_frame *subject(const struct flame *flame)
{
    const struct calls_job *job = answer(flame);
    if (!job)
        return NULL;
    const GArray *calls = is_on_callees(flame) ? job->calls->callees : job->calls->callers;
    int64_t row = is_on_callees(flame) ? flame->calls.callees.row : flame->calls.callers.row;
    if (calls->len == 0)
        return NULL;
    return profile_frame(job_profile(&job->base),
                         g_array_index(calls, struct call, MIN(row, calls->len - 1)).method);
}

/* Sampled calls out of a method are no part of the calls into it. */
static double whole_of(const struct calls_job *job, const GArray *calls)
{
    double sum = 0;
    for (unsigned i = 0; i < calls->len; i++)
        sum += g_array_index(calls, struct call, i).weight;
    return job->calls->is_recorded ? sum : job->calls->total;
}

static void draw_table(const struct calls_job *job, const GArray *calls, struct list *list,
                       bool has_cursor, struct canvas canvas)
{
    const struct profile *profile = job_profile(&job->base);
    const struct grid_column columns[] = {
        {"Share", FIT_RIGHT, -1},
        {"", FIT_RIGHT, 0},
        {job->calls->is_recorded ? "Bytecode" : "Line", FIT_RIGHT, 0},
        {calls == job->calls->callers ? "Called by" : "Calls", FIT_KEEP_END, 0}};
    list_fit(list, calls->len, canvas.height - 1);
    unsigned count = (unsigned)CLAMP(canvas.height - 1, 0, calls->len - list->top);
    double whole = whole_of(job, calls);
    int name_width =
        canvas.width - FIGURES_WIDTH - table_weight_width(profile->options.kind, whole);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned row = 0; row < count; row++) {
        const struct call *call = &g_array_index(calls, struct call, list->top + row);
        g_ptr_array_add(cells, g_strdup(spell_share(call->weight, whole).text));
        g_ptr_array_add(cells, g_strdup(spell_weight(profile->options.kind, call->weight).text));
        g_ptr_array_add(cells, call->place < 0 ? NULL : g_strdup_printf("%d", call->place));
        g_ptr_array_add(cells, table_name(profile_frame(profile, call->method), name_width));
    }
    struct grid grid = {columns,
                        G_N_ELEMENTS(columns),
                        (char **)cells->pdata,
                        count,
                        has_cursor ? (int)(list->row - list->top) : -1,
                        -1};
    grid_draw(&grid, canvas, &(unsigned){0});
    if (calls->len == 0)
        canvas_text(canvas, 1, 2, ROLE_DIM, "none was sampled");
}

static void draw_summary(const struct calls_job *job, struct canvas canvas)
{
    const struct profile *profile = job_profile(&job->base);
    const struct calls *calls = job->calls;
    g_autofree char *figures =
        calls->is_recorded
            ? g_strdup_printf(" sampled calls: %s ", spell_weight(SAMPLE_CPU, calls->total).text)
            : g_strdup_printf(" total %s  self %s ",
                              spell_share(calls->total, profile->weight).text,
                              spell_share(calls->self, profile->weight).text);
    canvas_text(canvas_take_right(&canvas, (int)strlen(figures)), 0, 0, ROLE_NUMBER, figures);
    flame_draw_title(canvas, job->method);
}

struct calls_layout {
    struct canvas summary, callers, callees;
};

/* On a narrow screen the method stands between its callers and its callees. */
static struct calls_layout lay_out(const struct calls *calls, struct canvas canvas)
{
    struct calls_layout layout;
    if (canvas.width >= SIDE_BY_SIDE_WIDTH) {
        layout.summary = canvas_take_top(&canvas, 1);
        layout.callers = canvas_take_left(&canvas, canvas.width / 2);
    } else {
        int wanted = 1 + (int)CLAMP(calls->callers->len, 1, (unsigned)canvas.height);
        int spare = canvas.height - 2 - (int)CLAMP(calls->callees->len, 1, (unsigned)canvas.height);
        layout.callers = canvas_take_top(&canvas, MIN(wanted, MAX(spare, canvas.height / 2)));
        layout.summary = canvas_take_top(&canvas, 1);
    }
    layout.callees = canvas;
    return layout;
}

void calls_draw(struct flame *flame, struct canvas canvas, bool has_cursor)
{
    const struct calls_job *job = answer(flame);
    if (!job)
        return;
    struct calls_layout layout = lay_out(job->calls, canvas);
    draw_summary(job, layout.summary);
    draw_table(job, job->calls->callers, has_cursor ? &flame->calls.callers : &(struct list){0},
               has_cursor && !is_on_callees(flame), layout.callers);
    draw_table(job, job->calls->callees, has_cursor ? &flame->calls.callees : &(struct list){0},
               has_cursor && is_on_callees(flame), layout.callees);
}

static void request(struct flame *flame, struct app *app, G_GNUC_UNUSED struct canvas canvas)
{
    if (!flame->calls.method) {
        methods_request(flame, app);
        const struct named_frame *top = flame_methods_pane.subject(flame);
        if (top && !flame->methods.rows.pending)
            flame_set_text(&flame->calls.method, top->name);
    }
    calls_request(flame, app, flame->calls.method);
}

static void draw(struct flame *flame, const struct app *app, struct canvas canvas)
{
    if ((answer(flame) && answer(flame)->is_of_edges) || !flame_draw_if_empty(flame, app, canvas))
        calls_draw(flame, canvas, true);
}

/* Up and down also cross from one table to the other. */
static bool crosses(const struct flame *flame, enum action action)
{
    if (is_on_callees(flame))
        return action == ACTION_LEFT || (action == ACTION_UP && flame->calls.callees.row == 0);
    return action == ACTION_RIGHT ||
           (action == ACTION_DOWN &&
            flame->calls.callers.row + 1 >= answer(flame)->calls->callers->len);
}

static bool act(struct flame *flame, struct app *app, enum action action, struct canvas canvas)
{
    struct calls_pane *pane = &flame->calls;
    if (!answer(flame))
        return false;
    const struct calls *calls = answer(flame)->calls;
    struct calls_layout layout = lay_out(calls, canvas);
    if (action == ACTION_OPEN)
        return app_act(app, ACTION_CALLS);
    if (crosses(flame, action)) {
        pane->is_on_callees = !is_on_callees(flame);
        return true;
    }
    if (is_on_callees(flame))
        return list_act(&pane->callees, action, calls->callees->len, layout.callees.height - 1);
    return list_act(&pane->callers, action, calls->callers->len, layout.callers.height - 1);
}

const struct flame_pane_ops flame_calls_pane = {
    .name = "Calls",
    .request = request,
    .draw = draw,
    .act = act,
    .subject = subject,
    .hints = (const struct hint[]){{ACTION_OPEN, "follow", NULL},
                                   {ACTION_LEFT, "callers/callees", "h/l"},
                                   {ACTION_NEXT_PANE, "pane", "[/]"},
                                   {ACTION_BACK, "back", NULL},
                                   {ACTION_WHEN, "when", NULL},
                                   {ACTION_LIST_EVENTS, "events", NULL},
                                   {ACTION_SAMPLE_KIND, "kind", NULL},
                                   {0}},
};
