#include "viewer/screen/views/events/cells.h"

#include "index/export/censor.h"
#include "index/secrets.h"
#include "viewer/output/safe_text.h"

enum {
    /* More than a row of the screen can show. */
    CELL_BYTES_LIMIT = 600
};

static const char *type_key(const struct events *events)
{
    return events->type ? events->type : "";
}

char **cells_chosen_columns(const struct events *events)
{
    GHashTable *chosen = events->rows.chosen_columns;
    return chosen ? g_hash_table_lookup(chosen, type_key(events)) : NULL;
}

void cells_choose_columns(struct events *events, char **names)
{
    if (!events->rows.chosen_columns)
        events->rows.chosen_columns =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    if (names && !*names)
        g_clear_pointer(&names, g_strfreev);
    g_hash_table_insert(events->rows.chosen_columns, g_strdup(type_key(events)), names);
    events->edition++;
}

static void add_columns(GStrvBuilder *builder, const GArray *attributes, unsigned least,
                        unsigned greatest)
{
    for (unsigned i = 0; i < attributes->len; i++) {
        const struct attribute_name *entry = &g_array_index(attributes, struct attribute_name, i);
        if (entry->is_primary && entry->field->column >= least &&
            entry->field->column <= greatest) {
            g_autofree char *name = table_column_name(entry);
            g_strv_builder_add(builder, name);
        }
    }
}

char **cells_usual_columns(const struct snapshot *snapshot, const struct event_type *type)
{
    if (!type)
        return g_strsplit("ts dur type thread " SUMMARY_COLUMN, " ", -1);
    g_autoptr(GArray) attributes = attribute_names(snapshot, type, PRIMARY_DEPTH);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "ts");
    add_columns(builder, attributes, COLUMN_DUR, COLUMN_THREAD);
    add_columns(builder, attributes, COLUMN_FIELDS, UINT_MAX);
    add_columns(builder, attributes, COLUMN_STACK, COLUMN_STACK);
    return g_strv_builder_end(builder);
}

char **cells_column_names(const struct events *events, const struct snapshot *snapshot)
{
    char **chosen = cells_chosen_columns(events);
    return chosen ? g_strdupv(chosen)
                  : cells_usual_columns(snapshot, events_type(events, snapshot));
}

struct grid_column cells_heading(const struct table_column *column)
{
    if (strcmp(column->name, SUMMARY_COLUMN) == 0)
        return (struct grid_column){.title = "fields", .fit = FIT_LEFT};
    struct grid_column heading = {.title = column->name, .fit = FIT_KEEP_BOTH};
    if (table_column_is_numeric(column))
        heading.fit = FIT_RIGHT;
    else if (column->is_qualified)
        heading.fit = FIT_KEEP_END;
    return heading;
}

/* Addresses, flags that are off and empty texts say little. */
static bool is_telling(struct constants *constants, struct value value)
{
    const struct field *field = value.field;
    if (field->column < COLUMN_FIELDS || field->unit == UNIT_ADDRESS || value_is_null(value))
        return false;
    if (field->kind == FIELD_TEXT)
        return constants_text(constants, value.bits).length > 0;
    return field->kind != FIELD_BOOLEAN || value.bits;
}

/* Nearly every sample says that its thread was running. */
static bool is_usual_state(const struct cell_writer *writer, const struct table_row *row,
                           const struct field *field)
{
    const struct meaning *meaning = row->ref->type->meaning;
    if (g_strcmp0(field->name, meaning->state_field) != 0)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    append_readable_value(text, writer->time_style, writer->constants, table_row_field(row, field));
    return meaning_state_named(meaning, text->str) == meaning->state;
}

/* A value is known by its event's name for it, if there is one, and else by its field's. */
static char *name_of_value(const struct cell_writer *writer, const struct table_row *row,
                           const struct field *field)
{
    const struct layout *layout = row->ref->layout;
    for (unsigned i = 0; field_holds_named_value(field->name) && i < layout->field_count; i++) {
        if (!field_holds_name(layout->fields[i].name))
            continue;
        GString *name = g_string_new(NULL);
        append_readable_value(name, writer->time_style, writer->constants,
                              table_row_field(row, &layout->fields[i]));
        return g_string_free(name, false);
    }
    return g_strdup(field->name);
}

void cells_append_masked(const struct cell_writer *writer, const struct table_row *row,
                         struct value value, GString *out)
{
    if (writer->shows_secrets || !value.field || value.field->kind != FIELD_TEXT) {
        append_readable_value(out, writer->time_style, writer->constants, value);
        return;
    }
    g_autofree char *name = name_of_value(writer, row, value.field);
    g_autoptr(GString) text = g_string_new(NULL);
    append_readable_value(text, writer->time_style, writer->constants, value);
    g_autofree char *masked = secrets_mask_named(name, text->str);
    g_string_append(out, masked);
}

static void append_fields(const struct cell_writer *writer, const struct table_row *row,
                          bool wants_names, size_t limit, GString *out)
{
    const struct layout *layout = row->ref->layout;
    for (unsigned i = 0; i < layout->field_count && out->len < limit; i++) {
        const struct field *field = &layout->fields[i];
        if (field_is_textual(field) != wants_names || is_usual_state(writer, row, field))
            continue;
        struct value value = table_row_field(row, field);
        if (!is_telling(writer->constants, value))
            continue;
        g_string_append_printf(out, "%s%s=", out->len ? "  " : "", field->name);
        cells_append_masked(writer, row, value, out);
    }
}

/* Names say most, so they come before the numbers. The top frame is last. */
void cells_append_summary(const struct cell_writer *writer, const struct table_row *row,
                          size_t limit, GString *out)
{
    append_fields(writer, row, true, limit, out);
    append_fields(writer, row, false, limit, out);
    struct value stack = table_row_value(writer->snapshot, writer->constants, row, "stack");
    if (!value_is_null(stack)) {
        g_string_append(out, out->len ? "  at " : "at ");
        append_readable_value(out, writer->time_style, writer->constants, stack);
    }
}

char *cells_text(const struct cell_writer *writer, const struct table_row *row, const char *column)
{
    if (strcmp(column, "type") == 0)
        return safe_text(type_short_name(row->ref->type->name));
    if (strcmp(column, "ts") == 0)
        return g_strdup(spell_time(writer->time_style, table_row_ts(row), writer->decimals).text);
    GString *out = g_string_new(NULL);
    if (strcmp(column, SUMMARY_COLUMN) == 0)
        cells_append_summary(writer, row, CELL_BYTES_LIMIT, out);
    else
        append_readable_value(out, writer->time_style, writer->constants,
                              table_row_value(writer->snapshot, writer->constants, row, column));
    if (out->len > CELL_BYTES_LIMIT) {
        const char *end = g_utf8_find_prev_char(out->str, out->str + CELL_BYTES_LIMIT);
        g_string_append(g_string_truncate(out, end ? (size_t)(end - out->str) : 0), "…");
    }
    return g_string_free(out, false);
}

char *cells_term(const struct slice_job *job, const struct table_row *row, const char *name,
                 bool is_excluded)
{
    const struct snapshot *snapshot = job->slice->snapshot;
    struct table_column column = table_column_named(snapshot, job->type, name);
    g_autoptr(Constants) constants = constants_new(snapshot);
    return table_column_spell(&column, constants, table_row_value(snapshot, constants, row, name),
                              row->ref->type->name, is_excluded);
}
