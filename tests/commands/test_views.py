"""--view and --set, the tables of views, and bookmarks of them."""

import base64
import os
import re
import shlex
import subprocess

from harness import FIXTURES, HANG_SECONDS, SAMPLE, TINE, TineTest
from terminal import Terminal


class Tables(TineTest):
    def table(self, view, *settings, more=(SAMPLE,)):
        state = [word for setting in settings for word in ("--set", setting)]
        return self.objects("--view", view, *state, *more)

    def test_threads_count_what_sql_counts(self):
        rows = self.table("threads", "order=events")
        self.assertEqual(sum(row["events"] for row in rows),
                         self.sql_value("SELECT count(*) FROM events", SAMPLE))
        self.assertEqual(len([row for row in rows if row["pool"] == "http-exec"]), 8)

    def test_methods_and_sites_add_up_to_the_samples(self):
        total = self.sql_value("SELECT sum(weight) FROM samples WHERE kind = 'alloc'", SAMPLE)
        self.assertEqual(sum(row["self"] for row in self.table("flame", "kind=alloc")), total)
        self.assertEqual(sum(row["Bytes"] for row in self.table("memory", "list=sites")), total)

    def test_a_choice_may_differ_in_case_and_punctuation(self):
        times = [row["io"] for row in self.table("threads", "order=io") if row["pool"] is None]
        self.assertEqual(times, sorted(times, reverse=True))
        self.assertEqual(self.table("threads", "order=io"), self.table("threads", "order=I/O"))

    def test_calls(self):
        rows = self.table("flame", "pane=calls", "method=OrderService$Pricing.bestOffer")
        self.assertIn(("caller", "OrderService.showProduct"),
                      [(row["side"], row["method"]) for row in rows])

    def test_pauses_by_operation_and_the_threads_before_one(self):
        log = (FIXTURES / "jdk8.log",)
        pauses = self.table("safepoints", more=log)
        self.assertEqual([row["total"] for row in pauses], [11_000_000, 300_000_000])
        operations = self.table("safepoints", "pane=operations", more=log)
        self.assertEqual(sum(row["total"] for row in operations), 311_000_000)
        self.assertEqual([row["thread_name"] for row in self.table("safepoints", "pane=Last seen")],
                         [row["Thread"] for row in self.objects("report", "safepoint-threads",
                                                                SAMPLE)])

    def test_overview_is_the_findings(self):
        self.assertEqual(self.table("overview"), self.objects("findings", SAMPLE))

    def test_chosen_threads(self):
        main = self.sql_value("SELECT id FROM feedlets WHERE name = 'main'", SAMPLE)
        self.assertEqual({row["thread"] for row in self.table("events", f"threads={main}")},
                         {"main"})

    def test_a_bookmark_runs_as_its_view_without_another_traces_state(self):
        path = self.write("hot.bookmark", "tine-bookmark: 1\nname: hot\nview: memory\n"
                          "view.list: classes\nview.jvm: 7\nview.row: 99\n")
        self.assertEqual(self.objects("bookmark", "run", path, SAMPLE),
                         self.table("memory", "list=classes"))

    def test_mistakes(self):
        for words, message in (("--view flames", "expected one of overview"),
                               ("--set kind=cpu", "needs --view"),
                               ("--view flame --set kind=aloc", "did you mean alloc?"),
                               ("--view flame --set knd=cpu", "did you mean kind?"),
                               ("--view flame --set lines=yes", "true or false"),
                               ("--view safepoints --set jvm=one", "whole number"),
                               ("--view query", "--set sql="),
                               ("--view timeline --set cover=comparison", "needs --from"),
                               ("--view flame --set cpu", "KEY=VALUE"),
                               ("--view events --set threads=9-3", "rising ids"),
                               ("--view events --set threads=99999", "rising ids")):
            self.assertIn(message, self.tine(*words.split(), SAMPLE, status=2).stderr)


class CommandLine(TineTest):
    def copied_line(self, arguments, awaited):
        self.tine("index", SAMPLE)  # or the key could come before the range is applied
        with Terminal(120) as terminal:
            process = subprocess.Popen(
                [TINE, *arguments], stdin=terminal.device, stdout=terminal.device,
                env={**self.environment, "TERM": "xterm-256color"})
            terminal.read_until(awaited)
            os.write(terminal.screen, b"$")
            terminal.read_until("Copied")
            os.write(terminal.screen, b"qq")
            output = terminal.read_to_end()
            self.assertEqual(process.wait(HANG_SECONDS), 0)
        [encoded] = re.findall(r"\x1b\]52;c;([\w+/=]+)", output)
        return shlex.split(base64.b64decode(encoded).decode())

    def test_the_copied_line_opens_the_view_and_copies_itself(self):
        asked = ["--view", "flame", "--from", "2s", "--to", "19.5s", "--events", "jdk.*",
                 "--filter", 'thread ~ "^http-"', "--timezone", "UTC",
                 "--set", "pane=Methods", "--set", "kind=alloc"]
        line = self.copied_line([*asked, SAMPLE], "bestOffer")
        self.assertEqual(line, ["tine", str(SAMPLE), *asked])
