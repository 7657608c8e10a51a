/* Read-only SQL over a snapshot. One thread at a time uses a session and its statements. */
#pragma once

#include "index/model/constants.h"
#include "index/query/selection.h"

struct mistake;
struct sql_session;
struct sql_statement;

struct sql_options {
    /*
     * For reports, which run on recordings of any JDK. A quoted event type that the traces lack is
     * an empty table, and a field that they lack is NULL.
     */
    bool is_lenient;
};

/*
 * The selection narrows the tables. Borrows the snapshot, the progress and what the selection
 * points to. `options` and `progress` may be NULL. Free the statements before the session.
 */
struct sql_session *sql_open(const struct snapshot *snapshot, const struct selection *selection,
                             const struct sql_options *options, struct progress *progress);
void sql_close(struct sql_session *session);

/* Compiles the one statement in `text`, or fills in `mistake` and returns NULL. */
struct sql_statement *sql_prepare(struct sql_session *session, const char *text,
                                  struct mistake *mistake);
void sql_statement_free(struct sql_statement *statement);

enum sql_type {
    SQL_NULL,
    SQL_INTEGER,
    SQL_REAL,
    SQL_TEXT
};

struct sql_column {
    const char *name;
    enum sql_type type;      /* SQL_NULL if it can be of any */
    enum unit unit;          /* spans and moments are always in nanoseconds */
    bool is_flag;            /* 0 and 1 stand for false and true */
    const char *description; /* may be NULL */
};

unsigned sql_column_count(const struct sql_statement *statement);

/* A column of the result. The caller may overwrite the unit where it knows better. */
struct sql_column *sql_column(struct sql_statement *statement, unsigned column);

/*
 * Has sql_cell() hide the column's credentials; see secrets_mask_named(). `name_column` holds what
 * each value is called, or is negative.
 */
void sql_mask_column(struct sql_statement *statement, unsigned column, int name_column);

enum sql_step {
    SQL_ROW,
    SQL_DONE,
    SQL_FAILED /* with TINE_ERROR_CANCELLED if the progress was cancelled */
};

enum sql_step sql_step(struct sql_statement *statement, GError **error);

struct sql_cell {
    enum sql_type type;
    union {
        int64_t integer;
        double real;
        struct text text;
    };
};

/* Of the latest row, and valid until the next step. A blob reads as hexadecimal text. */
struct sql_cell sql_cell(struct sql_statement *statement, unsigned column);

/* What a query needs, judged from its text alone, before any trace is read. */

/* The names of the tables that it reads, each once, without its own WITH tables. */
GPtrArray *sql_table_names(const char *text);

/* Whether the name is one of ours, such as `events`, and so not an event type's. */
bool sql_is_fixed_table(const char *name);

/* For workspace_options.needed_types. NULL if it may need every type. */
struct type_mask *sql_needed_types(const char *text);

/* The schema, for browsing and completion. Names are unquoted; see sql_quote(). */

struct sql_table_entry {
    const char *name, *description; /* the latter may be NULL */
    const struct event_type *type;  /* NULL for one of ours */
};

/* struct sql_table_entry: ours, then the event types. It belongs to the session. */
const GArray *sql_tables(struct sql_session *session);

/* The table that a query would reach by this name, or NULL. */
const struct sql_table_entry *sql_find_table(struct sql_session *session, const char *name);

struct sql_column_entry {
    struct sql_column column;
    bool is_hidden;    /* left out of `SELECT *` */
    const char *field; /* its name for attribute_resolve(); NULL for one of ours */
};

/* struct sql_column_entry, the hidden ones last. It belongs to the session. */
const GArray *sql_table_columns(struct sql_session *session, const struct sql_table_entry *table);

/* The names of the functions that a query can call, sorted. */
GPtrArray *sql_function_names(struct sql_session *session);

struct sql_order {
    unsigned column; /* counted from 1; 0 for the query's own order */
    bool is_descending;
};

/* A query for the same rows in that order. */
char *sql_ordered(const char *text, struct sql_order order);

/* The name as a query must spell it: in double quotes unless it is a plain word. */
char *sql_quote(const char *name);

typedef struct sql_session SqlSession;
typedef struct sql_statement SqlStatement;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SqlSession, sql_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SqlStatement, sql_statement_free)
