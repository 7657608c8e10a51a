#include "viewer/screen/views/events/tabulate.h"

#include "index/model/describe.h"
#include "index/table/pages.h"
#include "viewer/screen/views/events/cells.h"

#include <stdio.h>

enum {
    PAGE_ROWS = 200000
};

struct lister {
    const struct snapshot *snapshot;
    const struct tabulation *output;
    struct table *table;
    const struct event_type *type; /* NULL for all */
    struct constants *constants;
    GString *text;
    GStringChunk *texts; /* of the row at hand */
};

/* Empties lister->text into a cell. */
static struct sql_cell written_cell(struct lister *lister)
{
    size_t length = lister->text->len;
    const char *bytes = g_string_chunk_insert_len(lister->texts, lister->text->str, (gssize)length);
    g_string_truncate(lister->text, 0);
    return (struct sql_cell){.type = SQL_TEXT, .text = {bytes, length}};
}

/* As SQL gives it. */
static struct sql_cell value_cell(struct lister *lister, struct value value)
{
    if (value_is_null(value))
        return text_cell(NULL);
    if (field_is_real(value.field))
        return (struct sql_cell){.type = SQL_REAL, .real = value_real(value)};
    if (!field_is_textual(value.field))
        return integer_cell(value_integer(value));
    describe_value(lister->constants, value, lister->text);
    return written_cell(lister);
}

static struct sql_cell summary_cell(struct lister *lister, const struct table_row *row)
{
    const struct cell_writer writer = {.snapshot = lister->snapshot,
                                       .time_style = &lister->output->time_style,
                                       .constants = lister->constants,
                                       .shows_secrets = lister->output->shows_secrets};
    cells_append_summary(&writer, row, SIZE_MAX, lister->text);
    return written_cell(lister);
}

/* A column's name is resolved again only where the layout changes from one row to the next. */
struct reading {
    const struct layout *layout;
    bool exists;
    struct attribute attribute;
};

static struct sql_cell row_cell(struct lister *lister, const struct table_row *row,
                                const char *column, struct reading *reading)
{
    if (reading->layout != row->ref->layout) {
        reading->layout = row->ref->layout;
        reading->exists =
            table_column_resolve(lister->snapshot, reading->layout, column, &reading->attribute);
    }
    if (reading->exists) {
        uint64_t bits = table_row_field(row, reading->attribute.field).bits;
        return value_cell(lister, attribute_read(lister->constants, &reading->attribute, bits));
    }
    if (strcmp(column, SUMMARY_COLUMN) == 0)
        return summary_cell(lister, row);
    return text_cell(strcmp(column, "type") == 0 ? row->ref->type->name : NULL);
}

static bool add_row(struct lister *lister, const struct sql_cell *cells)
{
    bool wants_more = result_add_row(lister->output->result, cells);
    g_string_chunk_clear(lister->texts);
    constants_trim(lister->constants);
    return wants_more && !progress_is_cancelled(lister->output->progress);
}

static void add_column(struct lister *lister, const char *title, const char *column)
{
    enum unit unit =
        column ? table_column_named(lister->snapshot, lister->type, column).unit : UNIT_NONE;
    tabulate_column(lister->output, title, unit);
}

/* The type of all the selected events, if they have but one. */
static const struct event_type *only_type(const struct lister *lister)
{
    g_autofree uint64_t *counts =
        table_count_by_type(lister->table, NULL, lister->output->progress);
    const struct event_type *found = NULL;
    for (unsigned i = 0; counts && i < lister->snapshot->types->len; i++) {
        if (counts[i] > 0 && found)
            return NULL;
        found = counts[i] > 0 ? lister->snapshot->types->pdata[i] : found;
    }
    return found;
}

/* Unless columns were chosen, every table starts with the same four, for the sake of scripts. */
static char **column_names(const struct lister *lister)
{
    static const char *leading[] = {"ts", "dur", "type", "thread", NULL};
    g_auto(GStrv) chosen =
        g_key_file_get_string_list(lister->output->state, VIEW_STATE, "columns", NULL, NULL);
    if (chosen && *chosen)
        return g_steal_pointer(&chosen);
    g_auto(GStrv) usual = cells_usual_columns(lister->snapshot, lister->type);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_addv(names, leading);
    for (char **name = usual; *name; name++)
        if (!g_strv_contains(leading, *name))
            g_strv_builder_add(names, *name);
    return g_strv_builder_end(names);
}

static bool write_page(struct lister *lister, const GArray *page, char **columns)
{
    g_autofree struct sql_cell *cells = g_new(struct sql_cell, g_strv_length(columns));
    g_autofree struct reading *readings = g_new0(struct reading, g_strv_length(columns));
    for (unsigned i = 0; i < page->len; i++) {
        for (unsigned j = 0; columns[j]; j++)
            cells[j] = row_cell(lister, &g_array_index(page, struct table_row, i), columns[j],
                                &readings[j]);
        if (!add_row(lister, cells))
            return false;
    }
    return true;
}

static void write_rows(struct lister *lister)
{
    g_auto(GStrv) columns = column_names(lister);
    for (char **column = columns; *column; column++)
        add_column(lister, strcmp(*column, SUMMARY_COLUMN) == 0 ? "fields" : *column, *column);
    g_autofree char *sort = tabulation_text(lister->output, "sort", "ts");
    struct table_order order = {lister->type, sort, tabulation_flag(lister->output, "descending")};
    for (struct table_row last = {0};;) {
        g_autoptr(GArray) page = table_page(lister->table, &order, last.ref ? &last : NULL,
                                            DIRECTION_FORWARD, PAGE_ROWS, lister->output->progress);
        if (!page || !write_page(lister, page, columns) || page->len < PAGE_ROWS)
            return;
        last = g_array_index(page, struct table_row, page->len - 1);
    }
}

static struct sql_cell figure_cell(struct lister *lister, const struct group *group,
                                   enum figure figure)
{
    if (figure == FIGURE_KEY && group->is_rest)
        return text_cell("(all others)");
    if (figure == FIGURE_KEY && group->key.text.bytes)
        return (struct sql_cell){.type = SQL_TEXT, .text = group->key.text};
    return value_cell(lister, group->figures[figure]);
}

static void write_groups(struct lister *lister, const char *column)
{
    g_autofree char *measure = tabulation_text(lister->output, "measure", "dur");
    g_autofree char *sort =
        tabulation_text(lister->output, "group-sort", figure_name(FIGURE_COUNT));
    add_column(lister, column, column);
    for (enum figure figure = FIGURE_COUNT; figure < FIGURES; figure++)
        add_column(lister, figure_name(figure), figure == FIGURE_COUNT ? NULL : measure);
    g_autoptr(Groups) groups =
        table_group(lister->table, lister->type, column, measure, lister->output->progress);
    if (!groups)
        return;
    groups_sort(groups, figure_named(sort) < FIGURES ? figure_named(sort) : FIGURE_COUNT,
                !tabulation_flag(lister->output, "group-rising"));
    for (unsigned i = 0; i < groups->list->len; i++) {
        struct sql_cell cells[FIGURES];
        for (enum figure figure = 0; figure < FIGURES; figure++)
            cells[figure] = figure_cell(lister, groups_at(groups, i), figure);
        if (!add_row(lister, cells))
            return;
    }
}

/* A bookmark may come from a trace of another kind. */
static void warn_if_absent(const struct lister *lister, const char *key)
{
    g_autofree char *column = tabulation_text(lister->output, key, NULL);
    if (column && lister->output->warnings &&
        table_column_named(lister->snapshot, lister->type, column).domain == DOMAIN_NONE)
        g_ptr_array_add(lister->output->warnings,
                        g_strdup_printf("the %s column, %s, is not in these events", key, column));
}

static void write_table(struct lister *lister)
{
    warn_if_absent(lister, "sort");
    warn_if_absent(lister, "group");
    warn_if_absent(lister, "measure");
    lister->type = lister->type ? lister->type : only_type(lister);
    g_autofree char *group = tabulation_text(lister->output, "group", NULL);
    if (group)
        write_groups(lister, group);
    else
        write_rows(lister);
    result_finish(lister->output->result);
}

static bool tabulate(const struct tabulation *output, GError **error)
{
    g_autoptr(Table) table = table_new(output->snapshot, output->selection);
    g_autoptr(Constants) constants = constants_new(output->snapshot);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    g_autofree char *type = tabulation_text(output, "type", NULL);
    struct lister lister = {.output = output,
                            .snapshot = output->snapshot,
                            .table = table,
                            .type = type ? snapshot_type(output->snapshot, type) : NULL,
                            .constants = constants,
                            .text = text,
                            .texts = texts};
    if (type && !lister.type)
        return fail(error, TINE_ERROR_FAILED, "the table is about %s, which these traces lack",
                    type);
    write_table(&lister);
    return true;
}

bool all_events_tabulate(const struct tabulation *table, GError **error)
{
    g_autoptr(GKeyFile) no_state = g_key_file_new();
    struct tabulation plain = *table;
    plain.state = no_state;
    return tabulate(&plain, error);
}

bool events_tabulate(const struct tabulation *table, GError **error)
{
    g_autofree char *pane = tabulation_text(table, "pane", "");
    if (strcmp(pane, "types") != 0)
        return tabulate(table, error);
    return tabulate_sql(
        table,
        "SELECT event_type AS type, count(*) AS count FROM events GROUP BY 1 ORDER BY 2 DESC, 1",
        error);
}
