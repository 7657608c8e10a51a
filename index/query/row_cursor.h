/*
 * Visits chosen rows one at a time: block by block, and so only roughly in order of time. A column
 * is loaded when it is first read.
 */
#pragma once

#include "index/model/attribute.h"
#include "index/query/scan.h"

/* A field of a block, or a path into one such as "heapSpace.committedSize". */
struct named_column {
    const char *name;
    struct attribute attribute; /* it has no field if the block lacks the name */
    struct column_view view;
};

/* `name` may be NULL, which no block has. */
struct named_column named_column_open(const struct snapshot *snapshot, const struct block_ref *ref,
                                      const char *name);
void named_column_close(struct named_column *column);

/* The value has no field if the column has none. */
static inline struct value named_column_get(const struct named_column *column,
                                            struct constants *constants, uint32_t row)
{
    const struct attribute *attribute = &column->attribute;
    if (!attribute->field)
        return (struct value){0};
    uint64_t bits = column_get(&column->view, row);
    if (attribute->depth == 0 && !attribute->is_application_method)
        return (struct value){attribute->field, bits};
    return attribute_read(constants, attribute, bits);
}

/* Its owner sets the first members, and zeroes the rest. It may be the first of a larger struct. */
struct row_cursor {
    /* Leaves in scan->rows those to visit, as scan_block() does, and says whether there are any. */
    bool (*choose)(struct row_cursor *cursor, const struct block_ref *ref);
    struct scan *scan; /* freed with the cursor */
    struct progress *progress;
    const GPtrArray *blocks;     /* const struct block_ref; NULL for all of the snapshot's */
    struct constants *constants; /* NULL for the scan's */

    const struct block_ref *ref;
    uint32_t row;
    uint32_t next_place, place_count; /* among scan->rows */
    unsigned next_block;
    unsigned open_leading; /* a bit for each */
    struct column_view leading[COLUMN_END_REMAINDER];
    GArray *named; /* struct named_column */
};

void row_cursor_clear(struct row_cursor *cursor);

/* These three serve the inline functions. */
bool row_cursor_next_block(struct row_cursor *cursor);
void row_cursor_open_leading(struct row_cursor *cursor, unsigned column);
const struct named_column *row_cursor_open_named(struct row_cursor *cursor, const char *name);

/* False after the last row, or once the progress is cancelled. */
static inline bool row_cursor_next(struct row_cursor *cursor)
{
    if (cursor->next_place == cursor->place_count && !row_cursor_next_block(cursor))
        return false;
    cursor->row = rows_at(&cursor->scan->rows, cursor->next_place++);
    return true;
}

/* COLUMN_TS, COLUMN_DUR, COLUMN_THREAD, COLUMN_STACK or COLUMN_ORDINAL of the current row. */
static inline uint64_t row_cursor_leading(struct row_cursor *cursor, unsigned column)
{
    if (G_UNLIKELY(!(cursor->open_leading >> column & 1)))
        row_cursor_open_leading(cursor, column);
    return column_get(&cursor->leading[column], cursor->row);
}

/* 0 if the event has no thread. */
static inline uint32_t row_cursor_feedlet(struct row_cursor *cursor)
{
    return constants_feedlet(cursor->constants, row_cursor_leading(cursor, COLUMN_THREAD));
}

/* `name` is looked up once a block and then known by its address, so pass one that lasts. */
static inline struct value row_cursor_value(struct row_cursor *cursor, const char *name)
{
    const struct named_column *column = NULL;
    for (unsigned i = 0; !column && i < cursor->named->len; i++)
        if (g_array_index(cursor->named, struct named_column, i).name == name)
            column = &g_array_index(cursor->named, struct named_column, i);
    return named_column_get(column ?: row_cursor_open_named(cursor, name), cursor->constants,
                            cursor->row);
}

typedef struct named_column NamedColumn;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NamedColumn, named_column_close)
