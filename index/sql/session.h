/* What the files of this folder share. */
#pragma once

#include "index/query/scan.h"
#include "index/sql/computed.h"
#include "index/sql/texts.h"

#include <sqlite3.h>

struct sql_session {
    struct sql_subject subject;
    struct sql_options options;
    struct constants *constants; /* nothing stays borrowed from it between two cells */
    struct texts texts;
    struct scan *scan;
    GArray *tables;                /* struct sql_table_entry; see sql_tables() */
    GHashTable *table_columns;     /* from a table's name to its sql_table_columns() */
    GHashTable *unsettled_members; /* names; NULL until it is needed */
    GStringChunk *names;
};

/* NULL for a null text. */
static inline struct sql_cell sql_text(struct text text)
{
    return (struct sql_cell){.type = text.bytes ? SQL_TEXT : SQL_NULL, .text = text};
}

/* Its text, if any, is terminated. */
struct sql_cell session_cell(struct sql_session *session, struct value value);

/* Makes the cell the result of a column or a function. */
static inline void session_return(const struct sql_session *session, sqlite3_context *context,
                                  struct sql_cell cell)
{
    if (cell.type == SQL_INTEGER)
        sqlite3_result_int64(context, cell.integer);
    else if (cell.type == SQL_REAL)
        sqlite3_result_double(context, cell.real);
    else if (cell.type == SQL_TEXT)
        sqlite3_result_text(context, cell.text.bytes, (int)cell.text.length,
                            texts_is_lasting(&session->texts, cell.text) ? SQLITE_STATIC
                                                                         : SQLITE_TRANSIENT);
}

/* A private connection with our functions and no tables. */
sqlite3 *session_connect(struct sql_session *session);
