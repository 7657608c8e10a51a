"""--follow, and what a dead JVM leaves. The JVMs are real; $JAVA_HOME names another JDK."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import FIXTURES, HANG_SECONDS, ROOT, SAMPLE, TINE, TineTest

JAVA = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
STATE_AT = 64
NUMBERS = ('SELECT number FROM "test.Tick" UNION ALL SELECT number FROM "test.Late" '
           "ORDER BY number")


def pauses(first, count=1):
    """Each has its number as its time to safepoint."""
    return "".join(f'[{number + 1}.000s][info][safepoint] Safepoint "Cleanup", Time since last: '
                   f"999000000 ns, Reaching safepoint: {number} ns, At safepoint: 1000 ns, "
                   f"Total: {number + 1000} ns\n" for number in range(first, first + count))


class FollowTest(TineTest):
    def setUp(self):
        super().setUp()
        signal.alarm(HANG_SECONDS)
        self.addCleanup(signal.alarm, 0)

    def spawn(self, *command):
        process = self.enterContext(subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def follow(self, *arguments):
        return self.spawn(TINE, "print", "--follow", "--format", "jsonl", *arguments)

    def take(self, follower, count, field):
        return [json.loads(follower.stdout.readline())["values"][field] for _ in range(count)]

    def end(self, follower, status=0):
        """It prints nothing more. Returns what it said."""
        self.assertEqual(follower.stdout.read(), "")
        messages = follower.stderr.read()
        self.assertEqual(follower.wait(), status, messages)
        return messages


class JvmTest(FollowTest):
    @classmethod
    def setUpClass(cls):
        cls.classes = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="tine-test-"))
        subprocess.run(["javac", "-d", cls.classes, ROOT / "tests/java/Counter.java"], check=True)

    def start(self):
        (self.folder / "repository").mkdir()
        self.jvm = self.spawn(JAVA, "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
                              "-Xlog:jfr+startup=off", "-Xlog:gc:file=gc.log:time",
                              "-XX:StartFlightRecording",
                              "-XX:FlightRecorderOptions=repository=repository",
                              "-cp", self.classes, "Counter")
        self.order("tick 10")
        [self.repository] = (self.folder / "repository").iterdir()

    def order(self, line):
        """Returns how many events there have been."""
        print(line, file=self.jvm.stdin, flush=True)
        return int(self.jvm.stdout.readline())

    def test_every_number_comes_once_across_rotations_and_a_late_type(self):
        self.start()
        follower = self.follow("--filter", "number >= 0", self.repository, "gc.log")
        latecomers = self.follow("--filter", "lateness = 1", self.repository)
        self.assertEqual(self.take(follower, 10, "number"), list(range(10)))
        self.assertIn("so far, no event has a field named lateness", latecomers.stderr.readline())
        count = self.order("late 5")
        self.assertEqual(self.take(follower, 5, "number"), list(range(10, count)))
        for line in ("tick 3000", "rotate 2", "tick 100", "rotate 1", "tick 7"):
            last = self.order(line)
        self.assertEqual(self.take(follower, last - count, "number"), list(range(count, last)))
        self.assertGreater(len(list(self.repository.iterdir())), 6)
        final = self.order("tick 4")
        self.jvm.stdin.close()
        self.assertEqual(self.take(follower, 4, "number"), list(range(last, final)))
        self.assertIn("the JVM has ended", self.end(follower))
        self.assertEqual(self.take(latecomers, 5, "number"), list(range(10, count)))
        self.end(latecomers)

    def test_all_that_was_flushed_survives_sigkill(self):
        self.start()
        follower = self.follow("--events", "test.*", min(self.repository.iterdir()))
        for line in ("rotate 1", "late 20", "tick 500"):
            count = self.order(line)
        self.assertEqual(self.take(follower, count, "number"), list(range(count)))
        self.jvm.kill()
        self.assertIn("the JVM has ended", self.end(follower))
        expected = [(number,) for number in range(count)]
        self.assertEqual(self.sql(NUMBERS, self.repository), expected)

        chunk = max(self.repository.iterdir())
        with chunk.open("r+b") as file:
            self.assertNotEqual(file.read(STATE_AT + 1)[STATE_AT], 0)
            file.seek(8)
            file.write(bytes(24))
            file.seek(STATE_AT)
            file.write(b"\xff")
        self.assertEqual(self.sql(NUMBERS, self.repository), expected)
        chunk.rename(chunk.with_suffix(".part"))
        chunk.touch()
        self.assertEqual(self.sql(NUMBERS, self.repository), expected)

    def test_chunks_that_were_deleted_unread_are_damage(self):
        self.start()
        follower = self.follow("--events", "test.Tick", self.repository)
        self.take(follower, 10, "number")
        follower.send_signal(signal.SIGSTOP)
        self.order("rotate 2")
        sorted(self.repository.iterdir())[1].unlink()
        follower.send_signal(signal.SIGCONT)
        self.assertEqual(self.take(follower, 1, "number"), [11])
        self.jvm.kill()
        self.assertIn("deleted their chunks before they were read", self.end(follower, status=3))


class LogTest(FollowTest):
    def setUp(self):
        super().setUp()
        self.log = self.write("gc.log", pauses(0, 3))

    def append(self, text):
        with self.log.open("a") as file:
            file.write(text)

    def assert_next(self, follower, first, count):
        self.assertEqual(self.take(follower, count, "ttsp"),
                         [f"PT0.{number:09d}".rstrip("0").rstrip(".") + "S"
                          for number in range(first, first + count)])

    def interrupt(self, follower):
        follower.send_signal(signal.SIGINT)
        return self.end(follower)

    def test_a_line_waits_for_its_end(self):
        line = pauses(3)
        self.append(line[:-5])
        follower = self.follow("gc.log")
        self.assert_next(follower, 0, 3)
        self.append(line[-5:] + pauses(4)[:-5])
        self.assert_next(follower, 3, 1)
        self.assertEqual(self.interrupt(follower), "")

    def test_rotation_loses_and_repeats_nothing(self):
        for operand in ("gc.log", "."):
            with self.subTest(operand):
                for old in self.folder.glob("gc.log*"):
                    old.unlink()
                self.append(pauses(0, 3))
                follower = self.follow(operand)
                self.assert_next(follower, 0, 3)
                follower.send_signal(signal.SIGSTOP)
                for turn in range(2):
                    self.append(pauses(3 + turn * 2, 2))
                    self.log.rename(f"{self.log}.{turn}")
                self.append(pauses(7, 2))
                follower.send_signal(signal.SIGCONT)
                self.assert_next(follower, 3, 6)
                self.write("gc.log.0.gz", gzip.compress(pauses(0, 5).encode()))
                self.append(pauses(9))
                self.assert_next(follower, 9, 1)
                self.assertIn("rotated or replaced", self.interrupt(follower))

    def test_copy_and_truncate_loses_and_repeats_nothing(self):
        follower = self.follow("gc.log")
        self.assert_next(follower, 0, 3)
        follower.send_signal(signal.SIGSTOP)
        self.append(pauses(3, 2))
        shutil.copy(self.log, f"{self.log}.1")
        self.log.write_text(pauses(5, 9))
        follower.send_signal(signal.SIGCONT)
        self.assert_next(follower, 3, 11)
        os.truncate(self.log, 0)
        self.append(pauses(14))
        self.assert_next(follower, 14, 1)
        self.assertIn("truncated", self.interrupt(follower))

    def test_removal_is_reported_and_ends_it(self):
        follower = self.follow("gc.log")
        self.assert_next(follower, 0, 3)
        self.log.unlink()
        self.assertIn("gc.log: removed", self.end(follower))

    def test_standard_input_is_printed_as_it_comes(self):
        follower = self.follow("-")
        for number in range(3):
            print("application output\n" + pauses(number), end="", file=follower.stdin, flush=True)
            self.assert_next(follower, number, 1)
        follower.stdin.close()
        self.assertEqual(self.end(follower), "")

    def test_a_closed_output_ends_it(self):
        follower = self.follow("gc.log")
        self.assert_next(follower, 0, 3)
        follower.stdout.close()
        self.assertEqual(follower.wait(), 0)


class CommandTest(FollowTest):
    def test_a_source_that_ends_prints_as_without_follow(self):
        inputs = (SAMPLE.read_bytes(), gzip.compress(SAMPLE.read_bytes()),
                  (FIXTURES / "jdk8.log").read_bytes())
        for content in inputs:
            for form in ("json", "csv"):
                with self.subTest(content=content[:4], form=form):
                    words = ("print", "--format", form, "--filter", "dur > 1ms", "-")
                    self.assertEqual(self.tine(*words, "--follow", stdin=content).stdout,
                                     self.tine(*words, stdin=content).stdout)

    def test_a_long_pipe_is_printed_whole_under_a_small_retention(self):
        count = 80000
        result = self.tine("print", "--follow", "--retain", "64kB", "--format", "csv", "-",
                           stdin=pauses(0, count).encode())
        ids = [line.split(",")[0] for line in result.stdout.splitlines()[1:]]
        self.assertEqual(ids, [str(number + 1) for number in range(count)])

    def test_other_commands_answer_at_the_end_and_say_what_was_dropped(self):
        result = self.tine("sql", "SELECT max(ttsp), min(ttsp) > 0 FROM safepoints", "--follow",
                           "--retain", "64kB", "--format", "csv", "-",
                           stdin=pauses(0, 40000).encode())
        self.assertEqual(result.stdout.splitlines()[1], "39999,1")
        self.assertIn("the answer leaves out the oldest", result.stderr)

    def test_a_recording_that_shrinks_is_damage(self):
        feed = self.write("feed.trace", (FIXTURES / "metronome.trace").read_bytes())
        follower = self.follow(feed)
        follower.stdout.readline()
        os.truncate(feed, 100)
        follower.stdout.read()
        self.assertIn("byte 100: the file shrank", self.end(follower, status=3))

    def test_mistakes(self):
        for words, message in ((("index", "--follow"), "cannot follow"),
                               (("print", "--retain", "1GB"), "--retain needs --follow"),
                               (("print", "--follow", "--retain", "5s"), "not a size"),
                               (("print", "--follow", "--filter", "nope > 1"), "no event has")):
            with self.subTest(words):
                self.assertIn(message, self.tine(*words, SAMPLE, status=2).stderr)
        self.assertIn("absent", self.tine("print", "--follow", "absent", status=1).stderr)
        self.assertIn("not a trace", self.tine("print", "--follow", "-", stdin=b"words\n" * 9,
                                               status=1).stderr)
