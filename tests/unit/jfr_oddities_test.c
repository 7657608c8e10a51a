/* Chunks that are written value by value, each with one thing that is odd or wrong. */
#include "tests/support/recorder.h"
#include "tests/support/traces.h"
#include "tests/support/transcript.h"

#include <inttypes.h>

static struct test_trace *open_file(const GByteArray *file)
{
    return test_trace_open(test_write_file("odd.jfr", file->data, file->len));
}

static struct test_trace *open_chunk(struct recorder *recorder)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(recorder, file);
    return open_file(file);
}

/* `events` has one a line. `damage` is part of the only message, or NULL if there must be none. */
static void assert_reads_as(struct recorder *recorder, const char *events, const char *damage)
{
    g_autoptr(TestTrace) trace = open_chunk(recorder);
    g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
    g_ptr_array_add(lines, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    g_assert_cmpstr(text, ==, events);
    g_assert_cmpuint(trace->snapshot->damage->len, ==, damage != NULL);
    if (damage)
        g_assert_nonnull(strstr(trace->snapshot->damage->pdata[0], damage));
}

/* Declares the event type E, with the one field `value`. */
static unsigned declare_event(struct recorder *recorder, unsigned value_type, unsigned traits)
{
    unsigned event = recorder_declare(recorder, "E", ROLE_EVENT);
    recorder_add_field(recorder, event, "value", value_type, traits);
    return event;
}

static void add_event(struct recorder *recorder, unsigned event, uint64_t value)
{
    recorder_put_number(recorder, value, 8);
    recorder_end_event(recorder, event);
}

static void add_text_entry(struct recorder *recorder, uint64_t key, const char *text)
{
    recorder_put_text(recorder, text);
    recorder_end_entry(recorder, TYPE_STRING, key);
}

/* Links 0 to `count` - 1 each point to the next; the last points to `last_target`. */
static struct recorder *record_links(uint64_t count, uint64_t last_target)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
    unsigned link = recorder_declare(recorder, "Link", ROLE_VALUE);
    recorder_add_field(recorder, link, "next", link, TRAIT_POOLED);
    for (uint64_t key = 0; key < count; key++) {
        recorder_put_number(recorder, key + 1 < count ? key + 1 : last_target, 8);
        recorder_end_entry(recorder, link, key);
    }
    add_event(recorder, declare_event(recorder, link, TRAIT_POOLED), 0);
    return recorder;
}

static void a_cycle_of_entries_ends_in_null(void)
{
    assert_reads_as(record_links(1, 0), "E{value={next=null}}", NULL);
    assert_reads_as(record_links(3, 1), "E{value={next={next={next=null}}}}", NULL);
}

static void an_endless_chain_of_entries_is_cut(void)
{
    g_autoptr(TestTrace) trace = open_chunk(record_links(100000, UINT64_MAX));
    g_assert_cmpuint(trace->snapshot->event_count, ==, 1);
    g_assert_cmpuint(trace->snapshot->damage->len, ==, 1);
    g_assert_nonnull(strstr(trace->snapshot->damage->pdata[0], "nested past the limit"));
}

static void a_pooled_string_can_point_to_itself(void)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
    recorder_put_pooled_text(recorder, 7);
    recorder_end_entry(recorder, TYPE_STRING, 7);
    add_event(recorder, declare_event(recorder, TYPE_STRING, TRAIT_POOLED), 7);
    assert_reads_as(recorder, "E{value=null}", NULL);
}

static void a_struct_cannot_contain_itself(void)
{
    for (enum role role = ROLE_VALUE; role <= ROLE_SIMPLE; role++) {
        struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
        unsigned endless = recorder_declare(recorder, "Endless", role);
        recorder_add_field(recorder, endless, "inner", endless, 0);
        add_event(recorder, declare_event(recorder, endless, 0), 1);
        assert_reads_as(recorder, "", "events that do not fit their type were left out: 1");
    }
}

/* Past some depth a wrapper is shown as a struct, but its number is never taken for an id. */
static void simple_types_can_wrap_each_other_deeply(void)
{
    for (unsigned depth = 1; depth <= 20; depth++) {
        struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
        unsigned inner = TYPE_LONG;
        for (unsigned i = 0; i < depth; i++) {
            unsigned outer = recorder_declare(recorder, "Wrapper", ROLE_SIMPLE);
            recorder_add_field(recorder, outer, "inner", inner, 0);
            inner = outer;
        }
        add_event(recorder, declare_event(recorder, inner, 0), 123456789012);
        g_autoptr(TestTrace) trace = open_chunk(recorder);
        g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
        g_assert_nonnull(strstr(lines->pdata[0], "=123456789012}"));
    }
}

static struct recorder *record_two_meanings(enum chain chain)
{
    struct chunk_plan plan = PLAIN_CHUNK;
    plan.chain = chain;
    struct recorder *recorder = recorder_new(plan, 0);
    add_text_entry(recorder, 1, "first");
    recorder_checkpoint(recorder, 1);
    add_event(recorder, declare_event(recorder, TYPE_STRING, TRAIT_POOLED), 1);
    add_text_entry(recorder, 1, "second");
    return recorder;
}

static void the_last_entry_along_the_chain_wins(void)
{
    assert_reads_as(record_two_meanings(CHAIN_BACKWARD), "E{value=\"first\"}", NULL);
    assert_reads_as(record_two_meanings(CHAIN_FORWARD), "E{value=\"second\"}", NULL);
}

static void a_loop_of_checkpoints_is_followed_once(void)
{
    struct recorder *recorder = record_two_meanings(CHAIN_LOOP);
    recorder_checkpoint(recorder, 1);
    recorder_put_fixed(recorder, 0x7f, 1); /* not a string's tag */
    recorder_end_entry(recorder, TYPE_STRING, 2);
    g_autoptr(TestTrace) trace = open_chunk(recorder);
    g_autoptr(GPtrArray) lines = transcribe(trace->snapshot);
    g_assert_cmpstr(lines->pdata[0], ==, "E{value=\"second\"}");
    g_assert_cmpuint(trace->snapshot->damage->len, ==, 2);
    g_assert_nonnull(strstr(trace->snapshot->damage->pdata[0], "a checkpoint is damaged"));
    g_assert_nonnull(strstr(trace->snapshot->damage->pdata[1], "the chain of checkpoints breaks"));
}

static void a_bad_event_costs_only_itself(void)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
    unsigned event = declare_event(recorder, TYPE_INT, TRAIT_ARRAY);
    add_event(recorder, event, UINT32_MAX); /* a count, with no items */
    add_event(recorder, event, 0);
    assert_reads_as(recorder, "E{value=[]}", "do not fit their type");

    recorder = recorder_new(PLAIN_CHUNK, 0);
    event = declare_event(recorder, TYPE_LONG, 0);
    add_event(recorder, event + 1, 1);
    add_event(recorder, event, 2);
    assert_reads_as(recorder, "E{value=2}", "does not declare");
}

/* Adds an event of three longs and a flag, and its line unless it is cut short. */
static bool add_event_cut_at_random(struct recorder *recorder, unsigned event, GString *lines)
{
    GRand *random = recorder->random;
    int64_t values[3];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
        values[i] = (int64_t)(bits >> g_rand_int_range(random, 0, 16) * 4);
        recorder_put_number(recorder, (uint64_t)values[i], 8);
    }
    bool flag = g_rand_boolean(random);
    recorder_put_fixed(recorder, flag, 1);
    bool is_cut = g_rand_int_range(random, 0, 10) == 0;
    if (is_cut)
        g_byte_array_set_size(recorder->body, g_rand_int(random) % recorder->body->len);
    else
        g_string_append_printf(lines, "%sE{value=%" PRId64 ",b=%" PRId64 ",c=%" PRId64 ",flag=%d}",
                               lines->len > 0 ? "\n" : "", values[0], values[1], values[2], flag);
    recorder_end_event(recorder, event);
    return is_cut;
}

static void check_cut_events(uint32_t seed)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, seed);
    unsigned event = declare_event(recorder, TYPE_LONG, 0);
    recorder_add_field(recorder, event, "b", TYPE_LONG, 0);
    recorder_add_field(recorder, event, "c", TYPE_LONG, 0);
    recorder_add_field(recorder, event, "flag", TYPE_BOOLEAN, 0);
    g_autoptr(GString) lines = g_string_new(NULL);
    unsigned cut_count = 0;
    for (unsigned i = 0; i < 100 + seed % 50 * 200; i++)
        cut_count += add_event_cut_at_random(recorder, event, lines);
    g_autofree char *damage = g_strdup_printf("were left out: %u", cut_count);
    assert_reads_as(recorder, lines->str, cut_count > 0 ? damage : NULL);
}

static void events_that_are_cut_leave_their_neighbours_whole(void)
{
    test_each_seed(50, check_cut_events);
}

static void a_record_of_no_size_ends_its_chunk(void)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
    unsigned event = declare_event(recorder, TYPE_LONG, 0);
    add_event(recorder, event, 1);
    g_byte_array_append(recorder->chunk, (const uint8_t[]){0}, 1);
    add_event(recorder, event, 2);
    assert_reads_as(recorder, "E{value=1}", "impossible size");
}

static void stray_bytes_in_text_are_replaced(void)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 0);
    g_byte_array_append(recorder->body, (const uint8_t[]){3, 5, 0xe5, 'x', 'y', 0xe2, 0x82}, 7);
    recorder_end_event(recorder, declare_event(recorder, TYPE_STRING, 0));
    assert_reads_as(recorder, "E{value=\"\\xef\\xbf\\xbdxy\\xef\\xbf\\xbd\"}", NULL);
}

/* A chunk of one event, on a thread that always has the same Java id. */
static void add_thread_chunk(GByteArray *file, int64_t start_seconds, int64_t uptime_seconds,
                             const char *name)
{
    struct chunk_plan plan = PLAIN_CHUNK;
    plan.start_ts += start_seconds * plan.ticks_per_second;
    plan.start_ticks = uptime_seconds * plan.ticks_per_second;
    struct recorder *recorder = recorder_new(plan, 0);
    unsigned thread = recorder_declare(recorder, "java.lang.Thread", ROLE_VALUE);
    recorder_add_field(recorder, thread, "javaName", TYPE_STRING, 0);
    recorder_add_field(recorder, thread, "javaThreadId", TYPE_LONG, 0);
    unsigned event = recorder_declare(recorder, "E", ROLE_EVENT);
    recorder_add_field(recorder, event, "eventThread", thread, TRAIT_POOLED);
    recorder_put_text(recorder, name);
    recorder_put_number(recorder, 42, 8);
    recorder_end_entry(recorder, thread, file->len);
    add_event(recorder, event, file->len);
    recorder_finish(recorder, file);
}

static void a_thread_is_one_feedlet_within_its_jvm(void)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    add_thread_chunk(file, 0, 0, "unnamed");
    add_thread_chunk(file, 60, 60, "http-exec-12");
    add_thread_chunk(file, 120, 0, "main");
    g_autoptr(TestTrace) trace = open_file(file);
    g_assert_cmpuint(trace->snapshot->jvms->len, ==, 2);
    g_assert_cmpuint(trace->snapshot->feedlet_count, ==, 2);
    g_assert_cmpstr(snapshot_feedlet(trace->snapshot, 1)->name, ==, "http-exec-12");
    g_assert_cmpstr(snapshot_feedlet(trace->snapshot, 1)->pool, ==, "http-exec");
    g_assert_cmpstr(snapshot_feedlet(trace->snapshot, 2)->name, ==, "main");
    g_assert_null(snapshot_feedlet(trace->snapshot, 2)->pool);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/jfr/odd/cycle-of-entries", a_cycle_of_entries_ends_in_null);
    g_test_add_func("/jfr/odd/endless-entries", an_endless_chain_of_entries_is_cut);
    g_test_add_func("/jfr/odd/cyclic-string", a_pooled_string_can_point_to_itself);
    g_test_add_func("/jfr/odd/cyclic-struct", a_struct_cannot_contain_itself);
    g_test_add_func("/jfr/odd/deep-simple-types", simple_types_can_wrap_each_other_deeply);
    g_test_add_func("/jfr/odd/key-defined-twice", the_last_entry_along_the_chain_wins);
    g_test_add_func("/jfr/odd/loop-of-checkpoints", a_loop_of_checkpoints_is_followed_once);
    g_test_add_func("/jfr/odd/bad-event", a_bad_event_costs_only_itself);
    g_test_add_func("/jfr/odd/cut-events", events_that_are_cut_leave_their_neighbours_whole);
    g_test_add_func("/jfr/odd/record-of-no-size", a_record_of_no_size_ends_its_chunk);
    g_test_add_func("/jfr/odd/stray-bytes", stray_bytes_in_text_are_replaced);
    g_test_add_func("/jfr/odd/feedlets", a_thread_is_one_feedlet_within_its_jvm);
    return g_test_run();
}
