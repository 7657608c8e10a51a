#include "viewer/screen/views/events/types.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/narrowing.h"
#include "viewer/screen/widgets/picker.h"

/* Before JDK 9 a type is a long URL, of which only the end tells it from the others. */
static const char *listed_name(const struct event_type *type)
{
    return strstr(type->name, "://") ? type_short_name(type->name) : type->name;
}

enum {
    WIDTH_FOR_LABELS = 70,
    NAME_WIDTH = 36
};

struct counts_job {
    struct slice_job base;
    uint64_t *counts;
};

struct entry {
    const struct event_type *type; /* NULL for all */
    uint64_t count;
};

static void count_types(struct job *job)
{
    struct counts_job *answer = (struct counts_job *)job;
    answer->counts = table_count_by_type(answer->base.slice->table, NULL, &job->progress);
}

static void counts_clear(struct job *job)
{
    g_free(((struct counts_job *)job)->counts);
    slice_job_clear(job);
}

void types_request(struct events *events, struct app *app)
{
    static const struct job_ops ops = {.run = count_types, .clear = counts_clear};
    if (slot_is_stale(&events->types.slot, app, "counts")) {
        struct counts_job *job = g_new0(struct counts_job, 1);
        slice_job_ask(&job->base, &ops, &events->types.slot, events, app);
    }
}

static int compare_counts(gconstpointer left, gconstpointer right)
{
    const struct entry *one = left;
    const struct entry *other = right;
    return (one->count < other->count) - (one->count > other->count);
}

/* All, then the types that have events anywhere in the trace, and the table's even if it has none.
 */
static GArray *list_entries(const struct events *events, bool with_empty_types)
{
    const struct counts_job *answer = (const struct counts_job *)events->types.slot.answer;
    GArray *entries = g_array_new(false, true, sizeof(struct entry));
    const GPtrArray *types = (answer ? answer->base.slice : events->slice)->snapshot->types;
    struct entry all = {0};
    for (unsigned i = 0; i < types->len; i++) {
        const struct event_type *type = types->pdata[i];
        struct entry entry = {type, answer ? answer->counts[i] : type->count};
        all.count += type->is_derived ? 0 : entry.count;
        if (with_empty_types || entry.type->count > 0 ||
            g_strcmp0(entry.type->name, events->type) == 0)
            g_array_append_val(entries, entry);
    }
    if (!events->types.is_by_name)
        g_array_sort(entries, compare_counts);
    return g_array_prepend_val(entries, all);
}

static int64_t find_current(const struct events *events, const GArray *entries)
{
    for (unsigned i = 1; i < entries->len; i++)
        if (g_strcmp0(g_array_index(entries, struct entry, i).type->name, events->type) == 0)
            return i;
    return 0;
}

static void draw_entry(const struct entry *entry, struct canvas row, int count_width)
{
    const struct event_type *type = entry->type;
    enum role role = entry->count == 0 ? ROLE_DIM : type ? ROLE_TEXT : ROLE_STRONG;
    struct canvas left = canvas_take_left(
        &row, row.width >= WIDTH_FOR_LABELS ? NAME_WIDTH + count_width + 3 : row.width);
    int name_width = left.width - count_width - 3;
    canvas_cell(left, 0, 1, name_width, role, type ? listed_name(type) : "All events",
                FIT_KEEP_END);
    canvas_cell(left, 0, name_width + 2, count_width, entry->count ? ROLE_NUMBER : ROLE_DIM,
                spell_count((int64_t)entry->count).text, FIT_RIGHT);
    const char *about = !type ? NULL : type->description ? type->description : type->label;
    canvas_cell(row, 0, 1, row.width - 1, ROLE_DIM, about ? about : "", FIT_LEFT);
}

void types_draw(struct events *events, struct canvas canvas)
{
    struct list *list = &events->types.list;
    canvas_rule(canvas_take_top(&canvas, 1), 0,
                events->types.is_by_name ? "Types, by name" : "Types, by count");
    if (!events->types.slot.answer)
        return;
    g_autoptr(GArray) entries = list_entries(events, false);
    const struct entry *all = &g_array_index(entries, struct entry, 0);
    int count_width = text_width(spell_count((int64_t)all->count).text);
    list->row = find_current(events, entries);
    list_fit(list, entries->len, canvas.height);
    mouse_offer_rows(canvas, entries->len - list->top, list->row - list->top);
    for (int64_t i = list->top; i < entries->len && canvas.height > 0; i++) {
        struct canvas row = canvas_take_top(&canvas, 1);
        draw_entry(all + i, row, count_width);
        if (i == list->row) {
            canvas_text(row, 0, 0, ROLE_TEXT, events->pane == PANE_TYPES ? ">" : "•");
            canvas_restyle(row, 0, 0, row.width,
                           events->pane == PANE_TYPES ? ROLE_CURSOR : ROLE_ACCENT);
        }
    }
}

static bool move_cursor(struct events *events, enum action action, int height)
{
    g_autoptr(GArray) entries = list_entries(events, false);
    struct list *list = &events->types.list;
    list->row = find_current(events, entries);
    if (!list_act(list, action, entries->len, height - 1))
        return false;
    const struct event_type *type = g_array_index(entries, struct entry, list->row).type;
    events_set_type(events, type ? type->name : NULL);
    return true;
}

bool types_act(struct events *events, struct app *app, enum action action, int height)
{
    if (action == ACTION_OPEN || action == ACTION_RIGHT) {
        events->pane = PANE_TABLE;
    } else if (action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT) {
        events->types.is_by_name = action == ACTION_SORT_LEFT;
    } else if (events->type && (action == ACTION_INCLUDE || action == ACTION_EXCLUDE)) {
        g_autofree char *term = filter_spell_text(
            "type", (struct text){events->type, strlen(events->type)}, action == ACTION_EXCLUDE);
        if (narrow_as_step(app, term) && action == ACTION_EXCLUDE)
            events_set_type(events, NULL);
    } else if (events->type && action == ACTION_COPY) {
        app_copy(app, events->type);
    } else {
        return move_cursor(events, action, height);
    }
    return true;
}

struct type_picker {
    struct picker picker;
    struct events *events;
    GPtrArray *names; /* as they are in the trace; the first is NULL */
};

static void take_type(struct picker *picker, struct app *app, unsigned item)
{
    struct type_picker *choice = (struct type_picker *)picker;
    app_remember(app);
    events_set_type(choice->events, choice->names->pdata[item]);
    g_clear_pointer(&choice->events->groups.column, g_free);
    choice->events->pane = PANE_TABLE;
    app_close_overlay(app, &picker->overlay);
}

static void type_picker_clear(struct picker *picker)
{
    g_ptr_array_unref(((struct type_picker *)picker)->names);
}

void types_choose(struct events *events, struct app *app)
{
    static const struct picker_ops ops = {.choose = take_type, .clear = type_picker_clear};
    struct type_picker *choice = g_new0(struct type_picker, 1);
    choice->events = events;
    choice->names = g_ptr_array_new_with_free_func(g_free);
    picker_open(&choice->picker, app, &ops, "Event type");
    g_autoptr(GArray) entries = list_entries(events, true);
    for (unsigned i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        const struct event_type *type = entry->type;
        g_autofree char *detail =
            g_strdup_printf("%10s  %s", spell_count((int64_t)entry->count).text,
                            type && type->label ? type->label : "");
        picker_add(&choice->picker, type ? type->name : "All events", detail);
        g_ptr_array_add(choice->names, type ? g_strdup(type->name) : NULL);
    }
}
