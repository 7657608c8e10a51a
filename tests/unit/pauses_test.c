/* What a screen asks of the pauses. The figures are those written in the fixture. */
#include "index/pauses/lookup.h"
#include "tests/support/traces.h"

#define MILLISECOND INT64_C(1000000)
#define START (INT64_C(1740816000000) * MILLISECOND)

static struct test_trace *open_log(struct pause_query *query)
{
    struct test_trace *trace = test_trace_open(test_source_path("tests/fixtures/jdk25.log"));
    *query = (struct pause_query){trace->snapshot, SELECT_ALL, PAUSE_SAFEPOINT, 1, NULL};
    return trace;
}

static void columns_include_a_pause_that_began_earlier(void)
{
    struct pause_query query;
    g_autoptr(TestTrace) trace = open_log(&query);
    query.selection.from = START + 2100 * MILLISECOND;
    query.selection.to = START + 3100 * MILLISECOND;
    g_autofree struct pause_column *columns = pauses_by_column(&query, 4);
    g_assert_cmpint(columns[0].stopped, ==, 250 * MILLISECOND);
    g_assert_cmpint(columns[1].stopped, ==, 62 * MILLISECOND);
    g_assert_cmpstr(columns[1].worst.name, ==, "G1CollectFull");
    g_assert_cmpuint(columns[2].count, ==, 0);
    g_assert_cmpuint(columns[3].count, ==, 3);
    g_assert_cmpstr(columns[3].worst.name, ==, "G1PauseRemark");
}

static void steps_visit_each_pause_both_ways(void)
{
    struct pause_query query;
    g_autoptr(TestTrace) trace = open_log(&query);
    for (int is_forward = 0; is_forward < 2; is_forward++) {
        struct pause pause = {.ts = is_forward ? 0 : 2 * START};
        int64_t sum = 0;
        while (pauses_step(&query, pause.ts, pause.event_id, is_forward, &pause))
            sum += pause_total(&pause);
        g_assert_cmpint(sum, ==, 424350000);
    }
}

static void gc_pauses_belong_to_the_safepoint_logged_next(void)
{
    static const char *const expected[][2] = {{"G1CollectForAllocation", "Young (Normal)"},
                                              {"G1CollectFull", "Full"},
                                              {"ThreadDump", NULL},
                                              {"G1PauseRemark", "Remark"},
                                              {"FindDeadlocks", NULL}};
    struct pause_query query;
    g_autoptr(TestTrace) trace = open_log(&query);
    g_autoptr(PauseReader) reader = pause_reader_new(&query);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const struct pause *safepoint = pause_reader_next(reader);
        g_assert_cmpstr(safepoint->name, ==, expected[i][0]);
        g_autoptr(GArray) inside = pauses_gc_within(trace->snapshot, safepoint);
        g_assert_cmpuint(inside->len, ==, expected[i][1] != NULL);
        if (inside->len > 0)
            g_assert_cmpstr(g_array_index(inside, struct pause, 0).name, ==, expected[i][1]);
    }
    g_assert_null(pause_reader_next(reader));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/pauses/columns", columns_include_a_pause_that_began_earlier);
    g_test_add_func("/pauses/steps", steps_visit_each_pause_both_ways);
    g_test_add_func("/pauses/gc-within", gc_pauses_belong_to_the_safepoint_logged_next);
    return g_test_run();
}
