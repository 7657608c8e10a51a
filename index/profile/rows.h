/* Walks the selected events that have one role, and reads their fields as SQL cells. */
#pragma once

#include "index/query/row_cursor.h"
#include "index/sql/computed.h"

struct role_rows {
    struct row_cursor cursor;
    enum event_role role;
    GString *texts[ROLE_FIELDS];
    uint64_t described[ROLE_FIELDS]; /* the value that each text stands for */
};

struct role_rows role_rows_open(const struct sql_subject *subject, enum event_role role);
void role_rows_close(struct role_rows *rows);

/* NULL if the event lacks the field, or its values cannot be of this type. Valid for the row. */
struct sql_cell role_rows_field(struct role_rows *rows, enum role_field field, enum sql_type type);

typedef struct role_rows RoleRows;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoleRows, role_rows_close)
