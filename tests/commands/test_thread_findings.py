"""The rules about threads, on made-up recordings whose model says what is true."""

import random

from harness import TineTest
from made_up import START
from staged import Staged

THRESHOLD = 0.02
SLEEP = "java.lang.Thread.sleep:1"
PARK = "jdk.internal.misc.Unsafe.park:1"
READ = "java.net.SocketInputStream.read:1"
REENTRANT = "java.util.concurrent.locks.ReentrantLock"
HOLDING = ["shop.Disk.sync:7", "shop.Stock.recount:40", "shop.Batch.run:12"]
WAITING = ["shop.Stock.take:21", "shop.Web.serve:5"]


class Threads(Staged):
    def field(self, name, kind):
        return super().field("previousOwner" if name == "caller" else name, kind)

    def wait(self, is_monitor, thread, start, end, owner):
        if end - start < THRESHOLD:
            return
        if is_monitor:
            self.emit("JavaMonitorEnter", start, end - start, thread, WAITING,
                      monitorClass="shop.Stock", caller=owner, address=8)
        else:
            self.emit("ThreadPark", start, end - start, thread, [PARK, *WAITING],
                      parkedClass=f"{REENTRANT}$NonfairSync", address=8)

    def run(self, thread, stack, start, end):
        for tick in range(round(start * 50), round(end * 50)):
            self.emit("ExecutionSample", tick / 50 + 0.001, 0, thread, stack)

    def read(self, thread, site, start, lasting, port=5000, count=1):
        self.emit("SocketRead", start, lasting, thread, [READ, site], host="peer", port=port,
                  bytesRead=count)


def contended(draw, is_monitor, holder_does):
    """A few long holds. After each, the waiters get the lock in any order, and briefly."""
    recording = Threads()
    for start in range(1, 9, draw.choice((2, 3))):
        start += draw.random() / 2
        end = start + draw.uniform(0.5, 0.9)
        if holder_does == "sleep":
            recording.emit("ThreadSleep", start, end - start, "hog", [SLEEP, *HOLDING])
        elif holder_does == "compute":
            recording.run("hog", HOLDING, start, end)
        owner, now = "hog", end
        for number in draw.sample(range(20), draw.randint(3, 12)):
            now += draw.uniform(0.0002, 0.004)
            recording.wait(is_monitor, f"web-{number}", start + draw.random() / 4, now, owner)
            owner = f"web-{number}"
    recording.run("cruncher", ["shop.Stock.report:90"], 0, 10)
    now = 0
    while now < 9:
        nap = draw.uniform(0.1, 0.9)
        recording.emit("ThreadSleep", now, nap, "napper", [SLEEP, "shop.Timer.tick:3"])
        now += nap
    return recording


class ThreadFindingsTest(TineTest):
    def findings(self, recording, kind, *options):
        found = self.objects("findings", *options, self.write("made.jfr", bytes(recording)))
        return [each for each in found if each["kind"] == kind]

    def culprit(self, recording, kind, *options):
        [found] = self.findings(recording, kind, *options)
        self.assertEqual(found["severity"], "problem")
        return found["thread"], found["method"], found["object"]


class Locks(ThreadFindingsTest):
    def test_the_holder_is_found_among_victims_and_bystanders(self):
        for seed in range(24):
            is_monitor, holder_does = seed % 2 == 0, ("sleep", "compute")[seed // 2 % 2]
            with self.subTest(seed=seed):
                recording = contended(random.Random(seed), is_monitor, holder_does)
                self.assertEqual(self.culprit(recording, "lock-contention"),
                                 ("hog", "shop.Stock.recount",
                                  "shop.Stock" if is_monitor else REENTRANT))

    def test_a_holder_without_events_is_named_only_as_far_as_the_waits_show(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                monitor = contended(random.Random(seed), True, "nothing")
                self.assertEqual(self.culprit(monitor, "lock-contention"),
                                 ("hog", None, "shop.Stock"))
                parks = contended(random.Random(seed), False, "nothing")
                self.assertEqual(self.culprit(parks, "lock-contention"), (None, None, REENTRANT))

    def test_a_filter_narrows_the_victims_but_not_the_search_for_the_holder(self):
        recording = Threads()
        recording.emit("ThreadSleep", 1, 2, "hog", [SLEEP, *HOLDING])
        recording.wait(True, "first", 1.1, 3.001, "hog")
        recording.wait(True, "second", 1.2, 3.002, "first")
        [found] = self.findings(recording, "lock-contention", "--filter", "thread = second")
        self.assertEqual((found["thread"], found["cost"]), ("hog", 1_802_000_000))
        self.assertEqual(self.findings(recording, "lock-contention", "--from", "4s"), [])

    def test_a_helper_that_others_call_too_did_not_take_the_lock(self):
        recording = Threads()
        recording.emit("ThreadSleep", 1, 2, "hog", [SLEEP, "shop.Stock.nap:2", *HOLDING[1:]])
        recording.emit("ThreadSleep", 5, 1, "timer", [SLEEP, "shop.Stock.nap:2", "shop.Tick.run:4"])
        recording.wait(True, "first", 1.1, 3.001, "hog")
        self.assertEqual(self.culprit(recording, "lock-contention")[1], "shop.Stock.recount")

    def test_time_in_which_the_jvm_stood_still_is_not_the_locks(self):
        recording = Threads()
        recording.wait(True, "first", 1, 5, "hog")
        recording.emit("GCPhasePause", 1.5, 2.5, "VM Thread", gcId=1, name="GC Pause")
        self.assertEqual(self.findings(recording, "lock-contention")[0]["cost"], 1_500_000_000)

    def test_idle_parks_are_no_contention(self):
        recording = Threads()
        for number, blocker in enumerate(("locks.AbstractQueuedSynchronizer$ConditionObject",
                                          "Semaphore$NonfairSync", "ForkJoinPool") * 5):
            recording.emit("ThreadPark", 0.1, 9, f"pool-{number}", [PARK, *WAITING],
                           parkedClass=f"java.util.concurrent.{blocker}", address=8)
        self.assertEqual(self.findings(recording, "lock-contention"), [])


class Spikes(ThreadFindingsTest):
    def steady(self):
        recording = Threads()
        recording.run("steady", ["shop.Prices.sum:3", "shop.Main.loop:1"], 0, 10)
        return recording

    def test_the_window_and_the_new_method_are_found(self):
        for seed in range(8):
            draw, recording = random.Random(seed), self.steady()
            start, length = draw.uniform(2, 6), draw.uniform(1.5, 3)
            for number in range(2):
                recording.run(f"burst-{number}", ["java.util.Arrays.sort:9", "shop.Index.build:70",
                                                  "shop.Main.loop:1"], start, start + length)
            with self.subTest(seed=seed):
                [found] = self.findings(recording, "cpu-spike")
                self.assertEqual((found["thread"][:5], found["method"], found["line"]),
                                 ("burst", "shop.Index.build", 70))
                self.assertAlmostEqual((found["ts"] - START) / 1e9, start, delta=0.25)
                self.assertAlmostEqual(found["dur"] / 1e9, length, delta=0.5)

    def test_work_spread_over_many_methods_is_put_down_to_their_caller(self):
        recording = self.steady()
        for number in range(4):
            recording.run(f"burst-{number}", [f"shop.Step.s{number}:2", "shop.Job.run:8"], 4, 6)
        self.assertEqual(self.culprit(recording, "cpu-spike")[1], "shop.Job.run")

    def test_a_helper_of_both_the_usual_work_and_the_new_is_passed_over(self):
        recording = Threads()
        recording.run("steady", ["shop.Math.hash:3", "shop.Prices.sum:3"], 0, 10)
        for number in range(3):
            recording.run(f"burst-{number}", ["shop.Math.hash:3", "shop.Job.run:8"], 4, 6)
        self.assertEqual(self.culprit(recording, "cpu-spike")[1], "shop.Job.run")

    def test_on_a_full_machine_a_new_thread_shows_though_the_total_hardly_rises(self):
        recording = Threads()
        for start, end in ((0, 4), (6, 10)):
            recording.run("steady", ["shop.Prices.sum:3"], start, end)
        recording.run("burst", ["shop.Job.run:8"], 4, 6)
        for second in range(10):
            recording.emit("CPULoad", second, jvmUser=0.2 if second in (5, 6) else 0.1,
                           jvmSystem=0.0, machineTotal=1.0)
        self.assertEqual(self.culprit(recording, "cpu-spike"), ("burst", "shop.Job.run", None))

    def test_start_up_and_the_load_that_follows_it_are_no_spikes(self):
        for start, end in ((0, 3), (2, 10)):
            recording = self.steady()
            for number in range(3):
                recording.run(f"worker-{number}", ["shop.Cache.fill:4"], start, end)
            self.assertEqual(self.findings(recording, "cpu-spike"), [])

    def test_a_rise_that_no_sample_explains_has_no_culprit(self):
        recording = self.steady()
        for second in range(10):
            recording.emit("CPULoad", second, jvmUser=0.9 if 4 < second < 8 else 0.2, jvmSystem=0.0)
        [found] = self.findings(recording, "cpu-spike")
        self.assertEqual((found["severity"], found["thread"], found["method"]),
                         ("note", None, None))


class SlowCalls(ThreadFindingsTest):
    def calling(self, site="shop.Rates.fetch:30", lasting=0.3, every=0.5, **fields):
        recording = Threads()
        for number in range(int(9 / every)):
            recording.read("worker", site, number * every, lasting, **fields)
        return recording

    def test_a_slow_peer_is_named_beside_a_longer_idle_read(self):
        recording = self.calling()
        recording.read("quiet", "shop.Link.pull:8", 0.1, 9.5, port=6000)
        self.assertEqual(self.culprit(recording, "slow-io"),
                         ("worker", "shop.Rates.fetch", "peer:5000"))

    def test_waiting_for_work_is_not_slow(self):
        for why, recording in {
            "a client's port": self.calling(port=40002),
            "a known idle method": self.calling("web.Input.parseRequestLine:9"),
            "polling with a timeout": self.calling(lasting=0.499, count=0),
            "a thread that only listens": self.calling(lasting=1.499, every=1.5),
            "the JDK's own": self.calling("sun.rmi.transport.Transport.serve:1"),
            "clocks that disagree": self.calling(lasting=1, every=0.05, count=9),
        }.items():
            with self.subTest(why):
                self.assertEqual(self.findings(recording, "slow-io"), [])

    def test_one_long_read_counts_if_it_is_a_known_clients(self):
        recording = Threads()
        recording.read("worker", "org.postgresql.core.PGStream.receive:8", 2, 4, port=5432)
        self.assertEqual(self.culprit(recording, "slow-io")[2], "peer:5432")

    def test_a_peers_usual_latency_is_only_a_note(self):
        [found] = self.findings(self.calling(lasting=0.04, every=0.05), "slow-io")
        self.assertEqual(found["severity"], "note")


class Exceptions(ThreadFindingsTest):
    def counted(self):
        """50 a second, and 30,000 more in each of the seconds from 4 to 7."""
        recording = Threads()
        for second in range(10):
            recording.emit("ExceptionStatistics", second,
                           throwables=10**6 + 50 * second + 30_000 * min(max(second - 4, 0), 3))
        return recording

    def test_the_rate_is_the_counted_one_and_the_site_is_that_of_the_flood(self):
        recording = self.counted()
        for tick in range(1000):
            site = "shop.Feed.parse:14" if 400 <= tick < 700 else "shop.Login.check:3"
            recording.emit("JavaExceptionThrow", tick / 100, 0, "feeder",
                           ["java.lang.Throwable.<init>:1", "shop.Bad.<init>:2", site],
                           thrownClass="shop.Bad")
        [found] = self.findings(recording, "exceptions")
        self.assertEqual((found["method"], found["line"], found["object"], found["dur"]),
                         ("shop.Feed.parse", 14, "shop.Bad", 3 * 10**9))
        self.assertIn("30,050", found["summary"])

    def test_without_a_witness_nobody_is_blamed(self):
        recording = self.counted()
        recording.run("busy", ["shop.Prices.sum:3"], 0, 10)
        self.assertEqual(self.culprit(recording, "exceptions"), (None, None, None))
        self.assertIn("jdk.JavaExceptionThrow", self.findings(recording, "exceptions")[0]["next"])
        self.assertEqual(self.findings(recording, "exceptions", "--to", "4s"), [])
