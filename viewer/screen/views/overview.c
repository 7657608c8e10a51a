#include "viewer/screen/views/overview.h"

#include "index/findings/findings.h"
#include "index/findings/wording.h"
#include "viewer/output/finding_text.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/views/overview/cards.h"
#include "viewer/screen/views/overview/identity.h"
#include "viewer/screen/widgets/pager.h"

enum {
    FINDINGS_PER_PAGE = 5
};

struct overview {
    struct view view;
    struct slot slot;
    struct list list;
};

struct overview_job {
    struct job job;
    GPtrArray *findings;
    GArray *identity;
};

static void run_job(struct job *base)
{
    struct overview_job *job = (struct overview_job *)base;
    job->findings = findings_find(base->snapshot, &base->selection, &base->progress);
    if (!job->findings)
        return;
    if (!base->options->shows_secrets)
        findings_mask_secrets(job->findings);
    job->identity = identity_read(base);
}

static void clear_job(struct job *base)
{
    struct overview_job *job = (struct overview_job *)base;
    g_clear_pointer(&job->findings, g_ptr_array_unref);
    g_clear_pointer(&job->identity, g_array_unref);
}

/* Part of a trace would give findings that the rest may refute, and would slow the indexing. */
static void request(struct view *view, struct app *app)
{
    static const struct job_ops job_ops = {.run = run_job, .clear = clear_job};
    struct overview *overview = (struct overview *)view;
    if (!app->indexer && slot_is_stale(&overview->slot, app, "findings")) {
        struct overview_job *job = g_new0(struct overview_job, 1);
        slot_ask(&overview->slot, app, &job->job, &job_ops);
    }
}

static const struct overview_job *answer_of(const struct overview *overview)
{
    return (const struct overview_job *)overview->slot.answer;
}

static void draw_lines(const GArray *details, struct canvas *canvas, int most)
{
    for (unsigned i = 0; i < details->len && (int)i < most; i++) {
        const struct detail *detail = &g_array_index(details, struct detail, i);
        struct canvas line = canvas_take_top(canvas, 1);
        canvas_text(line, 0, 2, ROLE_DIM, detail->label);
        canvas_cell(line, 0, OVERVIEW_LABEL_WIDTH, line.width - OVERVIEW_LABEL_WIDTH, ROLE_TEXT,
                    detail->text, FIT_LEFT);
    }
}

static bool is_narrowed(const struct focus *focus)
{
    return focus->is_zoomed || focus->filter || focus->feedlets || focus->types;
}

static const char *where_to_look(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct meaning *meaning =
            ((const struct event_type *)snapshot->types->pdata[i])->meaning;
        if (meaning->role == ROLE_ALLOCATION)
            return with_keys(
                "{memory} shows the heap and its objects, and {events} lists the events");
        if (meaning->role == ROLE_CALL_EDGE)
            return with_keys(
                "{flame} shows the methods and their calls, and {events} lists the events");
    }
    return with_keys("{timeline} shows it over time, and {events} lists its events");
}

static void draw_no_findings(const struct job *job, struct canvas canvas)
{
    g_autofree char *text =
        is_narrowed(&job->focus)
            ? g_strdup(with_keys(
                  "Nothing stands out in the selection. {clear} looks at the whole trace again."))
            : g_strdup_printf("Nothing stands out in what was recorded. To look for yourself, %s.",
                              where_to_look(job->snapshot));
    canvas_notice(canvas, text);
}

static void draw_findings(struct overview *overview, const struct app *app, struct canvas canvas)
{
    const struct overview_job *job = answer_of(overview);
    g_autofree char *verdict = findings_verdict(job->findings, job->job.snapshot);
    g_autofree char *title =
        g_strconcat(is_narrowed(&job->job.focus) ? "In the selection: " : "", verdict,
                    overview->slot.pending ? " (looking again)" : "", NULL);
    canvas_rule(canvas_take_top(&canvas, 1), 0, title);
    if (job->findings->len > 0)
        cards_draw(job->findings, &overview->list, app, canvas);
    else
        draw_no_findings(&job->job, canvas);
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    struct overview *overview = (struct overview *)view;
    const struct overview_job *job = answer_of(overview);
    g_autoptr(GArray) glance = identity_at_a_glance(app->snapshot, &app->time_style);
    draw_lines(glance, &canvas, canvas.height / 8);
    if (!job) {
        canvas_rule(canvas_take_top(&canvas, 1), 0, NULL);
        canvas_notice(canvas, app->indexer ? "The findings come once the trace is indexed. The "
                                             "other views already show what has been read."
                                           : "Looking for problems…");
        return;
    }
    draw_lines(job->identity, &canvas,
               canvas.height - 1 - cards_height(job->findings, app, canvas.width));
    draw_findings(overview, app, canvas);
}

static void show_range(struct app *app, const struct finding *finding)
{
    const GArray *jvms = app->snapshot->jvms;
    bool is_on_clock =
        !finding->jvm_id || finding->jvm_id > jvms->len ||
        g_array_index(jvms, struct jvm, finding->jvm_id - 1).clock == app->time_style.clock;
    if (finding->jump.ts != FINDING_TIMELESS && is_on_clock)
        focus_fit(&app->focus, app->snapshot, CLAMP(finding->jump.ts, TS_LEAST, TS_GREATEST),
                  CLAMP(finding->jump.dur, 0, DUR_GREATEST));
}

/* The evidence is often in other threads and types than the symptom, so the old filter goes. */
static void show_evidence(struct app *app, const struct finding *finding)
{
    const struct jump *jump = &finding->jump;
    if (!jump->view) {
        app_say(app, ROLE_TEXT, "There is nothing more to show of this finding.");
        return;
    }
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) filter =
        jump->filter ? filter_compile(jump->filter, app->snapshot, &mistake) : NULL;
    g_autoptr(GKeyFile) state = g_key_file_new();
    for (unsigned i = 0; i + 1 < jump->state->len; i += 2)
        g_key_file_set_string(state, VIEW_STATE, jump->state->pdata[i], jump->state->pdata[i + 1]);
    app_remember(app);
    show_range(app, finding);
    focus_set_filter(&app->focus, filter);
    focus_set_feedlets(&app->focus, NULL, NULL);
    app_show(app, jump->view, state);
    if (jump->filter && !filter)
        app_say(app, ROLE_WARNING, "Shown without a filter: %s", mistake.message);
}

static char *spell_finding(const struct app *app, const struct finding *finding)
{
    g_autoptr(GArray) details = finding_details(finding, app->snapshot, app->time_style);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s: %s\n", severity_label(finding->severity), finding->kind,
                    finding->summary);
    for (unsigned i = 0; i < details->len; i++) {
        const struct detail *detail = &g_array_index(details, struct detail, i);
        g_autofree char *safe = safe_text(detail->text);
        g_string_append_printf(text, "%s: %s\n", detail->label, safe);
    }
    return g_string_free(text, false);
}

static bool act_on_finding(struct app *app, const struct finding *finding, enum action action)
{
    g_autofree char *text = spell_finding(app, finding);
    if (action == ACTION_OPEN)
        show_evidence(app, finding);
    else if (action == ACTION_COPY)
        app_copy(app, text);
    else if (action == ACTION_DETAILS)
        pager_open(app, finding->kind, text);
    return action == ACTION_OPEN || action == ACTION_COPY || action == ACTION_DETAILS;
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct overview *overview = (struct overview *)view;
    const struct overview_job *job = answer_of(overview);
    if (!job || job->findings->len == 0)
        return false;
    action = action == ACTION_NEXT_ITEM       ? ACTION_DOWN
             : action == ACTION_PREVIOUS_ITEM ? ACTION_UP
                                              : action;
    list_fit(&overview->list, job->findings->len, FINDINGS_PER_PAGE);
    return list_act(&overview->list, action, job->findings->len, FINDINGS_PER_PAGE) ||
           act_on_finding(app, job->findings->pdata[overview->list.row], action);
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint all[] = {
        {ACTION_DOWN, "choose", "j/k"},  {ACTION_OPEN, "evidence", NULL},
        {ACTION_COPY, "copy", NULL},     {ACTION_TIMELINE, "timeline", NULL},
        {ACTION_FILTER, "filter", NULL}, {0}};
    const size_t about_findings = 3;
    const struct overview_job *job = answer_of((const struct overview *)view);
    return job && job->findings->len > 0 ? all : all + about_findings;
}

static void save(const struct view *view, GKeyFile *state)
{
    g_key_file_set_int64(state, VIEW_STATE, "row", ((const struct overview *)view)->list.row);
}

static void restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    int64_t row = g_key_file_get_int64(state, VIEW_STATE, "row", NULL);
    ((struct overview *)view)->list = (struct list){.row = CLAMP(row, 0, INT_MAX)};
}

static void clear(struct view *view)
{
    slot_clear(&((struct overview *)view)->slot);
}

static bool tabulate(const struct tabulation *table, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPtrArray) findings =
        findings_find(table->snapshot, table->selection, table->progress);
    if (findings && !table->shows_secrets)
        findings_mask_secrets(findings);
    if (findings)
        findings_write_rows(table->result, findings);
    return true;
}

static const struct setting settings[] = {{"row", SETTING_NUMBER, NULL}, {0}};

const struct view_ops overview_view = {
    .name = "Overview",
    .shown_by = ACTION_OVERVIEW,
    .state_size = sizeof(struct overview),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = tabulate,
};
