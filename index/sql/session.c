#include "index/sql/session.h"

#include "index/model/describe.h"
#include "index/sql/functions.h"
#include "index/sql/percentiles.h"
#include "index/sql/report_functions.h"
#include "index/workers.h"

enum {
    VALUE_BYTES_LIMIT = 64 << 20,
    STEPS_BETWEEN_CHECKS = 10000
};

struct sql_session *sql_open(const struct snapshot *snapshot, const struct selection *selection,
                             const struct sql_options *options, struct progress *progress)
{
    struct sql_session *session = g_new0(struct sql_session, 1);
    session->subject = (struct sql_subject){snapshot, *selection, progress};
    if (options)
        session->options = *options;
    session->constants = constants_new(snapshot);
    texts_init(&session->texts);
    session->scan = scan_new(snapshot, selection);
    session->table_columns =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    session->names = g_string_chunk_new(4096);
    return session;
}

void sql_close(struct sql_session *session)
{
    constants_free(session->constants);
    texts_clear(&session->texts);
    scan_free(session->scan);
    g_clear_pointer(&session->tables, g_array_unref);
    g_hash_table_unref(session->table_columns);
    g_clear_pointer(&session->unsettled_members, g_hash_table_unref);
    g_string_chunk_free(session->names);
    g_free(session);
}

struct sql_cell session_cell(struct sql_session *session, struct value value)
{
    if (value_is_null(value))
        return sql_null();
    if (field_is_real(value.field))
        return sql_real(value_real(value));
    if (!field_is_textual(value.field))
        return sql_integer(value_integer(value));
    uint32_t tag = field_is_constant(value.field) ? TAG_DESCRIPTION : TAG_CHARACTER;
    struct text text;
    if (texts_recall(&session->texts, value.bits, tag, &text))
        return sql_text(text);
    describe_value(session->constants, value, session->texts.draft);
    constants_trim(session->constants);
    return sql_text(texts_remember(&session->texts, value.bits, tag, true));
}

static int is_cancelled(void *progress)
{
    return progress_is_cancelled(progress);
}

static void add_functions(struct sql_session *session, sqlite3 *database,
                          const struct sql_function *function)
{
    for (; function->name; function++)
        sqlite3_create_function(database, function->name, function->argument_count,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC, session,
                                function->finish ? NULL : function->call,
                                function->finish ? function->call : NULL, function->finish);
}

sqlite3 *session_connect(struct sql_session *session)
{
    static const char *kept_modules[] = {"json_each", "json_tree", NULL};
    sqlite3 *database;
    if (sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL))
        g_error("%s", sqlite3_errmsg(database));
    sqlite3_drop_modules(database, kept_modules);
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, VALUE_BYTES_LIMIT);
    sqlite3_limit(database, SQLITE_LIMIT_WORKER_THREADS, (int)worker_count() - 1);
    sqlite3_progress_handler(database, STEPS_BETWEEN_CHECKS, is_cancelled,
                             session->subject.progress);
    add_functions(session, database, sql_functions);
    add_functions(session, database, percentile_functions);
    add_functions(session, database, report_functions);
    return database;
}

GPtrArray *sql_function_names(struct sql_session *session)
{
    static const char query[] =
        "SELECT DISTINCT name FROM pragma_function_list WHERE name GLOB '[a-z]*'"
        " AND (builtin OR flags & 2048) AND name NOT GLOB 'sqlite_*' ORDER BY name";
    sqlite3 *database = session_connect(session);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    sqlite3_stmt *rows;
    sqlite3_prepare_v2(database, query, -1, &rows, NULL);
    while (sqlite3_step(rows) == SQLITE_ROW)
        if (!sql_function_is_refused((const char *)sqlite3_column_text(rows, 0)))
            g_ptr_array_add(names, g_strdup((const char *)sqlite3_column_text(rows, 0)));
    sqlite3_finalize(rows);
    sqlite3_close(database);
    return names;
}
