"""The real program in a real terminal: tmux, on a private socket."""

import os
import shlex
import shutil
import signal
import subprocess
import time

from harness import FIXTURES, HANG_SECONDS, SAMPLE, TINE, TineTest

PROGRAM = shlex.quote(str(TINE))


class TerminalTest(TineTest):
    def tmux(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.folder / "socket", *words]
        return subprocess.run(command, env=self.environment, cwd=self.folder, check=True,
                              capture_output=True, text=True).stdout

    def start(self, command):
        """Runs the command, then says how it ended and whether the terminal is as it was."""
        script = (f'modes=$(stty -g); {command}; status=$?; [ "$modes" = "$(stty -g)" ] && '
                  'echo "restored after $status"; read -r line')
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script)
        self.addCleanup(self.tmux, "kill-server")

    def wait_for(self, text):
        deadline = time.monotonic() + HANG_SECONDS
        while text not in (screen := self.tmux("capture-pane", "-p", "-J")):
            self.assertLess(time.monotonic(), deadline, f"{text!r} never showed:\n{screen}")
        return screen

    def test_keys_resizing_and_quitting(self):
        self.start(f"{PROGRAM} {shlex.quote(str(SAMPLE))}")
        self.wait_for("[1 Overview]")
        self.tmux("send-keys", "2")
        self.wait_for("JavaMonitorEnter  2.37 s")
        self.tmux("send-keys", "w")
        self.wait_for("10.0 s of 20.1 s")
        self.tmux("send-keys", "Enter")
        self.wait_for("[4 Events]")
        self.tmux("send-keys", "3", "Down", "Up")
        self.assertNotIn("Longest", self.wait_for("Blocked"))
        self.tmux("resize-window", "-x", "200", "-y", "50")
        self.wait_for("Longest")
        self.tmux("send-keys", "q")
        self.assertNotIn("Blocked", self.wait_for("restored after 0"))

    def test_a_terminal_and_a_locale_that_the_system_lacks(self):
        self.start(f"TERM=newer LC_ALL=xx_YY.UTF-8 {PROGRAM} {shlex.quote(str(SAMPLE))}")
        self.tmux("send-keys", "2")
        self.wait_for("█ running")

    def test_a_pasted_query_waits_for_enter(self):
        self.start(f"{PROGRAM} {shlex.quote(str(SAMPLE))}")
        self.wait_for("6,189 events")
        self.tmux("send-keys", "8")
        self.tmux("set-buffer", "SELECT 111\n\t* 3")
        self.tmux("paste-buffer", "-p")
        self.assertIn("sql> SELECT 111", self.wait_for("* 3"))
        self.tmux("send-keys", "Enter")
        self.wait_for("333")

    def test_a_piped_trace_leaves_the_keyboard_working(self):
        self.start(f"cat {shlex.quote(str(SAMPLE))} | {PROGRAM} -")
        self.wait_for("6,189 events")
        self.tmux("send-keys", "C-c")
        self.wait_for("restored after 0")

    def test_quitting_does_not_wait_for_a_silent_pipe(self):
        os.mkfifo(self.folder / "silent")
        self.start(f"{PROGRAM} - <>silent")
        self.wait_for("0 events")
        self.tmux("send-keys", "q")
        self.wait_for("restored after 0")

    def test_a_signal_restores_the_terminal(self):
        self.start(f"sh -c 'echo $$ >pid; exec \"$@\"' - {PROGRAM} {shlex.quote(str(SAMPLE))}")
        self.wait_for("6,189 events")
        os.kill(int((self.folder / "pid").read_text()), signal.SIGTERM)
        self.assertNotIn("6,189", self.wait_for(f"restored after {128 + signal.SIGTERM}"))

    def test_the_config_applies_and_its_mistakes_are_shown(self):
        self.write("config/tine/config", "timezone = +05:30\nmoose = yes\n[keys]\nquit = Q\n")
        self.write("faulty.ini", "[roles]\ncpu = mauve\n")
        self.start(f"{PROGRAM} --theme faulty.ini {shlex.quote(str(SAMPLE))}")
        self.wait_for("config: line 2")
        self.wait_for("faulty.ini: line 2")
        self.tmux("send-keys", "Escape")
        self.wait_for("15:02:00")
        self.wait_for("Q quit")
        self.tmux("send-keys", "Q")
        self.wait_for("restored after 0")

    def test_ctrl_z_stops_the_whole_pipeline(self):
        viewer = shlex.quote(f"{PROGRAM} {shlex.quote(str(SAMPLE))}; true")
        self.start(f'set -m; sh -c {viewer}; echo "stopped"; read -r line; fg')
        self.wait_for("6,189 events")
        self.tmux("send-keys", "C-z")
        self.assertNotIn("6,189", self.wait_for("stopped"))
        self.tmux("send-keys", "Enter")
        self.wait_for("6,189 events")
        self.tmux("send-keys", "q")
        self.wait_for("restored after 0")

    def start_with_threads(self, count):
        """The limit counts all of a user's threads and spares root, so this takes an unused id."""
        if os.getuid() != 0 and count > 1:
            self.skipTest("only root can be a user with no other process")
        self.folder.chmod(0o755)
        for path in TINE, SAMPLE:
            shutil.copy(path, self.folder)
        user = f"setpriv --reuid={1_000_000 + os.getpid()}" if os.getuid() == 0 else ""
        # LeakSanitizer needs a thread of its own.
        self.start(f"LSAN_OPTIONS=detect_leaks=0 {user} prlimit --nproc={count} "
                   f"./{TINE.name} --no-cache {SAMPLE.name}")

    def test_no_thread_for_jobs_is_a_clear_error(self):
        self.start_with_threads(1)
        self.assertIn("raise `ulimit -u`", self.wait_for("restored after 1"))

    def test_no_thread_for_indexing_is_a_clear_error(self):
        self.start_with_threads(2)
        self.assertIn("raise `ulimit -u`", self.wait_for("restored after 1"))

    def test_three_threads_will_do(self):
        self.start_with_threads(3)
        self.wait_for("6,189 events")
        self.tmux("send-keys", "2")
        self.wait_for("JavaMonitorEnter  2.37 s")
        self.tmux("send-keys", "q")
        self.wait_for("restored after 0")

    def test_a_wrong_name_in_the_filter_is_shown_in_its_place(self):
        self.start(f"{PROGRAM} --filter 'dur > 1s and thred = x' {shlex.quote(str(SAMPLE))}")
        self.assertIn("\n  dur > 1s and thred = x\n               ^^^^^\n",
                      self.wait_for("restored after 2"))

    def test_a_malformed_filter_does_not_wait_for_the_trace(self):
        os.mkfifo(self.folder / "silent")
        self.start(f"{PROGRAM} --filter '(dur > 1s' - <>silent")
        self.assertIn("tine: --filter: ", self.wait_for("restored after 2"))

    def test_a_foreign_file_gets_one_line(self):
        self.write("notes.txt", "not a trace\n")
        self.start(f"{PROGRAM} notes.txt")
        self.assertIn("notes.txt: not a trace", self.wait_for("restored after 1"))

    def test_a_cut_file_is_shown_and_said_to_be_cut(self):
        self.write("cut.jfr", (FIXTURES / "chunks.jfr").read_bytes()[:-1000])
        self.start(f"{PROGRAM} cut.jfr")
        self.wait_for("! damaged")
        self.tmux("send-keys", "!")
        self.wait_for("cut short")
        self.tmux("send-keys", "q", "q")
        self.assertIn("cut short", self.wait_for("restored after 3"))
