/* A table as one statement sees it: only the tables and hidden columns that it names exist. */
#pragma once

#include "index/sql/schema.h"
#include "index/sql/tokens.h"

struct binding {
    struct sql_session *session;
    const struct token *token;           /* where the statement first names it */
    const struct sql_table_entry *table; /* NULL for a type that the traces lack */
    const struct computed_table *fixed;  /* events_table for an event type too */
    const char *later_name;              /* if named so, it has every type that is now called so */
    GArray *columns;                     /* struct sql_column_entry */
    bool needs_row_ids;                  /* the statement may tell rows apart by their rowid */
};

/* NULL if there is no table of the token's name. Borrows the tokens. */
struct binding *binding_new(struct sql_session *session, const GArray *tokens,
                            const struct token *token);
void binding_free(struct binding *binding);

/* Makes the table known to the connection, or known afresh after a change of its columns. */
void binding_register(struct binding *binding, sqlite3 *database);

/* For a module's xConnect. */
int binding_declare(const struct binding *binding, sqlite3 *database);

/* Reads back what binding_declare() said of a column's type. */
void column_from_declared_type(struct sql_column *column, const char *declared);

static inline const struct sql_column_entry *binding_column(const struct binding *binding,
                                                            unsigned column)
{
    return &g_array_index(binding->columns, struct sql_column_entry, column);
}

extern const sqlite3_module relation_module, frames_module;
