"""The five formats of a result, through `tine sql`."""

import csv
import io
import json
import random
import re
import subprocess
import unicodedata

from harness import SAMPLE, TINE, TineTest
from terminal import Terminal

CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]"
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {}) "


def texts_query(texts):
    raw = (text.encode() if isinstance(text, str) else text for text in texts)
    rows = ", ".join(f"(CAST(x'{text.hex()}' AS TEXT), 1)" for text in raw)
    return f"SELECT column1 AS text, column2 AS one FROM (VALUES {rows})"


def width(line):
    return sum(0 if unicodedata.combining(letter) else
               2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)


class FormatTest(TineTest):
    def output(self, query, form, *words):
        return self.tine("sql", query, SAMPLE, "--format", form, *words).stdout

    def on_terminal(self, query, columns, *words):
        with Terminal(columns) as terminal, subprocess.Popen(
                [TINE, "sql", query, SAMPLE, *words], stdout=terminal.device, env=self.environment):
            return terminal.read_to_end()


class MachineFormatTest(FormatTest):
    def test_numbers_are_raw_and_null_is_not_empty_text(self):
        query = "SELECT -9223372036854775808 AS a, 0.1 AS b, 2.0 AS c, NULL AS d, '' AS e"
        line = '{"a": -9223372036854775808, "b": 0.1, "c": 2.0, "d": null, "e": ""}'
        self.assertEqual(self.output(query, "csv"), 'a,b,c,d,e\n-9223372036854775808,0.1,2.0,,""\n')
        self.assertEqual(self.output(query, "tsv"),
                         "a\tb\tc\td\te\n-9223372036854775808\t0.1\t2.0\t\t\n")
        self.assertEqual(self.output(query, "jsonl"), f"{line}\n")
        self.assertEqual(self.output(query, "json"), f"[\n{line}\n]\n")

    def test_no_rows(self):
        outputs = [self.output("SELECT 1 AS a, 2 AS b WHERE 0", form)
                   for form in ("csv", "tsv", "json", "jsonl", "table")]
        self.assertEqual(outputs, ["a,b\n", "a\tb\n", "[]\n", "", "a  b\n-  -\n"])

    def test_json_keeps_repeated_names_and_has_no_infinity(self):
        self.assertEqual(json.loads(self.output("SELECT 1 AS a, 2 AS a, 9e999 AS a", "json")),
                         [{"a": 1, "a:2": 2, "a:3": None}])

    def test_random_text_reads_back(self):
        chooser = random.Random(1)
        texts = ["x" + "".join(chooser.choices("a ,;\"'\\\t\r\né漢😀", k=chooser.randrange(8)))
                 for _ in range(300)]
        query = texts_query(texts)
        self.assertEqual([row["text"] for row in json.loads(self.output(query, "json"))], texts)
        rows = csv.DictReader(io.StringIO(self.output(query, "csv"), newline=""))
        self.assertEqual([row["text"] for row in rows], texts)
        escapes = {"t": "\t", "r": "\r", "n": "\n", "\\": "\\"}
        cells = [line.split("\t") for line in self.output(query, "tsv").split("\n")[1:-1]]
        self.assertEqual([re.sub(r"\\(.)", lambda found: escapes[found[1]], text)
                          for text, _ in cells], texts)

    def test_random_bytes_give_valid_harmless_output(self):
        chooser = random.Random(2)
        pieces = [b"\0", b"\033[2J", b"\x7f", b"\xc2\x9b", b"\xed\xa0\x80", b"\xf0\x9f", b"\xff",
                  b"\xc0\x80", "\u202e".encode(), b"\xf4\x90\x80\x80", b'"', b"a"]
        query = texts_query(b"".join(chooser.choices(pieces, k=4)) for _ in range(300))
        self.assertEqual(len(json.loads(self.output(query, "json"))), 300)
        for form in ("table", "csv", "tsv", "json", "jsonl"):
            self.assertNotRegex(self.output(query, form), CONTROLS)

    def test_json_loses_nothing(self):
        query = texts_query([b"a\0b\033", b"\xed\xa0\x80", b"\xff"])
        self.assertEqual([row["text"] for row in json.loads(self.output(query, "json"))],
                         ["a\0b\033", "\ud800", "\ufffd"])

    def test_a_return_does_not_reach_a_terminal(self):
        self.assertEqual(self.on_terminal(texts_query(["a\rb"]), 80, "--format", "csv"),
                         'text,one\n"a\\rb",1\n')

    def test_formulas_are_guarded_and_numbers_are_not(self):
        formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\tx", " =1", '"=1"']
        query = texts_query([*formulas, "-5", "a=1"]).replace("AS one", 'AS "=one"')
        header, *rows = csv.reader(io.StringIO(self.output(query, "csv")))
        self.assertEqual(header, ["text", "'=one"])
        self.assertEqual([row[0] for row in rows],
                         [*("'" + text for text in formulas), "-5", "a=1"])
        guarded = [line.startswith("'") for line in self.output(query, "tsv").splitlines()[1:]]
        self.assertEqual(guarded, [True] * len(formulas) + [False, False])

    def test_a_query_that_fails_partway_does_not_look_whole(self):
        query = COUNTING.format(5) + "SELECT abs(-9223372036854775805 - i) FROM n"
        result = self.tine("sql", query, SAMPLE, "--json", status=1)
        self.assertIn("overflow", result.stderr)
        self.assertRaises(ValueError, json.loads, result.stdout)


class TableTest(FormatTest):
    def test_text_is_left_numbers_are_right_and_wide_letters_count_twice(self):
        query = "SELECT '漢字漢' AS text, 5 AS number UNION ALL SELECT 'a' || char(10) || 'b', NULL"
        self.assertEqual(self.output(query, "table").splitlines(),
                         ["text    number", "------  ------", "漢字漢       5", "a", "b"])

    def test_values_have_their_units(self):
        query = 'SELECT ts, heapUsed FROM "jdk.GCHeapSummary" ORDER BY ts LIMIT 1'
        self.assertRegex(self.output(query, "table"),
                         r"\d{4}-\d\d-\d\d [\d:]{8}\.\d{3} +[\d.]+ MiB")

    def test_it_fits_a_terminal_and_cuts_nothing_elsewhere(self):
        texts = ["start" + "漢é" * 60 + "end", "short"]
        self.assertIn(texts[0], self.output(texts_query(texts), "table"))
        for columns in (30, 41, 80):
            lines = self.on_terminal(texts_query(texts), columns).splitlines()
            self.assertEqual({width(line) for line in lines}, {columns})
            self.assertRegex(lines[2], "^start.*….*end +1$")

    def test_ascii(self):
        query = texts_query(["x" * 100, "y"])
        self.assertFalse(self.on_terminal(query, 40).isascii())
        self.assertTrue(self.on_terminal(query, 40, "--ascii").isascii())

    def test_too_many_columns_become_a_list(self):
        columns = ", ".join(f"i * {number} AS column{number}" for number in range(1, 6))
        lines = self.on_terminal(f"{COUNTING.format(2)} SELECT {columns} FROM n", 30).splitlines()
        self.assertEqual(lines[3:8], ["column4  4", "column5  5", "", "column1  2", "column2  4"])

    def test_names_wrap_before_the_table_gives_up(self):
        query = COUNTING.format(2) + 'SELECT i AS "Heap Before GC", i AS "Longest Pause" FROM n'
        self.assertEqual(self.on_terminal(query, 20, "--ascii").splitlines()[:5],
                         ["  Heap  Longest", "Before    Pause", "    GC", "------  -------",
                          "     1        1"])

    def test_a_terminal_gets_a_date_only_for_another_day(self):
        day = 86400 * 10**9
        query = f"SELECT min(ts) AS ts FROM events UNION ALL SELECT min(ts) + {day} FROM events"
        same, other = self.on_terminal(query, 80).splitlines()[2:]
        self.assertRegex(same, r"^ +[\d:.]{12}$")
        self.assertRegex(other, rf"^\d{{4}}-\d\d-\d\d {same.strip()}$")

    def test_late_wide_numbers_are_whole(self):
        query = COUNTING.format(3000) + "SELECT i * i * i FROM n"
        cells = self.on_terminal(query, 80).splitlines()[2:]
        self.assertEqual([int(cell) for cell in cells], [i**3 for i in range(1, 3001)])
