/* The functions that queries have besides SQLite's own. */
#pragma once

#include "index/sql/sql.h"

#include <sqlite3.h>

/* In a call, sqlite3_user_data() is the struct sql_session. */
struct sql_function {
    const char *name;
    int argument_count;
    void (*call)(sqlite3_context *context, int count, sqlite3_value **arguments);
    /* Makes it an aggregate, for which `call` takes each row. */
    void (*finish)(sqlite3_context *context);
};

/* Ends with a NULL name. */
extern const struct sql_function sql_functions[];

/* Whether it is one of SQLite's that reach outside the query. */
bool sql_function_is_refused(const char *name);
