"""One model of pauses from logs and recordings, its statistics and its notices."""

import random
from operator import attrgetter

import logs
from harness import FIXTURES, SAMPLE, TineTest
from logs import MILLISECOND, SECOND, START, Safepoint

JDK25 = FIXTURES / "jdk25.log"


class PauseTest(TineTest):
    def log(self, lines, name="test.log"):
        return self.write(name, logs.text(lines))

    def notices(self, *traces):
        return dict(self.sql("SELECT kind, notice FROM pause_notices", *traces))


class Sources(PauseTest):
    def recorded(self):
        return self.sql("""
            SELECT operation, begun.ts, begun.dur, work.dur, ended.ts + ended.dur - begun.ts
            FROM "jdk.SafepointBegin" AS begun
            JOIN "jdk.ExecuteVMOperation" AS work USING (safepointId)
            JOIN "jdk.SafepointEnd" AS ended USING (safepointId)
            WHERE work.safepoint ORDER BY begun.ts""", SAMPLE)

    def log_of_sample(self, start):
        return self.log(logs.unified(
            (Safepoint(operation, ts - self.sample_start(), 5, sync, 7, vmop, 1)
             for operation, ts, sync, vmop, _ in self.recorded()), start))

    def sample_start(self):
        return self.sql_value("SELECT start_ts FROM jvms", SAMPLE)

    def test_a_recording_joins_its_events(self):
        self.assertEqual(self.sql("SELECT operation, ts, vmop, total FROM safepoints", SAMPLE),
                         [(name, ts, vmop, total) for name, ts, _, vmop, total in self.recorded()])
        self.assertEqual(self.sql("SELECT ts, dur FROM gc_pauses", SAMPLE),
                         self.sql('SELECT ts, dur FROM "jdk.GCPhasePause" ORDER BY ts', SAMPLE))

    def test_threads_are_last_seen_at_their_latest_event_with_a_stack(self):
        pauses = self.sql("SELECT ts, ts + ttsp FROM safepoints ORDER BY total DESC LIMIT 5",
                          SAMPLE)
        events = self.sql("""
            SELECT thread_name, ts, ts + coalesce(dur, 0) FROM events
            WHERE stack_id NOT NULL AND (event_type LIKE '%Sample' OR event_type IN (
                'jdk.ThreadPark', 'jdk.ThreadSleep', 'jdk.JavaMonitorWait', 'jdk.JavaMonitorEnter',
                'jdk.SocketRead', 'jdk.SocketWrite', 'jdk.FileRead', 'jdk.FileWrite'))
              AND event_type != 'jdk.OldObjectSample'""", SAMPLE)
        expected = {}
        for start, stopped in pauses:
            for thread, ts, end in sorted(events, key=lambda row: (min(row[2], stopped), row[1])):
                if ts < stopped and end >= start - 10 * SECOND:
                    expected[start, thread] = (ts, max(start - end, 0))
        rows = self.sql("SELECT pause_ts, thread_name, event_ts, age FROM pause_threads", SAMPLE)
        self.assertGreater(len(rows), 50)
        self.assertEqual({row[:2]: row[2:] for row in rows}, expected)

    def test_a_late_thread_is_listed_first(self):
        start = self.sample_start()
        lines = list(logs.unified([Safepoint("Dump", 5 * SECOND, 5, SECOND, 7, 9, 1)], start))
        stamps = lines[-1][:lines[-1].index("[info")]
        lines[-1:-1] = [f"{stamps}[warning][safepoint] # {text}" for text in (
            "SafepointSynchronize::begin: Timeout detected:",
            "SafepointSynchronize::begin: Threads which did not reach the safepoint:",
            '"payment-gateway" #21 prio=5 os_prio=0 tid=0x1 nid=9216 runnable',
            "SafepointSynchronize::begin: (End of list)")]
        rows = self.sql("SELECT thread_name, is_late FROM pause_threads WHERE pause_rank = 1",
                        SAMPLE, self.log(lines))
        self.assertEqual(rows[0], ("payment-gateway", 1))
        self.assertEqual(sum(is_late for _, is_late in rows), 1)

    def test_a_log_and_a_recording_of_one_run(self):
        log = self.log_of_sample(self.sample_start())
        expected = [(ts, sync + 7 + vmop, 5, 1, "log+jfr")
                    for _, ts, sync, vmop, _ in self.recorded()]
        query = "SELECT ts, total, since_last, leaving > 0, source FROM safepoints"
        self.assertEqual(self.sql(query, SAMPLE, log), expected)
        self.assertEqual(self.sql(query, log, SAMPLE), expected)

    def test_other_jvms_are_never_merged(self):
        count = len(self.recorded())
        for start, notice in ((self.sample_start() + 2 * SECOND, "several-jvms"),
                              (None, "unrelated-clocks")):
            log = self.log_of_sample(start)
            self.assertEqual(self.sql("SELECT jvm_id, count FROM pause_totals "
                                      "WHERE is_overall AND kind = 'safepoint'", SAMPLE, log),
                             [(1, count), (2, count)])
            self.assertIn(notice, self.notices(SAMPLE, log))
        self.assertIn("clocks cannot be related", self.tine("sql", "SELECT 1", SAMPLE, log).stderr)

    def test_quick_pauses_pair_across_files(self):
        points = logs.safepoints(1, 1500, longest_gap=MILLISECOND)
        lines = self.log((logs.stopped(point, START) for point in points), "gc.log")
        root = f"<hotspot_log version='160 1' process='7' time_ms='{START // MILLISECOND}'>"
        table = self.log([root, *map(logs.row, points)], "hotspot.log")
        self.assertEqual(
            self.sql("SELECT operation, total, threads FROM safepoints ORDER BY ts", lines, table),
            [(point.operation, point.total, point.threads) for point in points])

    def test_the_same_lines_in_two_files_count_once(self):
        lines = logs.unified(logs.safepoints(2, 300, longest_gap=MILLISECOND), START)
        self.assertEqual(self.sql_value("SELECT count(*) FROM safepoints",
                                        self.log(lines[:200], "out"), self.log(lines[100:])), 300)

    def test_any_columns_of_any_range_of_overlapping_files(self):
        columns = ("operation", "total", "ttsp", "cleanup", "vmop", "since_last")
        for seed in range(10):
            chance = random.Random(seed)
            points = logs.safepoints(seed, 400, longest_gap=10 ** (6 + seed % 5))
            lines = logs.unified(points, START)
            cuts = [0, *sorted(chance.sample(range(1, 400), seed % 4)), 400]
            files = [self.log(lines[max(first - chance.choice((0, 1, 70)), 0):end],
                              f"{seed}/{first}.log") for first, end in zip(cuts, cuts[1:])]
            rows = self.sql(f"SELECT {', '.join(columns)}, ts FROM safepoints", *files)
            self.assertCountEqual([row[:-1] for row in rows], map(attrgetter(*columns), points))
            wanted = chance.sample(columns, chance.randint(1, 4))
            low, high = sorted(row[-1] for row in chance.sample(rows, 2))
            self.assertEqual(self.sql(f"SELECT {', '.join(wanted)} FROM safepoints "
                                      f"WHERE ts BETWEEN {low} AND {high}", *files),
                             [tuple(row[columns.index(name)] for name in wanted)
                              for row in rows if low <= row[-1] <= high])

    def test_more_copies_than_the_queue_holds_count_once(self):
        lines = logs.unified(logs.safepoints(2, 20, longest_gap=MILLISECOND), START)
        for copy in range(1200):
            self.log(lines, f"copies/{copy}.log")
        self.assertEqual(self.sql_value("SELECT count(*) FROM safepoints", "--no-cache", "copies"),
                         20)

    def test_the_selection_narrows(self):
        query = "SELECT operation FROM safepoints"
        self.assertEqual(self.sql(query, JDK25, "--from", "1.5s", "--to", "2.5s"),
                         [("G1CollectFull",)])
        self.assertEqual(self.sql(query, JDK25, "--filter", "operation ~ Dead"),
                         [("FindDeadlocks",)])
        self.assertEqual(self.sql("SELECT operation, ttsp > 0 FROM safepoints", SAMPLE,
                                  "--filter", "operation = G1CollectFull"), [("G1CollectFull", 1)])


class Statistics(PauseTest):
    def test_percentiles_and_utilization_equal_brute_force(self):
        for seed in range(8):
            points = logs.safepoints(seed, 1 + 40 * seed, longest_gap=10 ** (6 + seed % 5))
            log = self.log(f"[{point.end}ns] {logs.message(point)}" for point in points)
            self.check_totals(points, log)
            self.check_utilization(points, log)

    def check_totals(self, points, log):
        span = points[-1].end - points[0].start
        rows = self.sql("SELECT name, count, total, p50, p99, max, max_ttsp, share "
                        "FROM pause_totals", log)
        self.assertCountEqual([row[0] for row in rows], {None, *(p.operation for p in points)})
        for name, *figures, share in rows:
            chosen = [point for point in points if name in (None, point.operation)]
            totals = sorted(point.total for point in chosen)
            ranks = [totals[-(-len(totals) * percent // 100) - 1] for percent in (50, 99, 100)]
            self.assertEqual(figures, [len(totals), sum(totals), *ranks,
                                       max(point.ttsp for point in chosen)])
            self.assertAlmostEqual(share, sum(totals) / span)
        buckets = self.sql("SELECT at_least, below, count FROM pause_histogram", log)
        self.assertEqual(sum(count for *_, count in buckets), len(points))
        for least, below, count in buckets:
            self.assertEqual(count, sum(least <= point.total < below for point in points))

    def check_utilization(self, points, log):
        first, last = points[0].start, points[-1].end
        spans = [(point.start, point.end) for point in points]
        windows = [step * 10 ** power for power in range(6, 12) for step in (1, 2, 5)]
        expected = []
        for window in (window for window in windows if window <= min(last - first, 100 * SECOND)):
            starts = {min(max(edge - back, first), last - window)
                      for span in spans for edge in span for back in (0, window)}
            expected.append((window, max(
                sum(min(end, at + window) - max(start, at)
                    for start, end in spans if end > at and start < at + window) for at in starts)))
        self.assertEqual(self.sql("SELECT window_length, stopped FROM mutator_utilization", log),
                         expected)

    def test_bursts(self):
        self.assertEqual(self.sql("SELECT count, total, name FROM pause_bursts", JDK25),
                         [(3, 350_000, "G1PauseRemark")])

    def test_no_share_without_any_clock(self):
        log = self.log(map(logs.stopped_message, logs.safepoints(3, 50)))
        self.assertEqual(self.sql("SELECT share, (SELECT count(*) FROM mutator_utilization) "
                                  "FROM pause_totals WHERE is_overall", log), [(None, 0)])

    def test_reports(self):
        expected = {
            "safepoint-summary": ("Longest Time to Safepoint", 409_000_000),
            "safepoint-operations": ("Operation", "G1CollectFull"),
            "longest-safepoints": ("Late Threads", 'batch "fold"'),
            "longest-gc-pauses": ("Heap Before", 15 << 20),
            "gc-pauses-by-name": ("Name", "Young (Normal)"),
            "safepoint-histogram": ("At Least", 50_000),
            "safepoint-bursts": ("Pauses", 3),
            "mutator-utilization": ("Utilization", 0),
            "late-threads": ("Thread", 'batch "fold"'),
        }
        for report, (column, value) in expected.items():
            self.assertEqual(self.objects("report", report, JDK25)[0][column], value, report)
        counts = self.objects("report", "safepoint-exit-summary", FIXTURES / "jdk8.log")
        self.assertEqual([row["Count"] for row in counts], [1, 1])


class Notices(PauseTest):
    def test_a_log_that_ends_while_stuck(self):
        lines = logs.jdk11(logs.safepoints(4, 3))
        endings = {
            "checksum": logs.timeout("checksum"),
            "G1CollectFull": ["[9.000s][info][safepoint] Entering safepoint region: G1CollectFull"],
            "Full GC": ["9.000: [Full GC (Ergonomics) [PSYoungGen: 2K->0K(18K)]"],
        }
        for culprit, ending in endings.items():
            log = self.log(lines + ending)
            self.assertIn(culprit, self.notices(log)["stuck"])
            self.assertIn("stuck", self.tine("summary", log).stdout.splitlines()[0])
            self.assertEqual(self.sql_value("SELECT count(*) FROM safepoints", log), 3)

    def test_a_normal_exit_is_not_stuck(self):
        lines = [*logs.jdk11(logs.safepoints(4, 3)), "[9.000s] Entering safepoint region: Halt"]
        self.assertEqual(self.notices(self.log(lines)), {})

    def test_a_table_with_a_threshold(self):
        log = self.log([*map(logs.row, logs.safepoints(5, 2)), "ThreadDump      40",
                        "Maximum sync time    140 ms"])
        self.assertCountEqual(self.notices(log), ["missing", "lower-bounds"])
        self.assertEqual(self.sql_value("SELECT count(since_last) FROM safepoints", log), 0)

    def test_gc_lines_alone(self):
        log = self.log(["[1.0s] GC(1) Pause Full (System.gc()) 2M->1M(4M) 1.500ms"])
        self.assertIn("-Xlog:safepoint", self.notices(log)["gc-only"])
        self.assertEqual(self.sql("SELECT kind, count FROM pause_histogram", log), [("gc", 1)])
