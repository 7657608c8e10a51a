"""JFR format 0.9, against the model in legacy.py, and the names of formats 0.9 and 1.0."""

import csv
import json
import random
import struct

import legacy
from caps import cap_memory
from harness import FIXTURES, SAMPLE, TineTest, corpus
from legacy import Chunk, Field, Type

EVENTS = """SELECT e.ts, e.dur, e.event_type, e.thread_name, t.java_id, f.class, f.line
            FROM events e JOIN feedlets t ON t.id = e.feedlet_id
            JOIN frames f ON f.stack_id = e.stack_id ORDER BY e.event_id"""


class LegacyTest(TineTest):
    def trace(self, content):
        return self.write("old.jfr", bytes(content))

    def report(self, name, *traces):
        return [tuple(row.values()) for row in self.objects("report", name, *traces)]


class ReadingTest(LegacyTest):
    def test_events_match_the_model_although_keys_are_reused(self):
        for seed in range(8):
            with self.subTest(seed=seed):
                recording = legacy.invent_recording(seed)
                self.assertEqual(self.sql(EVENTS, self.trace(recording)), sum(recording.events, []))

    def test_values_of_every_kind_match_the_model(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                recording = legacy.invent_recording(seed)
                lines = self.tine("print", "--format", "jsonl", "--events", "placed",
                                  self.trace(recording)).stdout.splitlines()
                found = [{name: value for name, value in json.loads(line)["values"].items()
                          if name[0] == "f"} for line in lines]
                self.assertEqual(found, recording.orders)

    def test_the_summary_has_the_jvm_the_zone_and_the_loss(self):
        trace = self.trace(legacy.hotspot_chunk())
        summary = self.tine("summary", trace).stdout
        self.assertIn("HotSpot 1.8.0_92-b14 linux-amd64", summary)
        self.assertIn("from 2017-07-14 04:40:00 to 2017-07-14 04:40:01 +02:00", summary)
        self.assertIn("8.00 KiB", summary)
        self.assertEqual(self.sql_value("SELECT count(*) FROM events", trace), 4)

    def test_a_profiler_that_lists_no_threads_still_has_them(self):
        chunk = Chunk([legacy.SAMPLE])
        for thread in (7, 8, 7):
            chunk.add_event(legacy.SAMPLE, 1, [thread, 0])
        self.assertEqual(self.sql("SELECT thread_name, count(*) FROM events GROUP BY 1",
                                  self.trace(chunk)), [("tid 7", 2), ("tid 8", 1)])

    def test_a_large_chunk_is_read_in_parts_and_through_a_mask(self):
        bulky = Type(legacy.APPLICATION, "bulky", [Field("text", legacy.UTF8)])
        chunk = Chunk([*legacy.HOTSPOT_TYPES, bulky])
        for tick in range(600):
            chunk.add_event(bulky, tick, ["x" * 60_000])
            chunk.add_event(legacy.SAMPLE, tick, [1, 0])
        chunk.add_checkpoint(1000, {legacy.THREAD: {1: ["main"]}})
        query = 'SELECT thread_name, count(*) FROM "jdk.ExecutionSample" GROUP BY 1'
        trace = self.trace(chunk)
        self.assertEqual(self.sql(query, trace, "--no-cache"), [("main", 600)])
        self.assertEqual([row["count"] for row in self.objects("summary", trace)], [600, 600])


class NamesTest(LegacyTest):
    def test_a_type_answers_to_its_own_name_and_to_the_later_ones(self):
        trace = self.trace(legacy.hotspot_chunk())
        for name in (legacy.MONITOR.name, "jdk.JavaMonitorEnter", "JavaMonitorEnter"):
            query = f'SELECT event_type, monitorClass, previousOwner, dur FROM "{name}"'
            self.assertEqual(self.sql(query, trace),
                             [(legacy.MONITOR.name, "shop.Cart", "owner", 25_000_000)])
            for words in (["--events", name], ["--filter", f'type = "{name}"']):
                self.assertEqual(self.objects("summary", trace, *words),
                                 [{"type": legacy.MONITOR.name, "count": 1}])

    def test_a_later_name_spans_recordings_of_several_formats(self):
        query = 'SELECT count(*) FROM "jdk.JVMInformation"'
        self.assertEqual(self.sql_value(query, SAMPLE, self.trace(legacy.hotspot_chunk())),
                         self.sql_value(query, SAMPLE) + 1)

    def test_settings_are_split_as_in_later_formats(self):
        rows = self.sql('SELECT settingFor, name, value FROM "jdk.ActiveSetting"',
                        self.trace(legacy.hotspot_chunk()))
        self.assertCountEqual(rows, [(legacy.MONITOR.name, "enabled", "true"),
                                     (legacy.MONITOR.name, "stackTrace", "true"),
                                     (legacy.MONITOR.name, "threshold", "20 ms"),
                                     (legacy.SAMPLE.name, "enabled", "false"),
                                     (legacy.SAMPLE.name, "period", "10 ms")])

    def test_reports_read_hotspot(self):
        [row] = self.report("contention-by-site", self.trace(legacy.hotspot_chunk()))
        self.assertEqual(row[:3], ("shop.Cart.add(int)", 1, 25_000_000))

    def test_reports_read_jrockit(self):
        chunk = legacy.jrockit_chunk()
        trace = self.trace(chunk)
        self.assertEqual(self.report("gc", trace), [(chunk.ts(100), 4, None, 9000, 2000, 300_000)])
        self.assertCountEqual(self.report("system-properties", trace),
                              [("a", "1"), ("db.password", "********")])
        self.assertEqual(self.sql("SELECT objectClass, allocationSize "
                                  'FROM "jdk.ObjectAllocationOutsideTLAB"', trace),
                         [("byte[]", 4096)])
        self.assertEqual(self.sql_value("SELECT start_ts FROM jvms", trace),
                         chunk.ts(0) - 5 * 10**9)

    def test_the_old_corpus_has_its_published_counts_and_samples(self):
        with corpus("jfr/COUNTS.tsv").open() as table:
            rows = [row for row in csv.DictReader(table, delimiter="\t") if row["count"] != "0"]
        names = {row["file"] for row in rows if row["type"].startswith(("http:", "com.oracle.jdk"))}
        self.assertTrue(names)
        for name in sorted(names):
            with self.subTest(name=name):
                trace = corpus(f"jfr/{name}")
                expected = {row["type"]: int(row["count"]) for row in rows if row["file"] == name}
                found = dict(self.sql("SELECT event_type, count(*) FROM events GROUP BY 1", trace))
                self.assertEqual(found, expected)
                samples = sum(count for kind, count in expected.items()
                              if kind.endswith(("/execution_sample", ".ExecutionSample")))
                self.assertEqual(self.sql_value('SELECT count(*) FROM "jdk.ExecutionSample"',
                                                trace), samples)


class DamageTest(LegacyTest):
    def setUp(self):
        super().setUp()
        cap_memory(self)

    def assert_damaged(self, content, cause, events):
        for _ in ("cold", "cached"):
            result = self.tine("sql", "SELECT count(*) FROM events", self.trace(content),
                               "--format", "tsv", status=3)
            self.assertRegex(result.stderr, rf"old.jfr: byte \d+: .*{cause}")
            self.assertEqual(int(result.stdout.split()[-1]), events)

    def test_reading_goes_on_at_the_chunk_after_a_cut_one(self):
        recording = legacy.invent_recording(1)
        first, second, third = recording.chunks
        for length in (1, 9, 16, 100, len(second) // 2):
            trace = self.trace(first + second[:length] + third)
            self.assertEqual(self.sql(EVENTS, trace, status=3),
                             recording.events[0] + recording.events[2])

    def test_a_file_that_joins_formats_is_read_whole(self):
        old, new = bytes(legacy.hotspot_chunk()), (FIXTURES / "chunks.jfr").read_bytes()
        count = "SELECT count(*) FROM events"
        self.assertEqual(self.sql_value(count, self.trace(old + new + old)), 4 + 92 + 4)
        self.assertEqual(self.sql_value(count, self.trace(new + old + new)), 92 + 4 + 92)
        self.assert_damaged(old + old[:8] + bytes(40) + new, "never finished.*; 48 bytes", 4 + 92)

    def test_each_fault_is_named(self):
        whole = bytes(legacy.hotspot_chunk())
        self.assert_damaged(whole + whole[:-1], "cut short inside a chunk's metadata", 4)
        self.assert_damaged(whole + whole[:8] + bytes(40), "never finished", 4)
        chunk = legacy.hotspot_chunk()
        chunk.body += legacy.record(999, b"") + legacy.record(chunk.id_of(legacy.SAMPLE), b"\0")
        self.assert_damaged(chunk, "2 such were lost", 4)
        chunk = legacy.hotspot_chunk()
        chunk.body += bytes(20)
        self.assert_damaged(chunk, "impossible size; 20 bytes", 4)

    def test_a_chain_of_checkpoints_that_loops_ends(self):
        chunk = legacy.hotspot_chunk()
        struct.pack_into(">q", chunk.body, chunk.newest_checkpoint, chunk.newest_checkpoint)
        self.assert_damaged(chunk, "chain of checkpoints breaks", 4)

    def test_pools_that_loop_or_nest_without_end_end(self):
        for classes, status in (({1: [2, 0], 2: [1, 0]}, 0),
                                ({key: [key + 1, 0] for key in range(1, 5000)}, 3)):
            chunk = Chunk()
            chunk.add_event(legacy.MONITOR, 1, [1, 0])
            chunk.add_checkpoint(2, {legacy.CLASS: classes})
            self.assertEqual(self.sql_value("SELECT count(*) FROM events", self.trace(chunk),
                                            status=status), 1)

    def test_structs_nested_past_the_limit_are_refused(self):
        member = Field("leaf", legacy.BOOL)
        for _ in range(17):
            member = Field("inner", legacy.STRUCT, members=[member])
        deep = Chunk([Type(legacy.APPLICATION, "deep", [member])])
        self.assert_damaged(bytes(legacy.hotspot_chunk()) + bytes(deep), "declares too much", 4)

    def test_flipped_bytes_never_crash(self):
        chance = random.Random(1)
        for number in range(300):
            content = bytearray(bytes(chance.choice(
                [legacy.hotspot_chunk(), legacy.jrockit_chunk(), legacy.invent_recording(1, 1)])))
            for _ in range(chance.randint(1, 3)):
                content[chance.randrange(8, len(content))] ^= 1 << chance.randrange(8)
            self.write(f"flipped/{number}.jfr", bytes(content))
        self.assertTrue(self.tine("print", "flipped", status=3).stdout)
