#include "index/profile/rows.h"

#include "index/model/describe.h"

static bool choose_of_role(struct row_cursor *cursor, const struct block_ref *ref)
{
    return ref->type->meaning->role == ((const struct role_rows *)cursor)->role &&
           scan_block(cursor->scan, ref);
}

struct role_rows role_rows_open(const struct sql_subject *subject, enum event_role role)
{
    struct role_rows rows = {{choose_of_role, scan_new(subject->snapshot, &subject->selection),
                              .progress = subject->progress},
                             .role = role};
    for (unsigned field = 0; field < ROLE_FIELDS; field++)
        rows.texts[field] = g_string_new(NULL);
    return rows;
}

void role_rows_close(struct role_rows *rows)
{
    row_cursor_clear(&rows->cursor);
    for (unsigned field = 0; field < ROLE_FIELDS; field++)
        g_string_free(rows->texts[field], true);
}

struct sql_cell role_rows_field(struct role_rows *rows, enum role_field field, enum sql_type type)
{
    const char *const *names = rows->cursor.ref->type->meaning->role_fields[field];
    struct value value = {0};
    for (unsigned i = 0; i < ROLE_FIELD_NAMES && names[i] && !value.field; i++)
        value = row_cursor_value(&rows->cursor, names[i]);
    if (!value.field || value_is_null(value) ||
        field_is_constant(value.field) != (type == SQL_TEXT))
        return sql_null();
    if (type == SQL_REAL)
        return sql_real(value_real(value));
    if (type == SQL_INTEGER)
        return sql_integer(value_integer(value));
    GString *text = rows->texts[field];
    if (value.bits != rows->described[field])
        describe_value(rows->cursor.constants, value, g_string_truncate(text, 0));
    rows->described[field] = value.bits;
    return (struct sql_cell){.type = SQL_TEXT, .text = {text->str, text->len}};
}
