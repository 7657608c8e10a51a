/* A table's rows in the order of any column. */
#pragma once

#include "index/table/table.h"

/* Nulls come last and ties go by rising event_id, whichever way it is sorted. */
struct table_order {
    const struct event_type *type;
    const char *column; /* "ts" for time order */
    bool is_descending;
};

enum direction {
    DIRECTION_FORWARD,
    DIRECTION_BACKWARD
};

/*
 * Up to `limit` rows (struct table_row) that follow or precede `next_to`, in the table's order.
 * With a NULL `next_to` they are the first or the last. `next_to` may be any event of the type,
 * selected or not. NULL if it was cancelled.
 *
 * A page costs a scan of the blocks that its column's bounds do not rule out, and about 60 bytes a
 * row for each worker. To read a whole table, ask for large pages.
 */
GArray *table_page(const struct table *table, const struct table_order *order,
                   const struct table_row *next_to, enum direction direction, unsigned limit,
                   struct progress *progress);

/* The number of rows before `row`. False if it was cancelled. */
bool table_position(const struct table *table, const struct table_order *order,
                    const struct table_row *row, uint64_t *position, struct progress *progress);

/*
 * The first row in time order that is not before this moment and event_id, or else the last row.
 * False if there are no rows, or if it was cancelled.
 */
bool table_row_near(const struct table *table, const struct event_type *type, int64_t ts,
                    int64_t event_id, struct table_row *row, struct progress *progress);
