/* Thread dumps of every release, and the stacks at a moment against a plain walk of the events. */
#include "index/dumps/stacks.h"
#include "index/model/constants.h"
#include "index/query/walk.h"
#include "tests/support/traces.h"

#define GUARD "guard \"night\"\nshift"

static const struct dump_thread *thread_named(const struct thread_dump *dump, const char *name)
{
    for (unsigned i = 0; i < dump->threads->len; i++)
        if (strcmp(((const struct dump_thread *)dump->threads->pdata[i])->name, name) == 0)
            return dump->threads->pdata[i];
    g_error("no thread is named %s", name);
}

static struct test_trace *open_locks(int release)
{
    g_autofree char *name = g_strdup_printf("tests/fixtures/memory/locks-%d.jfr.xz", release);
    return test_trace_open(test_source_path(name));
}

static void check_deadlock(const struct thread_dump *dump)
{
    const struct dump_thread *teller = thread_named(dump, "teller");
    g_assert_cmpuint(dump->deadlocks->len, ==, 1);
    g_assert_cmpuint(((GPtrArray *)dump->deadlocks->pdata[0])->len, ==, 2);
    g_assert_true(teller->is_deadlocked && teller->awaited->relation == LOCK_PARKED);
    g_assert_true(teller->holder == thread_named(dump, GUARD) && teller->holder->holder == teller);
    g_assert_true(thread_named(dump, "auditor")->holder == teller);
    g_assert_false(thread_named(dump, "auditor")->is_deadlocked);
}

static void check_queue(const struct thread_dump *dump)
{
    const struct dump_thread *hog = thread_named(dump, "hog");
    const struct dump_thread *clerk = thread_named(dump, "clerk-2");
    g_assert_true(clerk->holder == hog && clerk->state == STATE_BLOCKED);
    g_assert_true(hog->waiters == 5 && hog->state == STATE_WAITING);
    g_assert_true(hog->java_id > 0 && hog->os_id > 0);
    g_assert_cmpstr(clerk->awaited->class_name, ==, "java.lang.Object");
    const struct dump_lock *held = dump_held_lock(hog, clerk->awaited->address);
    g_assert_cmpstr(dump_application_frame(hog, held->depth)->method, ==,
                    "MemoryWorkload.holdThen");
    const struct dump_thread *listener = thread_named(dump, "listener");
    g_assert_null(listener->holder);
    g_assert_null(dump_held_lock(listener, listener->awaited->address));
    g_assert_nonnull(dump_held_lock(thread_named(dump, "ringer"), listener->awaited->address));
}

static void every_release_is_read(void)
{
    static const int releases[] = {8, 11, 17, 21, 25};
    for (size_t i = 0; i < G_N_ELEMENTS(releases); i++) {
        g_test_message("JDK %d", releases[i]);
        g_autoptr(TestTrace) trace = open_locks(releases[i]);
        g_autoptr(GArray) places = dumps_list(trace->snapshot, INT64_MIN, INT64_MAX);
        g_assert_cmpuint(places->len, ==, 1);
        g_autoptr(ThreadDump) dump = dump_read(trace->snapshot, (struct dump_place *)places->data);
        check_deadlock(dump);
        check_queue(dump);
    }
}

static void synchronizers_and_virtual_threads_are_read(void)
{
    static const char text[] =
        "\"carrier\" #30 [77] daemon prio=5 os_prio=0 cpu=1.50ms tid=0x01  [0x00]\n"
        "   Carrying virtual thread #29\n"
        "\tat jdk.internal.vm.Continuation.run(java.base@25/Continuation.java:251)\n"
        "\t- locked <0x10> (a shop.Outer)\n"
        "   Mounted virtual thread #29\n"
        "\tat shop.Till.add(Till.java:7)\n"
        "\t- locked <0x20> (a shop.Inner)\n\n"
        "   Locked ownable synchronizers:\n"
        "\t- <0x30> (a shop.Gate)\n\n"
        "\"parker\" #31 tid=0x02 nid=0x1f waiting on condition\n"
        "   java.lang.Thread.State: WAITING (parking)\n"
        "\tat sun.misc.Unsafe.park(Native Method)\n"
        "\t- parking to wait for  <0x30> (a shop.Gate)\n";
    g_autoptr(ThreadDump) dump = dump_parse(text, strlen(text));
    const struct dump_thread *carrier = thread_named(dump, "carrier");
    g_assert_cmpint(carrier->cpu, ==, 1500000);
    g_assert_cmpint(g_array_index(carrier->frames, struct dump_frame, 0).line, ==, 7);
    g_assert_cmpuint(dump_held_lock(carrier, 0x20)->depth, ==, 0);
    g_assert_cmpuint(dump_held_lock(carrier, 0x10)->depth, ==, 1);
    g_assert_true(thread_named(dump, "parker")->holder == carrier);
    g_assert_cmpint(thread_named(dump, "parker")->os_id, ==, 31);
}

enum {
    MODEL_THREADS = 12
};

/* Thread i holds monitor i, and wants monitor wanted[i]; MODEL_THREADS is one that is free. */
static GString *invent_dump(GRand *random, int *wanted)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < MODEL_THREADS; i++) {
        wanted[i] = g_rand_int_range(random, 0, MODEL_THREADS + 1);
        wanted[i] = wanted[i] == i ? MODEL_THREADS : wanted[i];
        g_string_append_printf(text,
                               "\"twin\" #%d tid=0x1 nid=1 x\n   java.lang.Thread.State: BLOCKED\n"
                               "\tat a.B.c(B.java:1)\n\t- waiting to lock <0x%x> (a a.B)\n"
                               "\t- locked <0x%x> (a a.B)\n\n",
                               i + 1, wanted[i] + 1, i + 1);
    }
    return text;
}

static void check_cycles(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int wanted[MODEL_THREADS];
    g_autoptr(GString) text = invent_dump(random, wanted);
    g_autoptr(ThreadDump) dump = dump_parse(text->str, text->len);
    g_assert_cmpuint(dump->threads->len, ==, MODEL_THREADS);
    for (int i = 0; i < MODEL_THREADS; i++) {
        int reached = wanted[i];
        for (int step = 0; step < MODEL_THREADS && reached != i && reached < MODEL_THREADS; step++)
            reached = wanted[reached];
        const struct dump_thread *thread = dump->threads->pdata[i];
        g_assert_true(thread->is_deadlocked == (reached == i));
        g_assert_true(thread->holder ==
                      (wanted[i] < MODEL_THREADS ? dump->threads->pdata[wanted[i]] : NULL));
    }
}

static void cycles_match_a_model(void)
{
    test_each_seed(200, check_cycles);
}

static GString *real_text;

static void check_damage(uint32_t seed)
{
    static const char bytes[] = "\"\n\t<>()-: \0\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len(real_text->str, (gssize)real_text->len);
    for (int i = 0; i < 150; i++)
        text->str[g_rand_int_range(random, 0, (int)text->len)] =
            bytes[g_rand_int_range(random, 0, sizeof bytes)];
    size_t length = text->len - (size_t)g_rand_int_range(random, 0, (int)text->len / 4);
    g_autoptr(ThreadDump) dump = dump_parse(text->str, length);
    g_assert_cmpuint(dump->threads->len, >, 0);
    for (unsigned i = 0; i < dump->threads->len; i++) {
        const struct dump_thread *thread = dump->threads->pdata[i];
        g_assert_true(!thread->holder || thread->awaited);
        g_assert_true(!thread->is_deadlocked || thread->holder->is_deadlocked);
    }
}

static void damaged_text_is_survived(void)
{
    g_autoptr(TestTrace) trace = open_locks(25);
    g_autoptr(GArray) places = dumps_list(trace->snapshot, INT64_MIN, INT64_MAX);
    g_autoptr(Constants) constants = constants_new(trace->snapshot);
    struct text text = constants_text(constants, ((struct dump_place *)places->data)->text_id);
    real_text = g_string_new_len(text.bytes, (gssize)text.length);
    test_each_seed(300, check_damage);
    g_string_free(real_text, true);
}

/* By feedlet; negative for a thread that has not been seen, or has ended. */
static int64_t *model_ages(const struct snapshot *snapshot, int64_t moment)
{
    int64_t *ages = g_new(int64_t, snapshot->feedlet_count + 1);
    g_autofree bool *has_ended = g_new0(bool, snapshot->feedlet_count + 1);
    memset(ages, -1, (snapshot->feedlet_count + 1) * sizeof *ages);
    g_autoptr(Constants) constants = constants_new(snapshot);
    struct selection before = {.from = INT64_MIN, .to = moment + 1};
    g_autoptr(Walk) walk = walk_new(snapshot, &before, WALK_WINDOW, NULL);
    for (struct event event; walk_next(walk, &event);) {
        uint32_t id = constants_feedlet(constants, event.cells[COLUMN_THREAD]);
        int64_t age = MAX(moment - (int64_t)(event.cells[COLUMN_TS] + event.cells[COLUMN_DUR]), 0);
        has_ended[id] |= g_str_has_suffix(event.ref->type->name, "ThreadEnd");
        if (meaning_tells_state(event.ref->type->meaning) && (ages[id] < 0 || age < ages[id]))
            ages[id] = age;
    }
    for (uint32_t id = 0; id <= snapshot->feedlet_count; id++)
        ages[id] = id == 0 || has_ended[id] ? -1 : ages[id];
    return ages;
}

static void check_moment(const struct snapshot *snapshot, int64_t moment)
{
    g_autofree int64_t *ages = model_ages(snapshot, moment);
    g_autoptr(StackSet) set = stacks_at(snapshot, &SELECT_ALL, moment, NULL);
    g_assert_cmpuint(set->thread_count, >, 0);
    for (unsigned i = 0; i < set->groups->len; i++) {
        const GArray *sightings = ((const struct stack_group *)set->groups->pdata[i])->sightings;
        for (unsigned place = 0; place < sightings->len; place++) {
            const struct thread_sighting *sighting =
                &g_array_index(sightings, struct thread_sighting, place);
            g_assert_cmpint(sighting->age, ==, ages[sighting->feedlet]);
            ages[sighting->feedlet] = -1;
        }
    }
    for (uint32_t id = 0; id <= snapshot->feedlet_count; id++)
        g_assert_cmpint(ages[id], ==, -1);
}

static void sightings_match_a_model(void)
{
    static const char *const names[] = {"sample/orders.jfr", "tests/fixtures/reports.jfr"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(TestTrace) trace = test_trace_open(test_source_path(names[i]));
        const struct snapshot *snapshot = trace->snapshot;
        for (int tenth = 1; tenth <= 10; tenth++)
            check_moment(snapshot,
                         snapshot->start_ts + (snapshot->end_ts - snapshot->start_ts) / 10 * tenth);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/dumps/releases", every_release_is_read);
    g_test_add_func("/dumps/synchronizers", synchronizers_and_virtual_threads_are_read);
    g_test_add_func("/dumps/cycles", cycles_match_a_model);
    g_test_add_func("/dumps/damage", damaged_text_is_survived);
    g_test_add_func("/dumps/sightings", sightings_match_a_model);
    return g_test_run();
}
