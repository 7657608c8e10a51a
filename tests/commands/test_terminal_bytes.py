"""What the viewer sends to a terminal, byte for byte, and how the program ends when output does."""

import os
import random
import re
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

from harness import HANG_SECONDS, SAMPLE, TINE, TineTest
from terminal import Terminal

QUIET_SECONDS = 0.25
MOUSE_ON, MOUSE_OFF = b"\x1b[?1002h", b"\x1b[?1002l"
LEAVE_SCREEN = b"\x1b[?1049l"
MORE_TERMINALS = r"""
sixteen, colors#16, use=xterm-256color,
direct, RGB, colors#0x1000000, setab=\E[49m,
    setaf=\E[38;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%dm, use=xterm-256color,
"""


class BytesTest(TineTest):
    def start(self, *options, **variables):
        self.terminal = self.enterContext(Terminal())
        device = self.terminal.device
        self.modes = termios.tcgetattr(device)
        self.process = self.enterContext(subprocess.Popen(
            [TINE, SAMPLE, *options], stdin=device, stdout=device, stderr=subprocess.PIPE,
            env={**self.environment, "TERM": "xterm-256color", **variables}, process_group=0))
        self.addCleanup(self.process.kill)
        return self.press("", "6,189 events")

    def press(self, keys, awaited):
        self.terminal.received = b""
        os.write(self.terminal.screen, keys.encode())
        self.terminal.read_until(awaited)
        return self.terminal.received

    def whole_run(self, *options, **variables):
        sent = self.start(*options, **variables) + self.press("2", "payment-gateway")
        sent += self.press("\x03", "\x1b[?2004l")
        self.assertEqual(self.process.wait(HANG_SECONDS), 0)
        return sent

    def switches(self):
        """How often the viewer's threads have stopped running; None while one of them runs."""
        counts = []
        for path in Path(f"/proc/{self.process.pid}/task").glob("*/status"):
            with suppress(OSError):  # the thread has just ended
                status = path.read_text()
                if "State:\tS" not in status:
                    return None
                counts += re.findall(r"switches:\s*(\d+)", status)
        return counts

    def wait_until_idle(self):
        """Fails for a viewer that wakes, let alone writes, every QUIET_SECONDS or more often."""
        deadline = time.monotonic() + HANG_SECONDS
        while True:
            self.assertLess(time.monotonic(), deadline, "the viewer never came to rest")
            before = self.switches()
            if select.select([self.terminal.screen], [], [], QUIET_SECONDS if before else 0)[0]:
                self.terminal.read_more()
            elif before and before == self.switches():
                return

    def cost(self, keys):
        self.press(keys, "\x1b")
        self.wait_until_idle()
        return len(self.terminal.received)

    def test_colours_follow_the_terminal(self):
        forms = {"true": rb"38;2;\d+;\d+;\d+m", "256": rb"38;5;\d+m", "bright": rb"\[9[0-7]m",
                 "basic": rb"\[3[0-7]m"}
        self.write("more.ti", MORE_TERMINALS)
        subprocess.run(["tic", "-xo", ".terminfo", "more.ti"], cwd=self.folder, check=True,
                       capture_output=True)
        for variables, expected in [({"COLORTERM": "truecolor"}, {"true"}),
                                    ({"COLORTERM": "24bit", "TERM": "unheard-of"}, {"true"}),
                                    ({"TERM": "direct"}, {"true"}),
                                    ({}, {"256"}),
                                    ({"TERM": "sixteen"}, {"bright", "basic"}),
                                    ({"TERM": "xterm", "COLORTERM": "truecolor"}, {"basic"}),
                                    ({"NO_COLOR": "1", "COLORTERM": "truecolor"}, set()),
                                    ({"TERM": "vt100"}, set())]:
            with self.subTest(variables):
                sent = self.whole_run("--theme", "dark", **variables)
                self.assertEqual({name for name in forms if re.search(forms[name], sent)}, expected)

    def test_true_colour_is_the_themes_own(self):
        theme = self.write("mine.ini", "[roles]\nbar = #123456 on #fedcba\n")
        sent = self.whole_run("--theme", theme, COLORTERM="truecolor")
        self.assertIn(b"38;2;18;52;86m", sent)
        self.assertIn(b"48;2;254;220;186m", sent)

    def test_only_ascii_is_sent_where_it_is_asked_for(self):
        self.assertFalse(self.whole_run().isascii())
        self.assertTrue(self.whole_run(LC_ALL="C").isascii())
        self.write("config/tine/config", "ascii = yes")
        self.assertTrue(self.whole_run().isascii())

    def test_a_frame_is_sent_in_one_piece(self):
        self.start()
        counters = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/io")
        if not counters.exists():
            self.skipTest("the kernel does not count writes")
        writes = []
        for key in "2", "\x0c":
            self.cost(key)
            writes.append(int(re.search(r"syscw: (\d+)", counters.read_text())[1]))
        self.assertLess(writes[1] - writes[0], 5)

    def test_little_is_sent_for_a_key_and_nothing_at_rest(self):
        self.start()
        self.wait_until_idle()
        self.assertLess(self.cost("2"), 6000)
        self.assertLess(self.cost("l"), 1200)
        self.assertLess(self.cost("j"), 1200)
        self.cost("4")
        self.cost("\r")
        self.assertLess(self.cost("j"), 1200)
        self.press("?", "Keys")
        self.cost("\x1b")  # a lone Esc acts without another key after it
        # A frame in which nothing changed costs nothing: all that comes is the mouse's switch.
        self.assertTrue(self.press("\x1b[24~\x1bOR", "mouse is on").startswith(b"\x1b[?1000h"))

    def test_a_key_that_terminfo_lacks_is_not_taken_for_others(self):
        self.start()
        self.assertNotIn(b"Safepoints]", self.press("\x1b[27;5;13~3", "[3 Threads]"))
        self.wait_until_idle()
        self.assertNotIn(b"Nothing to go back to", self.terminal.received)

    def test_both_forms_of_mouse_report(self):
        self.assertNotIn(MOUSE_ON, self.whole_run())
        self.assertIn(MOUSE_ON, self.start("--mouse"))
        self.press("\x1b[<0;26;1M\x1b[<0;26;1m", "Blocked")
        self.press("\x1b[M " + chr(32 + 16) + "!\x1b[M#" + chr(32 + 16) + "!", "a column")
        self.press("q", MOUSE_OFF.decode())

    def test_a_storm_of_resizes(self):
        self.start()
        choices = random.Random(1)
        for key in "2?j\x036jj4\r7:a\x033" * 3:
            size = (choices.randint(1, 60), choices.randint(1, 220))
            termios.tcsetwinsize(self.terminal.device, size)
            self.process.send_signal(signal.SIGWINCH)
            self.press(key, "\x1b")
        termios.tcsetwinsize(self.terminal.device, (40, 200))
        self.process.send_signal(signal.SIGWINCH)
        self.press("", "Longest")

    def test_signals_undo_every_mode(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGHUP):
            with self.subTest(number.name):
                self.start("--mouse")
                self.process.send_signal(number)
                self.assertIn(MOUSE_OFF, self.press("", LEAVE_SCREEN.decode()))
                self.assertEqual(self.process.wait(HANG_SECONDS), -number)
                self.assertEqual(termios.tcgetattr(self.terminal.device), self.modes)

    def test_stopping_hands_the_terminal_back_until_it_goes_on(self):
        self.start("--mouse")
        for keys in ("\x1a", ""):
            self.wait_until_idle()
            if not keys:
                self.process.send_signal(signal.SIGTSTP)
            self.assertIn(MOUSE_OFF, self.press(keys, LEAVE_SCREEN.decode()))
            self.assertTrue(os.WIFSTOPPED(os.waitpid(self.process.pid, os.WUNTRACED)[1]))
            self.assertEqual(termios.tcgetattr(self.terminal.device), self.modes)
            self.process.send_signal(signal.SIGCONT)
            self.assertIn(MOUSE_ON, self.press("", "6,189 events"))
            self.assertNotEqual(termios.tcgetattr(self.terminal.device), self.modes)

    def test_a_hang_up_ends_it_quietly(self):
        self.start()
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.terminal.screen)
        self.assertEqual(self.process.communicate(timeout=HANG_SECONDS)[1], b"")
        self.assertEqual(self.process.returncode, 0)

    def test_output_that_ends_early(self):
        for words in (["--help"], ["--version"], [SAMPLE], ["print", SAMPLE], ["findings", SAMPLE],
                      ["sql", "SELECT 1", SAMPLE], ["report", "--list"], ["diff", SAMPLE, SAMPLE],
                      ["export", "--format", "collapsed", SAMPLE]):
            reader, writer = os.pipe()
            os.close(reader)
            with self.subTest(words), open(writer, "w") as closed, open("/dev/full", "w") as full:
                quiet, loud = (subprocess.run([TINE, *words], stdout=output, stderr=subprocess.PIPE,
                                              env=self.environment) for output in (closed, full))
                self.assertEqual((quiet.returncode, quiet.stderr), (0, b""))
                self.assertEqual(loud.returncode, 1)
                self.assertIn(b"cannot write to standard output", loud.stderr)
