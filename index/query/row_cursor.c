#include "index/query/row_cursor.h"

struct named_column named_column_open(const struct snapshot *snapshot, const struct block_ref *ref,
                                      const char *name)
{
    struct named_column column = {.name = name};
    if (!name || !attribute_resolve(snapshot, ref->layout, name, &column.attribute))
        return (struct named_column){.name = name};
    column.view = column_open(ref, ref->block, column.attribute.field->column);
    return column;
}

void named_column_close(struct named_column *column)
{
    column_close(&column->view);
}

static void close_block(struct row_cursor *cursor)
{
    for (size_t column = 0; column < G_N_ELEMENTS(cursor->leading); column++)
        column_close(&cursor->leading[column]);
    if (cursor->named)
        g_array_set_size(cursor->named, 0);
    cursor->open_leading = cursor->next_place = cursor->place_count = 0;
}

void row_cursor_clear(struct row_cursor *cursor)
{
    close_block(cursor);
    g_clear_pointer(&cursor->named, g_array_unref);
    g_clear_pointer(&cursor->scan, scan_free);
}

static void start(struct row_cursor *cursor)
{
    cursor->constants = cursor->constants ?: cursor->scan->constants;
    cursor->named = g_array_new(false, false, sizeof(struct named_column));
    g_array_set_clear_func(cursor->named, (GDestroyNotify)named_column_close);
}

bool row_cursor_next_block(struct row_cursor *cursor)
{
    const struct snapshot *snapshot = cursor->scan->snapshot;
    const unsigned count = cursor->blocks ? cursor->blocks->len : snapshot->block_count;
    if (!cursor->named)
        start(cursor);
    close_block(cursor);
    while (cursor->next_block < count && !progress_is_cancelled(cursor->progress)) {
        unsigned place = cursor->next_block++;
        cursor->ref = cursor->blocks ? cursor->blocks->pdata[place] : &snapshot->blocks[place];
        if (cursor->choose(cursor, cursor->ref)) {
            constants_trim(cursor->constants);
            cursor->place_count = cursor->scan->rows.count;
            return true;
        }
    }
    return false;
}

void row_cursor_open_leading(struct row_cursor *cursor, unsigned column)
{
    cursor->leading[column] = column_open(cursor->ref, cursor->ref->block, column);
    cursor->open_leading |= 1U << column;
}

const struct named_column *row_cursor_open_named(struct row_cursor *cursor, const char *name)
{
    struct named_column column = named_column_open(cursor->scan->snapshot, cursor->ref, name);
    g_array_append_val(cursor->named, column);
    return &g_array_index(cursor->named, struct named_column, cursor->named->len - 1);
}
