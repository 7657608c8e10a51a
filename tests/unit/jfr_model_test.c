/* Invented recordings must come out of the index exactly as they were written. */
#include "tests/support/invention.h"
#include "tests/support/traces.h"
#include "tests/support/transcript.h"

#define HOUR INT64_C(3600000000000)

static const char *save(const struct invention *invention)
{
    return test_write_file("invented.jfr", invention->file->data, invention->file->len);
}

static struct test_trace *open_and_compare(const char *path, const struct invention *invention)
{
    struct test_trace *trace = test_trace_open(path);
    const GPtrArray *damage = trace->snapshot->damage;
    g_assert_cmpstr(damage->len > 0 ? damage->pdata[0] : NULL, ==, NULL);
    g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
    assert_same_lines(lines, invention->lines);
    return trace;
}

/* Adds a chunk of one of `*jvm_count` JVMs or of a new one, and returns what the index must say. */
static struct chunk add_chunk(struct invention *invention, uint32_t *jvm_count)
{
    uint32_t jvm = g_rand_int(invention->random) % (*jvm_count + 1);
    *jvm_count = MAX(*jvm_count, jvm + 1);
    struct chunk_plan plan = invent_plan(invention, PLAIN_CHUNK.start_ts + jvm * HOUR);
    struct event_plan events = {.type_count = 1 + g_rand_int(invention->random) % 4,
                                .most_fields = 6};
    events.event_count = g_rand_int(invention->random) % 150;
    invent_chunk(invention, plan, events);
    if (plan.is_unfinished)
        g_byte_array_append(invention->file, (const uint8_t *)"\x20unflushed", 10);
    return (struct chunk){.start_ts = plan.start_ts,
                          .end_ts =
                              plan.duration ? plan.start_ts + plan.duration : invention->last_end,
                          .zone_offset = plan.zone_offset,
                          .jvm = jvm};
}

static void assert_chunks(const struct snapshot *snapshot, const struct chunk *expected,
                          unsigned count)
{
    const GArray *chunks = snapshot->traces[0].chunks;
    g_assert_cmpuint(chunks->len, ==, count);
    for (unsigned i = 0; i < count; i++) {
        const struct chunk *chunk = &g_array_index(chunks, struct chunk, i);
        g_assert_cmpint(chunk->start_ts, ==, expected[i].start_ts);
        g_assert_cmpint(chunk->end_ts, ==, expected[i].end_ts);
        g_assert_cmpint(chunk->zone_offset, ==, expected[i].zone_offset);
        g_assert_cmpuint(chunk->jvm, ==, expected[i].jvm);
    }
}

static void check_random_recording(uint32_t seed)
{
    g_autoptr(Invention) invention = invention_new(seed);
    struct chunk chunks[5];
    unsigned count = 1 + seed % G_N_ELEMENTS(chunks);
    uint32_t jvm_count = 0;
    for (unsigned i = 0; i < count; i++)
        chunks[i] = add_chunk(invention, &jvm_count);
    const char *path = save(invention);
    for (int opening = 0; opening < 2; opening++) {
        g_autoptr(TestTrace) trace = open_and_compare(path, invention);
        g_assert_cmpint(trace->was_cached, ==, opening);
        g_assert_cmpuint(trace->snapshot->jvms->len, ==, jvm_count);
        assert_chunks(trace->snapshot, chunks, count);
    }
}

static void random_recordings(void)
{
    test_each_seed(60, check_random_recording);
}

static void a_type_can_fill_several_blocks(void)
{
    g_autoptr(Invention) invention = invention_new(1);
    struct chunk_plan plan = PLAIN_CHUNK;
    plan.ticks_per_second = 2400000000;
    invent_chunk(
        invention, plan,
        (struct event_plan){.type_count = 1, .event_count = 2 * BLOCK_ROWS + 1, .most_fields = 3});
    g_autoptr(TestTrace) trace = open_and_compare(save(invention), invention);
    g_assert_cmpuint(trace->snapshot->block_count, ==, 3);
}

static void a_type_can_have_thousands_of_fields(void)
{
    g_autoptr(Invention) invention = invention_new(2);
    invent_chunk(invention, PLAIN_CHUNK,
                 (struct event_plan){.type_count = 3, .event_count = 12, .most_fields = 4000});
    test_trace_close(open_and_compare(save(invention), invention));
}

static void a_huge_chunk_is_read_in_parts(void)
{
    g_autoptr(Invention) invention = invention_new(3);
    struct chunk_plan plan = PLAIN_CHUNK;
    plan.duration = 0;
    invent_chunk(invention, plan,
                 (struct event_plan){
                     .type_count = 1, .event_count = 1000, .most_fields = 8, .padding = 50000});
    struct chunk chunks[] = {{.start_ts = plan.start_ts, .end_ts = invention->last_end}, {0}};
    chunks[1] = add_chunk(invention, &(uint32_t){0});
    g_autoptr(TestTrace) trace = open_and_compare(save(invention), invention);
    g_assert_cmpuint(trace->snapshot->blocks[1].block->chunk, ==, 0);
    assert_chunks(trace->snapshot, chunks, G_N_ELEMENTS(chunks));
}

static void a_partial_index_keeps_ids_and_counts(void)
{
    g_autoptr(Invention) invention = invention_new(4);
    for (int i = 0; i < 3; i++)
        invent_chunk(invention, PLAIN_CHUNK,
                     (struct event_plan){.type_count = 3, .event_count = 90, .most_fields = 6});
    g_autoptr(TypeMask) mask = type_mask_new();
    type_mask_add(mask, "Event1");
    g_autoptr(TestTrace) trace =
        test_trace_try((const char *[]){save(invention), NULL},
                       &(struct workspace_options){.no_cache = true, .needed_types = mask}, NULL);
    for (unsigned i = 0; i < invention->lines->len; i++)
        if (!g_str_has_prefix(invention->lines->pdata[i], "invented.Event1{"))
            g_clear_pointer(&invention->lines->pdata[i], g_free);
    g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
    assert_same_lines(lines, invention->lines);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/jfr/model/random-recordings", random_recordings);
    g_test_add_func("/jfr/model/several-blocks", a_type_can_fill_several_blocks);
    g_test_add_func("/jfr/model/thousands-of-fields", a_type_can_have_thousands_of_fields);
    g_test_add_func("/jfr/model/huge-chunk", a_huge_chunk_is_read_in_parts);
    g_test_add_func("/jfr/model/partial-index", a_partial_index_keeps_ids_and_counts);
    return g_test_run();
}
