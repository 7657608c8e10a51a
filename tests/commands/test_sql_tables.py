"""The tables and functions of `tine sql`, against what the JDK printed for the fixtures."""

import gzip
import json
import math
import re
from collections import Counter

from harness import FIXTURES, SAMPLE, TineTest

CHUNKS, TYPES = FIXTURES / "chunks.jfr", FIXTURES / "types.jfr"


def jdk_events(trace):
    with gzip.open(trace.with_suffix(".expected.json.gz")) as file:
        return json.load(file)["recording"]["events"]


def jdk_values(trace, type_name):
    return [event["values"] for event in jdk_events(trace) if event["type"] == type_name]


def jdk_frames(values):
    return [(frame["method"]["type"]["name"].replace("/", "."), frame["method"]["name"],
             frame["lineNumber"], frame["type"]) for frame in values["stackTrace"]["frames"]]


class TablesTest(TineTest):
    def test_counts_by_type(self):
        expected = Counter(event["type"] for event in jdk_events(TYPES) + jdk_events(CHUNKS))
        for query in ("SELECT event_type, count(*) FROM events GROUP BY 1",
                      "SELECT name, count FROM event_types WHERE count > 0"):
            self.assertEqual(dict(self.sql(query, TYPES, CHUNKS)), expected)

    def test_numbers_keep_their_64_bits(self):
        expected = [(int(values["booleanValue"]), values["unsignedInt"], values["unsignedLong"])
                    for values in jdk_values(TYPES, "test.Integers")]
        rows = self.sql('SELECT +booleanValue, unsignedInt, unsignedLong FROM "test.Integers"',
                        TYPES)
        self.assertCountEqual([(flag, small, large % 2**64) for flag, small, large in rows],
                              expected)

    def test_percentiles_of_more_values_than_memory_holds(self):
        count = 2**21 + 1000  # the last is a real, and comes after the first run is in its file
        self.assertEqual(self.sql(f"""
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
            SELECT percentile(-i, 25), percentile(iif(i = {count}, 0.5, i), 50) FROM n""", TYPES),
                         [(-count + count // 4 - 1, count // 2 - 1)])

    def test_a_bare_end_time_is_sought_and_means_the_same(self):
        query = """SELECT (SELECT count(*) FROM events WHERE ts < p.ts AND {} > p.ts)
                   FROM events p ORDER BY event_id LIMIT 300"""
        counts = self.sql(query.format("ts + dur"), SAMPLE)
        self.assertEqual(counts, self.sql(query.format("0 + ts + dur"), SAMPLE))
        self.assertGreater(max(counts), (0,))
        shadowed = """SELECT (SELECT count(*) FROM (SELECT 1 AS ts, 2 AS dur) WHERE ts + dur = 3)
                      FROM events LIMIT 1"""
        self.assertEqual(self.sql_value(shadowed, SAMPLE), 1)

    def test_events_without_times_have_a_null_ts(self):
        advice = self.write("run.ca", "Ldemo/A; <clinit> ()V 1 -1\nLdemo/A; run ()V 3 2\n")
        self.assertEqual(self.sql("SELECT DISTINCT ts, end_ts FROM events", advice), [(None, None)])

    def test_spans_are_nanoseconds(self):
        rows = self.sql('SELECT spanNanos, spanMicros, spanMillis, spanSeconds FROM "test.Times"',
                        TYPES)
        self.assertIn((1, 10**3, 10**6, 10**9), rows)

    def test_nested_fields_are_hidden_until_named(self):
        thread = jdk_values(TYPES, "test.Case")[0]["eventThread"]
        [row] = self.objects("sql", 'SELECT *, "eventThread.group.parent.name" AS outer_group'
                             ' FROM "test.Case_2"', TYPES)
        self.assertEqual(row["outer_group"], thread["group"]["parent"]["name"])
        self.assertEqual((row["thread_name"], row["spelling"]), (thread["javaName"], "mixed"))
        self.assertEqual([name for name in row if "." in name], [])

    def test_clashing_names_take_a_suffix(self):
        self.assertEqual(self.sql('SELECT ts_2, dur_2, value, Value_2, "select" FROM Names', TYPES),
                         [(1, 2, 3, 4, "keyword")])

    def test_frames_and_stack_functions(self):
        frames = jdk_frames(jdk_values(CHUNKS, "test.Late")[0])
        stack = self.sql_value('SELECT stack_id FROM "test.Late" ORDER BY event_id LIMIT 1', CHUNKS)
        for condition in (f"stack_id = {stack}", f"+stack_id = {stack}"):
            self.assertEqual(self.sql("SELECT class, method, line, frame_type FROM frames"
                                      f" WHERE {condition} ORDER BY depth", CHUNKS), frames)
        lines = [f"{name}.{method}:{line}" for name, method, line, _ in frames]
        self.assertEqual(
            self.sql(f"SELECT stack_text({stack}), stack_text({stack}, 1), top_frame({stack}),"
                     f" top_method({stack}), top_frame(NULL), top_frame(-1)", CHUNKS),
            [("\n".join(lines), lines[0], lines[0], "ChunksFixture.emitLate(int)", None, None)])

    def test_the_application_frame_skips_the_jdk(self):
        rows = self.sql('SELECT DISTINCT stack_text(stack_id), app_frame(stack_id)'
                        ' FROM "jdk.ThreadPark"', SAMPLE)
        self.assertTrue(any(frame for _, frame in rows))
        for text, frame in rows:
            ours = (line for line in text.split("\n") if not re.match(r"(java|jdk|sun)\.", line))
            self.assertEqual(frame, next(ours, None))

    def test_threads_and_jvms_join_across_traces(self):
        expected = Counter((event["values"]["eventThread"]["javaThreadId"], number)
                           for number, trace in enumerate((TYPES, CHUNKS), 1)
                           for event in jdk_events(trace))
        rows = self.sql("SELECT java_id, t.id, count(*) FROM events e JOIN feedlets f ON f.id ="
                        " feedlet_id JOIN traces t ON t.id = f.trace_id JOIN jvms j ON j.id ="
                        " e.jvm_id GROUP BY 1, 2", TYPES, CHUNKS)
        self.assertEqual({(thread, trace): count for thread, trace, count in rows}, expected)

    def test_computed_tables_join_as_plain_ones_do(self):
        for table, condition in (("event_types", "b.category = a.category"),
                                 ("event_types", "b.count BETWEEN a.count - 3 AND a.count"),
                                 ("gc_pauses", "b.ts > a.ts AND b.ts <= a.ts + 2e9"),
                                 ("gc_pauses", "b.name = a.name AND b.ts < a.ts")):
            join = f"SELECT count(*) FROM {{0}} a CROSS JOIN {{0}} b ON {condition}"
            plain = f"WITH copy AS MATERIALIZED (SELECT * FROM {table}) {join.format('copy')}"
            expected = self.sql_value(plain, SAMPLE)
            self.assertGreater(expected, 0)
            self.assertEqual(self.sql_value(join.format(table), SAMPLE), expected)

    def test_the_selection_narrows_every_table(self):
        times = [ts for ts, in self.sql(
            "SELECT ts - (SELECT start_ts FROM traces) FROM ThreadPark WHERE dur > 50e6", SAMPLE)]
        expected = sum(5e9 <= ts < 9e9 for ts in times)
        self.assertGreater(expected, 0)
        self.assertEqual(
            self.sql("SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM ThreadPark),"
                     " (SELECT sum(count) FROM event_types)", SAMPLE, "--from=5s", "--to=9s",
                     "--events=ThreadPark", "--filter=dur > 50ms"), [(expected,) * 3])


class FunctionsTest(TineTest):
    def test_percentile_is_the_nearest_rank(self):
        spans = sorted(dur for dur, in self.sql("SELECT dur FROM ThreadPark", SAMPLE))
        for percent in (0, 25, 50, 99, 100):
            query = f"SELECT percentile(dur, {percent}) FROM ThreadPark"
            self.assertEqual(self.sql_value(query, SAMPLE),
                             spans[max(math.ceil(percent * len(spans) / 100), 1) - 1])
        self.assertEqual(self.sql("SELECT percentile(column1, 50), percentile(NULL, 50)"
                                  " FROM (VALUES (7), (-2), (-0.5), (NULL))", TYPES),
                         [(-0.5, None)])

    def test_regexp(self):
        self.assertEqual(self.sql(r"SELECT 'xé1' REGEXP '^..\d$', 'a' REGEXP 'A', NULL REGEXP 'a'",
                                  TYPES), [(1, 0, None)])

    def test_regexp_on_a_column(self):
        names = [name for name, in self.sql("SELECT thread_name FROM events", SAMPLE)]
        query = "SELECT count(*) FROM events WHERE thread_name REGEXP "
        self.assertEqual(self.sql_value(query + "'^http.*[2-4]$'", SAMPLE),
                         sum(bool(re.search("^http.*[2-4]$", name or "")) for name in names))
        self.assertIn("parenthesis", self.tine("sql", query + "'('", SAMPLE, status=1).stderr)

    def test_bad_arguments_are_errors(self):
        for call, words in (("'a' REGEXP '('", "parenthesis"), ("percentile(1, 101)", "0 to 100"),
                            ("percentile('x', 1)", "numbers"), ("top_frame('x')", "stack_id")):
            self.assertIn(words, self.tine("sql", f"SELECT {call}", TYPES, status=1).stderr)

    def test_aggregates_keep_their_units(self):
        output = self.tine("sql", "SELECT max(dur), sum(dur) AS busy, max(dur) / 1 AS raw"
                           " FROM ThreadPark", SAMPLE).stdout
        self.assertRegex(output.splitlines()[-1], r"\d m?s +\d.*s +\d+$")

    def test_a_compared_sum_keeps_its_name(self):
        column = "0 < e.ts + e.dur"
        self.assertEqual(self.objects("sql", f"SELECT {column} FROM Names e", TYPES), [{column: 1}])


class MistakesTest(TineTest):
    def refusal(self, query):
        result = self.tine("sql", query, SAMPLE, status=None)
        self.assertIn(result.status, (1, 2), query)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_the_place_and_the_nearest_name(self):
        for query, marked, remedy in (
                ("SELECT 1 FROM evnts", "evnts", "events"),
                ("SELECT 1 FROM jdk.ThreadPark", "jdk.ThreadPark", '"jdk.ThreadPark"'),
                ('SELECT "durr" FROM events', '"durr"', "dur"),
                ("SELECT heapSpace.start FROM GCHeapSummary", "heapSpace.start",
                 '"heapSpace.start"'),
                ("SELECT top_fram(1)", "top_fram", "top_frame"),
                ("SELECT * FORM events", "FORM", "FROM")):
            message, text, carets = self.refusal(query).splitlines()[:3]
            self.assertTrue(message.endswith(f"did you mean {remedy}?"), message)
            self.assertEqual(text[carets.index("^"):len(carets)], marked)

    def test_a_table_can_be_asked_for_its_columns(self):
        for table in ("events", "safepoints", "frames", "jdk.ThreadPark"):
            [row] = self.objects("sql", f'SELECT * FROM "{table}" LIMIT 1', SAMPLE)
            self.assertEqual(self.sql(f"SELECT name FROM pragma_table_info('{table}')", SAMPLE),
                             [(name,) for name in row])

    def test_nothing_but_one_query_runs(self):
        for query in ("CREATE TABLE t(a)", "WITH a AS (SELECT 1) DELETE FROM events",
                      "ATTACH 'new.db' AS a", "VACUUM INTO 'new.db'", "PRAGMA temp_store = 2",
                      "EXPLAIN PRAGMA temp_store = 2", "SELECT * FROM pragma_database_list",
                      "SELECT load_extension('x')", "SELECT fts3_tokenizer('simple')",
                      "SELECT 1; SELECT 2", "BEGIN", "", "/* nothing */"):
            self.refusal(query)
        self.assertFalse((self.folder / "new.db").exists())
        self.assertEqual(self.sql_value("SELECT ';'; -- done", SAMPLE), ";")
