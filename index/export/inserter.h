/* Puts rows into a table of a database, on another thread while the caller reads the next. */
#pragma once

#include "index/sql/sql.h"

#include <sqlite3.h>

struct inserter;

/* `table` is quoted as SQL needs. Leave the database alone until inserter_finish(). */
struct inserter *inserter_new(sqlite3 *database, const char *table, unsigned column_count);

/* The next row's cells, to be filled in. Their texts must come from inserter_keep(). */
struct sql_cell *inserter_begin_row(struct inserter *inserter);
struct text inserter_keep(struct inserter *inserter, struct text text);

/* False once an insertion has failed, which is not always at once. */
bool inserter_end_row(struct inserter *inserter);

/* Inserts what is left and frees it. Returns SQLITE_OK, or the first failure. */
int inserter_finish(struct inserter *inserter);
