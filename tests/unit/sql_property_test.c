/* Random queries must give what SQLite gives on plain tables, filled by a naive scan. */
#include "index/mistake.h"
#include "index/model/attribute.h"
#include "index/model/column.h"
#include "index/model/describe.h"
#include "index/query/word_sort.h"
#include "index/sql/sql.h"
#include "tests/support/invention.h"
#include "tests/support/traces.h"

enum {
    QUERIES_PER_SEED = 120,
    TABLES_PER_SEED = 3,
    MOST_ROWS = 250 /* of a table, so that the plain joins stay quick */
};

struct trial {
    GRand *random;
    const struct snapshot *snapshot;
    struct selection selection;
    struct constants *constants;
    struct sql_session *session;
    sqlite3 *plain;
    GPtrArray *tables; /* struct sql_table_entry */
    GStringChunk *strings;
};

static unsigned below(struct trial *trial, size_t count)
{
    return (unsigned)g_rand_int_range(trial->random, 0, (int)count);
}

#define PICK(trial, array) (array)[below(trial, G_N_ELEMENTS(array))]

static const char *keep(struct trial *trial, char *text)
{
    g_autofree char *owned = text;
    return g_string_chunk_insert(trial->strings, owned);
}

static sqlite3_stmt *prepare_plain(struct trial *trial, const char *query)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(trial->plain, query, -1, &statement, NULL) != SQLITE_OK)
        g_error("%s: %s", query, sqlite3_errmsg(trial->plain));
    return statement;
}

static uint64_t stored(const struct block_ref *ref, unsigned column, uint32_t row)
{
    g_auto(ColumnView) view = column_open(ref, ref->block, column);
    return column_get(&view, row);
}

static void bind_value(struct trial *trial, sqlite3_stmt *insert, int place, struct value value)
{
    g_autoptr(GString) text = g_string_new("");
    describe_value(trial->constants, value, text);
    if (value_is_null(value))
        sqlite3_bind_null(insert, place);
    else if (field_is_textual(value.field))
        sqlite3_bind_text(insert, place, text->str, (int)text->len, SQLITE_TRANSIENT);
    else if (field_is_real(value.field))
        sqlite3_bind_double(insert, place, value_real(value));
    else
        sqlite3_bind_int64(insert, place, value_integer(value));
}

static void bind_own(struct trial *trial, sqlite3_stmt *insert, const struct block_ref *ref,
                     uint32_t row)
{
    int64_t ts = (int64_t)stored(ref, COLUMN_TS, row);
    uint64_t thread = stored(ref, COLUMN_THREAD, row);
    sqlite3_bind_int64(insert, 1, block_event_id(ref, stored(ref, COLUMN_ORDINAL, row)));
    sqlite3_bind_int64(insert, 2, ts);
    if (layout_field_at(ref->layout, COLUMN_DUR))
        sqlite3_bind_int64(insert, 3, (int64_t)stored(ref, COLUMN_DUR, row));
    sqlite3_bind_text(insert, 4, ref->type->name, -1, SQLITE_STATIC);
    bind_value(trial, insert, 5, struct_value(thread));
    if (thread)
        sqlite3_bind_int64(insert, 6, constants_feedlet(trial->constants, thread));
    if (stored(ref, COLUMN_STACK, row))
        sqlite3_bind_int64(insert, 7, (int64_t)stored(ref, COLUMN_STACK, row));
    sqlite3_bind_int64(insert, 8, ref->trace->index + 1);
    sqlite3_bind_int64(insert, 9, ref->jvm_id);
}

static bool is_selected(struct trial *trial, const struct block_ref *ref, uint32_t row)
{
    int64_t ts = (int64_t)stored(ref, COLUMN_TS, row);
    uint32_t feedlet = constants_feedlet(trial->constants, stored(ref, COLUMN_THREAD, row));
    return type_mask_has(trial->selection.types, ref->type->name) && ts >= trial->selection.from &&
           ts < trial->selection.to && (!trial->selection.feedlets || feedlet % 3 != 0);
}

static void copy_block(struct trial *trial, sqlite3_stmt *insert, const GArray *columns,
                       const struct block_ref *ref)
{
    for (uint32_t row = 0; row < ref->block->rows; row++) {
        if (!is_selected(trial, ref, row))
            continue;
        sqlite3_clear_bindings(insert);
        bind_own(trial, insert, ref, row);
        for (unsigned i = 0; i < columns->len; i++) {
            const char *field = g_array_index(columns, struct sql_column_entry, i).field;
            struct attribute attribute;
            if (field && attribute_resolve(trial->snapshot, ref->layout, field, &attribute))
                bind_value(trial, insert, (int)i + 1,
                           attribute_read(trial->constants, &attribute,
                                          stored(ref, attribute.field->column, row)));
        }
        g_assert_cmpint(sqlite3_step(insert), ==, SQLITE_DONE);
        sqlite3_reset(insert);
    }
}

static void copy_table(struct trial *trial, const struct sql_table_entry *table)
{
    static const char *const types[] = {"", "INTEGER", "REAL", "TEXT"};
    const GArray *columns = sql_table_columns(trial->session, table);
    const char *name = keep(trial, sql_quote(table->name));
    g_autoptr(GString) create = g_string_new("");
    g_autoptr(GString) insert = g_string_new("");
    g_string_printf(create, "CREATE TABLE %s", name);
    g_string_printf(insert, "INSERT INTO %s VALUES", name);
    for (unsigned i = 0; i < columns->len; i++) {
        const struct sql_column *column =
            &g_array_index(columns, struct sql_column_entry, i).column;
        bool is_end = strcmp(column->name, "end_ts") == 0;
        g_string_append_printf(create, "%c%s %s %s", i ? ',' : '(',
                               keep(trial, sql_quote(column->name)), types[column->type],
                               is_end ? "AS (ts + dur)" : "");
        if (!is_end)
            g_string_append_printf(insert, "%c?%u", i ? ',' : '(', i + 1);
    }
    g_assert_cmpint(
        sqlite3_exec(trial->plain, g_string_append_c(create, ')')->str, NULL, NULL, NULL), ==,
        SQLITE_OK);
    g_autoptr(sqlite3_stmt) statement = prepare_plain(trial, g_string_append_c(insert, ')')->str);
    for (unsigned i = 0; i < trial->snapshot->block_count; i++)
        if (!table->type || trial->snapshot->blocks[i].type == table->type)
            copy_block(trial, statement, columns, &trial->snapshot->blocks[i]);
    g_ptr_array_add(trial->tables, (gpointer)table);
}

struct source {
    const char *name; /* quoted */
    const GArray *columns;
};

static struct source any_source(struct trial *trial)
{
    const struct sql_table_entry *table = trial->tables->pdata[below(trial, trial->tables->len)];
    return (struct source){keep(trial, sql_quote(table->name)),
                           sql_table_columns(trial->session, table)};
}

/* Favours the leading columns, which are the ones that `SELECT *` shows. */
static const char *any_column(struct trial *trial, struct source source)
{
    unsigned count = below(trial, 4) ? MIN(source.columns->len, 18) : source.columns->len;
    return keep(
        trial, sql_quote(g_array_index(source.columns, struct sql_column_entry, below(trial, count))
                             .column.name));
}

/* Mostly a value that the column holds, often disguised as one of another type. */
static const char *any_value(struct trial *trial, struct source source, const char *column)
{
    static const char *const oddities[] = {"NULL",
                                           "0",
                                           "-1",
                                           "0.5",
                                           "1e30",
                                           "-1e999",
                                           "''",
                                           "'main'",
                                           "'1.0'",
                                           "x'31'",
                                           "9223372036854775807"};
    static const char *const disguises[] = {"v",       "v",       "v",       "v",
                                            "v + 0.0", "v + 0.5", "v || ''", "upper(v)"};
    const char *query = keep(
        trial, g_strdup_printf("SELECT quote(%s) FROM (SELECT %s v FROM %s LIMIT 1 OFFSET %u %% "
                               "(SELECT count(*) + 1 FROM %s)) WHERE abs(v + 0.0) < 1e300",
                               PICK(trial, disguises), column, source.name, below(trial, 10000),
                               source.name));
    g_autoptr(sqlite3_stmt) statement = prepare_plain(trial, query);
    if (below(trial, 8) == 0 || sqlite3_step(statement) != SQLITE_ROW)
        return PICK(trial, oddities);
    return keep(trial, g_strdup((const char *)sqlite3_column_text(statement, 0)));
}

static const char *fill_in(struct trial *trial, const char *template, const char *const *words)
{
    GString *text = g_string_new("");
    for (const char *at = template; *at; at++)
        if (*at == '$')
            g_string_append(text, words[*++at - '1']);
        else
            g_string_append_c(text, *at);
    return keep(trial, g_string_free(text, false));
}

static const char *any_condition(struct trial *trial, struct source source)
{
    static const char *const templates[] = {"a.$1 = $2",
                                            "a.$1 < $2",
                                            "a.$1 <= $2",
                                            "a.$1 > $2",
                                            "$2 <= a.$1",
                                            "a.$1 != $2",
                                            "a.$1 BETWEEN $2 AND $3",
                                            "a.$1 IN ($2, $3, $2)",
                                            "a.$1 IS $2",
                                            "a.$1 IS NULL",
                                            "a.$1 IS NOT NULL",
                                            "a.$1 = $2 COLLATE NOCASE",
                                            "a.$1 LIKE substr($2, 1, 3) || '%'",
                                            "a.$1 GLOB '*' || substr($2, -2)",
                                            "(a.$1 = $2 OR a.ts > $4)",
                                            "a.$1 = (SELECT $2)",
                                            "a.$1 = CAST($2 AS NUMERIC)",
                                            "a.ts + a.dur >= $4 + 0",
                                            "a.ts < $4",
                                            "1"};
    const char *column = any_column(trial, source);
    const char *words[] = {column, any_value(trial, source, column),
                           any_value(trial, source, column), any_value(trial, source, "ts")};
    return fill_in(trial, PICK(trial, templates), words);
}

static const char *any_join(struct trial *trial, struct source one, struct source other)
{
    static const char *const templates[] = {
        "b.$2 = a.$1",
        "b.$3 = a.$3",
        "b.$3 = a.$3 + 0.0",
        "b.$3 = a.$3 AND b.trace_id = a.trace_id",
        "b.$3 = a.$3 AND b.ts BETWEEN a.ts - 900000000 AND a.ts",
        "b.$3 BETWEEN a.$3 - 2 AND a.$3 + 2.5",
        "b.$2 > a.$1 AND b.$2 <= a.$1 + 1000",
        "b.ts BETWEEN a.ts AND a.ts + a.dur",
        "a.ts < b.ts + b.dur AND b.ts < a.ts + a.dur",
        "a.ts < b.dur + b.ts AND b.ts < a.dur + a.ts",
        "b.ts <= a.ts AND b.end_ts >= a.ts AND b.feedlet_id = a.feedlet_id"};
    static const char *const shared[] = {"event_id",    "ts",         "dur",
                                         "thread_name", "feedlet_id", "stack_id"};
    const char *words[] = {any_column(trial, one), any_column(trial, other), PICK(trial, shared)};
    if (one.columns == other.columns && below(trial, 2))
        words[2] = words[0];
    return fill_in(trial, PICK(trial, templates), words);
}

/* Each gives its rows in one order only. */
static const char *any_query(struct trial *trial)
{
    static const char *const templates[] = {
        "SELECT event_id, $2, $3 FROM $1 a WHERE $4 AND $5 ORDER BY +event_id",
        "SELECT $2, count(*) FROM $1 a WHERE $4 GROUP BY 1",
        "SELECT $2, $3, count(*), sum(event_id), count(dur) FROM $1 a WHERE $4 GROUP BY 1, 2",
        "SELECT $2, count($3), min(ts), max(thread_name) FROM $1 a GROUP BY 1 ORDER BY 1 DESC",
        "SELECT $2, $3, event_id FROM $1 a WHERE $4 ORDER BY 1 DESC, 2, 3 LIMIT 50",
        "SELECT count(*) FROM (SELECT DISTINCT $2, $3 FROM $1 a WHERE $4)",
        "SELECT max($2) FROM $1 a WHERE $4",
        "SELECT min($2) FROM $1 a WHERE $4",
        "SELECT count(*), sum(a.event_id % 999 * b.event_id) FROM $1 a JOIN $6 b ON $7 WHERE $4",
        "SELECT count(*), sum(b.event_id) FROM $1 a LEFT JOIN $6 b ON $7",
        "SELECT a.$2, count(*), sum(b.event_id) FROM $1 a JOIN $6 b ON $7 GROUP BY 1",
        "SELECT a.$2, count(*) FROM $6 b RIGHT JOIN $1 a ON $7 WHERE $4 GROUP BY 1",
        "SELECT sum((SELECT max(b.ts) % 1000 FROM $6 b WHERE $7)) FROM $1 a",
        "SELECT sum((SELECT max(b.ts) % 1000 FROM $6 b WHERE b.ts < a.ts)) FROM $1 a",
        "SELECT ts FROM $1 a WHERE $4 ORDER BY ts",
        "SELECT ts FROM $1 a WHERE $4 ORDER BY ts DESC LIMIT 99",
        "SELECT count(*) FROM $1 a WHERE $2 IN (SELECT $8 FROM $6)"};
    struct source one = any_source(trial);
    struct source other = any_source(trial);
    const char *words[] = {one.name,
                           any_column(trial, one),
                           any_column(trial, one),
                           any_condition(trial, one),
                           any_condition(trial, one),
                           other.name,
                           any_join(trial, one, other),
                           any_column(trial, other)};
    return fill_in(trial, PICK(trial, templates), words);
}

static bool is_same_cell(struct sql_cell cell, sqlite3_stmt *expected, int column)
{
    int type = sqlite3_column_type(expected, column);
    if (cell.type == SQL_NULL)
        return type == SQLITE_NULL;
    if (cell.type == SQL_TEXT)
        return type == SQLITE_TEXT &&
               (size_t)sqlite3_column_bytes(expected, column) == cell.text.length &&
               memcmp(sqlite3_column_text(expected, column), cell.text.bytes, cell.text.length) ==
                   0;
    if (cell.type == SQL_INTEGER && type == SQLITE_INTEGER)
        return cell.integer == sqlite3_column_int64(expected, column);
    /* Of 1 and 1.0 in a column without a type, either may stand for the group. */
    double number = cell.type == SQL_REAL ? cell.real : (double)cell.integer;
    return type <= SQLITE_FLOAT && number == sqlite3_column_double(expected, column);
}

static void compare(struct trial *trial, const char *query)
{
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) statement = sql_prepare(trial->session, query, &mistake);
    g_autoptr(sqlite3_stmt) expected = prepare_plain(trial, query);
    if (!statement)
        g_error("%s: %s", query, mistake.message);
    for (unsigned row = 0;; row++) {
        enum sql_step step = sql_step(statement, NULL);
        if (sqlite3_step(expected) != (step == SQL_ROW ? SQLITE_ROW : SQLITE_DONE) ||
            step == SQL_FAILED)
            g_error("%s: the rows differ in number, at %u", query, row);
        if (step == SQL_DONE)
            return;
        for (unsigned i = 0; i < sql_column_count(statement); i++)
            if (!is_same_cell(sql_cell(statement, i), expected, (int)i))
                g_error("%s: row %u, column %u differs", query, row, i);
    }
}

/* Chooses a few types, by narrowing the selection to them. */
static void choose_types(struct trial *trial, struct type_mask *mask)
{
    const GPtrArray *types = trial->snapshot->types;
    while (mask->patterns->len < TABLES_PER_SEED) {
        const struct event_type *type = types->pdata[below(trial, types->len)];
        if (type->count >= 25 && type->count <= MOST_ROWS)
            type_mask_add(mask, type->name);
    }
    trial->selection.types = mask;
}

static void choose_rows(struct trial *trial, GArray *feedlets)
{
    const struct snapshot *snapshot = trial->snapshot;
    if (below(trial, 3) == 0) {
        int64_t one = block_first_ts(snapshot->blocks[below(trial, snapshot->block_count)].block);
        int64_t other = block_last_ts(snapshot->blocks[below(trial, snapshot->block_count)].block);
        trial->selection.from = MIN(one, other) + 1;
        trial->selection.to = MAX(one, other);
    }
    for (uint32_t id = 1; id <= snapshot->feedlet_count; id++)
        if (id % 3 != 0)
            g_array_append_val(feedlets, id);
    if (feedlets->len > 0 && below(trial, 4) == 0)
        trial->selection.feedlets = feedlets;
}

static void check_trace(const struct test_trace *trace, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Constants) constants = constants_new(trace->snapshot);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(TypeMask) mask = type_mask_new();
    g_autoptr(GArray) feedlets = g_array_new(false, false, sizeof(uint32_t));
    struct trial trial = {random,    trace->snapshot,  SELECT_ALL,
                          constants, .tables = tables, .strings = strings};
    choose_types(&trial, mask);
    choose_rows(&trial, feedlets);
    g_autoptr(SqlSession) session = trial.session =
        sql_open(trace->snapshot, &trial.selection, NULL, NULL);
    g_assert_cmpint(sqlite3_open(":memory:", &trial.plain), ==, SQLITE_OK);
    const GArray *all = sql_tables(session);
    for (unsigned i = 0; i < all->len; i++) {
        const struct sql_table_entry *table = &g_array_index(all, struct sql_table_entry, i);
        if (table->type ? type_mask_has(mask, table->type->name) : !strcmp(table->name, "events"))
            copy_table(&trial, table);
    }
    for (unsigned i = 0; i < QUERIES_PER_SEED; i++)
        compare(&trial, any_query(&trial));
    sqlite3_close(trial.plain);
}

static void check_recordings(uint32_t seed)
{
    const char *operands[] = {test_source_path("sample/orders.jfr"),
                              test_source_path("tests/fixtures/chunks.jfr"), NULL};
    g_autoptr(TestTrace) trace = test_trace_try(operands, NULL, NULL);
    check_trace(trace, seed);
}

/* Its fields hold extreme values, and change their types from chunk to chunk. */
static void check_invention(uint32_t seed)
{
    g_autoptr(Invention) invention = invention_new(seed);
    struct chunk_plan plan = invent_plan(invention, PLAIN_CHUNK.start_ts);
    for (unsigned chunk = 0; chunk <= seed % 3; chunk++, plan.start_ts += plan.duration)
        invent_chunk(invention, plan, (struct event_plan){2, 100, .most_fields = 6});
    g_autoptr(TestTrace) trace = test_trace_open(
        test_write_file("invented.jfr", invention->file->data, invention->file->len));
    check_trace(trace, seed);
}

static int compare_words(const void *left, const void *right)
{
    uint64_t one = *(const uint64_t *)left;
    uint64_t other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

static void check_sort(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    size_t count = (size_t)g_rand_int_range(random, 1, 20000);
    g_autofree uint64_t *words = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >>
                   g_rand_int_range(random, (int)(seed % 63), 64);
    g_autofree uint64_t *expected = g_memdup2(words, count * sizeof *words);
    qsort(expected, count, sizeof *expected, compare_words);
    sort_words(words, count);
    g_assert_true(memcmp(words, expected, count * sizeof *words) == 0);
}

static void test_recordings(void)
{
    test_each_seed(5, check_recordings);
}

static void test_inventions(void)
{
    test_each_seed(6, check_invention);
}

static void test_sort(void)
{
    test_each_seed(64, check_sort);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/sql/agrees-with-plain-tables/recordings", test_recordings);
    g_test_add_func("/sql/agrees-with-plain-tables/inventions", test_inventions);
    g_test_add_func("/sql/sorts-words", test_sort);
    return g_test_run();
}
