"""What each export holds."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from xml.etree import ElementTree

import feeds
import logs
from harness import FIXTURES, ROOT, SAMPLE, TINE, TineTest
from made_up import START, Chunk

sys.path.insert(0, str(ROOT / "tests/oracle"))
import compare_samples  # noqa: E402
import export_readers as readers  # noqa: E402

TEXT = "java.lang.String"
SLICE = ("--from", "1s", "--to", "15s", "--filter", "thread ~ [1-3]$")
HOSTILE = b'</title><script>alert(1)</script>&"]]>;\n\x1b[2J\xed\xa0\x80\xef\xbf\xbf'


def recording(thread_names):
    """A CPU sample without a stack for each name."""
    chunk = Chunk()
    chunk.declare_struct("java.lang.Thread", {"javaName": TEXT, "javaThreadId": "long"})
    chunk.declare_event("jdk.ExecutionSample", {"sampledThread": "java.lang.Thread"})
    for key, name in enumerate(thread_names, 1):
        chunk.add_constant("java.lang.Thread", key, name, key)
        chunk.add_event("jdk.ExecutionSample", key, 0, key)
    return chunk


class ExportTest(TineTest):
    def export(self, name, *arguments):
        self.tine("export", "-o", name, *arguments)
        return self.folder / name

    def collapsed(self, *arguments):
        text = self.tine("export", "--format", "collapsed", *arguments).stdout
        weights = readers.read_collapsed(text)
        self.assertEqual(list(weights.values()), sorted(weights.values(), reverse=True))
        self.assertEqual(len(weights), text.count("\n"), "each stack has one line")
        return weights

    def database(self, *arguments):
        return self.enterContext(closing(sqlite3.connect(self.export("out.db", *arguments))))

    def trace_events(self, *arguments):
        events = readers.read_trace(self.export("out.json", *arguments))
        self.assertEqual(readers.crossing_slices(events), [])
        return events


class TotalsTest(ExportTest):
    def test_every_export_agrees_with_the_jdk(self):
        saved = json.loads((FIXTURES / "orders.samples.json").read_text())
        subject = compare_samples.Subject(TINE, SAMPLE, self.folder, self.environment)
        self.assertLessEqual({"cpu", "alloc", "lock", "io"}, set(saved["weights"]))
        for what, wanted, found in compare_samples.compare(
                subject, compare_samples.Expected(**saved), uses_consumers=False):
            with self.subTest(what):
                self.assertEqual(found, wanted)

    def test_every_export_honours_the_selection(self):
        waits, total = self.sql('SELECT count(*), sum(dur) FROM "jdk.JavaMonitorEnter"', SAMPLE,
                                *SLICE)[0]
        self.assertLess(total, self.sql_value("SELECT sum(dur) FROM JavaMonitorEnter", SAMPLE))
        locks = ("--kind", "lock", SAMPLE, *SLICE)
        self.assertEqual(self.collapsed(*locks).total(), total)
        self.assertEqual(readers.read_svg(self.export("out.svg", *locks))[()], total)
        types, samples = readers.read_pprof(self.export("out.pprof", *locks))
        self.assertEqual(types, ["samples/count", "lock/nanoseconds"])
        self.assertEqual([sum(values) for values in zip(*(each.values for each in samples))],
                         [waits, total])
        self.assertEqual(sum(event["dur"] for event in self.trace_events(SAMPLE, *SLICE)
                             if event["cat"] == "jdk.JavaMonitorEnter"), total)
        self.assertEqual(self.database(SAMPLE, *SLICE).execute(
            "SELECT sum(weight) FROM samples WHERE kind = 'lock'").fetchall(), [(total,)])

    def test_an_empty_profile_is_valid_and_explained(self):
        result = self.tine("export", "--format", "collapsed", "--kind", "wall", SAMPLE)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, "no wall samples were recorded.*asprof.*cpu, alloc")
        nothing = (SAMPLE, "--events", "ThreadPark")
        self.assertIn("no cpu samples are selected",
                      self.tine("export", "-o", "out.svg", *nothing).stderr)
        self.assertEqual(readers.read_svg(self.folder / "out.svg"), {})
        self.assertEqual(readers.read_pprof(self.export("out.pb.gz", *nothing)),
                         (["samples/count"], []))


class ShapeTest(ExportTest):
    def modelled(self, kind, shape):
        """`shape` turns a sample's thread, pool and frames from the root into a path."""
        weights = Counter()
        for thread, pool, stack, weight in self.sql(
                "SELECT thread_name, pool, stack_text(stack_id), weight FROM samples "
                f"JOIN feedlets ON id = feedlet_id WHERE kind = '{kind}'", SAMPLE):
            weights[tuple(shape(thread, pool, stack.split("\n")[::-1]))] += weight
        return weights

    def test_roots_lines_and_inversion(self):
        def methods(frames):
            return [frame.partition(":")[0] for frame in frames]

        shapes = {
            "": lambda thread, pool, frames: methods(frames),
            "--lines": lambda thread, pool, frames: frames,
            "--inverted": lambda thread, pool, frames: methods(frames[::-1]),
            "--by thread --inverted --lines": lambda thread, pool, frames: [thread, *frames[::-1]],
            "--by pool": lambda thread, pool, frames: [pool or thread, *methods(frames)],
        }
        for options, shape in shapes.items():
            with self.subTest(options):
                paths = self.modelled("cpu", shape)
                self.assertEqual(self.collapsed(SAMPLE, *options.split()), paths)
                boxes = Counter()
                for path, weight in paths.items():
                    boxes.update({path[:depth]: weight for depth in range(len(path) + 1)})
                self.assertEqual(readers.read_svg(self.export("out.svg", SAMPLE, *options.split())),
                                 boxes)

    def test_objects_and_threads(self):
        wanted = {(thread, name): weight for thread, name, weight in self.sql(
            'SELECT thread_name, objectClass, sum(weight) FROM "jdk.ObjectAllocationSample" '
            "WHERE weight > 0 GROUP BY 1, 2", SAMPLE)}
        allocation = (SAMPLE, "--kind", "alloc")
        ends, labels = Counter(), Counter()
        for path, weight in self.collapsed(*allocation, "--objects", "--by", "thread").items():
            ends[path[0], path[-1]] += weight
        for sample in readers.read_pprof(self.export("out.pprof", *allocation))[1]:
            labels[sample.labels["thread"], sample.labels["object"]] += sample.values[1]
        self.assertEqual(ends, wanted)
        self.assertEqual(labels, wanted)

    def test_a_huge_graph_says_what_it_left_out(self):
        names = [f"thread-{number}" for number in range(25000)] + ["busy"] * 25000
        path = self.export("out.svg", "--by", "thread",
                           self.write("many.jfr", bytes(recording(names))))
        self.assertEqual(readers.read_svg(path),
                         {(): 50000, ("busy",): 25000, ("busy", "[no stack]"): 25000})
        self.assertIn("Frames of 0.002% or less are left out", path.read_text())


class TextTest(ExportTest):
    def test_hostile_names_stay_text(self):
        chunk = recording([HOSTILE])
        chunk.declare_event('sqlite_"; DROP TABLE events', {'a"b': TEXT, "select": "long"})
        chunk.add_event('sqlite_"; DROP TABLE events', 5, 0, b"\0" + HOSTILE, 7)
        trace = self.write("<b>&.jfr", bytes(chunk))
        start = '</title><script>alert(1)</script>&"]]>'
        [(name, _)] = self.collapsed(trace, "--by", "thread")
        self.assertEqual(name, start + "|\\n\\x1b[2J\\ud800\uffff")
        graph = self.export("out.svg", trace, "--by", "thread")
        self.assertIn((start + ";\\n\\x1b[2J\\ud800\ufffd",), readers.read_svg(graph))
        self.assertEqual(len(list(ElementTree.parse(graph).iter(readers.SVG + "script"))), 1)
        [sample] = readers.read_pprof(self.export("out.pprof", trace))[1]
        self.assertEqual(sample.labels, {"thread": start + ";\\n\\x1b[2J\\ud800\uffff"})
        [text] = [event["args"]['a"b'] for event in self.trace_events(trace)
                  if "DROP" in event["cat"]]
        self.assertRegex(text, "^\ufffd</title>.*;\n\x1b\\[2J\ufffd+\uffff$")
        self.assertEqual(self.database(trace).execute(
            'SELECT "a""b", "select" FROM "_sqlite_""; DROP TABLE events"').fetchall(), [(text, 7)])

    def test_secrets_are_masked_unless_asked_for(self):
        chunk = recording(["client https://me:hunter1@db.example/"])
        chunk.declare_event("jdk.InitialEnvironmentVariable", {"key": TEXT, "value": TEXT})
        chunk.declare_event("my.Login", {"password": TEXT, "command": TEXT})
        chunk.add_event("jdk.InitialEnvironmentVariable", 1, 0, "SHELL", "plain-to-see")
        chunk.add_event("jdk.InitialEnvironmentVariable", 2, 0, "API_TOKEN", "hunter2")
        chunk.add_event("my.Login", 3, 0, "hunter3", "java -Ddb.password=hunter4 -jar x")
        trace = self.write("secrets.jfr", bytes(chunk))
        fields = " ".join(row["fields"] for row in self.objects("--view", "events", trace))
        self.assertIn("password=********", fields)
        self.assertNotIn("hunter", fields)
        for name, options, count in (("out.db", [], 4), ("out.json", [], 4),
                                     ("out.svg", ["--by=thread"], 1),
                                     ("out.folded", ["--by=thread"], 1)):
            with self.subTest(name):
                masked = self.export(name, trace, *options).read_bytes()
                self.assertNotIn(b"hunter", masked)
                self.assertEqual(b"plain-to-see" in masked, count > 1)
                shown = self.export(name, trace, "--show-secrets", *options).read_bytes()
                for number in range(1, count + 1):
                    self.assertIn(b"hunter%d" % number, shown)


class PerfettoTest(ExportTest):
    def test_slices_nest_and_those_that_cross_are_asynchronous(self):
        chunk = recording(["worker"])
        chunk.declare_event("my.Step", {"eventThread": "java.lang.Thread", "name": TEXT})
        for name, start, end in (("first", 100, 200), ("second", 200, 300), ("outer", 100, 400),
                                 ("crossing", 350, 500), ("later", 450, 600)):
            chunk.add_event("my.Step", start, end - start, 1, name)
        events = self.trace_events(self.write("steps.jfr", bytes(chunk)), "--events", "Step")
        self.assertEqual([(event["ph"], event["name"], event["ts"], event["dur"])
                          for event in events if event["ph"] != "M"],
                         [("X", "first", 100, 100), ("X", "second", 200, 100),
                          ("X", "outer", 100, 300), ("b", "crossing", 350, 0),
                          ("e", "crossing", 500, 0), ("X", "later", 450, 150)])
        self.assertIn((events[-1]["tid"], {"name": "worker"}),
                      [(event["tid"], event["args"]) for event in events if event["ph"] == "M"])
        other = json.loads((self.folder / "out.json").read_text())["otherData"]
        self.assertEqual(int(other["origin_ts"]), START)

    def test_pauses_of_a_log_appear_once_with_their_phases(self):
        points = logs.safepoints(seed=1, count=40)
        events = self.trace_events(self.write("safepoints.log", logs.text(logs.unified(points))))
        slices = [event for event in events if event["ph"] != "M"]
        self.assertEqual({event["cat"] for event in slices}, {"safepoint", "safepoint phase"})
        self.assertEqual([event["dur"] for event in slices if event["cat"] == "safepoint"],
                         [point.total for point in points])
        self.assertEqual(sum(event["dur"] for event in slices if event["cat"] != "safepoint"),
                         sum(point.total for point in points))

    def test_rounded_stamps_do_not_make_pauses_overlap(self):
        lines = [f"[{stamp}s][info][gc] GC({number}) Pause Young (Normal) 9M->1M(64M) 1.500ms"
                 for number, stamp in enumerate(("1.000", "1.001"))]
        events = self.trace_events(self.write("close.log", logs.text(lines)))
        self.assertEqual([(event["ph"], event["ts"], event["dur"]) for event in events
                          if event["cat"] == "gc pause"],
                         [("X", 998_500_000, 1_500_000), ("X", 1_000_000_000, 1_500_000)])

    def test_counters_pauses_and_stacks(self):
        events = self.trace_events(SAMPLE, "--stack-depth", "2")
        self.assertCountEqual([(event["args"]["heapUsed"],) for event in events
                               if event["ph"] == "C" and event["name"] == "Heap"],
                              self.sql('SELECT heapUsed FROM "jdk.GCHeapSummary"', SAMPLE))
        self.assertCountEqual([(event["dur"],) for event in events if event["cat"] == "gc pause"],
                              self.sql("SELECT dur FROM gc_pauses", SAMPLE))
        self.assertCountEqual([("\n".join(event["args"]["stack"]),) for event in events
                               if event["name"] == "ExecutionSample"],
                              self.sql("SELECT stack_text(stack_id, 2) FROM ExecutionSample",
                                       SAMPLE))

    def test_intervals_of_a_feed_are_slices(self):
        feed = self.write("server.trace", b"".join(feeds.server_feed(2000)))
        found = [(event["name"], event["dur"]) for event in self.trace_events(feed)
                 if event["cat"].startswith("Interval: ") and event["ph"] == "X"]
        self.assertTrue(found)
        self.assertCountEqual(found,
                              self.sql("SELECT name, dur FROM intervals WHERE dur > 0", feed))


class SqliteTest(ExportTest):
    def test_tables_equal_those_of_sql(self):
        traces = (SAMPLE, FIXTURES / "jdk25.log", FIXTURES / "metronome.trace")
        database = self.database(*traces)
        self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
        for table in ("traces", "jvms", "feedlets", "event_types", "frames", "safepoints",
                      "gc_pauses", "intervals", "objects", '"jdk.GCHeapSummary"'):
            with self.subTest(table):
                query = f"SELECT * FROM {table}"
                self.assertEqual(database.execute(query).fetchall(), self.sql(query, *traces))

    def test_it_is_written_where_no_thread_can_be_started(self):
        """The limit spares root, so that takes an unused id."""
        self.folder.chmod(0o777)
        (self.folder / "in.jfr").write_bytes(bytes(recording(["main"] * 40000)))
        shutil.copy(TINE, self.folder)
        user = ["setpriv", f"--reuid={1_000_000 + os.getpid()}"] if os.getuid() == 0 else []
        # LeakSanitizer needs a thread of its own.
        subprocess.run([*user, "prlimit", "--nproc=1", f"./{TINE.name}", "export", "--no-cache",
                        "-o", "out.db", "in.jfr"], check=True, cwd=self.folder,
                       env={"LSAN_OPTIONS": "detect_leaks=0", "PATH": os.environ["PATH"]})
        with closing(sqlite3.connect(self.folder / "out.db")) as database:
            self.assertEqual(database.execute("SELECT count(*) FROM events").fetchall(), [(40000,)])

    def test_every_kind_of_field_has_its_declared_type(self):
        self.assertEqual(readers.mistyped_columns(self.database(FIXTURES / "types.jfr")), [])

    def test_only_selected_types_and_stacks_are_kept(self):
        database = self.database(SAMPLE, "--events", "SocketRead")
        self.assertEqual(database.execute(
            "SELECT name FROM sqlite_schema WHERE name LIKE 'jdk.%'").fetchall(),
            [("jdk.SocketRead",)])
        self.assertCountEqual(database.execute("SELECT DISTINCT stack_id FROM frames"),
                              self.sql("SELECT DISTINCT stack_id FROM SocketRead", SAMPLE))
