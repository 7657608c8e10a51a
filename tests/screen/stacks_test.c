/* The stack browser, on the locks that tests/java/MemoryWorkload.java stages. */
#include "tests/support/viewer.h"

#define LOCKS "tests/fixtures/memory/locks-21.jfr.xz"
#define DEADLOCK "tests/fixtures/incidents/lock-deadlock.jfr.xz"

static void find(struct test_viewer *viewer, const char *text)
{
    test_keys(viewer, "/");
    test_type(viewer, text);
    test_keys(viewer, "Enter");
}

static void a_dump_starts_with_its_deadlock(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(LOCKS, 80, 24);
    test_keys(viewer, "D");
    assert_shown("Thread dump 1 of 1");
    assert_shown("1 deadlock  ▒ ");
    assert_shown("Deadlocked. Waits for \"guard \"night\"\\nshift\". Holds up 2 threads.");
    assert_shown("- parked on java.util.concurrent.locks.ReentrantLock$NonfairSync");
    test_keys(viewer, "o");
    assert_shown("Deadlocked. Waits for \"teller\". Holds up 1 thread.");
    test_keys(viewer, "Esc");
    assert_not_shown("Thread dump");
}

static void identical_stacks_are_gathered(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(LOCKS, 80, 24);
    test_keys(viewer, "D");
    find(viewer, "CLERK-3");
    assert_shown("clerk-3, and 4 more with this stack");
    assert_not_shown("teller");
    test_keys(viewer, "Enter");
    assert_shown(">clerk-3");
    assert_shown(" clerk-5");
    test_keys(viewer, "y");
    assert_shown("Copied");
    test_keys(viewer, "o");
    assert_shown("─ hog ─");
    assert_shown("Holds up 5 threads.");
    test_keys(viewer, "Space G");
    assert_shown("java.lang.Thread.run:");
    test_keys(viewer, "o");
    assert_shown("No thread is known to hold this one up.");
    find(viewer, "no such thing");
    assert_shown("No stack or thread has this text.");
}

static void a_moment_shows_how_old_each_sighting_is(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open(DEADLOCK, 100, 30);
    test_keys(viewer, "S L L L L L");
    assert_shown("Last seen at");
    find(viewer, "subscriber");
    assert_shown("jdk.SocketRead at");
    assert_shown("now  subscriber");
    test_keys(viewer, "Esc");
    find(viewer, "payments");
    assert_shown("s ago");
    test_keys(viewer, "Enter Enter");
    assert_not_shown("Last seen at");
    assert_shown("payments");
    test_keys(viewer, "D .");
    assert_shown("Thread dump 2 of 2");
    assert_shown("1 deadlock");
    test_keys(viewer, ",");
    assert_not_shown("1 deadlock");
}

static void traces_without_stacks_say_so(void)
{
    g_autoptr(TestViewer) viewer = test_viewer_open("tests/fixtures/jdk25.log", 80, 24);
    test_keys(viewer, "D");
    assert_shown("No thread dump. Record with jdk.ThreadDump#period=10s");
    test_keys(viewer, "S H H H H H H H H Enter j y o Space");
    assert_shown("No thread of the selection had been seen");
}

static void random_keys_do_no_harm(void)
{
    static const char *const keys[] = {"S", "D", "Enter", "Esc",  "Space", "j",
                                       "j", "G", "k",     ".",    "L",     ",",
                                       "o", "y", "Y",     "PgDn", "/",     "Enter"};
    g_autoptr(TestViewer) viewer = test_viewer_open(DEADLOCK, 80, 24);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 400; i++) {
        if (i % 30 == 0)
            test_resize(viewer, g_rand_int_range(random, 60, 200),
                        g_rand_int_range(random, 12, 50));
        test_keys(viewer, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
    }
    test_keys(viewer, "Esc Esc Esc Esc Esc X D .");
    assert_shown("Thread dump 2 of 2");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/stacks/deadlock", a_dump_starts_with_its_deadlock);
    g_test_add_func("/stacks/gathered", identical_stacks_are_gathered);
    g_test_add_func("/stacks/moment", a_moment_shows_how_old_each_sighting_is);
    g_test_add_func("/stacks/none", traces_without_stacks_say_so);
    g_test_add_func("/stacks/random-keys", random_keys_do_no_harm);
    return g_test_run();
}
