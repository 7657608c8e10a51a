/* The tables of SQL, copied into an ordinary database. */
#include "index/export/censor.h"
#include "index/export/export.h"
#include "index/export/inserter.h"
#include "index/mistake.h"
#include "index/text/append.h"

#include <errno.h>
#include <unistd.h>

enum {
    COPY_BYTES = 1 << 20,
    NO_NAME_COLUMN = -1
};

/* Raise user_version when a table or a column is taken away or changes its meaning. */
static const char opening[] = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                              "PRAGMA user_version = 1; BEGIN";

/* The other tables of ours are statistics of these. */
static const char *const own_tables[] = {"traces",     "jvms",       "feedlets",     "event_types",
                                         "properties", "events",     "frames",       "samples",
                                         "safepoints", "gc_pauses",  "intervals",    "objects",
                                         "live_heap",  "call_edges", "compilations", NULL};

struct copier {
    const struct export_request *request;
    const char *folder;
    struct sql_session *session;
    struct censor *censor;
    sqlite3 *database;
};

/* What the rows of one table need. */
struct table_copy {
    struct sql_statement *rows;
    int name_column; /* see field_holds_name() */
    bool is_code;    /* its texts are names of code, which hold no secrets */
};

static bool fail_to_write(const struct copier *copier, const char *cause, GError **error)
{
    return fail(error, TINE_ERROR_FAILED, "cannot write the database in %s: %s", copier->folder,
                cause);
}

static bool check(const struct copier *copier, int status, GError **error)
{
    bool has_details = status == sqlite3_errcode(copier->database);
    return status == SQLITE_OK ||
           fail_to_write(copier,
                         has_details ? sqlite3_errmsg(copier->database) : sqlite3_errstr(status),
                         error);
}

static bool execute(const struct copier *copier, const char *text, GError **error)
{
    return check(copier, sqlite3_exec(copier->database, text, NULL, NULL, NULL), error);
}

/* DuckDB refuses a value that is not of its column's type, so a column of any type is text. */
static const char *declared_type(const struct sql_column *column)
{
    return column->type == SQL_INTEGER ? "INTEGER" : column->type == SQL_REAL ? "REAL" : "TEXT";
}

static bool is_frames(const struct sql_table_entry *table)
{
    return strcmp(table->name, "frames") == 0;
}

static char *stored_name(const struct sql_table_entry *table)
{
    bool is_reserved = g_ascii_strncasecmp(table->name, "sqlite_", strlen("sqlite_")) == 0;
    g_autofree char *own_name = g_strconcat(is_reserved ? "_" : "", table->name, NULL);
    g_autofree char *name = sql_quote(own_name);
    return g_utf8_make_valid(name, -1);
}

static bool create_table(struct copier *copier, const struct sql_table_entry *table,
                         const char *name, struct table_copy *copy, GError **error)
{
    g_autoptr(GString) create = g_string_new(NULL);
    g_string_printf(create, "CREATE TABLE %s (", name);
    const GArray *columns = sql_table_columns(copier->session, table);
    for (unsigned i = 0; i < sql_column_count(copy->rows); i++) {
        const struct sql_column *column =
            &g_array_index(columns, struct sql_column_entry, i).column;
        g_autofree char *quoted = sql_quote(column->name);
        const char *after = i + 1 < sql_column_count(copy->rows) ? ", " : ")";
        g_string_append_printf(create, "%s %s%s", quoted, declared_type(column), after);
        if (copy->name_column == NO_NAME_COLUMN && field_holds_name(column->name))
            copy->name_column = (int)i;
    }
    if (is_frames(table))
        g_string_append(create, "; CREATE INDEX \"frames by stack\" ON frames (stack_id)");
    g_autofree char *valid_create = g_utf8_make_valid(create->str, -1);
    return execute(copier, valid_create, error);
}

static struct text text_to_store(struct copier *copier, const struct table_copy *copy,
                                 unsigned column, struct text text)
{
    const char *name = copy->is_code ? NULL : sql_column(copy->rows, column)->name;
    g_autofree char *given_name = NULL;
    if (name && copy->name_column != NO_NAME_COLUMN && field_holds_named_value(name)) {
        struct sql_cell cell = sql_cell(copy->rows, (unsigned)copy->name_column);
        given_name = cell.type == SQL_TEXT ? g_strndup(cell.text.bytes, cell.text.length) : NULL;
    }
    return censor_text(copier->censor, given_name ?: name, text);
}

static bool insert_rows(struct copier *copier, const struct table_copy *copy, const char *name,
                        GError **error)
{
    unsigned column_count = sql_column_count(copy->rows);
    struct inserter *inserter = inserter_new(copier->database, name, column_count);
    enum sql_step step;
    while ((step = sql_step(copy->rows, error)) == SQL_ROW) {
        struct sql_cell *cells = inserter_begin_row(inserter);
        for (unsigned column = 0; column < column_count; column++) {
            struct sql_cell *cell = &cells[column];
            *cell = sql_cell(copy->rows, column);
            if (cell->type == SQL_TEXT)
                cell->text =
                    inserter_keep(inserter, text_to_store(copier, copy, column, cell->text));
        }
        if (!inserter_end_row(inserter))
            break;
    }
    int status = inserter_finish(inserter);
    return step != SQL_FAILED && check(copier, status, error);
}

/* A selection leaves `frames` whole, but the stacks that it left out should not be handed on. */
static char *query_for(const struct selection *selection, const struct sql_table_entry *table)
{
    if (selection_narrows(selection) && is_frames(table))
        return g_strdup("SELECT * FROM frames WHERE stack_id IN"
                        " (SELECT stack_id FROM events UNION SELECT stack_id FROM samples)");
    g_autofree char *name = sql_quote(table->name);
    return g_strconcat("SELECT * FROM ", name, NULL);
}

static bool copy_table(struct copier *copier, const struct sql_table_entry *table, GError **error)
{
    g_autofree char *query = query_for(&copier->request->selection, table);
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) rows = sql_prepare(copier->session, query, &mistake);
    if (!rows)
        return fail(error, TINE_ERROR_FAILED, "cannot read %s: %s", table->name, mistake.message);
    struct table_copy copy = {rows, .name_column = NO_NAME_COLUMN, .is_code = is_frames(table)};
    g_autofree char *name = stored_name(table);
    return create_table(copier, table, name, &copy, error) &&
           insert_rows(copier, &copy, name, error);
}

static bool copy_tables(struct copier *copier, GError **error)
{
    const struct export_request *request = copier->request;
    const GArray *tables = sql_tables(copier->session);
    for (unsigned i = 0; i < tables->len; i++) {
        const struct sql_table_entry *table = &g_array_index(tables, struct sql_table_entry, i);
        bool is_wanted = table->type ? type_mask_has(request->selection.types, table->type->name)
                                     : g_strv_contains(own_tables, table->name);
        if (is_wanted && !copy_table(copier, table, error))
            return false;
    }
    return true;
}

static bool send_file(const struct copier *copier, int descriptor, struct export_sink *sink,
                      GError **error)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    ssize_t length = 0;
    while (sink_offer(sink) && (length = read(descriptor, buffer, COPY_BYTES)) > 0)
        append_bytes(sink->text, buffer, (size_t)length);
    return length >= 0 || fail_to_write(copier, g_strerror(errno), error);
}

/* SQLite needs a file to build in. Since that has no name by then, nothing can leave it behind. */
static bool write_sqlite(const struct export_request *request, struct export_sink *sink,
                         GError **error)
{
    g_autoptr(SqlSession) session =
        sql_open(request->snapshot, &request->selection, NULL, request->progress);
    g_autoptr(Censor) censor = censor_new(request->shows_secrets);
    struct copier copier = {request, sink->scratch_folder, session, censor, NULL};
    g_autofree char *path = g_build_filename(copier.folder, ".tine-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        return fail_to_write(&copier, g_strerror(errno), error);
    int status =
        sqlite3_open_v2(path, &copier.database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    unlink(path);
    bool is_written = check(&copier, status, error) && execute(&copier, opening, error) &&
                      copy_tables(&copier, error) && execute(&copier, "COMMIT", error) &&
                      send_file(&copier, descriptor, sink, error);
    sqlite3_close(copier.database);
    close(descriptor);
    return is_written;
}

const struct export_format sqlite_export = {"sqlite", ".sqlite .sqlite3 .db", .is_binary = true,
                                            .write = write_sqlite};
