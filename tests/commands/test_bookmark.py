"""tine bookmark, and the files that it keeps."""

import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import FIXTURES, SAMPLE, TINE, TineTest

TYPES = FIXTURES / "types.jfr"
QUERY = "-- kinds\nSELECT kind\n\n  FROM \"test.Text\"\nWHERE kind REGEXP '^lone\\s' ORDER BY 1"
PARKS = '"jdk.ThreadPark"'


class BookmarkTest(TineTest):
    def add(self, name, *options, status=0):
        return self.tine("bookmark", "add", name, *options, status=status)

    def listed(self):
        return {row["name"]: row for row in self.objects("bookmark", "list")}

    def save(self, name, text):
        return self.write(f"data/tine/bookmarks/{name}.bookmark", text)

    def rows(self, name, *arguments):
        return [tuple(row.values()) for row in self.objects("bookmark", "run", name, *arguments)]

    def test_a_query_is_kept_as_typed_and_runs_until_removed(self):
        self.add("lone", "--sql", QUERY, "--note", "broken text")
        self.assertEqual(self.listed()["lone"]["sql"], QUERY)
        self.assertRegex(self.tine("bookmark", "list").stdout, r"^lone +broken text.*\n$")
        self.assertEqual(self.rows("lone", TYPES), [("lone high",), ("lone low",)])
        self.tine("bookmark", "remove", "lone")
        self.assertEqual(self.listed(), {})
        self.assertIn("no bookmark", self.tine("bookmark", "run", "lone", TYPES, status=1).stderr)

    def test_a_filter_lists_its_events_with_their_fields(self):
        self.add("lone", "--filter", r'kind ~ "^lone\s"')
        found = self.objects("bookmark", "run", "lone", TYPES)
        self.assertEqual([row["kind"] for row in found], ["lone high", "lone low"])
        self.assertEqual(len(self.rows("lone", TYPES, "--filter", "low or hello")), 1)

    def test_the_range_and_types_are_replayed_unless_given_anew(self):
        query = "SELECT count(*) FROM events"
        self.add("late", "--sql", query, "--from", "2s", "--events", "*Park")
        for given, start in ([], "2s"), (["--from", "1s"], "1s"):
            self.assertEqual(self.rows("late", SAMPLE, *given),
                             self.sql(query, SAMPLE, "--from", start, "--events", "*Park"))

    def test_sort_and_columns_are_replayed(self):
        self.save("parks", "tine-bookmark: 1\nname: parks\nfilter: dur > 1ms\nview: events\n"
                  "view.type: jdk.ThreadPark\nview.columns: thread;dur\n"
                  "view.sort: dur\nview.descending: true\n")
        expected = self.sql(f"SELECT thread_name, dur FROM {PARKS} WHERE dur > 1e6 "
                            "ORDER BY dur DESC, event_id", SAMPLE)
        self.assertTrue(expected)
        self.assertEqual(self.rows("parks", SAMPLE), expected)

    def test_grouping_is_replayed(self):
        self.save("parks", "tine-bookmark: 1\nname: parks\nview: events\n"
                  "view.type: jdk.ThreadPark\nview.group: thread\n")
        groups = self.objects("bookmark", "run", "parks", SAMPLE)
        self.assertCountEqual(
            [(row["thread"], row["count"], row["total"], row["max"]) for row in groups],
            self.sql(f"SELECT thread_name, count(*), sum(dur), max(dur) FROM {PARKS} GROUP BY 1",
                     SAMPLE))

    def test_a_sorted_query_and_a_report_are_replayed(self):
        self.save("sorted", "tine-bookmark: 1\nname: sorted\nview.sort: 2\nview.descending: true\n"
                  "sql: VALUES ('a', 2), ('b', 3), ('c', 1)\n")
        self.assertEqual(self.rows("sorted", TYPES), [("b", 3), ("a", 2), ("c", 1)])
        self.save("hot", "tine-bookmark: 1\nname: hot\nview: query\nview.report: hot-methods\n"
                  "filter: thread ~ batch\n")
        self.assertEqual(self.objects("bookmark", "run", "hot", SAMPLE),
                         self.objects("report", "hot-methods", "--filter", "thread~batch", SAMPLE))

    def test_any_name_gets_a_file_of_its_own_in_the_folder(self):
        names = ["../../up", "/etc/x", ".", "a b", "a-b", "A B", "漢字" * 200, "漢字" * 201,
                 "x\x1b[31m", "#1: 100%", "x~"]
        for name in names:
            self.add(name, "--filter", "x")
        self.assertCountEqual(self.listed(), names)
        self.assertEqual([path.parent for path in self.folder.rglob("*") if path.is_file()],
                         [self.folder / "data/tine/bookmarks"] * len(names))
        self.assertNotIn("\x1b", self.tine("bookmark", "list").stdout)

    def test_wrong_requests_save_nothing(self):
        self.add("a", status=2)
        self.add(" ", "--filter", "x", status=2)
        self.add("a", "b", "--filter", "x", status=2)
        self.add("a", "--filter", "x", "--from", "soon", status=2)
        self.assertIn("^", self.add("a", "--sql", "SELECT * FORM events", status=2).stderr)
        self.assertIn("^", self.add("a", "--filter", "dur >", status=2).stderr)
        self.assertEqual(self.listed(), {})

    def test_a_wrong_name_gets_the_nearest(self):
        self.add("slow-parks", "--filter", "x")
        self.assertIn("did you mean slow-parks?",
                      self.tine("bookmark", "remove", "slow-prak", status=1).stderr)

    def test_replacing_needs_force_and_keeps_what_is_unknown(self):
        path = self.save("mailed", "# from Kim\ntine-bookmark: 1\nname: a\nfilter: old\nteam: db\n")
        self.assertIn("--force", self.add("a", "--filter", "new", status=1).stderr)
        self.assertEqual(self.listed()["a"]["filter"], "old")
        self.add("a", "--filter", "new", "--force")
        self.assertEqual(path.read_text(),
                         "# from Kim\ntine-bookmark: 1\nname: a\nfilter: new\nteam: db\n")

    def test_replacing_asks_on_a_terminal(self):
        self.add("a", "--filter", "old")
        for answer, expected in (b"\n", "old"), (b"y\n", "new"):
            keyboard, terminal = pty.openpty()
            os.write(keyboard, answer)
            subprocess.run([TINE, "bookmark", "add", "a", "--filter", "new"], stdin=terminal,
                           stderr=terminal, env=self.environment)
            os.close(terminal)
            os.close(keyboard)
            self.assertEqual(self.listed()["a"]["filter"], expected)

    def test_unreadable_files_are_reported_and_left_alone(self):
        self.add("good", "--filter", "x")
        for content, cause in [(b"tine-bookmark: 2\n{new syntax}\n", "newer"),
                               (b"\xff\xfet\0", "UTF-8"), (b"", "missing"),
                               (b"tine-bookmark: 1\nname: bad\nSELECT 1\n", "line 3"),
                               (b"tine-bookmark: 1\nname: bad\nsql: 1\nsql: 2\n", "twice")]:
            with self.subTest(cause):
                path = self.save("bad", content)
                listing = self.tine("bookmark", "list")
                self.assertIn("good", listing.stdout)
                self.assertRegex(listing.stderr, f"bad.bookmark.*{cause}")
                for words in ["run", "bad", TYPES], ["remove", "bad"], \
                        ["add", "bad", "--force", "--filter", "x"]:
                    self.assertIn(cause, self.tine("bookmark", *words, status=1).stderr)
                self.assertEqual(path.read_bytes(), content)

    def test_editors_habits_change_nothing(self):
        self.add("lone", "--sql", QUERY, "--filter", "high")
        with open(self.listed()["lone"]["path"]) as file:
            text = file.read()
        for variant in text.replace("\n", "\r\n"), "\ufeff" + text, text.replace("\n", " \t\n"), \
                text.rstrip(), text.replace("\n  ", "\n\t"), f"\n{text}\n\n":
            with self.subTest(variant):
                path = self.write("mailed.bookmark", variant)
                self.assertEqual(self.rows(path, TYPES), [("lone high",)])

    def test_runs_at_the_same_time_lose_nothing(self):
        names = [f"name {number % 8}" for number in range(24)]
        with ThreadPoolExecutor(8) as pool:
            results = pool.map(lambda name: self.add(name, "--filter", "x", status=None), names)
            self.assertEqual(sum(result.status == 0 for result in results), 8)
        self.assertEqual(len(self.objects("bookmark", "list")), 8)
