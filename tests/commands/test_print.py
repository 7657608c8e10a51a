"""`tine print`, and the options that select events. The JDK's saved answers are the oracle."""

import csv
import gzip
import io
import json
import sys
from datetime import datetime

from harness import FIXTURES, ROOT, SAMPLE, TineTest
from made_up import START, Chunk

sys.path.append(str(ROOT / "tests/oracle"))
from compare_print import differences  # noqa: E402
from json_events import read_events  # noqa: E402

TYPES = FIXTURES / "types.jfr"
SECOND = 10**9


def jdk_events(name):
    with gzip.open(FIXTURES / f"{name}.expected.json.gz", "rt") as answer:
        return [event.value for event in read_events(answer)]


class PrintTest(TineTest):
    def events(self, *words):
        lines = self.tine("print", "--format", "jsonl", *words).stdout.splitlines()
        return [json.loads(line) for line in lines]


class JsonTest(PrintTest):
    def test_it_equals_the_jdk_cold_and_cached(self):
        for name in ("types", "chunks", "types"):
            output = self.tine("print", "--json", FIXTURES / f"{name}.jfr").stdout
            actual = [event.value for event in read_events(io.StringIO(output))]
            self.assertEqual(list(differences(jdk_events(name), actual, name)), [])

    def test_jsonl_has_the_same_events(self):
        document = json.loads(self.tine("print", "--format", "json", TYPES).stdout)
        self.assertEqual(self.events(TYPES), document["recording"]["events"])

    def test_no_events_is_still_a_document(self):
        output = self.tine("print", "--json", "--events", "FileRead", SAMPLE).stdout
        self.assertEqual(json.loads(output), {"recording": {"events": []}})

    def test_a_thread_keeps_its_emoji_and_nul(self):
        names = [event["values"]["eventThread"]["javaName"] for event in self.events(TYPES)]
        self.assertIn("emoji-😀-nul-\0-end", names)

    def test_stack_depth_cuts_only_the_frames(self):
        def stacks(*words):
            events = self.events("--events", "ObjectAllocationSample", "--to", "1s", SAMPLE, *words)
            return [event["values"]["stackTrace"] for event in events]

        whole = stacks("--stack-depth", "99999999999")
        self.assertGreater(max(len(stack["frames"]) for stack in whole), 5)
        for depth, words in ((5, []), (0, ["--stack-depth", "0"]), (2, ["--stack-depth=2"])):
            self.assertEqual(stacks(*words),
                             [{**stack, "frames": stack["frames"][:depth]} for stack in whole])

    def test_a_time_zone_changes_the_spelling_and_not_the_moment(self):
        own, other = (self.events(TYPES, *words)[0]["values"]["startTime"]
                      for words in ([], ["--timezone", "-03:00"]))
        self.assertEqual((own[-6:], other[-6:]), ("+05:30", "-03:00"))
        self.assertEqual(datetime.fromisoformat(own), datetime.fromisoformat(other))


class TextTest(PrintTest):
    def test_every_field_has_a_line(self):
        blocks = self.tine("print", TYPES).stdout.split("}\n\n")[:-1]
        expected = jdk_events("types")
        self.assertEqual(len(blocks), len(expected))
        for block, event in zip(blocks, expected):
            self.assertTrue(block.startswith(event["type"] + " {\n"))
            for name in event["values"]:
                self.assertIn(f"\n  {name} = ", block)

    def test_values_read_as_they_do_in_the_jdk(self):
        output = self.tine("print", TYPES).stdout
        for line in ('eventThread = "main" (javaThreadId = 3)', "spanSeconds = 1.00 s",
                     "classValue = java.lang.String (classLoader = bootstrap)", "text = N/A",
                     "unsignedLong = 18446744073709551615", "spanNanos = forever",
                     "bytes = 1.50 KiB", 'text = "café"',
                     'text = "\\x1b[31mred\\x1b]0;title\\x07"'):
            self.assertIn(f"\n  {line}\n", output)
        self.assertNotRegex(output, r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

    def test_a_cut_stack_says_so(self):
        output = self.tine("print", "--events", "References", "--stack-depth", "1", TYPES).stdout
        self.assertRegex(output, r"stackTrace = \[\n"
                         r"    TypesFixture.references\(Class, Thread\) line: \d+\n"
                         r"    \.\.\.\n  \]")

    def test_an_old_object_shows_what_holds_it(self):
        chunk = Chunk()
        text, kind, holder = "java.lang.String", "java.lang.Class", "jdk.types.OldObject"
        chunk.declare_struct(kind, {"name": text})
        chunk.declare_struct("Field", {"name": text})
        chunk.declare_struct("Slot", {"size": "long", "index": "long"})
        chunk.declare_struct("Link", {"array": "Slot", "field": "Field", "object": holder,
                                      "skip": "long"})
        chunk.declare_struct(holder, {"type": kind, "referrer": "Link"})
        chunk.declare_event("Leak", {"object": holder})
        for key, name in enumerate(("a/Item", "[La/Item;", "a/Cache"), start=1):
            chunk.add_constant(kind, key, name)
            chunk.add_constant(holder, key, key, key)
        chunk.add_constant("Slot", 1, 16, 4)
        chunk.add_constant("Field", 1, "items")
        chunk.add_constant("Link", 1, 1, 0, 2, 0)
        chunk.add_constant("Link", 2, 0, 1, 3, 7)
        chunk.add_event("Leak", 0, 0, 1)
        self.assertIn("  object = [\n    a.Item\n    [4] : a.Item[16]\n    ... 7 more\n"
                      "    items : a.Cache\n  ]\n",
                      self.tine("print", self.write("leak.jfr", bytes(chunk))).stdout)


class RowTest(PrintTest):
    def rows(self, *words):
        output = self.tine(*words, "--format", "csv").stdout
        return list(csv.reader(io.StringIO(output, newline="")))

    def test_rows_are_those_of_sql(self):
        cases = [(SAMPLE, "events", []), (SAMPLE, "events", ["--events", "GC*"]),
                 (SAMPLE, "jdk.GCHeapSummary", ["--events", "GCHeapSummary"]),
                 (SAMPLE, "jdk.FileRead", ["--events", "FileRead"])]
        cases += [(TYPES, f"test.{name}", ["--events", name])
                  for name in ("Integers", "Reals", "Times", "Units", "Text", "References")]
        for trace, table, words in cases:
            printed = self.rows("print", trace, *words)
            selected = self.rows("sql", f'SELECT * FROM "{table}"', trace, *words)
            self.assertEqual(printed[0], selected[0])
            self.assertEqual(sorted(printed), sorted(selected))


class OrderAndTimeTest(PrintTest):
    def setUp(self):
        """Event n starts n seconds after 23:13:20+01:00, which is 10 s before the end."""
        super().setUp()
        chunk = Chunk(zone_seconds=3600)
        chunk.declare_event("Tick", {"n": "long"})
        for number in range(10):
            chunk.add_event("Tick", number * SECOND, 0, number)
        self.trace = self.write("ticks.jfr", bytes(chunk))

    def numbers(self, *words):
        return [event["values"]["n"] for event in self.events(*words)]

    def test_from_is_included_and_to_is_not(self):
        for start, end, *words in (
                ("2s", "5s"), ("2000ms", "0m5s"), ("-8s", "-5s"), ("23:13:22", "23:13:24.5"),
                ("2023-11-14T22:13:22Z", "2023-11-14T23:13:25"),
                ("22:13:22", "2023-11-14T22:13:25", "--timezone", "UTC")):
            self.assertEqual(self.numbers(self.trace, "--from", start, "--to", end, *words),
                             [2, 3, 4])

    def test_every_command_selects_alike(self):
        words = [self.trace, "--from", "2s", "--to", "8s", "--filter", "n != 3"]
        self.assertEqual(self.numbers(*words), [2, 4, 5, 6, 7])
        self.assertEqual(self.objects("summary", *words), [{"type": "Tick", "count": 5}])
        self.assertEqual(self.sql("SELECT count(*), min(ts) FROM events", *words),
                         [(5, START + 2 * SECOND)])

    def test_a_range_outside_the_trace_is_told(self):
        result = self.tine("print", self.trace, "--from", "1h")
        self.assertEqual(result.stdout, "")
        self.assertIn("outside the trace, which runs from 2023-11-14 23:13:20", result.stderr)

    def test_events_come_by_chunk_then_by_end_then_as_written(self):
        chunks = [Chunk(), Chunk()]
        for chunk in chunks:
            chunk.declare_event("A", {"n": "long"})
            chunk.declare_event("B", {"n": "long"})
        for name, start, duration, number in (("A", 0, 9, 4), ("B", 5, 0, 1), ("A", 2, 3, 2),
                                              ("B", 1, 4, 3), ("A", 4, 0, 0)):
            chunks[0].add_event(name, start, duration, number)
        chunks[1].add_event("A", 0, 0, 5)
        self.assertEqual(self.numbers(self.write("ends.jfr", b"".join(map(bytes, chunks)))),
                         list(range(6)))


class LimitTest(PrintTest):
    def test_constants_that_fan_out_are_cut_short(self):
        chunk = Chunk()
        chunk.declare_struct("Node", {"left": "Node", "right": "Node"})
        chunk.declare_event("Tree", {"root": "Node"})
        for key in range(1, 61):
            chunk.add_constant("Node", key, key - 1, key - 1)
        chunk.add_event("Tree", 0, 0, 60)
        chunk.add_event("Tree", 1, 0, 1)
        trace = self.write("tree.jfr", bytes(chunk))
        text, document = self.tine("print", trace), self.tine("print", "--json", trace)
        for result in (text, document):
            self.assertIn("parts of them were left out", result.stderr)
            self.assertLess(len(result.stdout), 40 << 20)
        self.assertEqual(json.loads(document.stdout)["recording"]["events"][1]["values"]["root"],
                         {"left": None, "right": None})
