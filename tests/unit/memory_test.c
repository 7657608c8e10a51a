/* Levels, usage and old objects, against models that read the same events one by one. */
#include "index/memory/allocation.h"
#include "index/memory/old_objects.h"
#include "index/memory/usage.h"
#include "index/query/walk.h"
#include "tests/support/recorder.h"
#include "tests/support/traces.h"

enum {
    READINGS = 300,
    TICKS_APART = 3000000
};

static struct test_trace *open_file(const GByteArray *file, uint32_t seed)
{
    g_autofree char *name = g_strdup_printf("%u.jfr", seed);
    return test_trace_open(test_write_file(name, file->data, file->len));
}

static struct test_trace *record_sizes(const int *sizes, uint32_t seed)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, seed);
    unsigned type = recorder_declare(recorder, "jdk.ResidentSetSize", ROLE_EVENT);
    recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_add_field(recorder, type, "size", TYPE_LONG, 0);
    for (int i = 0; i < READINGS; i++) {
        recorder_put_number(recorder, (uint64_t)i * TICKS_APART, sizeof(int64_t));
        recorder_put_number(recorder, (uint64_t)sizes[i], sizeof(int64_t));
        recorder_end_event(recorder, type);
    }
    recorder_finish(recorder, file);
    return open_file(file, seed);
}

/* Each column starts at a reading and has `width` of them. */
static void check_level(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int sizes[READINGS];
    for (int i = 0; i < READINGS; i++)
        sizes[i] = g_rand_int_range(random, 0, 1000);
    g_autoptr(TestTrace) trace = record_sizes(sizes, seed);
    int first = g_rand_int_range(random, 0, 100);
    int width = g_rand_int_range(random, 1, 10);
    int64_t from = PLAIN_CHUNK.start_ts + (int64_t)first * TICKS_APART - 1;
    struct axis axis = {from, from + (int64_t)width * 20 * TICKS_APART, 20};
    g_autoptr(GPtrArray) levels = levels_read(trace->snapshot, 1, &axis, NULL);
    const struct level *level = levels_find(levels, LEVEL_RESIDENT);
    g_assert_cmpuint(level->readings, ==, (unsigned)width * axis.columns);
    for (int column = 0, at = first; column < (int)axis.columns; column++) {
        int least = INT_MAX;
        int greatest = 0;
        int rise = 0;
        for (int end = at + width; at < end; at++) {
            least = MIN(least, sizes[at]);
            greatest = MAX(greatest, sizes[at]);
            rise += MAX(sizes[at + 1] - sizes[at], 0);
        }
        g_assert_cmpfloat(level->cells[column].least.value, ==, least);
        g_assert_cmpfloat(level->cells[column].greatest, ==, greatest);
        g_assert_cmpfloat_with_epsilon(level->cells[column].rise, rise, 0.01);
    }
}

static void levels_match_a_model(void)
{
    test_each_seed(20, check_level);
}

static double sum_weights(const struct snapshot *snapshot, struct selection selection)
{
    g_autoptr(TypeMask) mask = type_mask_new();
    type_mask_add(mask, "jdk.ObjectAllocationSample");
    selection.types = mask;
    g_autoptr(Walk) walk = walk_new(snapshot, &selection, WALK_WINDOW, NULL);
    double sum = 0;
    for (struct event event; walk_next(walk, &event);)
        sum += (double)event_value(&event, layout_field(event.ref->layout, "weight")).bits;
    return sum;
}

static void every_breakdown_adds_up_to_the_weights(void)
{
    g_autoptr(TestTrace) trace =
        test_trace_open(test_source_path("tests/fixtures/incidents/allocation-site.jfr.xz"));
    const struct snapshot *snapshot = trace->snapshot;
    struct selection half = {.from = snapshot->start_ts,
                             .to = snapshot->start_ts / 2 + snapshot->end_ts / 2};
    double expected = sum_weights(snapshot, half);
    g_autoptr(GArray) tally = usage_tally(snapshot, &half, SAMPLE_ALLOC, NULL);
    g_autoptr(Usage) usage = usage_of_tally(snapshot, 1, tally, NULL, NULL);
    for (enum usage_key key = 0; key < USAGE_KEYS; key++) {
        g_autoptr(GArray) groups = usage_groups(usage, key);
        double sum = 0;
        for (unsigned i = 0; i < groups->len; i++)
            sum += g_array_index(groups, struct usage_group, i).bytes;
        g_assert_cmpfloat(sum, ==, expected);
    }
    g_autoptr(Allocation) allocation =
        allocation_read(snapshot, &half, 1, &(struct axis){half.from, half.to, 7}, NULL, NULL);
    g_assert_cmpfloat(allocation->total + allocation->carried, ==, expected);
    g_assert_cmpfloat(allocation->carried, >, 250000.0 * 8192 * sizeof(int));
}

static void repeated_dumps_do_not_repeat_objects(void)
{
    static const int allocated[][3] = {{10, 20, 30}, {10, 30, 40}};
    g_autoptr(GByteArray) file = g_byte_array_new();
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
    unsigned type = recorder_declare(recorder, OLD_OBJECT_TYPE, ROLE_EVENT);
    recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_add_field(recorder, type, "allocationTime", TYPE_LONG, TRAIT_MOMENT);
    for (size_t dump = 0; dump < G_N_ELEMENTS(allocated); dump++) {
        for (size_t i = 0; i < G_N_ELEMENTS(allocated[dump]); i++) {
            recorder_put_number(recorder, 100 * (dump + 1), sizeof(int64_t));
            recorder_put_number(recorder, (uint64_t)allocated[dump][i], sizeof(int64_t));
            recorder_end_event(recorder, type);
        }
    }
    recorder_finish(recorder, file);
    g_autoptr(TestTrace) trace = open_file(file, 0);
    g_autoptr(OldObjects) all = old_objects_read(trace->snapshot, &SELECT_ALL, 1, NULL);
    g_assert_cmpuint(all->objects->len, ==, 3);
    struct selection range = {.from = PLAIN_CHUNK.start_ts + 15, .to = PLAIN_CHUNK.start_ts + 35};
    g_autoptr(OldObjects) some = old_objects_read(trace->snapshot, &range, 1, NULL);
    g_assert_cmpuint(some->objects->len, ==, 1);
    const struct old_object *object = some->objects->pdata[0];
    g_assert_cmpint(object->dumped - object->allocated, ==, 170);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/memory/levels", levels_match_a_model);
    g_test_add_func("/memory/breakdowns", every_breakdown_adds_up_to_the_weights);
    g_test_add_func("/memory/repeated-dumps", repeated_dumps_do_not_repeat_objects);
    return g_test_run();
}
