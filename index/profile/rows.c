#include "index/profile/rows.h"

#include "index/model/describe.h"

struct role_rows role_rows_open(const struct sql_subject *subject, enum event_role role)
{
    struct role_rows rows = {
        .subject = subject, .role = role, .scan = scan_new(subject->snapshot, &subject->selection)};
    for (unsigned field = 0; field < ROLE_FIELDS; field++)
        rows.fields[field].text = g_string_new(NULL);
    return rows;
}

static void close_block(struct role_rows *rows)
{
    for (unsigned column = 0; rows->ref && column < G_N_ELEMENTS(rows->leading); column++)
        column_close(&rows->leading[column]);
    for (struct role_column *field = rows->fields; field < rows->fields + ROLE_FIELDS; field++) {
        if (field->exists)
            column_close(&field->view);
        *field = (struct role_column){.text = field->text};
    }
    rows->ref = NULL;
}

void role_rows_close(struct role_rows *rows)
{
    close_block(rows);
    for (unsigned field = 0; field < ROLE_FIELDS; field++)
        g_string_free(rows->fields[field].text, true);
    scan_free(rows->scan);
}

static bool open_next_block(struct role_rows *rows)
{
    const struct snapshot *snapshot = rows->subject->snapshot;
    close_block(rows);
    while (!rows->ref && rows->next_block < snapshot->block_count &&
           !progress_is_cancelled(rows->subject->progress)) {
        const struct block_ref *ref = &snapshot->blocks[rows->next_block++];
        if (ref->type->meaning->role == rows->role && scan_may_match(rows->scan, ref) &&
            scan_block(rows->scan, ref))
            rows->ref = ref;
    }
    for (unsigned column = 0; rows->ref && column < G_N_ELEMENTS(rows->leading); column++)
        rows->leading[column] = column_open(rows->ref, rows->ref->block, column);
    rows->next_place = 0;
    return rows->ref != NULL;
}

bool role_rows_next(struct role_rows *rows)
{
    if ((!rows->ref || rows->next_place == rows->scan->rows.count) && !open_next_block(rows))
        return false;
    rows->row = rows_at(&rows->scan->rows, rows->next_place++);
    return true;
}

static struct role_column *open_field(struct role_rows *rows, enum role_field field)
{
    struct role_column *column = &rows->fields[field];
    if (column->is_open)
        return column;
    const struct block_ref *ref = rows->ref;
    const char *const *names = ref->type->meaning->role_fields[field];
    column->is_open = true;
    for (unsigned i = 0; i < ROLE_FIELD_NAMES && names[i] && !column->exists; i++)
        column->exists =
            attribute_resolve(rows->subject->snapshot, ref->layout, names[i], &column->attribute);
    if (column->exists)
        column->view = column_open(ref, ref->block, column->attribute.field->column);
    return column;
}

struct sql_cell role_rows_field(struct role_rows *rows, enum role_field field, enum sql_type type)
{
    struct role_column *column = open_field(rows, field);
    if (!column->exists)
        return sql_null();
    struct constants *constants = rows->scan->constants;
    struct value value =
        attribute_read(constants, &column->attribute, column_get(&column->view, rows->row));
    if (value_is_null(value) || field_is_constant(value.field) != (type == SQL_TEXT))
        return sql_null();
    if (type == SQL_REAL)
        return sql_real(value_real(value));
    if (type == SQL_INTEGER)
        return sql_integer(value_integer(value));
    if (value.bits != column->described)
        describe_value(constants, value, g_string_truncate(column->text, 0));
    column->described = value.bits;
    return (struct sql_cell){.type = SQL_TEXT, .text = {column->text->str, column->text->len}};
}
