"""`tine summary`, and how `tine report` presents what the reports find."""

import csv
from collections import Counter, defaultdict

from harness import FIXTURES, SAMPLE, TineTest, corpus
from made_up import Chunk

TEXT = "java.lang.String"


def read_table(name):
    with corpus(name).open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


class SummaryTest(TineTest):
    def test_it_tells_what_the_trace_is(self):
        output = self.tine("summary", FIXTURES / "chunks.jfr").stdout
        for pattern in (r"Format +jfr, 3 chunks", r"Events +92", r"test.Numbered +90",
                        r"test.Late +2", r"Span +.*s, from \d{4}-.* to .*"):
            self.assertRegex(output, f"(?m)^{pattern}$")
        self.assertRegex(self.tine("summary", SAMPLE).stdout, r"Producer +OpenJDK .* 25\.")

    def test_machines_get_the_counts_commonest_first(self):
        self.assertEqual(self.tine("summary", "--format", "csv", FIXTURES / "chunks.jfr").stdout,
                         "type,count\ntest.Numbered,90\ntest.Late,2\n")

    def test_it_honours_the_selection(self):
        output = self.tine("summary", "--filter", "number < 7", FIXTURES / "chunks.jfr").stdout
        self.assertRegex(output, r"Events +7 selected of 92\n")
        self.assertNotIn("test.Late", output)

    def test_off_is_told_from_nothing_happened(self):
        chunk = Chunk()
        chunk.declare_event("jdk.ActiveSetting", {"id": "long", "name": TEXT, "value": TEXT})
        settings = {"jdk.ThreadPark": {"enabled": "false"}, "jdk.CPULoad": {},
                    "jdk.JavaMonitorEnter": {"enabled": "true", "threshold": "20 ms"},
                    "jdk.GCPhasePause": {"enabled": "true", "threshold": "0 ms"},
                    "jdk.FileRead": {"enabled": "false"}, "jdk.FileWrite": {"enabled": "true"}}
        for name, values in settings.items():
            chunk.declare_event(name, {})
            for setting in values.items():
                chunk.add_event("jdk.ActiveSetting", 0, 0, chunk.ids[name], *setting)
        chunk.add_event("jdk.FileWrite", 0, 0)
        output = self.tine("summary", self.write("settings.jfr", bytes(chunk))).stdout
        for pattern in (r"Parked threads +off +jdk.ThreadPark#enabled=true",
                        r"Lock contention +none over 20 ms +jdk.JavaMonitorEnter#threshold=0ms",
                        r"GC pauses +none happened",
                        r"CPU load +off, or none +jdk.CPULoad#enabled=true"):
            self.assertRegex(output, f"(?m)^  {pattern}$")
        self.assertNotIn("File I/O", output)

    def test_data_loss_is_told(self):
        chunk = Chunk()
        chunk.declare_event("jdk.DataLoss", {"amount": "long"})
        chunk.add_event("jdk.DataLoss", 0, 0, 1024)
        chunk.add_event("jdk.DataLoss", 1, 0, 2048)
        self.assertIn("the JVM dropped 3.00 KiB",
                      self.tine("summary", self.write("loss.jfr", bytes(chunk))).stdout)

    def test_the_command_line_is_masked_and_made_safe(self):
        chunk = Chunk()
        chunk.declare_event("jdk.JVMInformation", {"jvmArguments": TEXT, "javaArguments": TEXT})
        chunk.add_event("jdk.JVMInformation", 0, 0, "-Xmx1g -Ddb.password=hunter2", "Main \033[2J")
        trace = self.write("secret.jfr", bytes(chunk))
        output = self.tine("summary", trace).stdout
        self.assertIn("-Xmx1g -Ddb.password=********\n", output)
        self.assertIn("Main \\x1b[2J\n", output)
        self.assertIn("hunter2", self.tine("summary", "--show-secrets", trace).stdout)
        self.assertIn("hunter2", self.tine("print", trace).stdout)

    def test_the_corpus_has_its_published_counts(self):
        expected = defaultdict(Counter)
        for row in read_table("jfr/COUNTS.tsv"):
            expected[row["file"]][row["type"]] += int(row["count"])
        names = [row["file"] for row in read_table("jfr/MANIFEST.tsv")
                 if row["format"].startswith(("1.", "2."))]
        self.assertTrue(names)
        for name in names:
            for words in (["--no-cache"], ["--no-cache", "--from", "1900-01-01"]):
                with self.subTest(name=name, words=words):
                    rows = self.objects("summary", corpus(f"jfr/{name}"), *words)
                    self.assertEqual({row["type"]: row["count"] for row in rows}, +expected[name])


class ReportCommandTest(TineTest):
    def test_the_list_has_a_line_for_each_with_its_name_first(self):
        names = [line.split()[0] for line in self.tine("report", "--list").stdout.splitlines()]
        self.assertIn("hot-methods", names)
        self.assertEqual([row["name"] for row in self.objects("report", "--list")], names)

    def test_only_people_get_just_the_top_rows(self):
        self.write("config/tine/reports/top.sql", "-- title: Top\n-- top: 3\n"
                   "SELECT event_id FROM events WHERE event_id <= 10")
        self.assertEqual(len(self.objects("report", "top", SAMPLE)), 10)
        lines = self.tine("report", "top", SAMPLE).stdout.splitlines()
        self.assertEqual(len(lines), 2 + 3 + 1)
        self.assertIn("first 3 of 10 rows", lines[-1])

    def test_an_empty_report_explains_itself_outside_the_data(self):
        for_people = self.tine("report", "file-reads-by-path", SAMPLE)
        for_machines = self.tine("report", "file-reads-by-path", SAMPLE, "--json")
        self.assertIn("jdk.FileRead#enabled=true", for_people.stdout)
        self.assertEqual(for_machines.stdout, "[]\n")
        self.assertEqual(for_machines.stderr, f"tine: {for_people.stdout}")
