#include "viewer/screen/views/events/state.h"

#include "index/filter/subject.h"

static void slice_clear(gpointer pointer)
{
    struct slice *slice = pointer;
    table_free(slice->table);
    focus_clear(&slice->focus);
    snapshot_unref(slice->snapshot);
}

static struct slice *slice_ref(struct slice *slice)
{
    return g_atomic_rc_box_acquire(slice);
}

void slice_unref(struct slice *slice)
{
    g_atomic_rc_box_release_full(slice, slice_clear);
}

void slice_update(struct events *events, struct app *app)
{
    if (!slot_is_stale(&events->slice_question, app, "slice"))
        return;
    g_clear_pointer(&events->slice, slice_unref);
    struct slice *slice = events->slice = g_atomic_rc_box_new0(struct slice);
    slice->snapshot = snapshot_ref(app->snapshot);
    slice->focus = focus_copy(&app->focus);
    struct selection selection = focus_selection(&slice->focus);
    slice->table = table_new(slice->snapshot, &selection);
}

void slice_job_ask(struct slice_job *job, const struct job_ops *ops, struct slot *slot,
                   const struct events *events, struct app *app)
{
    job->slice = slice_ref(events->slice);
    job->type = events_type(events, events->slice->snapshot);
    slot_ask(slot, app, &job->job, ops);
}

void slice_job_clear(struct job *job)
{
    slice_unref(((struct slice_job *)job)->slice);
}

const struct event_type *events_type(const struct events *events, const struct snapshot *snapshot)
{
    return events->type ? snapshot_type(snapshot, events->type) : NULL;
}

void replace_text(char **text, const char *value)
{
    g_autofree char *old = *text;
    *text = g_strdup(value);
}

static void keep_if_universal(char **column)
{
    if (*column && subject_kind_named(*column) == SUBJECT_FIELD)
        g_clear_pointer(column, g_free);
}

void events_set_type(struct events *events, const char *type)
{
    if (g_strcmp0(type, events->type) == 0)
        return;
    replace_text(&events->type, type);
    keep_if_universal(&events->rows.sort);
    keep_if_universal(&events->groups.column);
    keep_if_universal(&events->groups.measure);
    events->rows.is_descending &= events->rows.sort != NULL;
    events->rows.column = events->rows.first_column = 0;
    events->rows.spot.is_set = events->rows.is_current = false;
    events->groups.list = (struct list){0};
    events->edition++;
}

void events_group_by(struct events *events, struct app *app, const char *column)
{
    struct groups_pane *groups = &events->groups;
    app_remember(app);
    replace_text(&groups->column, column);
    groups->list = (struct list){0};
    groups->cursor = groups->sort = FIGURE_COUNT;
    groups->is_rising = false;
    events->pane = PANE_TABLE;
}

const char *events_type_title(const struct events *events)
{
    return events->type ? events->type : "All events";
}
