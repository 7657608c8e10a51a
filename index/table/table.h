/*
 * The selected events as a table, read a page at a time. A page is named by the row next to it, not
 * by an offset, so memory follows the size of a page and never the number of events. Wherever a
 * `type` is taken, NULL stands for all types.
 */
#pragma once

#include "index/query/scan.h"
#include "index/table/columns.h"

struct table {
    const struct snapshot *snapshot;
    struct selection selection;
    /* Per block, its selected rows + 1 once they are known, so that empty blocks are skipped. */
    _Atomic uint32_t *counts;
};

/* Quick. It borrows the snapshot and what the selection points to. Any thread may ask it. */
struct table *table_new(const struct snapshot *snapshot, const struct selection *selection);
void table_free(struct table *table);

/* As scan_may_match() and scan_block(), with the help of what the table has learned. */
bool table_may_match(const struct table *table, const struct event_type *type,
                     const struct block_ref *ref);
bool table_scan_block(const struct table *table, struct scan *scan, const struct block_ref *ref);

/* The number of selected rows in a block. The scan may be left on another one. */
uint32_t table_count_block(const struct table *table, struct scan *scan,
                           const struct block_ref *ref);

/* The number of rows of each type, by event_type.index; NULL if it was cancelled. */
uint64_t *table_count_by_type(const struct table *table, const struct event_type *type,
                              struct progress *progress);

/* One event. It is valid as long as the snapshot. */
struct table_row {
    const struct block_ref *ref;
    uint32_t row;
    int64_t event_id;
};

int64_t table_row_ts(const struct table_row *row);

/* The value in a column other than "type", or in a field of row->ref->layout. */
struct value table_row_value(const struct snapshot *snapshot, struct constants *constants,
                             const struct table_row *row, const char *column);
struct value table_row_field(const struct table_row *row, const struct field *field);

typedef struct table Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)
