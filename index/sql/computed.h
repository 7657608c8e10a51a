/*
 * Tables whose rows are worked out by a function. To add one, define a struct computed_table and
 * list it in schema.c. Its rows are packed into column blocks when a statement first reads it, and
 * only the columns that the statement uses, so there may be millions. Bounds, joins and groups then
 * work as they do on events; time ranges are quickest if a column named `ts` rises.
 */
#pragma once

#include "index/sql/sql.h"

struct computed_rows;

/* What a table is worked out from. */
struct sql_subject {
    const struct snapshot *snapshot;
    struct selection selection;
    struct progress *progress;
};

struct computed_table {
    const char *name, *description;
    const struct sql_column *columns; /* each with a type; at most 63 */
    unsigned column_count;
    /* Adds the types whose events it reads. NULL if it reads none. */
    void (*add_needed_types)(struct type_mask *mask);
    /* Adds the selected rows. It may stop early once the progress is cancelled. */
    void (*fill)(const struct sql_subject *subject, struct computed_rows *rows);
};

/* Whether the statement uses the column. The cells of the others are ignored. */
bool computed_rows_want(const struct computed_rows *rows, unsigned column);

/* Whether the statement can see rows that have this in a column named `kind`. */
bool computed_rows_want_kind(const struct computed_rows *rows, const char *kind);

/* Copies one cell per column, each NULL or of the column's type. INT64_MIN reads as NULL. */
void computed_rows_add(struct computed_rows *rows, const struct sql_cell *cells);

static inline struct sql_cell sql_null(void)
{
    return (struct sql_cell){.type = SQL_NULL};
}

static inline struct sql_cell sql_integer(int64_t number)
{
    return (struct sql_cell){.type = SQL_INTEGER, .integer = number};
}

static inline struct sql_cell sql_real(double number)
{
    return (struct sql_cell){.type = SQL_REAL, .real = number};
}

/* NULL for NULL. */
static inline struct sql_cell sql_string(const char *string)
{
    return string ? (struct sql_cell){.type = SQL_TEXT, .text = {string, strlen(string)}}
                  : sql_null();
}
