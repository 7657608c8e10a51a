/* What the commands cannot reach: awkward names, leniency, needed types and cancelling. */
#include "index/mistake.h"
#include "index/sql/complete.h"
#include "tests/support/recorder.h"
#include "tests/support/traces.h"

#include <inttypes.h>

/* A type with one event, whose fields hold `first`, `first` + 1 and so on. */
static void record(struct recorder *recorder, const char *name, const char *const *fields,
                   uint64_t first)
{
    unsigned type = recorder_declare(recorder, name, ROLE_EVENT);
    recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_put_number(recorder, first, 8);
    for (; *fields; fields++) {
        recorder_add_field(recorder, type, *fields, TYPE_LONG, 0);
        recorder_put_number(recorder, first++, 8);
    }
    recorder_end_event(recorder, type);
}

static struct test_trace *open_awkward_trace(void)
{
    static const char *const clashing[] = {"ts",  "ts_2",   "Size",   "size", "a\"b",
                                           "x.y", "select", "end_ts", NULL};
    static const char *const plain[] = {"number", NULL};
    static const char *const names[] = {"events",   "my.Thing",      "my.thing",
                                        "say \"'x", "sqlite_master", "com.oracle.jdk.Old"};
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 1);
    record(recorder, "my.Fields", clashing, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        record(recorder, names[i], plain, 10 * (i + 1));
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(recorder, file);
    return test_trace_open(test_write_file("awkward.jfr", file->data, file->len));
}

/* Cells are separated by spaces, and must be integers or NULL. A mistake gives its message. */
static void assert_answer(struct sql_session *session, const char *query, const char *expected)
{
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) statement = sql_prepare(session, query, &mistake);
    g_autoptr(GString) answer = g_string_new(mistake.message);
    while (statement && sql_step(statement, NULL) == SQL_ROW)
        for (unsigned i = 0; i < sql_column_count(statement); i++)
            if (sql_cell(statement, i).type == SQL_NULL)
                g_string_append(answer, "NULL ");
            else
                g_string_append_printf(answer, "%" PRId64 " ", sql_cell(statement, i).integer);
    g_assert_cmpstr(g_strchomp(answer->str), ==, expected);
}

static void awkward_names_are_reachable(void)
{
    g_autoptr(TestTrace) trace = open_awkward_trace();
    g_autoptr(SqlSession) session = sql_open(trace->snapshot, &SELECT_ALL, NULL, NULL);
    assert_answer(session,
                  "SELECT ts_3, ts_2, Size, size_2, \"a\"\"b\", [x.y], `select`, end_ts_2, ts"
                  " FROM \"my.Fields\"",
                  "1 2 3 4 5 6 7 8 1700000000000000001");
    assert_answer(session, "SELECT count(*) FROM events", "7");
    assert_answer(session,
                  "SELECT a.number, b.number, c.number, d.number, e.number FROM events_2 a,"
                  " \"my.Thing\" b, \"my.thing_2\" c, \"say \"\"'x\" d, sqlite_master_2 e",
                  "10 20 30 40 50");
}

static void lenient_sessions_fill_in_what_is_absent(void)
{
    g_autoptr(TestTrace) trace = open_awkward_trace();
    const struct sql_options lenient = {.is_lenient = true};
    g_autoptr(SqlSession) session = sql_open(trace->snapshot, &SELECT_ALL, &lenient, NULL);
    assert_answer(session, "SELECT number, newer, \"a.b\" FROM \"jdk.Old\"", "60 NULL NULL");
    assert_answer(session, "SELECT count(*), max(size) FROM \"jdk.Absent\" WHERE x > 1", "0 NULL");
    assert_answer(session,
                  "WITH a AS (SELECT * FROM \"jdk.Old\") SELECT a.number, a.id, b.other FROM a"
                  " LEFT JOIN \"jdk.Absent\" b USING (id)",
                  "60 NULL NULL");
    assert_answer(session, "SELECT zzz FROM events", "no such column: zzz");
    g_autoptr(SqlSession) strict = sql_open(trace->snapshot, &SELECT_ALL, NULL, NULL);
    assert_answer(strict, "SELECT zzz FROM \"my.Thing\"", "no such column: zzz");
}

static void assert_tables(const char *query, const char *expected)
{
    g_autoptr(GPtrArray) names = sql_table_names(query);
    g_ptr_array_add(names, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)names->pdata);
    g_assert_cmpstr(joined, ==, expected);
}

static void tables_are_found_in_the_text(void)
{
    assert_tables("SELECT a, 'FROM b' FROM \"c.d\" e, f JOIN [g] ON h -- FROM i\n ORDER BY j, k",
                  "c.d f g");
    assert_tables("WITH w(x) AS (SELECT 1 FROM a) SELECT (SELECT y, z FROM b), v FROM w, (c, a)",
                  "a b c");
    assert_tables("SELECT a IS DISTINCT FROM b FROM (SELECT c, d FROM e), json_each(f, g), h",
                  "e h");
    g_autoptr(TypeMask) mask = sql_needed_types("SELECT 1 FROM \"jdk.Old\" JOIN frames");
    g_assert_true(type_mask_has(mask, "jdk.Old"));
    g_assert_true(type_mask_has(mask, "com.oracle.jdk.Old"));
    g_assert_false(type_mask_has(mask, "jdk.Other"));
    g_assert_null(sql_needed_types("SELECT 1 FROM \"jdk.Old\" JOIN events"));
}

static void check_any_text(struct sql_session *session, const char *text)
{
    size_t length = strlen(text);
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) statement = sql_prepare(session, text, &mistake);
    g_assert_true(!statement != !mistake.message);
    g_assert_cmpuint(mistake.offset + mistake.length, <=, length);
    for (size_t caret = 0; caret <= length; caret += 3) {
        struct sql_completion completion = sql_complete(session, text, caret);
        g_assert_true(completion.start <= caret && caret <= completion.end);
        g_assert_cmpuint(completion.end, <=, length);
        g_array_unref(completion.choices);
    }
}

static void any_text_is_a_query_or_a_mistake(void)
{
    g_auto(GStrv) pieces =
        g_strsplit("SELECT |FROM |JOIN |WHERE |AS |WITH |USING |ON |events "
                   "|e|e.|ts|dur|+|<|(|)|,|;|*|\"|'|[|]|"
                   "\"my.Thing\" |\"jdk.No\" |main.|max(|--|/*|\n|1|é| |e.ts + e.dur|\"\"",
                   "|", -1);
    g_autoptr(TestTrace) trace = open_awkward_trace();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        const struct sql_options options = {.is_lenient = round % 2};
        g_autoptr(SqlSession) session = sql_open(trace->snapshot, &SELECT_ALL, &options, NULL);
        g_autoptr(GString) text = g_string_new(round % 5 ? "SELECT " : "");
        for (int left = round % 9; left > 0; left--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, (int)g_strv_length(pieces))]);
        g_string_append(text, round % 7 < 3 ? " FROM \"my.Thing\" e" : "");
        check_any_text(session, text->str);
    }
}

static gpointer cancel(gpointer progress)
{
    ((struct progress *)progress)->is_cancelled = true;
    return NULL;
}

static void an_endless_query_can_be_cancelled(void)
{
    g_autoptr(TestTrace) trace = open_awkward_trace();
    struct progress progress = {0};
    g_autoptr(SqlSession) session = sql_open(trace->snapshot, &SELECT_ALL, NULL, &progress);
    g_autoptr(SqlStatement) statement = sql_prepare(
        session, "WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n", NULL);
    GThread *thread = g_thread_new("cancel", cancel, &progress);
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(sql_step(statement, &error), ==, SQL_FAILED);
    g_assert_error(error, TINE_ERROR, TINE_ERROR_CANCELLED);
    g_thread_join(thread);
}

enum {
    WIDE_FIELDS = 32,
    WIDE_ROWS = 200000, /* of so many fields, they fill four windows */
    SHARDS = 50
};

static int64_t wide_cell(int64_t row, int field)
{
    return field == 0 ? row : (row * 2654435761 + field) % (INT64_C(1) << field) - field;
}

static struct test_trace *open_wide_trace(uint8_t *shard_of_row)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 1);
    unsigned type = recorder_declare(recorder, "my.Wide", ROLE_EVENT);
    recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_add_field(recorder, type, "shard", TYPE_LONG, 0);
    for (int field = 0; field < WIDE_FIELDS; field++) {
        g_autofree char *name = g_strdup_printf("f%d", field);
        recorder_add_field(recorder, type, name, TYPE_LONG, 0);
    }
    for (unsigned row = 0; row < WIDE_ROWS; row++) {
        shard_of_row[row] = (uint8_t)(g_rand_int(recorder->random) % SHARDS);
        recorder_put_number(recorder, row, 8);
        recorder_put_number(recorder, shard_of_row[row], 8);
        for (int field = 0; field < WIDE_FIELDS; field++)
            recorder_put_number(recorder, (uint64_t)wide_cell(row, field), 8);
        recorder_end_event(recorder, type);
    }
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(recorder, file);
    return test_trace_open(test_write_file("wide.jfr", file->data, file->len));
}

static void groups_of_more_rows_than_memory_holds(void)
{
    g_autofree uint8_t *shard_of_row = g_malloc(WIDE_ROWS);
    g_autoptr(TestTrace) trace = open_wide_trace(shard_of_row);
    g_autoptr(SqlSession) session = sql_open(trace->snapshot, &SELECT_ALL, NULL, NULL);
    g_autoptr(GString) query = g_string_new("SELECT ");
    for (int field = 0; field < WIDE_FIELDS; field++)
        g_string_append_printf(query, "f%d, ", field);
    g_string_append(query, "shard FROM \"my.Wide\" WHERE f0 >= 7 ORDER BY shard DESC");
    g_autoptr(SqlStatement) statement = sql_prepare(session, query->str, NULL);
    for (int shard = SHARDS - 1; shard >= 0; shard--)
        for (int row = 7; row < WIDE_ROWS; row++) {
            if (shard_of_row[row] != shard)
                continue;
            g_assert_cmpint(sql_step(statement, NULL), ==, SQL_ROW);
            g_assert_cmpint(sql_cell(statement, WIDE_FIELDS).integer, ==, shard);
            for (int field = 0; field < WIDE_FIELDS; field++)
                g_assert_cmpint(sql_cell(statement, (unsigned)field).integer, ==,
                                wide_cell(row, field));
        }
    g_assert_cmpint(sql_step(statement, NULL), ==, SQL_DONE);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/sql/awkward-names", awkward_names_are_reachable);
    g_test_add_func("/sql/lenient", lenient_sessions_fill_in_what_is_absent);
    g_test_add_func("/sql/tables-in-text", tables_are_found_in_the_text);
    g_test_add_func("/sql/any-text", any_text_is_a_query_or_a_mistake);
    g_test_add_func("/sql/large-groups", groups_of_more_rows_than_memory_holds);
    g_test_add_func("/sql/cancel", an_endless_query_can_be_cancelled);
    return g_test_run();
}
