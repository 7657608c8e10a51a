#include "viewer/screen/views/events/grouped.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/narrowing.h"
#include "viewer/screen/views/events/cells.h"
#include "viewer/screen/views/events/rows.h"

#include <math.h>

enum {
    HEADER_ROWS = 2,
    BAR_WIDTH = 20,
    WIDTH_FOR_BARS = 100
};

struct groups_job {
    struct slice_job base;
    char *column, *measure;
    struct table_column key;
    struct groups *groups;
    enum figure sort; /* how they are sorted now */
    bool is_rising;
    double greatest[FIGURES];
    int widths[FIGURES + 1];
};

static void find_groups(struct job *job)
{
    struct groups_job *answer = (struct groups_job *)job;
    const struct slice *slice = answer->base.slice;
    answer->key = table_column_named(slice->snapshot, answer->base.type, answer->column);
    answer->groups = table_group(slice->table, answer->base.type, answer->column, answer->measure,
                                 &job->progress);
    answer->sort = FIGURE_COUNT;
    for (unsigned i = 0; answer->groups && i < answer->groups->unsorted->len; i++) {
        const struct group *group = &g_array_index(answer->groups->unsorted, struct group, i);
        for (enum figure figure = FIGURE_COUNT; figure < FIGURES; figure++)
            if (!group->is_rest && !value_is_null(group->figures[figure]))
                answer->greatest[figure] =
                    fmax(answer->greatest[figure], value_real(group->figures[figure]));
    }
}

static void groups_job_clear(struct job *job)
{
    struct groups_job *answer = (struct groups_job *)job;
    g_free(answer->column);
    g_free(answer->measure);
    g_clear_pointer(&answer->groups, groups_free);
    slice_job_clear(job);
}

static struct groups_job *answer_of(const struct events *events)
{
    return (struct groups_job *)events->groups.slot.answer;
}

bool grouped_is_empty(const struct events *events)
{
    return answer_of(events) && answer_of(events)->groups->list->len == 0;
}

static bool has_duration(const struct event_type *type)
{
    return !type || layout_field_at(type->layouts->pdata[0], COLUMN_DUR);
}

/* What takes no time is best measured in bytes, as an allocation is. NULL if it has none. */
static char *size_column(const struct snapshot *snapshot, const struct event_type *type)
{
    g_autoptr(GArray) attributes = attribute_names(snapshot, type, 0);
    for (unsigned i = 0; i < attributes->len; i++) {
        const struct attribute_name *entry = &g_array_index(attributes, struct attribute_name, i);
        if (entry->leaf->unit == UNIT_BYTES)
            return table_column_name(entry);
    }
    return NULL;
}

/* The columns but the bar. Where nothing has a duration, only the count says anything. */
static unsigned figure_count(const struct groups_job *answer)
{
    bool is_measured = strcmp(answer->measure, "dur") != 0 || has_duration(answer->base.type);
    return is_measured ? FIGURES : FIGURE_COUNT + 1;
}

void grouped_request(struct events *events, struct app *app)
{
    static const struct job_ops ops = {.run = find_groups, .clear = groups_job_clear};
    struct groups_pane *pane = &events->groups;
    const struct event_type *type = events_type(events, app->snapshot);
    if (!pane->measure && !has_duration(type))
        pane->measure = size_column(app->snapshot, type);
    if (slot_is_stale(&pane->slot, app, "%s\n%s\n%s", events_type_title(events), pane->column,
                      events_measure(events))) {
        struct groups_job *job = g_new0(struct groups_job, 1);
        job->column = g_strdup(pane->column);
        job->measure = g_strdup(events_measure(events));
        slice_job_ask(&job->base, &ops, &pane->slot, events, app);
    }
    struct groups_job *answer = answer_of(events);
    if (answer && (answer->sort != pane->sort || answer->is_rising != pane->is_rising)) {
        answer->sort = pane->sort;
        answer->is_rising = pane->is_rising;
        groups_sort(answer->groups, pane->sort, !pane->is_rising);
    }
}

static char *figure_text(const struct groups_job *answer, const struct group *group,
                         enum figure figure)
{
    struct value value = group->figures[figure];
    if (figure == FIGURE_COUNT)
        return g_strdup(spell_count((int64_t)value.bits).text);
    if (figure == FIGURE_KEY && group->key.is_null)
        return g_strdup(group->is_rest ? "(all further values)" : "(none)");
    if (figure == FIGURE_KEY && group->key.text.bytes && group->key.text.length == 0)
        return g_strdup("(empty)");
    GString *text = g_string_new(NULL);
    if (figure == FIGURE_KEY && group->key.text.bytes)
        append_safe_text(text, group->key.text.bytes, group->key.text.length);
    else
        append_readable_value(text, &answer->base.job.time_style, NULL, value);
    return g_string_free(text, false);
}

/* The figure that the groups are sorted by, against the greatest. */
static char *bar_text(const struct groups_job *answer, const struct group *group)
{
    enum figure figure = answer->sort == FIGURE_KEY ? FIGURE_COUNT : answer->sort;
    struct value value = group->figures[figure];
    double share = value_is_null(value) ? 0 : value_real(value) / answer->greatest[figure];
    int length = share > 0 && !group->is_rest ? (int)round(fmin(share, 1) * BAR_WIDTH) : 0;
    GString *bar = g_string_new(share > 0 && length == 0 && !group->is_rest ? "▏" : "");
    for (int i = 0; i < length; i++)
        g_string_append(bar, "█");
    return g_string_free(bar, false);
}

static void draw_title(const struct groups_job *answer, struct canvas canvas)
{
    const GPtrArray *list = answer->groups->list;
    g_autoptr(GString) title =
        g_string_new(answer->base.type ? answer->base.type->name : "All events");
    g_string_append_printf(title, " by %s  ", answer->column);
    if (groups_at(answer->groups, list->len - 1)->is_rest)
        g_string_append_printf(title, "only the first %s values", spell_count(list->len - 1).text);
    else
        g_string_append_printf(title, "%s group%s", spell_count(list->len).text,
                               list->len == 1 ? "" : "s");
    if (figure_count(answer) == FIGURES)
        g_string_append_printf(title, ", figures of %s", answer->measure);
    canvas_rule(canvas, 0, title->str);
}

static GPtrArray *write_cells(const struct groups_job *answer, int64_t top, const struct grid *grid)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned row = 0; row < grid->row_count; row++) {
        const struct group *group = groups_at(answer->groups, (size_t)top + row);
        for (enum figure figure = FIGURE_KEY; figure < figure_count(answer); figure++)
            g_ptr_array_add(cells, figure_text(answer, group, figure));
        if (grid->column_count > figure_count(answer))
            g_ptr_array_add(cells, bar_text(answer, group));
    }
    return cells;
}

void grouped_draw(struct events *events, struct canvas canvas)
{
    struct groups_job *answer = answer_of(events);
    struct groups_pane *pane = &events->groups;
    if (!answer)
        return;
    int64_t count = answer->groups->list->len;
    struct list shown = pane->list; /* an old answer must not move the cursor of the next */
    list_fit(&shown, count, canvas.height - HEADER_ROWS);
    pane->list = pane->slot.pending ? pane->list : shown;
    pane->cursor = MIN(pane->cursor, figure_count(answer) - 1);
    draw_title(answer, canvas_take_top(&canvas, 1));
    struct grid_column headings[FIGURES + 1] = {cells_heading(&answer->key)};
    for (enum figure figure = FIGURE_COUNT; figure < FIGURES; figure++)
        headings[figure] = (struct grid_column){.title = figure_name(figure), .fit = FIT_RIGHT};
    headings[answer->sort].sort = answer->is_rising ? 1 : -1;
    headings[figure_count(answer)] = (struct grid_column){.title = ""};
    bool has_cursor = events->pane == PANE_TABLE;
    struct grid grid = {.columns = headings,
                        .column_count = figure_count(answer) + (canvas.width >= WIDTH_FOR_BARS),
                        .row_count = (unsigned)CLAMP(count - shown.top, 0, canvas.height - 1),
                        .cursor_row = has_cursor ? (int)(shown.row - shown.top) : -1,
                        .cursor_column = has_cursor ? (int)pane->cursor : -1};
    g_autoptr(GPtrArray) cells = write_cells(answer, shown.top, &grid);
    grid.cells = (char **)cells->pdata;
    grid_draw_steadily(&grid, canvas, &pane->first_column, answer->widths);
}

static bool narrow_to(struct app *app, const struct groups_job *answer, const struct group *group,
                      bool is_excluded)
{
    if (group->is_rest) {
        app_say(app, ROLE_TEXT, "There are too many values: narrow the selection, or use SQL.");
        return false;
    }
    g_autoptr(Constants) constants = constants_new(answer->base.slice->snapshot);
    g_autofree char *term = table_column_spell(&answer->key, constants, group->figures[FIGURE_KEY],
                                               group->key.text.bytes, is_excluded);
    return narrow_as_step(app, term);
}

/* Whoever sorts groups by a figure of the measure is after the events with the greatest. */
static void open_group(struct events *events, struct app *app, const struct groups_job *answer,
                       const struct group *group)
{
    bool is_of_types = strcmp(answer->column, "type") == 0;
    if (is_of_types)
        app_remember(app);
    else if (!narrow_to(app, answer, group, false))
        return;
    if (is_of_types)
        events_set_type(events, group->key.text.bytes);
    g_clear_pointer(&events->groups.column, g_free);
    if (answer->sort > FIGURE_COUNT)
        rows_sort(events, answer->measure, true);
    else
        rows_sort(events, events->rows.sort, events->rows.is_descending);
}

static void copy_group(struct app *app, const struct groups_job *answer, const struct group *group)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (enum figure figure = FIGURE_KEY; figure < figure_count(answer); figure++) {
        g_autofree char *text = figure_text(answer, group, figure);
        if (figure == FIGURE_KEY)
            g_string_append(line, text);
        else if (*text)
            g_string_append_printf(line, "  %s=%s", figure_name(figure), text);
    }
    app_copy(app, line->str);
}

static bool act_on_group(struct events *events, struct app *app, enum action action, int height)
{
    const struct groups_job *answer = answer_of(events);
    struct list *list = &events->groups.list;
    if (!answer || events->groups.slot.pending || list->row >= answer->groups->list->len)
        return false;
    const struct group *group = groups_at(answer->groups, (size_t)list->row);
    if (action == ACTION_OPEN)
        open_group(events, app, answer, group);
    else if (action == ACTION_INCLUDE || action == ACTION_EXCLUDE)
        narrow_to(app, answer, group, action == ACTION_EXCLUDE);
    else if (action == ACTION_COPY)
        copy_group(app, answer, group);
    else
        return list_act(list, action, answer->groups->list->len, height - HEADER_ROWS);
    return true;
}

bool grouped_act(struct events *events, struct app *app, enum action action, int height)
{
    struct groups_pane *pane = &events->groups;
    if (action == ACTION_LEFT && pane->cursor == FIGURE_KEY) {
        events->pane = PANE_TYPES;
    } else if (action == ACTION_LEFT || action == ACTION_FAR_LEFT) {
        pane->cursor = action == ACTION_LEFT ? pane->cursor - 1 : FIGURE_KEY;
    } else if (action == ACTION_RIGHT || action == ACTION_FAR_RIGHT) {
        pane->cursor = action == ACTION_RIGHT ? MIN(pane->cursor + 1, FIGURE_MAX) : FIGURE_MAX;
    } else if (action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT) {
        pane->sort = pane->cursor;
        pane->is_rising = action == ACTION_SORT_LEFT;
        pane->list = (struct list){0};
    } else if (action == ACTION_GROUP) {
        events_group_by(events, app, NULL);
    } else {
        return act_on_group(events, app, action, height);
    }
    return true;
}

void grouped_clear(struct groups_pane *groups)
{
    slot_clear(&groups->slot);
    g_free(groups->column);
    g_free(groups->measure);
}
