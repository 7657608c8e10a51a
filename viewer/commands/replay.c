#include "viewer/commands/replay.h"

#include "index/model/describe.h"
#include "index/sql/complete.h"
#include "index/table/groups.h"
#include "index/table/pages.h"
#include "viewer/commands/command.h"
#include "viewer/output/message.h"

#include <stdio.h>

/* The Events view's column that sums up an event's own fields. */
#define SUMMARY_COLUMN "*"

enum {
    PAGE_ROWS = 200000,
    MEMBER_DEPTH = 2
};

struct replay {
    const struct snapshot *snapshot;
    GKeyFile *state; /* of the Events view; empty for a bookmark of another */
    struct table *table;
    const struct event_type *type; /* NULL for all */
    struct progress *progress;
    struct result *result;
    struct constants *constants;
    GString *text;
    GStringChunk *texts; /* of the row at hand */
};

static char *state_text(const struct replay *replay, const char *key, const char *otherwise)
{
    g_autofree char *text = g_key_file_get_string(replay->state, VIEW_STATE, key, NULL);
    return g_strdup(text && *text ? text : otherwise);
}

static bool state_flag(const struct replay *replay, const char *key)
{
    return g_key_file_get_boolean(replay->state, VIEW_STATE, key, NULL);
}

/* Empties replay->text into a cell. */
static struct sql_cell written_cell(struct replay *replay)
{
    size_t length = replay->text->len;
    const char *bytes = g_string_chunk_insert_len(replay->texts, replay->text->str, (gssize)length);
    g_string_truncate(replay->text, 0);
    return (struct sql_cell){.type = SQL_TEXT, .text = {bytes, length}};
}

/* As SQL gives it. */
static struct sql_cell value_cell(struct replay *replay, struct value value)
{
    if (value_is_null(value))
        return text_cell(NULL);
    if (field_is_real(value.field))
        return (struct sql_cell){.type = SQL_REAL, .real = value_real(value)};
    if (!field_is_textual(value.field))
        return integer_cell(value_integer(value));
    describe_value(replay->constants, value, replay->text);
    return written_cell(replay);
}

static struct sql_cell summary_cell(struct replay *replay, const struct table_row *row)
{
    const struct layout *layout = row->ref->layout;
    for (const struct field *at = layout->fields; at < layout->fields + layout->field_count; at++) {
        struct value value =
            at->column < COLUMN_FIELDS ? (struct value){0} : table_row_field(row, at);
        if (value_is_null(value))
            continue;
        g_string_append_printf(replay->text, "%s%s=", replay->text->len > 0 ? " " : "", at->name);
        describe_value(replay->constants, value, replay->text);
    }
    return written_cell(replay);
}

/* A column's name is resolved again only where the layout changes from one row to the next. */
struct reading {
    const struct layout *layout;
    bool exists;
    struct attribute attribute;
};

static struct sql_cell row_cell(struct replay *replay, const struct table_row *row,
                                const char *column, struct reading *reading)
{
    if (reading->layout != row->ref->layout) {
        reading->layout = row->ref->layout;
        reading->exists =
            table_column_resolve(replay->snapshot, reading->layout, column, &reading->attribute);
    }
    if (reading->exists) {
        uint64_t bits = table_row_field(row, reading->attribute.field).bits;
        return value_cell(replay, attribute_read(replay->constants, &reading->attribute, bits));
    }
    if (strcmp(column, SUMMARY_COLUMN) == 0)
        return summary_cell(replay, row);
    return text_cell(strcmp(column, "type") == 0 ? row->ref->type->name : NULL);
}

static bool add_row(struct replay *replay, const struct sql_cell *cells)
{
    bool wants_more = result_add_row(replay->result, cells);
    g_string_chunk_clear(replay->texts);
    constants_trim(replay->constants);
    return wants_more;
}

static void add_column(struct replay *replay, const char *title, const char *column)
{
    enum unit unit =
        column ? table_column_named(replay->snapshot, replay->type, column).unit : UNIT_NONE;
    result_add_column(replay->result, &(struct sql_column){.name = title, .unit = unit});
}

/* The type of all the selected events, if they have but one. */
static const struct event_type *only_type(const struct replay *replay)
{
    g_autofree uint64_t *counts = table_count_by_type(replay->table, NULL, replay->progress);
    const struct event_type *found = NULL;
    for (unsigned i = 0; counts && i < replay->snapshot->types->len; i++) {
        if (counts[i] > 0 && found)
            return NULL;
        found = counts[i] > 0 ? replay->snapshot->types->pdata[i] : found;
    }
    return found;
}

static char **column_names(const struct replay *replay)
{
    g_auto(GStrv) chosen =
        g_key_file_get_string_list(replay->state, VIEW_STATE, "columns", NULL, NULL);
    if (chosen && *chosen)
        return g_steal_pointer(&chosen);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "ts", "dur", "type", "thread",
                            replay->type ? NULL : SUMMARY_COLUMN, NULL);
    g_autoptr(GArray) attributes =
        replay->type ? attribute_names(replay->snapshot, replay->type, MEMBER_DEPTH) : NULL;
    for (unsigned i = 0; attributes && i < attributes->len; i++) {
        const struct attribute_name *attribute =
            &g_array_index(attributes, struct attribute_name, i);
        g_autofree char *name = table_column_name(attribute);
        if (attribute->is_primary && attribute->field->column >= COLUMN_STACK)
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static bool write_page(struct replay *replay, const GArray *page, char **columns)
{
    g_autofree struct sql_cell *cells = g_new(struct sql_cell, g_strv_length(columns));
    g_autofree struct reading *readings = g_new0(struct reading, g_strv_length(columns));
    for (unsigned i = 0; i < page->len; i++) {
        for (unsigned j = 0; columns[j]; j++)
            cells[j] = row_cell(replay, &g_array_index(page, struct table_row, i), columns[j],
                                &readings[j]);
        if (!add_row(replay, cells))
            return false;
    }
    return true;
}

static void write_rows(struct replay *replay)
{
    g_auto(GStrv) columns = column_names(replay);
    for (char **column = columns; *column; column++)
        add_column(replay, strcmp(*column, SUMMARY_COLUMN) == 0 ? "fields" : *column, *column);
    g_autofree char *sort = state_text(replay, "sort", "ts");
    struct table_order order = {replay->type, sort, state_flag(replay, "descending")};
    for (struct table_row last = {0};;) {
        g_autoptr(GArray) page = table_page(replay->table, &order, last.ref ? &last : NULL,
                                            DIRECTION_FORWARD, PAGE_ROWS, replay->progress);
        if (!page || !write_page(replay, page, columns) || page->len < PAGE_ROWS)
            return;
        last = g_array_index(page, struct table_row, page->len - 1);
    }
}

static struct sql_cell figure_cell(struct replay *replay, const struct group *group,
                                   enum figure figure)
{
    if (figure == FIGURE_KEY && group->is_rest)
        return text_cell("(all others)");
    if (figure == FIGURE_KEY && group->key.text.bytes)
        return (struct sql_cell){.type = SQL_TEXT, .text = group->key.text};
    return value_cell(replay, group->figures[figure]);
}

static void write_groups(struct replay *replay, const char *column)
{
    g_autofree char *measure = state_text(replay, "measure", "dur");
    g_autofree char *sort = state_text(replay, "group-sort", figure_name(FIGURE_COUNT));
    add_column(replay, column, column);
    for (enum figure figure = FIGURE_COUNT; figure < FIGURES; figure++)
        add_column(replay, figure_name(figure), figure == FIGURE_COUNT ? NULL : measure);
    g_autoptr(Groups) groups =
        table_group(replay->table, replay->type, column, measure, replay->progress);
    if (!groups)
        return;
    groups_sort(groups, figure_named(sort) < FIGURES ? figure_named(sort) : FIGURE_COUNT,
                !state_flag(replay, "group-rising"));
    for (unsigned i = 0; i < groups->list->len; i++) {
        struct sql_cell cells[FIGURES];
        for (enum figure figure = 0; figure < FIGURES; figure++)
            cells[figure] =
                figure_cell(replay, &g_array_index(groups->list, struct group, i), figure);
        if (!add_row(replay, cells))
            return;
    }
}

/* A bookmark may come from a trace of another kind. */
static void tell_if_absent(const struct replay *replay, const char *key)
{
    g_autofree char *column = state_text(replay, key, NULL);
    if (column && table_column_named(replay->snapshot, replay->type, column).domain == DOMAIN_NONE)
        tell("the bookmark's %s column, %s, is not in these events", key, column);
}

static void write_table(struct replay *replay)
{
    tell_if_absent(replay, "sort");
    tell_if_absent(replay, "group");
    tell_if_absent(replay, "measure");
    replay->type = replay->type ? replay->type : only_type(replay);
    g_autofree char *group = state_text(replay, "group", NULL);
    if (group)
        write_groups(replay, group);
    else
        write_rows(replay);
    result_finish(replay->result);
}

static bool replay_events(struct invocation *invocation, GKeyFile *state, GError **error)
{
    g_autoptr(Table) table = table_new(invocation->snapshot, &invocation->selection);
    g_autoptr(Result) result = invocation_new_result(invocation);
    g_autoptr(Constants) constants = constants_new(invocation->snapshot);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    struct replay replay = {.snapshot = invocation->snapshot,
                            .state = state,
                            .table = table,
                            .progress = progress_bar_start(&invocation->bar, "Querying"),
                            .result = result,
                            .constants = constants,
                            .text = text,
                            .texts = texts};
    g_autofree char *type = state_text(&replay, "type", NULL);
    replay.type = type ? snapshot_type(replay.snapshot, type) : NULL;
    if (type && !replay.type)
        return fail(error, TINE_ERROR_FAILED, "the bookmark is about %s, which these traces lack",
                    type);
    write_table(&replay);
    return true;
}

static char *in_saved_order(const char *query, GKeyFile *state)
{
    int column = g_key_file_get_integer(state, VIEW_STATE, "sort", NULL);
    bool is_descending = g_key_file_get_boolean(state, VIEW_STATE, "descending", NULL);
    return sql_ordered(query, (unsigned)MAX(column, 0), is_descending);
}

static bool replay_report(struct invocation *invocation, const char *name, GKeyFile *state,
                          GError **error)
{
    g_autoptr(ReportList) list = report_list_load();
    const struct report *found = report_find(list, name, error);
    if (!found)
        return false;
    g_autofree char *text = in_saved_order(found->text, state);
    struct report report = *found;
    report.text = text;
    return answer_report(invocation, &report, error);
}

bool replay_bookmark(struct invocation *invocation, const struct bookmark *bookmark, GError **error)
{
    if (!invocation_open(invocation, NULL, error))
        return false;
    if (bookmark->values[BOOKMARK_SQL]) {
        g_autofree char *query =
            in_saved_order(bookmark->values[BOOKMARK_SQL], bookmark->view_state);
        return answer_query(invocation, query, error);
    }
    g_autofree char *report =
        g_key_file_get_string(bookmark->view_state, VIEW_STATE, "report", NULL);
    if (report)
        return replay_report(invocation, report, bookmark->view_state, error);
    g_autoptr(GKeyFile) no_state = g_key_file_new();
    bool is_table = g_ascii_strcasecmp(bookmark_view(bookmark), "events") == 0;
    return replay_events(invocation, is_table ? bookmark->view_state : no_state, error);
}
