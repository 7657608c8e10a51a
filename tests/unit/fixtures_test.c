/* Real recordings, read through the index. */
#include "tests/support/traces.h"

static void sample_is_whole(void)
{
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path("sample/orders.jfr"));
    g_assert_cmpuint(trace->snapshot->damage->len, ==, 0);
    g_assert_cmpuint(trace->snapshot->jvms->len, ==, 1);
    g_assert_cmpuint(snapshot_type(trace->snapshot, "jdk.ExecutionSample")->count, >, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/fixtures/sample-is-whole", sample_is_whole);
    return g_test_run();
}
