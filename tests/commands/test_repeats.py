"""Chunks that are in several files count once."""

import shutil

import legacy
import logs
from harness import SAMPLE, TineTest
from made_up import DURATION, START, Chunk

VALUES = "SELECT n FROM Value ORDER BY n"


def chunk(number, values=None, padding=0):
    made = Chunk(start=START + number * DURATION)
    made.declare_event("Value", {"n": "long"})
    made.declare_event("Padding", {"text": "java.lang.String"})
    for _ in range(padding):
        made.add_event("Padding", 0, 0, "x" * 100_000)
    for value in values or [number]:
        made.add_event("Value", 0, 0, value)
    return bytes(made)


class RepeatTest(TineTest):
    def assert_values(self, expected, *traces):
        for _ in ("cold", "cached"):
            self.assertEqual([n for (n,) in self.sql(VALUES, *traces)], expected)
            self.assertEqual(self.sql_value("SELECT count(*) FROM Value", *traces), len(expected))
            self.assertIn(f"\nValue\t{len(expected)}\n",
                          self.tine("summary", "--format", "tsv", *traces).stdout)

    def test_a_recording_given_twice_answers_as_it_does_once(self):
        for trace in (SAMPLE, self.write("old.jfr", bytes(legacy.invent_recording(1)))):
            for words in (["sql", "SELECT count(*), sum(dur) FROM events"],
                          ["report", "events-by-count"], ["export", "--format", "collapsed"]):
                twice = self.tine(*words, trace, trace)
                self.assertEqual(twice.stdout, self.tine(*words, trace).stdout)
                self.assertRegex(twice.stderr, r"in another file too, and \w+ events count once")

    def test_dumps_that_share_chunks_as_operands_in_a_folder_and_in_a_bundle(self):
        dumps = [self.write("dumps/1.jfr", chunk(1) + chunk(2) + chunk(3)),
                 self.write("dumps/2.jfr", chunk(2) + chunk(3) + chunk(4))]
        bundle = shutil.make_archive(self.folder / "bundle", "gztar", self.folder / "dumps")
        for traces in (dumps, ["dumps"], [bundle], ["dumps", bundle]):
            self.assert_values([1, 2, 3, 4], *traces)
        self.assertEqual(self.tine("index", "dumps").stderr, "tine: dumps: 2 chunks are in another "
                         "file too, and their events count once\n")
        self.assertEqual([row["events"] for row in self.objects("index", *dumps)], [3, 1])
        self.assert_values([2, 3, 4], dumps[1])

    def test_the_fullest_copy_counts_wherever_it_comes(self):
        early = self.write("early.jfr", chunk(1, [1], padding=1))
        late = self.write("late.jfr", chunk(1, [1, 2], padding=1))
        self.assert_values([1, 2], early, late)
        self.assert_values([1, 2], late, early)

    def test_types_that_a_partial_index_only_counts(self):
        large = self.write("large.jfr", chunk(1, padding=90))
        self.assertEqual(self.tine("summary", "--format", "tsv", large, large).stdout.split()[2:],
                         ["Padding", "90", "Value", "1"])

    def test_the_copy_of_a_log_without_dates_adds_no_jvm(self):
        log = self.write("gc.log", logs.text(logs.unified(logs.safepoints(1, 20))))
        self.assertEqual(self.sql_value("SELECT count(*) FROM jvms", log, log, log), 1)
        self.assertNotIn("clocks", self.tine("summary", log, log).stderr)

    def test_chunks_that_only_start_alike_all_count(self):
        self.assert_values([1, 2], self.write("1.jfr", chunk(1, [1])),
                           self.write("2.jfr", chunk(1, [2])))

    def test_copies_within_one_file_all_count_as_for_the_jdk(self):
        trace = self.write("joined.jfr", chunk(1) * 3)
        self.assert_values([1, 1, 1], trace)
        self.assert_values([1, 1, 1], trace, trace)
        self.assertEqual(self.tine("index", trace).stderr, "")
