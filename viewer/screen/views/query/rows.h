/* Runs a query or a report, and keeps a window of its rows. Going beyond that runs it again. */
#pragma once

#include "index/mistake.h"
#include "index/sql/sql.h"
#include "viewer/screen/jobs.h"

#define LAST_ROW INT64_MAX

struct question {
    char *sql, *report; /* one of them, or neither */
    struct sql_order order;
};

struct query_rows {
    struct job job;
    struct question question;
    bool shows_secrets;
    int64_t wanted_row; /* the window is around it */

    struct mistake mistake; /* in the query's text */
    GError *error;          /* any other failure */
    char *title;            /* of a report */
    char *why_empty;
    bool is_form;
    GArray *columns; /* struct sql_column */
    GPtrArray *rows; /* each an array of struct sql_cell, whose texts are terminated */
    int64_t first_row;
    bool has_more;
    GStringChunk *names;
};

void query_rows_ask(struct slot *slot, struct app *app, const struct question *question,
                    int64_t wanted_row);

/* As many as are known of. */
static inline int64_t query_rows_count(const struct query_rows *rows)
{
    return rows->first_row + rows->rows->len;
}

/* NULL outside the window. */
static inline const struct sql_cell *query_rows_at(const struct query_rows *rows, int64_t row)
{
    return row >= rows->first_row && row < query_rows_count(rows)
               ? rows->rows->pdata[row - rows->first_row]
               : NULL;
}

static inline const struct sql_column *query_rows_column(const struct query_rows *rows,
                                                         unsigned column)
{
    return &g_array_index(rows->columns, struct sql_column, column);
}

/* The cell for people, in its column's unit. NULL for NULL. */
char *query_rows_spell(const struct query_rows *rows, unsigned column, struct sql_cell cell);
