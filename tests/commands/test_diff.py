"""tine diff: on real runs of tests/java/ComparedWorkload.java, and on made-up ones."""

import csv
import dataclasses
import io
import random
import xml.etree.ElementTree as ElementTree

import logs
from harness import FIXTURES, TineTest, corpus
from logs import MILLISECOND, SECOND
from runs import ALLOC, CPU, LOCK, PARK, Run

RUNS = FIXTURES / "compared"
BASELINE = RUNS / "baseline.jfr.xz"
COUNTER = "ComparedWorkload$Counter."
MAIN = "java.lang.Thread.run;Shop.serve;"
MIB = 1 << 20


def shop(seed, scale=1.0, price=1.0, **options):
    """Four methods, with 100 CPU samples a second in all."""
    return (Run(seed, **options)
            .cpu(MAIN + "Shop.price;java.util.HashMap.get", round(200 * scale * price))
            .cpu(MAIN + "Shop.parse", round(300 * scale))
            .cpu(MAIN + "Shop.render", round(300 * scale))
            .cpu(MAIN + "Shop.log", round(200 * scale)))


def significant(rows, subject=None):
    return [(row["kind"], row["name"], row["verdict"]) for row in rows
            if row["significant"] and subject in (None, row["subject"])]


def total(rows, kind):
    [row] = [row for row in rows if row["kind"] == kind and row["subject"] == "total"]
    return row


class DiffTest(TineTest):
    def files(self, before, after):
        return [self.write(name, side if isinstance(side, str) else bytes(side)).name
                for name, side in (("before", before), ("after", after))]

    def rows(self, before, after, *options):
        return self.objects("diff", *self.files(before, after), *options)

    def run_diff(self, before, after, *options, status=0):
        return self.tine("diff", *self.files(before, after), *options, status=status)


class RealRuns(DiffTest):
    def test_two_runs_of_one_workload_show_nothing(self):
        for pair in ((BASELINE, RUNS / "again.jfr.xz"), (RUNS / "again.jfr.xz", BASELINE)):
            result = self.tine("diff", *pair, "--fail-on", "regression,flags")
            self.assertIn("Nothing significant", result.stdout)

    def test_a_few_long_stalls_where_there_were_none(self):
        rows = self.objects("diff", FIXTURES / "incidents/healthy-idle.jfr.xz",
                            FIXTURES / "incidents/lock-monitor.jfr.xz", "--fail-on", "lock",
                            status=4)
        self.assertIn(("lock", "incidents.Locks$Catalog.lookUp", "more"), significant(rows))

    def test_wrong_usage_says_nothing_else(self):
        result = self.tine("diff", BASELINE, BASELINE, "--fail-on", "x", status=2)
        self.assertRegex(result.stderr, r"\Atine: --fail-on")

    def test_a_planted_regression_comes_first(self):
        for kind, method in (("cpu", "applyDiscounts"), ("alloc", "printTicket"),
                             ("lock", "reserveSeat")):
            with self.subTest(kind):
                rows = self.objects("diff", BASELINE, RUNS / f"{kind}.jfr.xz",
                                    "--fail-on", kind, status=4)
                self.assertEqual(significant(rows)[0], (kind, COUNTER + method, "more"))
                rows = self.objects("diff", RUNS / f"{kind}.jfr.xz", BASELINE, "--fail-on", kind)
                self.assertIn((kind, COUNTER + method, "less"), significant(rows))

    def test_the_table_names_the_leaf_below_the_method(self):
        text = self.tine("diff", BASELINE, RUNS / "cpu.jfr.xz").stdout
        self.assertRegex(text, r"cpu +\S+applyDiscounts .*x\n +in java.util.Arrays.binarySearch")

    def test_stacks_match_across_runs(self):
        text = self.tine("diff", BASELINE, RUNS / "again.jfr.xz", "--format", "collapsed").stdout
        lines = [line.rsplit(" ", 2) for line in text.splitlines()]
        stack, before, after = max(lines, key=lambda line: int(line[2]))
        self.assertIn("ComparedWorkload$$Lambda.run", stack)
        self.assertGreater(int(before), 0)
        self.assertEqual(sum(int(line[2]) for line in lines), self.sql_value(
            'SELECT count(*) FROM "jdk.ExecutionSample"', RUNS / "again.jfr.xz"))

    def test_other_producers_are_compared_by_share(self):
        result = self.tine("diff", BASELINE, corpus("jfr/jafar-datadog-21.jfr"))
        self.assertIn("sampled by jdk.ExecutionSample, then by async-profiler's", result.stdout)
        self.assertIn("wall: not compared, since only", result.stdout)


class Samples(DiffTest):
    def test_the_application_method_answers_for_the_jdk(self):
        rows = self.rows(shop(1), shop(2, price=3))
        self.assertEqual(significant(rows, "method"), [("cpu", "Shop.price", "more")])
        self.assertEqual([rows[0][key] for key in ("before", "after", "unit", "leaf", "caller")],
                         [20, 60, "samples/s", "java.util.HashMap.get", "Shop.serve"])
        self.assertAlmostEqual(rows[0]["impact"], 0.4)

    def test_busy_threads_do_not_hide_a_regression_or_invent_gains(self):
        rows = self.rows(shop(1), shop(2, scale=0.5, price=6))
        self.assertEqual(significant(rows), [("cpu", "Shop.price", "more")])
        self.assertAlmostEqual(rows[0]["impact"], 1)

    def test_an_improvement_does_not_blame_the_rest(self):
        self.assertEqual(significant(self.rows(shop(1, price=6), shop(2)), "method"),
                         [("cpu", "Shop.price", "less")])

    def test_two_regressions_are_both_named(self):
        after = shop(2, price=4).cpu(MAIN + "Shop.log", 800)
        self.assertEqual(significant(self.rows(shop(1), after), "method"),
                         [("cpu", "Shop.log", "more"), ("cpu", "Shop.price", "more")])

    def test_a_slower_host_blames_no_method(self):
        timer = "java.util.TimerThread.run"
        rows = self.rows(shop(1).cpu(timer, 100), shop(2, scale=4).cpu(timer, 100))
        self.assertEqual(significant(rows), [])
        self.assertEqual(total(rows, "cpu")["verdict"], "uniform")

    def test_a_few_samples_prove_nothing(self):
        brief = Run(1).cpu("Shop.open", 3).setting(CPU, "period", "20 s")
        rows = self.rows(brief, shop(2).setting(CPU, "period", "10 ms"))
        self.assertEqual(significant(rows), [])

    def test_inlining_is_no_change(self):
        before = shop(1).cpu(MAIN + "Shop.sign", 800).cpu(MAIN + "Shop.sign;Shop.mix!", 20)
        after = shop(2).cpu(MAIN + "Shop.sign", 20).cpu(MAIN + "Shop.sign;Shop.mix!", 800)
        rows = self.rows(before, after)
        self.assertEqual(significant(rows), [])
        self.assertEqual((rows[0]["name"], rows[0]["verdict"]), ("Shop.mix", "moved"))

    def test_generated_names_and_pools_match(self):
        def run(seed, number):
            return shop(seed, thread=f"pool-{number}-thread-{number}").cpu(
                f"Shop$$Lambda${number}+0x0000000800c0{number}000.1{number}.run;"
                f"com.sun.proxy.$Proxy{number}.sell;sun.reflect.GeneratedMethodAccessor{number}."
                f"invoke;Shop$$EnhancerBySpringCGLIB$$a{number}.sell;Shop.lambda$sell${number}",
                900)
        self.assertEqual(significant(self.rows(run(1, 3), run(2, 7))), [])
        self.assertIn("Shop$$Lambda.run;$Proxy.sell;sun.reflect.GeneratedMethodAccessor.invoke;"
                      "Shop$$EnhancerBySpringCGLIB.sell;Shop.lambda$sell 900 900\n",
                      self.run_diff(run(1, 3), run(2, 7), "--format", "collapsed").stdout)

    def test_length_makes_no_difference(self):
        later = shop(3)
        later.start += 60 * SECOND
        rows = self.rows(shop(1), bytes(shop(2)) + bytes(later))
        self.assertEqual([total(rows, "cpu")[key] for key in ("before", "after")], [100, 100])

    def test_periods_are_made_up_for(self):
        before = shop(1).setting(CPU, "period", "20 ms")
        after = shop(2, scale=2).setting(CPU, "period", "10 ms")
        self.assertEqual(total(self.rows(before, after), "cpu")["after"], 100)
        self.assertIn("every 20 ms, then every 10 ms", self.run_diff(before, after).stdout)

    def test_a_lower_threshold_is_no_change(self):
        before = Run(1).lock("Shop.pay", 50, 30 * MILLISECOND).setting(LOCK, "threshold", "20 ms")
        after = Run(2).lock("Shop.pay", 50, 30 * MILLISECOND).setting(LOCK, "threshold", "1 ms")
        after.lock("Shop.log", 2000, 5 * MILLISECOND)
        self.assertEqual(total(self.rows(before, after), "lock")["after"], 150 * MILLISECOND)
        self.assertIn("threshold=20 ms, then 1 ms", self.run_diff(before, after).stdout)

    def test_no_contention_counts_only_if_it_was_recorded(self):
        after = shop(2).lock("Shop.pay", 100, 30 * MILLISECOND)
        self.assertIn("lock: not compared, since only after recorded it",
                      self.run_diff(shop(1), after, "--fail-on", "regression").stdout)
        self.assertIn("names lock, which could not be compared",
                      self.run_diff(shop(1), after, "--fail-on", "lock", status=1).stderr)
        rows = self.rows(shop(1).setting(LOCK, "enabled", "true"), after)
        self.assertEqual(significant(rows)[:2], [("lock", "Shop.pay", "more"),
                                                 ("lock", "Till", "more")])

    def test_parks_count_if_they_wait_for_a_lock(self):
        before, after = (Run().setting(LOCK, "enabled", "true").setting(PARK, "enabled", "true")
                         for _ in range(2))
        after.lock("Shop.pay", 100, 30 * MILLISECOND, PARK,
                   "java/util/concurrent/locks/ReentrantLock$NonfairSync")
        after.lock("Shop.idle", 100, 90 * MILLISECOND, PARK, "java/util/concurrent/FutureTask")
        self.assertEqual(significant(self.rows(before, after), "method"),
                         [("park", "Shop.pay", "more")])
        self.run_diff(before, after, "--fail-on", "lock", status=4)
        self.assertEqual(significant(self.rows(before, after, "--kind", "park"))[0][1], "Shop.idle")

    def test_what_was_allocated_before_the_recording_is_left_out(self):
        before = Run(1).alloc("Shop.parse", 1000, MIB).setting(ALLOC, "throttle", "150/s")
        after = Run(2).alloc("Shop.parse", 1999, MIB // 2).setting(ALLOC, "throttle", "300/s")
        after.alloc("Shop.parse", 1, 10**12, start=0, end=1)
        self.assertEqual(total(self.rows(before, after), "alloc")["after"], 100 * MIB)
        self.assertIn("throttle=150/s, then 300/s", self.run_diff(before, after).stdout)

    def test_range_and_filter_apply_to_both(self):
        after = shop(2).cpu(MAIN + "Shop.load", 900, end=4 * SECOND)
        after.start += 3600 * SECOND
        self.assertEqual(significant(self.rows(shop(1), after, "--to", "4s"))[0][1], "Shop.load")
        self.assertEqual(significant(self.rows(shop(1), after, "--from", "4s")), [])
        row = total(self.rows(shop(1), after, "--filter", "stack ~ parse"), "cpu")
        self.assertEqual((row["before"], row["after"]), (30, 30))


class Pauses(DiffTest):
    def log(self, seed, change=lambda point: point.vmop):
        points = [logs.Safepoint("Cleanup", 0, 0, 0, 0, 0, 1)]
        for point in logs.safepoints(seed, 400):
            points.append(dataclasses.replace(point, start=points[-1].end + SECOND // 4,
                                              since_last=SECOND // 4, vmop=change(point)))
        return logs.text(logs.unified(points[1:]))

    def test_like_logs_show_nothing(self):
        self.assertEqual(significant(self.rows(self.log(1), self.log(2))), [])

    def test_a_slower_operation_is_named(self):
        after = self.log(2, lambda point: 150 * MILLISECOND if point.operation == "ThreadDump"
                         else point.vmop)
        self.assertEqual(significant(self.rows(self.log(1), after))[0],
                         ("safepoints", "ThreadDump", "more"))
        self.run_diff(self.log(1), after, "--fail-on", "pauses", status=4)

    def test_one_gross_pause_counts(self):
        lengths = iter([3 * SECOND])
        after = self.log(2, lambda point: next(lengths, point.vmop))
        self.assertEqual(significant(self.rows(self.log(1), after)),
                         [("safepoints", "longest pause", "more")])

    def test_nothing_in_common_is_an_error(self):
        result = self.run_diff(self.log(1), shop(1), status=1)
        self.assertIn("only before recorded it", result.stderr)
        self.assertIn("have no samples, pauses or flags in common", result.stderr)


class Flags(DiffTest):
    def setUp(self):
        super().setUp()
        self.pair = (
            Run().jvm("-Xmx1g -Ddb.password=old -x one -Dmode=a -Xlog:gc:file=1.log", Mode="a",
                      HeapDumpPath="/1", SharedBaseAddress="1", Retired="1"),
            Run().jvm("-Xmx2g -Ddb.password=new -x two -ea -Xlog:gc:file=2.log", Mode="b",
                      HeapDumpPath="/2", SharedBaseAddress="2"))

    def test_only_meaningful_changes_are_listed(self):
        rows = self.rows(*self.pair)
        self.assertEqual([(row["name"], row["before"], row["after"]) for row in rows],
                         [("-Ddb.password", "********", "********"), ("-Dmode", "a", None),
                          ("-ea", None, "set"), ("Mode", "a", "b")])

    def test_the_latest_value_of_a_repeated_flag_counts(self):
        for seed in range(10):
            chance = random.Random(seed)
            events = [(moment, f"Mode{chance.randrange(6)}", chance.choice("abc"))
                      for moment in chance.sample(range(SECOND), 60)]
            chunks = [Run().jvm("") for _ in range(1 + seed)]
            for moment, name, value in events:
                chance.choice(chunks).add_event("jdk.StringFlag", moment, 0, name, value)
            latest = {name: value for _, name, value in sorted(events)}
            rows = self.rows(Run().jvm("", **dict.fromkeys(latest, "a")),
                             b"".join(map(bytes, chunks)))
            self.assertEqual({row["name"]: row["after"] for row in rows},
                             {name: value for name, value in latest.items() if value != "a"}, seed)

    def test_the_recorders_options_are_a_note(self):
        text = self.run_diff(Run().jvm("", FlightRecorderOptions="repository=/1"),
                             Run().jvm("", FlightRecorderOptions="stackdepth=256,repository=/2"),
                             "--fail-on", "flags").stdout
        self.assertIn("cut at 64 frames, then at 256", text)

    def test_secrets_show_on_request(self):
        self.assertEqual(self.rows(*self.pair, "--show-secrets")[0]["after"], "new -x two")

    def test_flags_fail_only_their_own_gate(self):
        self.run_diff(*self.pair, "--fail-on", "regression")
        self.assertNotIn("two", self.run_diff(*self.pair, "--fail-on", "flags", status=4).stderr)


class Command(DiffTest):
    def test_limits(self):
        regression, slower = (shop(1), shop(2, price=3)), (shop(1, 10), shop(2, 12))
        for pair, limit, status in (
                (regression, "regression", 4), (regression, "30%", 4), (regression, "50%", 0),
                (regression, "cpu:50%,10%", 0), (regression, "50%,cpu:10%", 4),
                (regression[::-1], "regression", 0), (slower, "regression", 0),
                (slower, "cpu:10%", 4), (slower, "cpu:30%", 0)):
            with self.subTest(limit):
                result = self.run_diff(*pair, "--fail-on", limit, status=status)
                self.assertEqual("past the limit: cpu" in result.stderr, status == 4)

    def test_wrong_usage(self):
        for options, message in (
                (["--fail-on", "20"], "is not a limit"), (["--fail-on", ""], "is not a limit"),
                (["--fail-on", "flags:5%"], "is not a limit"), (["third"], "takes two traces"),
                (["--fail-on", "gpu:5%"], "no kind is called 'gpu'"),
                (["--kind", "gpu"], "no kind is called 'gpu'"),
                (["--format", "svg", "--kind", "gc"], "takes one kind of sample")):
            with self.subTest(options):
                self.assertIn(message, self.run_diff(Run(), Run(), *options, status=2).stderr)
        self.assertIn("AFTER is missing", self.tine("diff", "before", status=2).stderr)

    def test_kind_narrows_the_table(self):
        text = self.tine("diff", BASELINE, BASELINE, "--kind", "alloc,gc", "--format", "csv").stdout
        self.assertEqual({row["kind"] for row in csv.DictReader(io.StringIO(text))},
                         {"alloc", "gc"})

    def test_damage_on_either_side_is_told(self):
        damaged = bytes(shop(1)) + b"FLR\0 and no more"
        self.assertIn("before", self.run_diff(damaged, shop(2), status=3).stderr)
        self.assertIn("after", self.run_diff(shop(2), damaged, status=3).stderr)

    def test_the_picture_colours_only_what_is_significant(self):
        after = shop(2, price=3).cpu(MAIN + "Shop.parse", 30).cpu("Odd.<b>&\x1b", 5)
        self.run_diff(shop(1), after, "-o", "out.svg")
        titles = ["".join(title.itertext()) for title in
                  ElementTree.parse(self.folder / "out.svg").findall(".//{*}title")]
        self.assertIn("Shop.price\n20.0/s -> 60.0/s (3.0x)", titles)
        self.assertIn("Shop.parse\n30.0/s -> 33.0/s (+10%, not significant)", titles)

    def test_no_input_is_overwritten(self):
        for name in ("before", "after"):
            self.run_diff(shop(1), shop(1), "--format", "svg", "-o", name, status=None)
            self.assertEqual((self.folder / name).read_bytes(), bytes(shop(1)))
