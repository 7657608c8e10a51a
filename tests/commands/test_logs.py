"""Reading HotSpot's logs: the dialects, the ways of saving them, and bad input."""

import csv
import dataclasses
import gzip
import json
import random
import re
import shutil
from dataclasses import replace

import logs
from harness import FIXTURES, TineTest, corpus
from logs import MILLISECOND, SECOND, START

JDK8, JDK25 = FIXTURES / "jdk8.log", FIXTURES / "jdk25.log"
KIB, MIB = 1 << 10, 1 << 20


class LogTest(TineTest):
    def log(self, lines, name="test.log"):
        return self.write(name, logs.text(lines))

    def columns(self, names, *arguments, table="safepoints", status=0):
        return self.sql(f"SELECT {names} FROM {table} ORDER BY jvm_id, event_id", *arguments,
                        status=status)

    def per_jvm(self, *traces):
        return self.sql("SELECT count(*), sum(total) FROM safepoints GROUP BY jvm_id "
                        "ORDER BY jvm_id", *traces)


def totals(points):
    return len(points), sum(point.total for point in points)


class Dialects(LogTest):
    def test_jdk25_with_its_table(self):
        rows = self.columns("ts, operation, total, ttsp, cleanup, vmop, leaving, since_last, "
                            "threads, running, page_traps, late_threads", JDK25)
        self.assertEqual(len(rows), 5)
        self.assertEqual(rows[:2], [
            (START + SECOND, "G1CollectForAllocation", 12_000_000, 40_000, None, 11_950_000, 10_000,
             980_000_000, 11, 2, 1, None),
            (START + 2 * SECOND, "G1CollectFull", 412_000_000, 409_000_000, None, 2_990_000, 10_000,
             988_000_000, 12, 1, None, 'batch "fold"')])

    def test_an_absent_figure_is_printed_as_null(self):
        lines = self.tine("print", "--format", "jsonl", "--events", "Safepoint", JDK25).stdout
        values = json.loads(lines.splitlines()[0])["values"]
        self.assertEqual((values["ttsp"], values["spin"], values["cleanup"]),
                         ("PT0.00004S", None, None))

    def test_table_rows_among_lines_that_have_only_dates(self):
        points = [dataclasses.replace(point, start=point.start + 3600 * SECOND)
                  for point in logs.safepoints(3, 6)]
        lines = [line for point in points for line in (
            logs.row(point), f"{logs.date(START + point.end)}: {logs.stopped_message(point)}")]
        log = self.write("gc.log", logs.text(lines[1:]))
        self.assertEqual(self.per_jvm(log), [totals(points)])
        self.assertAlmostEqual(self.sql_value("SELECT end_ts FROM traces", log),
                               START + points[-1].end, delta=50 * MILLISECOND)

    def test_jdk8_with_its_table_printed_at_exit(self):
        self.assertEqual(
            self.columns("operation, total, ttsp, spin, block, vmop, since_last, wait_to_block, "
                         "late_threads, is_lower_bound, phases_are_truncated", JDK8),
            [("GenCollectForAllocation", 11_000_000, 200_000, 0, 0, 10_000_000, 950_000_000, 2,
              None, 0, 1),
             ("ThreadDump", 300_000_000, 299_500_000, 290_000_000, 9_000_000, 0, 989_000_000, 1,
              "checksum, resize", 0, 1)])
        self.assertEqual(self.sql("SELECT operations, coalesced, maxSync, maxCleanup, maxVmop "
                                  'FROM "hotspot.SafepointSummary"', JDK8),
                         [(2, 2, 299_000_000, None, 10_000_000)])
        self.assertEqual(self.sql("SELECT name, java_id, os_id FROM feedlets", JDK8),
                         [("checksum", 12, 0x2bfc), ("resize", 13, 0x2bfd)])
        self.assertEqual(self.sql_value("SELECT version FROM jvms", JDK8), "1.8.0_472-b08")

    def test_tables_alone_give_lower_bounds(self):
        cases = {
            "RevokeBias   [       8          0              1]          [     1     2     4]     "
            "[     5       21]          3": (9, 4, None, 5, 3),
            "0,212: RevokeBias [       8          0              1    ]      "
            "[104211     0104211     3131870    ]  1  3": (236084, 104211, 3, 131870, 3),
            "[debug][safepoint,stats]    0.145: RevokeBias [     8   0    1 ]"
            "[     0       1       2       3       4 ]     3": (9, 2, 3, 4, 3),
        }
        for line, expected in cases.items():
            self.assertEqual(self.columns(
                "total / 1000000, ttsp / 1000000, cleanup / 1000000, vmop / 1000000, page_traps, "
                "is_lower_bound, leaving", self.log([line])), [(*expected, 1, None)], line)

    def test_nanosecond_table_alone(self):
        log = self.log(["ThreadDump [   12    1 ][   100   20   3   123 ]    0",
                        "Cleanup    [   12    0 ][   100   3   103 ]    0"])
        self.assertEqual(self.columns("total, cleanup, vmop, running, is_lower_bound", log),
                         [(123, 20, 3, 1, 0), (103, None, 3, 0, 0)])

    def test_unknown_keys_are_skipped(self):
        log = self.log(['Safepoint "X", Warming up: 7 ns, Mood: calm, At safepoint: 2 ns, '
                        "Total: 9 ns, Later: 1 ns"])
        self.assertEqual(self.columns("total, ttsp, vmop", log), [(9, None, 2)])

    def test_decorators(self):
        [point] = logs.safepoints(1, 1)
        wall = START + 5179 * MILLISECOND
        cases = {
            "[5,179s][info   ]": ("uptime", 5179 * MILLISECOND),
            "[5179ms][12884][safepoint  ]": ("uptime", 5179 * MILLISECOND),
            "[514663393293ns][5179149636ns][host1]": ("uptime", 5179149636),
            f"[{wall // MILLISECOND}ms][5179ms]": ("wall", wall),
            f"done [7s][ok][{logs.date(wall)}][5.179s][1][2][info][safepoint]": ("wall", wall),
            f"{logs.date(wall)} stdout F": ("wall", wall),
        }
        for decorators, expected in cases.items():
            log = self.log([f"{decorators} {logs.message(point)}"])
            self.assertEqual(self.sql("SELECT clock, ts + total FROM safepoints, traces", log),
                             [expected], decorators)

    def test_no_stamps_gives_a_running_sum(self):
        points = logs.safepoints(2, 50)
        origin = points[0].start - points[0].since_last
        self.assertEqual(self.columns("ts, ts_is_approximate", self.log(map(logs.message, points))),
                         [(point.start - origin, 1) for point in points])

    def test_rows_pair_with_their_lines_in_any_batches(self):
        points = logs.safepoints(3, 400, longest_gap=2 * MILLISECOND)
        for size in (1, 7, 300):
            lines = []
            for number, point in enumerate(points, 1):
                if number % size == 0 and number != 14:
                    lines += map(logs.row, points[number - size:number])
                lines.append(logs.stopped(point))
            rows = self.columns("total, threads", self.log(lines))
            self.assertEqual([total for total, _ in rows], [point.total for point in points])
            printed = len(points) // size * size
            self.assertEqual(rows[20:printed],
                             [(point.total, point.threads) for point in points[20:printed]])

    def test_timeouts_go_to_the_slowest_rows_of_a_batch(self):
        points = logs.safepoints(4, 6)
        points[1] = replace(points[1], ttsp=200 * MILLISECOND)
        points[4] = replace(points[4], ttsp=900 * MILLISECOND)
        log = self.log([*logs.timeout("one"), *logs.timeout("two"), *map(logs.row, points)])
        self.assertEqual([late for late, in self.columns("late_threads", log)],
                         [None, "one", None, None, "two", None])

    def test_gc_pauses(self):
        cases = {
            "GC(1) Pause Young (Prepare Mixed) (G1 Evacuation Pause) (Evacuation Failure) "
            "7M->6M(64M) 1,500ms": ("Young (Prepare Mixed) (Evacuation Failure)",
                                    "G1 Evacuation Pause", 7 * MIB, 6 * MIB),
            "GC(1) Pause Full (System.gc()) 2G->1G(4G) 1.500ms":
                ("Full", "System.gc()", 2048 * MIB, 1024 * MIB),
            "GC(1) Pause Init Mark (unload classes) 1.500ms":
                ("Init Mark (unload classes)", None, None, None),
            "GC(1) y: Pause Mark Start 1.500ms": ("y: Mark Start", None, None, None),
            "[GC 17K->9K(63K), 0.0015000 secs]": ("Young", None, 17 * KIB, 9 * KIB),
            "[Full GC (Ergonomics) [PSYoungGen: 2K->0K(18K)] [ParOldGen: 22K->9K(44K)] "
            "24K->9K(62K), [Metaspace: 3K->3K(99K)], 0.0015000 secs]":
                ("Full", "Ergonomics", 24 * KIB, 9 * KIB),
            "[GC (CMS Initial Mark) [1 CMS-initial-mark: 7K(43K)] 9K(63K), 0,0015000 secs]":
                ("Initial Mark", None, None, None),
            "[GC remark 1.2: [GC ref-proc, 0.0003430 secs], 0.0015000 secs]":
                ("Remark", None, None, None),
            "[GC pause (G1 Evacuation Pause) (young) (initial-mark)\n, 0.0015000 secs]\n"
            "   [Eden: 7.0K(7.0K)->0.0B(4.0K) Heap: 7.5M(64.0M)->512.0K(64.0M)]":
                ("Young (initial-mark)", "G1 Evacuation Pause", 7.5 * MIB, 512 * KIB),
            "[GC (Allocation Failure) 1.0: [ParNew (promotion failed)\n: 1K->1K(2K), 0.1 secs]1.1: "
            "[CMS1.2: [CMS-concurrent-mark: 0.1/0.2 secs]\n (concurrent mode failure): "
            "5K->3K(8K), 0.2 secs] 6K->3K(10K), 0.0015000 secs]":
                ("Young", "Allocation Failure", 6 * KIB, 3 * KIB),
        }
        others = ["GC(1) Pause Full (System.gc())", "GC(1) Concurrent Mark Cycle 9.000ms",
                  "[GC concurrent-mark-end, 6.9119339 secs]"]
        self.assertEqual(
            self.columns("name, cause, heap_before, heap_after, dur", self.log([*cases, *others]),
                         table="gc_pauses"), [(*pause, 1_500_000) for pause in cases.values()])

    def test_zgc_heap_comes_from_the_cycle(self):
        log = self.log(["[1.000s] GC(0) Y: Pause Mark Start (Major) 0.011ms",
                        "[1.064s] GC(0) Major Collection (Warmup) 8M(12%)->18M(28%) 0.064s"])
        self.assertEqual(self.sql('SELECT ts, heapUsed FROM "hotspot.HeapUsage"', log),
                         [(SECOND, 8 * MIB), (1064 * MILLISECOND, 18 * MIB)])


def docker(lines):
    parts = [part for line in lines for part in (line[:90], line[90:] + "\n")]
    return logs.text(json.dumps({"log": part, "stream": "stdout", "time": "2030-01-01T00:00:00Z"},
                                separators=(",", ":")).replace(">", "\\u003e") for part in parts)


def journal(lines, pid=4242):
    return logs.text(json.dumps({"_PID": str(pid), "MESSAGE": line,
                                 "__REALTIME_TIMESTAMP": "1893456000000000"}) for line in lines)


def prefixed(prefix):
    return lambda lines: logs.text(prefix + line for line in lines)


WAYS_OF_SAVING = {
    "CRLF": lambda lines: "\r\n".join(lines),
    "byte-order mark": lambda lines: logs.text(lines).encode("utf-8-sig"),
    "UTF-16": lambda lines: logs.text(lines).encode("utf-16"),
    "UTF-16BE": lambda lines: ("\ufeff" + logs.text(lines)).encode("utf-16-be"),
    "gzip after NULs": lambda lines: gzip.compress(bytes(700_000) + logs.text(lines).encode(), 1),
    "commas": lambda lines: re.sub(r"(?<=[ \[]\d)\.(?=\d)", ",", logs.text(lines)),
    "CR": lambda lines: "\r".join(lines),
    "no-break spaces": lambda lines: logs.text(lines).replace(" ", "\xa0"),
    "squeezed": lambda lines: re.sub(" +", " ", logs.text(lines)),
    "after much else": lambda lines: "Using a cache, Total: 5 ns\n" * 40_000 + logs.text(lines),
    "Docker": docker,
    "Kubernetes": lambda lines: logs.text(
        f"2030-01-01T00:00:00.000000456Z stdout {part}"
        for line in lines for part in (f"P {line[:70]}", f"F {line[70:]}")),
    "kubectl": prefixed("[pod/orders-5d/app] 2030-01-01T00:00:00.5Z "),
    "Compose": prefixed("orders-1   | "),
    "Compose in colour": prefixed("\x1b[36;1morders-1   | \x1b[0m"),
    "journald as JSON": journal,
    "journald": prefixed("Jan 02 07:00:00 host1 java[4242]: "),
    "daemontools": prefixed("@400000005175823c18c9d534 "),
}


class Saving(LogTest):
    def everything(self, log):
        return self.tine("print", "--format", "jsonl", log).stdout

    def test_a_journal_keeps_its_processes_apart(self):
        lines = logs.unified(logs.safepoints(1, 20))
        log = self.write("journal", "".join(journal([line], pid) for line in lines
                                            for pid in (7, 8)))
        self.assertEqual(self.sql("SELECT count(*) FROM safepoints GROUP BY jvm_id", log),
                         [(20,), (20,)])

    def test_same_events_however_saved(self):
        for fixture in (JDK8, JDK25):
            expected = self.everything(fixture)
            for way, save in WAYS_OF_SAVING.items():
                saved = self.write("saved", save(fixture.read_text().splitlines()))
                self.assertEqual(self.everything(saved), expected, f"{fixture.name}, {way}")
            self.assertEqual(self.tine("print", "--format", "jsonl", "-",
                                       stdin=fixture.read_bytes()).stdout, expected)

    def test_large_logs_lose_nothing_where_they_are_cut(self):
        points = logs.safepoints(5, 11_000)
        expected = [(point.operation, point.total, point.since_last) for point in points]
        lines = logs.jdk11(points)
        for save in (logs.text, WAYS_OF_SAVING["Kubernetes"], WAYS_OF_SAVING["UTF-16"]):
            log = self.write("large.log", save(lines))
            self.assertEqual(self.columns("operation, total, since_last", log), expected)

    def test_application_text_ending_in_digits(self):
        points = logs.safepoints(6, 30)
        log = self.log("batch 7" * (number % 3) + logs.stopped(point)
                       for number, point in enumerate(points))
        self.assertEqual(self.columns("jvm_id, (ts + total) / 1000000", log),
                         [(1, point.end // MILLISECOND) for point in points])

    def test_rotated_files_are_one_run(self):
        points = logs.safepoints(7, 40)
        lines = logs.jdk11(points)
        cuts = {"gc.log.2": lines[:41], "gc.log.0": lines[41:82], "gc.log.1": lines[82:120],
                "gc.log": lines[120:]}
        files = sorted(self.log(part, f"logs/{name}") for name, part in cuts.items())
        expected = sorted((point.total, point.operation, point.since_last, 1) for point in points)
        for traces in (files, [self.folder / "logs"]):
            self.assertEqual(sorted(self.columns("total, operation, since_last, jvm_id", *traces)),
                             expected)
            self.assertEqual(self.sql("SELECT kind FROM pause_notices", *traces), [])

    def test_runs_in_one_file_stay_apart(self):
        first, second = logs.safepoints(8, 30), logs.safepoints(9, 20)
        cases = {
            "uptime drops": logs.unified(first) + logs.unified(second),
            "banner": [*map(logs.message, first), "Using G1", *map(logs.message, second)],
            "later start": logs.unified(first, START) + logs.unified(second, START + 60 * SECOND),
            "pid": [f"[{pid}] {logs.message(point)}"
                    for pid, run in ((71, first), (72, second)) for point in run],
        }
        for case, lines in cases.items():
            self.assertEqual(self.per_jvm(self.log(lines)), [totals(first), totals(second)], case)

    def test_interleaved_jvms_stay_apart(self):
        orders, billing = logs.safepoints(10, 9000), logs.safepoints(11, 9000)
        log = self.log(line for one, other in zip(logs.unified(orders), logs.unified(billing))
                       for line in (f"orders-1  | {one}", f"billing-1 | {other}"))
        self.assertEqual(self.per_jvm(log), [totals(orders), totals(billing)])
        self.assertEqual(self.sql("SELECT name FROM jvms", log), [("orders-1",), ("billing-1",)])
        self.assertRegex(self.tine("summary", log).stdout, r", in orders-1(, started .*)?\n")


class Copies(LogTest):
    def test_a_log_counts_once_beside_its_compressed_and_earlier_copies(self):
        points = logs.safepoints(13, 2000)
        text = logs.text(logs.unified(points))
        self.write("all/early.log", logs.text(logs.unified(points[:1000])))
        self.write("all/gc.log", text)
        self.write("all/gc.log.gz", gzip.compress(text.encode()))
        self.assertEqual(self.sql('SELECT count(*), sum(dur) FROM "hotspot.Safepoint"', "all"),
                         [totals(points)])

    def test_logs_that_only_start_alike_both_count(self):
        runs = logs.safepoints(14, 5), logs.safepoints(15, 5)
        for number, points in enumerate(runs):
            self.write(f"both/{number}", logs.text(["starting"] * 9000 + logs.unified(points)))
        self.assertEqual(self.sql("SELECT count(*), sum(total) FROM safepoints", "both"),
                         [totals(runs[0] + runs[1])])


class BadInput(LogTest):
    def test_other_text_says_what_was_looked_for(self):
        message = self.tine("summary", self.log(["INFO started"]), status=1).stderr
        for words in ("Total time for which", "-Xlog:safepoint", "PrintGCApplicationStoppedTime"):
            self.assertIn(words, message)

    def test_unreadable_lines_are_listed_and_give_no_figures(self):
        [point] = logs.safepoints(12, 1)
        good = logs.message(point)
        log = self.log([
            good[40:], good, "INFO fine", good[:-4],
            "Total time for which application threads were stopped: 0.01",
            "0.2: RevokeBias [       8          0              1    ]      "
            "[     0     0     0     01234567    ]  0",
            "GC(3) Pause Full (System.gc()) 7M->6M(64M) 13.0",
            "Total time for which application threads were stopped: -0.0005950 seconds"])
        self.assertEqual(self.columns("total", log, status=3), [(point.total,), (None,)])
        listed = self.objects("report", "unreadable-lines", log, status=3)
        self.assertEqual([line["Line"] for line in listed], [1, 4, 5, 6, 7, 8])
        self.assertIn("test.log: line 1: ", self.tine("index", log, status=3).stderr)

    def test_a_cut_never_makes_a_wrong_number(self):
        chance = random.Random(13)
        for fixture in (JDK8, JDK25):
            whole = self.columns("total", fixture)
            content = fixture.read_bytes()
            for size in chance.sample(range(800, len(content)), 20):
                rows = self.sql("SELECT total FROM safepoints WHERE NOT is_lower_bound",
                                self.write("cut.log", content[:size]), status=None)
                self.assertEqual(rows, whole[:len(rows)], size)

    def test_garbled_logs_do_no_harm(self):
        chance = random.Random(14)
        content = JDK8.read_bytes() + JDK25.read_bytes()
        garbled = bytearray(content * 200)
        for _ in range(8000):
            place = chance.randrange(len(content), len(garbled))
            garbled[place:place + chance.randrange(4)] = chance.choice(
                [b"", b"9" * 9, b"9" * 17, b"[", b"]", b"\n", b"\0", b"\xff", b'"', b" ", b"-"])
        log = self.write("garbled.log", bytes(garbled))
        for report in ("safepoint-summary", "safepoint-notices", "unreadable-lines"):
            self.assertTrue(self.objects("report", report, log, status=3))


class Corpus(LogTest):
    def test_manifest(self):
        with corpus("safepoint/MANIFEST.tsv").open() as manifest:
            entries = list(csv.DictReader(manifest, delimiter="\t"))
        names = "safepoints", "sum_total_ns", "max_total_ns", "max_ttsp_ns", "timeout_reports"
        for entry in entries:
            rows = self.sql("SELECT count(*), sum(total), max(total), max(ttsp), "
                            "count(late_threads) FROM safepoints",
                            corpus("safepoint") / entry["file"],
                            status=3 if "cut-tail" in entry["file"] else 0)
            self.assertEqual(rows, [tuple(None if entry[name] == "-" else int(entry[name])
                                          for name in names)], entry["file"])

    def test_files_of_one_run(self):
        counts = {"jdk8-samerun*": 41, "jdk8-rotated*": 52, "jdk21-rotated*": 39}
        for pattern, count in counts.items():
            folder = self.folder / pattern[:-1]
            folder.mkdir()
            files = [shutil.copy(file, folder)
                     for file in sorted(corpus("safepoint/generated").glob(pattern))]
            for traces in (files, [folder]):
                self.assertEqual([rows for rows, _ in self.per_jvm(*traces)], [count], pattern)

    def test_pairs(self):
        """A recording's total exceeds the log's by at most 50 us, or 4.3 ms on JDK 11."""
        for release, excess in ((11, 4_300_000), (17, 50_000), (21, 50_000), (25, 50_000)):
            log, recording = (corpus(f"safepoint/pairs/pair-jdk{release}.{suffix}")
                              for suffix in ("log", "jfr"))
            for query in ("jvm_id, operation, total, ttsp FROM safepoints",
                          "jvm_id, name, dur, heap_before FROM gc_pauses"):
                self.assertCountEqual(self.sql(f"SELECT {query}", recording, log),
                                      self.sql(f"SELECT {query}", log))
            merged = dict(self.sql("SELECT ts, total FROM safepoints WHERE source = 'log+jfr'",
                                   log, recording))
            for ts, total in self.sql("SELECT ts, total FROM safepoints", recording):
                self.assertTrue(0 <= total - merged[ts] <= excess, (release, ts))
