#include "viewer/screen/views/events/choose.h"

#include "viewer/screen/views/events/cells.h"
#include "viewer/screen/widgets/picker.h"

struct column_picker {
    struct picker picker;
    struct events *events;
    enum purpose purpose;
    GPtrArray *names, *labels;
    GHashTable *seen;
};

static void offer(struct column_picker *choice, const char *name, const char *label)
{
    if (g_hash_table_contains(choice->seen, name))
        return;
    g_ptr_array_add(choice->names, g_strdup(name));
    g_ptr_array_add(choice->labels, g_strdup(label ? label : ""));
    g_hash_table_add(choice->seen, choice->names->pdata[choice->names->len - 1]);
}

static void offer_attributes(struct column_picker *choice, const GArray *attributes,
                             bool wants_primary)
{
    for (unsigned i = 0; i < attributes->len; i++) {
        const struct attribute_name *entry = &g_array_index(attributes, struct attribute_name, i);
        g_autofree char *name = table_column_name(entry);
        if (entry->is_primary == wants_primary &&
            (choice->purpose != PURPOSE_MEASURE || domain_of(entry->leaf) != DOMAIN_TEXT))
            offer(choice, name, entry->leaf->label);
    }
}

static void offer_application_frame(struct column_picker *choice, const struct snapshot *snapshot,
                                    const struct event_type *only)
{
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        const struct field *stack = (only ? type == only : type->count > 0)
                                        ? layout_field_at(type->layouts->pdata[0], COLUMN_STACK)
                                        : NULL;
        g_autofree char *name =
            stack ? g_strconcat(stack->name, "." APPLICATION_MEMBER, NULL) : NULL;
        if (name)
            offer(choice, name, "First method that is not the JDK's");
    }
}

/* The fields themselves come before their members. */
static void offer_all(struct column_picker *choice, const struct snapshot *snapshot)
{
    const struct event_type *only = events_type(choice->events, snapshot);
    offer(choice, "ts", "When it began");
    offer(choice, "dur", "How long it took");
    if (choice->purpose != PURPOSE_MEASURE) {
        offer(choice, "type", "Event type");
        offer(choice, "thread", "Thread name");
        offer(choice, "stack", "Top frame");
        offer_application_frame(choice, snapshot, only);
    }
    if (choice->purpose == PURPOSE_SHOW)
        offer(choice, SUMMARY_COLUMN, "The telling fields, in one column");
    for (int wants_primary = 1; wants_primary >= 0; wants_primary--) {
        for (unsigned i = 0; i < snapshot->types->len; i++) {
            const struct event_type *type = snapshot->types->pdata[i];
            if (only ? type != only : type->count == 0)
                continue;
            g_autoptr(GArray) attributes = attribute_names(snapshot, type, CHOICE_DEPTH);
            offer_attributes(choice, attributes, wants_primary);
        }
    }
}

static void fill(struct column_picker *choice, const struct snapshot *snapshot)
{
    g_auto(GStrv) shown = cells_column_names(choice->events, snapshot);
    for (unsigned i = 0; choice->purpose == PURPOSE_SHOW && shown[i]; i++)
        offer(choice, shown[i], NULL);
    g_ptr_array_set_size(choice->picker.names, 0);
    g_ptr_array_set_size(choice->picker.details, 0);
    for (unsigned i = 0; i < choice->names->len; i++) {
        const char *name = choice->names->pdata[i];
        const char *box = g_strv_contains((const char *const *)shown, name) ? "[x] " : "[ ] ";
        g_autofree char *detail =
            g_strconcat(choice->purpose == PURPOSE_SHOW ? box : "", choice->labels->pdata[i], NULL);
        picker_add(&choice->picker, name, detail);
    }
}

/* A new column goes after the cursor's, and takes the cursor. */
static void toggle(struct events *events, const struct snapshot *snapshot, const char *name)
{
    g_auto(GStrv) old = cells_column_names(events, snapshot);
    bool is_added = !g_strv_contains((const char *const *)old, name);
    unsigned cursor = MIN(events->rows.column, g_strv_length(old) - 1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (unsigned i = 0; old[i]; i++) {
        if (strcmp(old[i], name) != 0)
            g_strv_builder_add(builder, old[i]);
        else if (i < cursor)
            events->rows.column = cursor - 1;
        if (is_added && i == cursor) {
            g_strv_builder_add(builder, name);
            events->rows.column = cursor + 1;
        }
    }
    cells_choose_columns(events, g_strv_builder_end(builder));
}

static void take_column(struct picker *picker, struct app *app, unsigned item)
{
    struct column_picker *choice = (struct column_picker *)picker;
    const char *name = choice->names->pdata[item];
    if (choice->purpose == PURPOSE_SHOW) {
        toggle(choice->events, app->snapshot, name);
        fill(choice, app->snapshot);
        return;
    }
    if (choice->purpose == PURPOSE_GROUP)
        events_group_by(choice->events, app, name);
    else
        replace_text(&choice->events->groups.measure, name);
    app_close_overlay(app, &picker->overlay);
}

static bool reset_on_key(struct picker *picker, struct app *app, gunichar key)
{
    struct column_picker *choice = (struct column_picker *)picker;
    if (key != CONTROL('R'))
        return false;
    cells_choose_columns(choice->events, NULL);
    fill(choice, app->snapshot);
    return true;
}

static void column_picker_clear(struct picker *picker)
{
    struct column_picker *choice = (struct column_picker *)picker;
    g_hash_table_unref(choice->seen);
    g_ptr_array_unref(choice->names);
    g_ptr_array_unref(choice->labels);
}

void choose_column(struct events *events, struct app *app, enum purpose purpose)
{
    static const char *const titles[] = {[PURPOSE_SHOW] = "Columns",
                                         [PURPOSE_GROUP] = "Group by",
                                         [PURPOSE_MEASURE] = "Total, p50, p99 and max of"};
    static const struct picker_ops one_ops = {.choose = take_column, .clear = column_picker_clear};
    static const struct picker_ops many_ops = {
        .choose = take_column,
        .key = reset_on_key,
        .clear = column_picker_clear,
        .footer = "Enter show or hide  Ctrl-R the usual columns  Esc close"};
    struct column_picker *choice = g_new0(struct column_picker, 1);
    choice->events = events;
    choice->purpose = purpose;
    choice->names = g_ptr_array_new_with_free_func(g_free);
    choice->labels = g_ptr_array_new_with_free_func(g_free);
    choice->seen = g_hash_table_new(g_str_hash, g_str_equal);
    picker_open(&choice->picker, app, purpose == PURPOSE_SHOW ? &many_ops : &one_ops,
                titles[purpose]);
    offer_all(choice, app->snapshot);
    fill(choice, app->snapshot);
}
