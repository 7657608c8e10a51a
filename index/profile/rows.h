/* Walks the selected events that have one role, and reads their fields as SQL cells. */
#pragma once

#include "index/model/attribute.h"
#include "index/query/scan.h"
#include "index/sql/computed.h"

/* One column of the current block, opened when it is first read. */
struct role_column {
    bool is_open, exists;
    struct attribute attribute;
    struct column_view view;
    GString *text;
    uint64_t described; /* the value that `text` stands for */
};

struct role_rows {
    const struct sql_subject *subject;
    enum event_role role;
    struct scan *scan;
    const struct block_ref *ref;
    unsigned next_block;
    uint32_t next_place, row;
    struct column_view leading[COLUMN_END_REMAINDER];
    struct role_column fields[ROLE_FIELDS];
};

struct role_rows role_rows_open(const struct sql_subject *subject, enum event_role role);
void role_rows_close(struct role_rows *rows);

/* False after the last, or once the progress is cancelled. */
bool role_rows_next(struct role_rows *rows);

/* COLUMN_TS, COLUMN_DUR, COLUMN_THREAD, COLUMN_STACK or COLUMN_ORDINAL. */
static inline uint64_t role_rows_leading(const struct role_rows *rows, unsigned column)
{
    return column_get(&rows->leading[column], rows->row);
}

/* NULL if the event lacks the field, or its values cannot be of this type. Valid for the row. */
struct sql_cell role_rows_field(struct role_rows *rows, enum role_field field, enum sql_type type);

typedef struct role_rows RoleRows;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoleRows, role_rows_close)
