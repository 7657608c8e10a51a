#include "viewer/screen/views/events/empty.h"

#include "index/reports/reports.h"

struct explanation_job {
    struct slice_job base;
    char *text;
};

/* A report that lists the type's events would be empty for the same reason. */
static void explain(struct job *job)
{
    struct explanation_job *answer = (struct explanation_job *)job;
    g_autofree char *table = sql_quote(answer->base.type->name);
    g_autofree char *query = g_strconcat("SELECT ts FROM ", table, NULL);
    g_autoptr(GArray) no_notes = g_array_new(false, false, sizeof(struct column_note));
    struct report report = {.text = query, .column_notes = no_notes};
    answer->text = report_explain_empty(&report, job->snapshot, &SELECT_ALL);
}

static void explanation_clear(struct job *job)
{
    g_free(((struct explanation_job *)job)->text);
    slice_job_clear(job);
}

void empty_request(struct events *events, struct app *app)
{
    static const struct job_ops ops = {.run = explain, .clear = explanation_clear};
    const struct event_type *type = events_type(events, app->snapshot);
    if (type && type->count == 0 && slot_is_stale(&events->explanation, app, "%s", type->name)) {
        struct explanation_job *job = g_new0(struct explanation_job, 1);
        slice_job_ask(&job->base, &ops, &events->explanation, events, app);
    }
}

static char *explain_selection(const struct focus *focus, const struct event_type *type,
                               uint64_t count)
{
    if (type && !type_mask_has(focus->types, type->name))
        return g_strdup("The --events option leaves this type out.");
    const char *causes[] = {
        focus->is_zoomed ? "the time range" : NULL, focus->filter ? "the filter" : NULL,
        focus->feedlets ? "the chosen threads" : NULL, focus->types && !type ? "--events" : NULL};
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The trace has %s%s, but none is left by",
                    spell_count((int64_t)count).text, type ? " of these" : " events");
    for (size_t i = 0, named = 0; i < G_N_ELEMENTS(causes); i++)
        if (causes[i])
            g_string_append_printf(text, "%s %s", named++ ? " and" : "", causes[i]);
    return g_string_free(
        g_string_append(text, with_keys(". {back} goes back; {clear} drops the selection.")),
        false);
}

static char *reason(const struct events *events, const struct app *app)
{
    const struct event_type *type = events_type(events, app->snapshot);
    const struct explanation_job *answer =
        (const struct explanation_job *)events->explanation.answer;
    if (app->indexer)
        return g_strdup("Nothing yet: the trace is still being read.");
    if (events->type && !type)
        return g_strdup(
            with_keys("This trace does not know that type. {choose-type} chooses another."));
    if (type && type->count == 0)
        return g_strdup(answer && answer->base.type == type ? answer->text : "");
    if (app->snapshot->event_count == 0)
        return g_strdup("The trace has no events. Record with -XX:StartFlightRecording.");
    return explain_selection(&app->focus, type, type ? type->count : app->snapshot->event_count);
}

void empty_draw(const struct events *events, const struct app *app, struct canvas canvas)
{
    g_autofree char *text = reason(events, app);
    canvas_rule(canvas_take_top(&canvas, 1), 0, events_type_title(events));
    canvas_notice(canvas, text);
}
