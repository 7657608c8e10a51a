/* Shows a relation to SQLite as a virtual table. */
#include "index/sql/grouping.h"
#include "index/sql/time_order.h"

struct table {
    sqlite3_vtab base;
    struct relation *relation;
    GPtrArray *plans; /* here and not in a cursor, which a subquery opens anew for each row */
    uint64_t used_columns;
};

struct table_cursor {
    sqlite3_vtab_cursor base;
    struct sql_session *session;
    struct sweep *sweep;
    struct grouping *grouping;     /* NULL unless the plan has keys */
    struct time_order *time_order; /* NULL unless it has a time direction */
    uint32_t place;                /* among the sweep's rows */
    bool has_row;
};

static int table_connect(sqlite3 *database, void *binding, G_GNUC_UNUSED int count,
                         G_GNUC_UNUSED const char *const *arguments, sqlite3_vtab **base,
                         char **message)
{
    int status = binding_declare(binding, database);
    if (status != SQLITE_OK) {
        *message = sqlite3_mprintf("%s", sqlite3_errmsg(database));
        return status;
    }
    struct table *table = g_new0(struct table, 1);
    table->relation = relation_new(binding);
    table->plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    *base = &table->base;
    return SQLITE_OK;
}

static int table_disconnect(sqlite3_vtab *base)
{
    struct table *table = (struct table *)base;
    g_ptr_array_unref(table->plans);
    relation_free(table->relation);
    g_free(table);
    return SQLITE_OK;
}

static int table_plan(sqlite3_vtab *base, sqlite3_index_info *request)
{
    struct table *table = (struct table *)base;
    request->idxNum = (int)table->plans->len;
    table->used_columns |= request->colUsed;
    g_ptr_array_add(table->plans, plan_new(table->relation, request));
    return SQLITE_OK;
}

static int cursor_open(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor_base)
{
    struct table *table = (struct table *)base;
    struct relation *relation = table->relation;
    g_autoptr(GError) error = NULL;
    if (relation_is_computed(relation) && !relation->computed &&
        !relation_compute(relation, table->used_columns, &error)) {
        base->zErrMsg = sqlite3_mprintf("%s", error->message);
        return SQLITE_ERROR;
    }
    struct table_cursor *cursor = g_new0(struct table_cursor, 1);
    cursor->session = relation->session;
    cursor->sweep = sweep_new(relation);
    *cursor_base = &cursor->base;
    return SQLITE_OK;
}

static void end_scan(struct table_cursor *cursor)
{
    g_clear_pointer(&cursor->grouping, grouping_free);
    g_clear_pointer(&cursor->time_order, time_order_free);
}

static int cursor_close(sqlite3_vtab_cursor *base)
{
    struct table_cursor *cursor = (struct table_cursor *)base;
    end_scan(cursor);
    sweep_free(cursor->sweep);
    g_free(cursor);
    return SQLITE_OK;
}

static int cursor_next(sqlite3_vtab_cursor *base)
{
    struct table_cursor *cursor = (struct table_cursor *)base;
    if (cursor->grouping) {
        cursor->has_row = grouping_step(cursor->grouping);
    } else if (++cursor->place >= cursor->sweep->rows.count) {
        cursor->place = 0;
        cursor->has_row =
            cursor->time_order ? time_order_step(cursor->time_order) : sweep_step(cursor->sweep);
    }
    return !cursor->has_row && progress_is_cancelled(cursor->session->subject.progress)
               ? SQLITE_INTERRUPT
               : SQLITE_OK;
}

static int cursor_start(sqlite3_vtab_cursor *base, int plan_number,
                        G_GNUC_UNUSED const char *plan_text, G_GNUC_UNUSED int count,
                        sqlite3_value **values)
{
    struct table_cursor *cursor = (struct table_cursor *)base;
    struct plan *plan = ((struct table *)base->pVtab)->plans->pdata[plan_number];
    end_scan(cursor);
    sweep_start(cursor->sweep, plan, values);
    if (plan->key_count > 0)
        cursor->grouping = grouping_new(cursor->sweep);
    if (plan->time_direction != 0)
        cursor->time_order = time_order_new(cursor->sweep, plan->time_direction < 0);
    cursor->place = BLOCK_ROWS;
    return cursor_next(base);
}

static int cursor_is_done(sqlite3_vtab_cursor *base)
{
    return !((struct table_cursor *)base)->has_row;
}

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct table_cursor *cursor = (struct table_cursor *)base;
    struct sweep *sweep = cursor->sweep;
    session_return(cursor->session, context,
                   cursor->grouping
                       ? grouping_cell(cursor->grouping, (unsigned)column)
                       : vector_cell(cursor->session, sweep_vector(sweep, (unsigned)column),
                                     rows_at(&sweep->rows, cursor->place)));
    return SQLITE_OK;
}

/* Never asked of rows in groups; see binding.needs_row_ids. */
static int cursor_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct table_cursor *cursor = (struct table_cursor *)base;
    if (cursor->grouping)
        return SQLITE_MISUSE;
    *id = (sqlite3_int64)row_address(sweep_part_index(cursor->sweep),
                                     rows_at(&cursor->sweep->rows, cursor->place));
    return SQLITE_OK;
}

const sqlite3_module relation_module = {
    .xConnect = table_connect,
    .xDisconnect = table_disconnect,
    .xBestIndex = table_plan,
    .xOpen = cursor_open,
    .xClose = cursor_close,
    .xFilter = cursor_start,
    .xNext = cursor_next,
    .xEof = cursor_is_done,
    .xColumn = cursor_column,
    .xRowid = cursor_row_id,
};
