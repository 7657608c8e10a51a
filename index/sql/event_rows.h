/* Events from a walk as the rows of their SQL table, for where the order is not SQL's to choose. */
#pragma once

#include "index/query/walk.h"
#include "index/sql/sql.h"

struct event_rows;

/* The table of `type`, or `events` if that is NULL. Borrows the snapshot. */
struct event_rows *event_rows_new(const struct snapshot *snapshot, const struct event_type *type);
void event_rows_free(struct event_rows *rows);

/* struct sql_column_entry: those of `SELECT *`. */
const GArray *event_rows_columns(const struct event_rows *rows);

/* A cell for each column, valid until the next call. */
const struct sql_cell *event_rows_read(struct event_rows *rows, const struct event *event);

typedef struct event_rows EventRows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventRows, event_rows_free)
