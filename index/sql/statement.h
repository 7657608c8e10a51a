/* A statement has a connection of its own, which holds just the tables that it names. */
#pragma once

#include "index/mistake.h"
#include "index/sql/binding.h"

struct mask {
    bool is_on;
    int name_column;
};

struct sql_statement {
    struct sql_session *session;
    char *text; /* as compiled; see spell_end_times() */
    GArray *tokens;
    GPtrArray *bindings; /* struct binding */
    sqlite3 *database;
    sqlite3_stmt *compiled;
    struct sql_column *columns;
    struct mask *masks;    /* per column */
    GPtrArray *made_texts; /* for cells of the latest row */
};

#define READ_ONLY_MESSAGE "SQL here is read-only: a query is one SELECT, WITH or VALUES statement"

/* The query with end_ts for each `ts + dur` that it compares. All else keeps its offset. */
char *spell_end_times(struct sql_session *session, const char *text);

/* The name that the latest attempt to compile could not find, or NULL. */
const struct token *statement_missing_table(const struct sql_statement *statement);
const struct token *statement_missing_column(const struct sql_statement *statement);

/* Says why that attempt failed. */
void statement_explain(const struct sql_statement *statement, struct mistake *mistake);

/* Gives columns such as `max(dur)` the unit of what they are made of. */
void statement_infer_units(struct sql_statement *statement);
