"""The command line: help, options, mistakes, exit statuses, and what happens around the output."""

import re
import resource
import subprocess

from harness import FIXTURES, HANG_SECONDS, ROOT, SAMPLE, TINE, TineTest
from terminal import Terminal

COMMANDS = ("summary", "print", "sql", "report", "index", "bookmark")


class HelpTest(TineTest):
    def test_version(self):
        self.assertRegex(self.tine("--version").stdout, r"\Atine \d+\.\d+\.\d+\n\Z")

    def test_every_command_is_listed_and_has_help_that_fits(self):
        overall = self.tine("--help").stdout
        self.assertEqual(self.tine("-h").stdout, overall)
        for command in COMMANDS:
            self.assertRegex(overall, rf"(?m)^  {command} ")
            own = self.tine(command, "--help").stdout
            self.assertTrue(own.startswith(f"Usage: tine {command} "))
            self.assertIn("--events", own)
            self.assertEqual("--stack-depth" in own, command == "print")
            self.assertLessEqual(max(map(len, (own + overall).splitlines())), 80)

    def test_the_manual_names_every_option(self):
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        for command in COMMANDS:
            for option in re.findall(r"(?m)^  (--[a-z-]+)", self.tine(command, "--help").stdout):
                self.assertIn(option, manual)


class OptionTest(TineTest):
    def test_options_stand_anywhere(self):
        expected = self.tine("summary", "--from", "-10s", "--format", "csv", SAMPLE).stdout
        for words in (["summary", SAMPLE, "--from", "-10s", "--format", "csv"],
                      ["--from=-10s", "--format=csv", "summary", SAMPLE],
                      ["--format", "json", SAMPLE, "--from", "-10s", "--format", "csv"]):
            self.assertEqual(self.tine(*words).stdout, expected)

    def test_a_double_dash_ends_the_options(self):
        self.write("--odd", SAMPLE.read_bytes())
        self.assertIn("Trace      --odd\n", self.tine("summary", "--", "--odd").stdout)

    def test_a_query_may_start_with_a_comment(self):
        self.assertEqual(self.sql_value("-- one = 1\nSELECT 1", SAMPLE), 1)

    def test_repeated_events_add_up_and_repeated_filters_narrow(self):
        rows = self.objects("summary", SAMPLE, "--events", "Request", "--events", "SystemGC")
        self.assertEqual([row["type"] for row in rows], ["shop.Request", "jdk.SystemGC"])
        rows = self.objects("summary", SAMPLE, "--filter", "type ~ Park or type ~ Sleep",
                            "--filter", "type ~ Sleep or type ~ Socket")
        self.assertEqual([row["type"] for row in rows], ["jdk.ThreadSleep"])

    def test_a_trace_alone_prints_the_summary_into_a_pipe(self):
        self.assertEqual(self.tine(SAMPLE).stdout, self.tine("summary", SAMPLE).stdout)


class MistakeTest(TineTest):
    def assert_mistake(self, words, wrong, suggestion=None):
        result = self.tine(*words, status=2)
        self.assertEqual(result.stdout, "")
        message, text, carets = result.stderr.splitlines()
        self.assertTrue(text[carets.index("^"):].startswith(wrong), result.stderr)
        if suggestion:
            self.assertIn(f"did you mean {suggestion}?", message)

    def test_each_has_a_caret_and_the_nearest_name(self):
        self.assert_mistake(["sumary", SAMPLE], "sumary", "summary")
        self.assert_mistake(["frobnicate", SAMPLE], "frobnicate")
        self.assert_mistake(["print", "--evnts", "x", SAMPLE], "--evnts", "--events")
        self.assert_mistake(["print", "--format", "cvs", SAMPLE], "cvs", "csv")
        self.assert_mistake(["print", "--from", "soon", SAMPLE], "soon")
        self.assert_mistake(["print", "--timezone", "Mars/Base", SAMPLE], "Mars/Base")
        self.assert_mistake(["print", "--stack-depth", "-1", SAMPLE], "-1")
        self.assert_mistake(["print", "--filter", "dur > 1ms and thred = x", SAMPLE], "thred",
                            "thread")
        self.assert_mistake(["sql", "SELECT ts,\n\tthread_nme FROM events", SAMPLE], "thread_nme",
                            "thread_name")
        self.assert_mistake(["report", "hot-method", SAMPLE], "hot-method", "hot-methods")

    def test_a_long_line_is_cut_around_the_caret(self):
        query = f"SELECT {'ts, ' * 100}nothing{', ts' * 100} FROM events"
        self.assert_mistake(["sql", query, SAMPLE], "nothing")
        lines = self.tine("sql", query, SAMPLE, status=2).stderr.splitlines()
        self.assertLessEqual(len(lines[1]), 80)

    def test_help_is_a_command_too(self):
        self.assertEqual(self.tine("help").stdout, self.tine("--help").stdout)
        self.assertRegex(self.tine("help", "export").stdout, "--format FORMAT +collapsed")

    def test_other_wrong_usage_takes_one_line(self):
        for words in (["summary"], ["sql"], ["sql", "SELECT 1"], ["report"],
                      ["print", SAMPLE, "--from"], ["print", "--no-cache=yes", SAMPLE],
                      ["summary", "--stack-depth", "3", SAMPLE], ["print", "--events", ",", SAMPLE],
                      ["print", "--json", "--format", "csv", SAMPLE],
                      ["print", "--from", "2s", "--to", "1s", SAMPLE]):
            result = self.tine(*words, status=2)
            self.assertEqual(result.stdout, "")
            self.assertRegex(result.stderr, r"\Atine: .+\n\Z")

    def test_a_pattern_that_matches_nothing_is_told(self):
        result = self.tine("print", "--events", "SystemGC,ThreadPrak", SAMPLE)
        self.assertIn("jdk.SystemGC {", result.stdout)
        self.assertRegex(result.stderr, r"\A.*ThreadPrak; did you mean jdk.ThreadPark\?\n\Z")

    def test_messages_carry_no_control_sequence(self):
        for words in (["summary", "\033[31m\n.jfr"], ["--\033[31m"],
                      ["print", "--events", "\033[31m", SAMPLE],
                      ["sql", "SELECT \033[31m", SAMPLE]):
            stderr = self.tine(*words, status=None).stderr
            self.assertIn("\\x1b", stderr)
            self.assertNotIn("\033", stderr)


class OutputTest(TineTest):
    def start(self, *words, **choices):
        return self.enterContext(subprocess.Popen([TINE, *words], env=self.environment,
                                                  stderr=subprocess.PIPE, **choices))

    def test_a_closed_pipe_ends_endless_work_quietly(self):
        endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
        for words in (["print", "--json"], ["sql", endless], ["sql", endless, "--format", "json"]):
            process = self.start(*words, SAMPLE, stdout=subprocess.PIPE)
            process.stdout.read(1)
            process.stdout.close()
            self.assertEqual(process.wait(HANG_SECONDS), 0)
            self.assertEqual(process.stderr.read(), b"")

    def test_a_failed_write_is_an_error(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.tine("index", SAMPLE)
        for words in (["--help"], ["summary", SAMPLE], ["print", SAMPLE]):
            with open(self.folder / "output", "wb") as output:
                process = self.start(*words, stdout=output, preexec_fn=limit_files)
            self.assertEqual(process.wait(HANG_SECONDS), 1)
            self.assertIn(b"cannot write to standard output", process.stderr.read())

    def test_long_work_shows_progress_on_a_terminal_and_then_erases_it(self):
        with Terminal() as terminal:
            process = self.enterContext(subprocess.Popen(
                [TINE, "summary", "-"], env={**self.environment, "TERM": "xterm"},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal.device))
            terminal.read_until("Indexing")
            stdout, _ = process.communicate((FIXTURES / "chunks.jfr").read_bytes(), HANG_SECONDS)
            self.assertIn(b"test.Numbered", stdout)
            self.assertTrue(terminal.read_to_end().endswith("\r\033[K"))
