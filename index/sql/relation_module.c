/* Shows a relation to SQLite as a virtual table. */
#include "index/sql/grouping.h"
#include "index/sql/time_order.h"

struct table {
    sqlite3_vtab base;
    struct relation *relation;
    GPtrArray *plans; /* here and not in a cursor, which a subquery opens anew for each row */
    uint64_t used_columns;
    GHashTable *used_kinds; /* NULL once a plan needs all */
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
    table->used_kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *base = &table->base;
    return SQLITE_OK;
}

static int table_disconnect(sqlite3_vtab *base)
{
    struct table *table = (struct table *)base;
    g_ptr_array_unref(table->plans);
    g_clear_pointer(&table->used_kinds, g_hash_table_unref);
    relation_free(table->relation);
    g_free(table);
    return SQLITE_OK;
}

/* The X of a condition `kind = 'X'` on a computed table, or NULL. */
static const char *literal_kind(const struct relation *relation, sqlite3_index_info *request)
{
    for (int i = 0; relation_is_computed(relation) && i < request->nConstraint; i++) {
        const struct sqlite3_index_constraint *condition = &request->aConstraint[i];
        sqlite3_value *value;
        if (condition->op == SQLITE_INDEX_CONSTRAINT_EQ && condition->usable &&
            condition->iColumn >= 0 &&
            strcmp(relation->binding->fixed->columns[condition->iColumn].name, "kind") == 0 &&
            g_ascii_strcasecmp(sqlite3_vtab_collation(request, i), "BINARY") == 0 &&
            sqlite3_vtab_rhs_value(request, i, &value) == SQLITE_OK &&
            sqlite3_value_type(value) == SQLITE_TEXT)
            return (const char *)sqlite3_value_text(value);
    }
    return NULL;
}

static int table_plan(sqlite3_vtab *base, sqlite3_index_info *request)
{
    struct table *table = (struct table *)base;
    request->idxNum = (int)table->plans->len;
    table->used_columns |= request->colUsed;
    const char *kind = literal_kind(table->relation, request);
    if (!kind)
        g_clear_pointer(&table->used_kinds, g_hash_table_unref);
    else if (table->used_kinds)
        g_hash_table_add(table->used_kinds, g_strdup(kind));
    g_ptr_array_add(table->plans, plan_new(table->relation, request));
    return SQLITE_OK;
}

static int cursor_open(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor_base)
{
    struct table *table = (struct table *)base;
    struct relation *relation = table->relation;
    g_autoptr(GError) error = NULL;
    if (relation_is_computed(relation) && !relation->computed &&
        !relation_compute(relation, table->used_columns, table->used_kinds, &error)) {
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
    if (cursor->grouping) {
        grouping_return(cursor->grouping, context, (unsigned)column);
    } else {
        const struct vector *vector = sweep_vector(sweep, (unsigned)column);
        reading_return(cursor->session, context, vector->reading,
                       vector_word(vector, rows_at(&sweep->rows, cursor->place)));
    }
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
