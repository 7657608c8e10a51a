/* Computed rows go to a scratch store as blocks, which bounds the memory that they take. */
#include "index/sql/relation.h"
#include "index/store/blobs.h"

#include <math.h>

struct computed_rows {
    struct relation *relation;
    const struct computed_table *table;
    uint64_t wanted;
    GHashTable *kinds; /* NULL for all */
    uint64_t *words;   /* BLOCK_ROWS per column */
    uint32_t count;
    unsigned time_column; /* NO_COLUMN once it is known not to rise */
    int64_t latest_ts;
    struct trace trace; /* only its store is set, and only once there are bits for it */
    struct trace_view trace_view;
    GPtrArray *refs; /* struct block_ref */
    GError *error;
};

static void ref_free(struct block_ref *ref)
{
    block_free((struct block *)ref->block);
    g_free(ref);
}

void computed_rows_free(struct computed_rows *rows)
{
    blobs_forget(rows->trace.store);
    g_clear_pointer(&rows->trace.store, store_close);
    g_ptr_array_unref(rows->refs);
    g_free(rows);
}

bool computed_rows_want(const struct computed_rows *rows, unsigned column)
{
    return rows->wanted >> column & 1;
}

bool computed_rows_want_kind(const struct computed_rows *rows, const char *kind)
{
    return !rows->kinds || g_hash_table_contains(rows->kinds, kind);
}

static uint64_t *column_words(const struct computed_rows *rows, unsigned column)
{
    return rows->words + (size_t)column * BLOCK_ROWS;
}

static void store_column(struct computed_rows *rows, unsigned column, struct packed *packed)
{
    g_autofree uint8_t *bits = packed_write(packed, column_words(rows, column), rows->count);
    if (bits && !rows->error && !rows->trace.store)
        rows->trace.store = store_create(NULL, 0, &rows->error);
    if (!bits || rows->error)
        return;
    packed->blob = store_reserve_blob(rows->trace.store);
    store_put_blob(rows->trace.store, packed->blob, bits, packed_size(packed, rows->count),
                   &rows->error);
}

static void end_block(struct computed_rows *rows)
{
    struct block *block = block_new(rows->count, rows->table->column_count);
    for (unsigned i = 0; i < block->column_count; i++)
        if (computed_rows_want(rows, i))
            store_column(rows, i, &block->columns[i].values);
    struct block_ref ref = {.block = block, .trace = &rows->trace_view};
    g_ptr_array_add(rows->refs, g_memdup2(&ref, sizeof ref));
    rows->count = 0;
}

static uint64_t cell_word(const struct computed_rows *rows, unsigned column, struct sql_cell cell)
{
    struct texts *texts = &rows->relation->session->texts;
    enum sql_type type = rows->table->columns[column].type;
    if (type == SQL_TEXT && cell.type != SQL_TEXT)
        return 0;
    if (type == SQL_TEXT) {
        uint64_t above = rows->count > 0 ? column_words(rows, column)[rows->count - 1] : 0;
        bool repeats = above && cell.text.bytes && text_equal(texts_get(texts, above), cell.text);
        return repeats ? above : texts_keep(texts, cell.text);
    }
    if (cell.type == SQL_NULL)
        cell = type == SQL_REAL ? sql_real((double)NAN) : sql_integer(INT64_MIN);
    return (uint64_t)cell.integer; /* or the bits of the real that shares its place */
}

void computed_rows_add(struct computed_rows *rows, const struct sql_cell *cells)
{
    for (uint64_t left = rows->wanted; left; left &= left - 1) {
        unsigned column = (unsigned)__builtin_ctzll(left);
        column_words(rows, column)[rows->count] = cell_word(rows, column, cells[column]);
    }
    if (rows->time_column != NO_COLUMN) {
        int64_t ts = (int64_t)column_words(rows, rows->time_column)[rows->count];
        if (ts < rows->latest_ts)
            rows->time_column = NO_COLUMN;
        rows->latest_ts = ts;
    }
    if (++rows->count == BLOCK_ROWS)
        end_block(rows);
}

static struct reading *table_readings(const struct computed_table *table)
{
    static const enum form forms[] = {[SQL_INTEGER] = FORM_COMPUTED_INTEGER,
                                      [SQL_REAL] = FORM_ATTRIBUTE,
                                      [SQL_TEXT] = FORM_KEPT_TEXT};
    static const struct field real = {.kind = FIELD_DOUBLE};
    struct reading *readings = g_new(struct reading, table->column_count);
    for (unsigned i = 0; i < table->column_count; i++) {
        enum sql_type type = table->columns[i].type;
        readings[i] = (struct reading){.origin = ORIGIN_STORED,
                                       .source = i,
                                       .form = forms[type],
                                       .attribute.field = &real,
                                       .is_plain = type == SQL_INTEGER};
    }
    return readings;
}

static struct computed_rows *rows_new(struct relation *relation, uint64_t wanted)
{
    const struct computed_table *table = relation->binding->fixed;
    struct computed_rows *rows = g_new(struct computed_rows, 1);
    *rows =
        (struct computed_rows){.relation = relation,
                               .table = table,
                               .wanted = wanted & ((UINT64_C(1) << table->column_count) - 1),
                               .time_column = NO_COLUMN,
                               .latest_ts = INT64_MIN + 1,
                               .trace_view.trace = &rows->trace,
                               .refs = g_ptr_array_new_with_free_func((GDestroyNotify)ref_free)};
    for (unsigned i = 0; i < table->column_count; i++)
        if (computed_rows_want(rows, i) && strcmp(table->columns[i].name, "ts") == 0)
            rows->time_column = i;
    return rows;
}

bool relation_compute(struct relation *relation, uint64_t wanted, GHashTable *kinds, GError **error)
{
    struct computed_rows *rows = relation->computed = rows_new(relation, wanted);
    rows->kinds = kinds;
    rows->words = g_new(uint64_t, (size_t)BLOCK_ROWS * rows->table->column_count);
    rows->table->fill(&relation->session->subject, rows);
    if (rows->count > 0)
        end_block(rows);
    g_clear_pointer(&rows->words, g_free);
    if (rows->error) {
        g_propagate_error(error, rows->error);
        return false;
    }
    struct reading *readings = table_readings(rows->table);
    g_hash_table_insert(relation->readings, NULL, readings);
    relation->time_column = rows->time_column;
    for (unsigned i = 0; i < rows->refs->len; i++)
        relation_add_part(relation, rows->refs->pdata[i], readings);
    return true;
}
