#include "index/sql/event_rows.h"

#include "index/model/attribute.h"
#include "index/sql/schema.h"

#include <stdio.h>

struct event_rows {
    struct sql_session *session;
    GArray *columns;
    const struct layout *layout;  /* of the latest event */
    struct attribute *attributes; /* per column, in that layout */
    struct sql_cell *cells;
    GStringChunk *texts; /* of the cells, since the session may let go of one to make the next */
};

static const struct sql_table_entry *find_table(struct sql_session *session,
                                                const struct event_type *type)
{
    const GArray *tables = sql_tables(session);
    for (unsigned i = 0; type && i < tables->len; i++)
        if (g_array_index(tables, struct sql_table_entry, i).type == type)
            return &g_array_index(tables, struct sql_table_entry, i);
    return sql_find_table(session, events_table.name);
}

struct event_rows *event_rows_new(const struct snapshot *snapshot, const struct event_type *type)
{
    struct event_rows *rows = g_new0(struct event_rows, 1);
    rows->session = sql_open(snapshot, &SELECT_ALL, NULL, NULL);
    rows->columns = g_array_new(false, false, sizeof(struct sql_column_entry));
    const GArray *listed = sql_table_columns(rows->session, find_table(rows->session, type));
    for (unsigned i = 0; i < listed->len; i++)
        if (!g_array_index(listed, struct sql_column_entry, i).is_hidden)
            g_array_append_val(rows->columns, g_array_index(listed, struct sql_column_entry, i));
    rows->attributes = g_new(struct attribute, rows->columns->len);
    rows->cells = g_new(struct sql_cell, rows->columns->len);
    rows->texts = g_string_chunk_new(BUFSIZ);
    return rows;
}

void event_rows_free(struct event_rows *rows)
{
    g_array_unref(rows->columns);
    sql_close(rows->session);
    g_string_chunk_free(rows->texts);
    g_free(rows->attributes);
    g_free(rows->cells);
    g_free(rows);
}

const GArray *event_rows_columns(const struct event_rows *rows)
{
    return rows->columns;
}

static void resolve_fields(struct event_rows *rows, const struct layout *layout)
{
    rows->layout = layout;
    for (unsigned i = EVENT_COLUMNS; i < rows->columns->len; i++) {
        const char *field = g_array_index(rows->columns, struct sql_column_entry, i).field;
        if (!attribute_resolve(rows->session->subject.snapshot, layout, field,
                               &rows->attributes[i]))
            rows->attributes[i].field = NULL;
    }
}

static struct sql_cell kept_cell(struct event_rows *rows, struct value value)
{
    struct sql_cell cell = session_cell(rows->session, value);
    if (cell.type == SQL_TEXT)
        cell.text.bytes =
            g_string_chunk_insert_len(rows->texts, cell.text.bytes, (gssize)cell.text.length);
    return cell;
}

static struct sql_cell id_cell(uint64_t id)
{
    return id ? sql_integer((int64_t)id) : sql_null();
}

static void read_own_columns(struct event_rows *rows, const struct event *event)
{
    const struct block_ref *ref = event->ref;
    struct sql_cell *cells = rows->cells;
    uint64_t thread = event->cells[COLUMN_THREAD];
    bool has_duration = layout_field_at(ref->layout, COLUMN_DUR);
    cells[EVENT_ID] = sql_integer(block_event_id(ref, event->cells[COLUMN_ORDINAL]));
    cells[EVENT_TS] = ref->trace->clock == CLOCK_NONE
                          ? sql_null()
                          : sql_integer((int64_t)event->cells[COLUMN_TS]);
    cells[EVENT_DUR] = has_duration ? sql_integer((int64_t)event->cells[COLUMN_DUR]) : sql_null();
    cells[EVENT_TYPE] = sql_string(ref->type->name);
    cells[EVENT_THREAD_NAME] = kept_cell(rows, struct_value(thread));
    cells[EVENT_FEEDLET_ID] = id_cell(constants_feedlet(rows->session->constants, thread));
    cells[EVENT_STACK_ID] = id_cell(event->cells[COLUMN_STACK]);
    cells[EVENT_TRACE_ID] = sql_integer(ref->trace->index + 1);
    cells[EVENT_JVM_ID] = sql_integer(ref->jvm_id);
}

const struct sql_cell *event_rows_read(struct event_rows *rows, const struct event *event)
{
    struct constants *constants = rows->session->constants;
    if (rows->layout != event->ref->layout)
        resolve_fields(rows, event->ref->layout);
    g_string_chunk_clear(rows->texts);
    constants_trim(constants);
    read_own_columns(rows, event);
    for (unsigned i = EVENT_COLUMNS; i < rows->columns->len; i++) {
        const struct attribute *attribute = &rows->attributes[i];
        struct value value = {0};
        if (attribute->field)
            value = attribute_read(constants, attribute, event->cells[attribute->field->column]);
        rows->cells[i] = kept_cell(rows, value);
    }
    return rows->cells;
}
