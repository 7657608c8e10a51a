/* The walk's order must not depend on how small its windows are. The model is a plain sort. */
#include "index/query/scan.h"
#include "index/query/walk.h"
#include "tests/support/traces.h"

struct modelled {
    const struct chunk *chunk;
    int64_t end, id, ts;
};

static struct modelled model_event(const struct block_ref *ref, const uint64_t *cells)
{
    int64_t end = (int64_t)(cells[COLUMN_TS] + cells[COLUMN_DUR]) - ref->chunk->start_ts;
    return (struct modelled){
        ref->chunk, end * END_REMAINDERS_PER_NANOSECOND + (int64_t)cells[COLUMN_END_REMAINDER],
        block_event_id(ref, cells[COLUMN_ORDINAL]), (int64_t)cells[COLUMN_TS]};
}

static int compare_modelled(gconstpointer left, gconstpointer right)
{
    const struct modelled *one = left;
    const struct modelled *other = right;
    if (one->chunk != other->chunk)
        return one->chunk < other->chunk ? -1 : 1;
    if (one->end != other->end)
        return one->end < other->end ? -1 : 1;
    return one->id < other->id ? -1 : 1;
}

static GArray *model_order(const struct snapshot *snapshot, const struct selection *selection)
{
    GArray *events = g_array_new(false, false, sizeof(struct modelled));
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        const struct block_ref *ref = &snapshot->blocks[i];
        for (uint32_t row = 0; row < ref->block->rows; row++) {
            uint64_t cells[COLUMN_FIELDS];
            for (unsigned column = 0; column < COLUMN_FIELDS; column++) {
                g_auto(ColumnView) view = column_open(ref, ref->block, column);
                cells[column] = column_get(&view, row);
            }
            struct modelled event = model_event(ref, cells);
            if (event.ts >= selection->from && event.ts < selection->to)
                g_array_append_val(events, event);
        }
    }
    g_array_sort(events, compare_modelled);
    return events;
}

static void assert_walk(const struct snapshot *snapshot, const struct selection *selection,
                        size_t window)
{
    g_autoptr(GArray) expected = model_order(snapshot, selection);
    struct progress progress = {0};
    g_autoptr(Walk) walk = walk_new(snapshot, selection, window, &progress);
    struct event event;
    for (unsigned i = 0; i < expected->len; i++) {
        g_assert_true(walk_next(walk, &event));
        g_assert_cmpint(model_event(event.ref, event.cells).id, ==,
                        g_array_index(expected, struct modelled, i).id);
    }
    g_assert_false(walk_next(walk, &event));
    g_assert_false(walk_next(walk, &event));
    g_assert_cmpuint(progress.done, ==, progress.total);
}

static void any_window_gives_the_same_order(gconstpointer path)
{
    static const size_t windows[] = {1, 2, 7, 100, 1000, WALK_WINDOW};
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path(path));
    const struct snapshot *snapshot = trace->snapshot;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double span = (double)(snapshot->end_ts - snapshot->start_ts);
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++) {
        struct selection part = SELECT_ALL;
        part.from = snapshot->start_ts + (int64_t)g_rand_double_range(random, 0, span / 2);
        part.to = part.from + (int64_t)g_rand_double_range(random, 0, span / 2);
        assert_walk(snapshot, &part, windows[i]);
        if (snapshot->event_count / windows[i] < 1000)
            assert_walk(snapshot, &SELECT_ALL, windows[i]);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/walk/many-types", "sample/orders.jfr", any_window_gives_the_same_order);
    g_test_add_data_func("/walk/three-chunks", "tests/fixtures/chunks.jfr",
                         any_window_gives_the_same_order);
    return g_test_run();
}
