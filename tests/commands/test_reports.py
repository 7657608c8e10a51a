"""The reports: their figures, secrets, empty results, and the user's own."""

import gzip
import sys

from harness import FIXTURES, ROOT, SAMPLE, TineTest, corpus

sys.path.insert(0, str(ROOT / "tests/oracle"))
import compare_views  # noqa: E402
import jfr_views  # noqa: E402

WORKLOAD = FIXTURES / "reports.jfr"
JDK_OUTPUT = gzip.decompress((FIXTURES / "reports.expected.txt.gz").read_bytes()).decode()
MASK = "********"


class ReportTest(TineTest):
    def names(self):
        return [line.split()[0] for line in self.tine("report", "--list").stdout.splitlines()]

    def rows(self, name, *arguments):
        return [tuple(row.values()) for row in self.objects("report", name, *arguments)]

    def add_report(self, name, text):
        self.write(f"config/tine/reports/{name}.sql", text)

    def said(self, *arguments, status=0):
        result = self.tine("report", *arguments, status=status)
        return " ".join((result.stdout + result.stderr).split())


class Figures(ReportTest):
    def test_every_view_of_the_jdk_is_listed(self):
        views = {part.partition("\n")[0] for part in JDK_OUTPUT.split("\f")[1:]}
        self.assertEqual(len(views), 79 + len(jfr_views.UNLISTED))
        self.assertEqual(views - set(self.names()), set())

    def test_the_manual_names_every_report(self):
        manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
        self.assertEqual([name for name in self.names() if f"`{name}`" not in manual], [])

    def test_figures_are_the_jdks(self):
        tables = jfr_views.parse_views(JDK_OUTPUT)
        allowed = compare_views.read_explanations("portable")
        self.assertGreater(len(tables), 60)
        for view, table in tables.items():
            with self.subTest(view):
                answer = self.objects("report", view, "--show-secrets", WORKLOAD)
                self.assertEqual(list(compare_views.differences(table, answer, allowed[view])), [])

    def test_every_report_runs_without_its_types(self):
        for name in self.names():
            self.assertTrue(self.said(name, FIXTURES / "chunks.jfr"), name)

    def test_throwables_are_counted_once(self):
        counts = {row[0]: row[2] for row in self.rows("throwables", WORKLOAD)}
        # The workload throws one of each in each of its eight rounds.
        self.assertEqual(counts["java.lang.AssertionError"], 8)
        self.assertEqual(counts["java.lang.NumberFormatException"], 8)

    def test_jvms_are_kept_apart(self):
        both = self.write("both.jfr", SAMPLE.read_bytes() + WORKLOAD.read_bytes())
        for name in ("gc", "safepoints", "jvm-information", "thread-start", "contention-by-thread"):
            with self.subTest(name):
                self.assertCountEqual(self.rows(name, both),
                                      self.rows(name, SAMPLE) + self.rows(name, WORKLOAD))

    def test_machine_formats_have_every_row(self):
        count = self.sql_value('SELECT count(*) FROM "jdk.Compilation"', WORKLOAD)
        self.assertGreater(count, compare_views.ROW_CAP)
        self.assertEqual(len(self.rows("longest-compilations", WORKLOAD)), count)

    def test_people_get_units(self):
        self.assertRegex(self.said("gc-pauses", SAMPLE), "Total Pause Time:? 602 ms")
        self.assertIn("bestOffer(int) 259 42.2%", self.said("hot-methods", SAMPLE))

    def test_allocation_falls_back_on_buffer_events(self):
        shares = self.rows("allocation-by-class", corpus("jfr/jifa-8u372.jfr"))
        self.assertAlmostEqual(sum(share for _, share in shares), 1)

    def test_a_wrong_name_gets_the_nearest(self):
        self.assertIn("did you mean hot-methods?", self.said("hot-method", SAMPLE, status=2))


class Secrets(ReportTest):
    def test_environment(self):
        self.assertEqual(self.rows("environment-variables", WORKLOAD),
                         [("DB_PASSWORD", MASK), ("REGION", "north")])
        self.assertIn("not-a-real-one",
                      self.said("environment-variables", "--show-secrets", WORKLOAD))

    def test_command_line(self):
        [jvm] = self.objects("report", "jvm-information", WORKLOAD)
        self.assertIn(f"-XX:+UseG1GC -Dapi.token={MASK} -Xmx96m", jvm["VM Arguments"])

    def test_no_report_shows_one(self):
        for name in self.names():
            self.assertNotIn("not-a-real", self.said(name, "--format", "csv", WORKLOAD), name)


class Empty(ReportTest):
    def test_not_recorded(self):
        said = self.said("file-reads-by-path", SAMPLE)
        self.assertIn("Not being recorded: jdk.FileRead", said)
        self.assertIn("jdk.FileRead#enabled=true", said)

    def test_nothing_happened(self):
        self.add_report("full", 'SELECT ts FROM "jdk.CodeCacheFull"')
        self.assertIn("Nothing happened", self.said("full", WORKLOAD))

    def test_outside_the_selection(self):
        for narrowing in (["--to", "1s"], ["--filter", "dur > 1h"]):
            self.assertIn("outside the selection",
                          self.said("contention-by-class", *narrowing, SAMPLE))

    def test_a_newer_jdk_is_needed(self):
        self.assertIn("JDK 25", self.said("cpu-time-statistics", FIXTURES / "chunks.jfr"))

    def test_machine_output_stays_clean(self):
        self.assertEqual(self.objects("report", "tlabs", SAMPLE), [])


class UsersOwn(ReportTest):
    def test_it_is_listed_and_run_with_units(self):
        self.add_report("paused", "-- title: All pauses\n-- nanoseconds: paused\n"
                        'SELECT total(dur) + 0 AS paused FROM "jdk.GCPhasePause";\n')
        self.assertIn("paused All pauses", self.said("--list"))
        self.assertIn("602 ms", self.said("paused", SAMPLE))

    def test_it_replaces_a_built_in_one(self):
        self.add_report("gc", "SELECT 7 AS mine")
        self.assertEqual(self.rows("gc", SAMPLE), [(7,)])
        self.assertEqual(self.names().count("gc"), 1)

    def test_its_secrets_are_masked(self):
        self.add_report("keys", "-- secret: v named by k\n"
                        "SELECT 'pin' AS k, 1234 AS v UNION ALL SELECT 'a;b', 5; -- the end")
        self.assertEqual(self.rows("keys", SAMPLE), [("pin", MASK), ("a;b", 5)])

    def test_a_bad_one_is_named_and_harms_no_other(self):
        cases = {
            "key": ("-- title: x\n-- secrets: v\nSELECT 1", "line 2: .*did you mean secret"),
            "top": ("-- top: many\nSELECT 1", "line 1: top takes a number"),
            "bare": ("-- title: x\n", "no query"),
            "bytes": (b"SELECT '\xff'", "not UTF-8"),
            "syntax": ("-- title: x\n\nSELECT FROM events", "line 3: "),
            "column": ("-- bytes: sise\nSELECT 1 AS size", ".*did you mean size"),
            "writes": ("CREATE TABLE t (a)", "line 1: "),
        }
        for name, (text, message) in cases.items():
            self.add_report(name, text)
            self.assertRegex(self.said(name, SAMPLE, status=1), f"{name}.sql: .*{message}")
        self.assertEqual(len(self.rows("gc", SAMPLE)), 8)
        self.assertIn("bare.sql", self.tine("report", "--list").stderr)
