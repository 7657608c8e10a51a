"""Runs every command that the README and the manual show, with stand-ins for the files named."""

import lzma
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import aos_files
import gctrace
from harness import FIXTURES, HANG_SECONDS, ROOT, SAMPLE, TINE, TineTest
from terminal import Terminal

sys.path.insert(0, str(ROOT / "tests/oracle"))
import consumers  # noqa: E402

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"(\$ )?(tine|java|kubectl|sqlite3|go|rvm|scripts/\S+)( |$)")
# Jikes RVM is not packaged, and the scripts are what runs this test.
NOT_RUN = ("rvm ", "scripts/")
# Names that cannot be made inside the test's folder.
STAND_INS = {"/var/log/": "var/log/", "/tmp/2027": "./2027", "/tmp/tine": "./copied",
             "build-static/tine": shlex.quote(str(TINE)),
             "go tool pprof": shlex.quote(str(consumers.FOLDER / "pprof"))}
KUBECTL = """kubectl() {
    case $1 in logs) cat gc.log ;; cp) cp "$2" "${3#*:}" ;; exec) shift 4 && "$@" ;; esac
}
"""


def code_lines(page):
    is_fenced = False
    for line in page.read_text().splitlines():
        if line.startswith("```"):
            is_fenced = not is_fenced
        elif is_fenced or re.match(r"    \S", line):
            yield line.removeprefix("    ") if not is_fenced else line
        elif line.startswith("     "):
            yield line


def is_whole(command):
    try:
        return bool(shlex.split(command, comments=True)) and not command.endswith("\\")
    except ValueError:
        return False


def commands_in(page):
    lines = code_lines(page)
    for command in lines:
        if COMMAND.match(command):
            while not is_whole(command):
                command += "\n" + next(lines)
            yield command


class ManualTest(TineTest):
    @classmethod
    def setUpClass(cls):
        cls.classes = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="tine-test-")))
        subprocess.run(["javac", "-d", cls.classes, ROOT / "tests/java/Idler.java"], check=True)

    def write_traces(self):
        for name in ("app.jfr", "today.jfr", "load-test.jfr", "jdk8.jfr", "jdk21.jfr",
                     "var/log/app.jfr", "sample/orders.jfr",
                     "2027_01_02_14_03_07_4242/2027_01_02_14_03_07.jfr"):
            self.write(name, SAMPLE.read_bytes())
        for name in "gc.log", "var/log/app/gc.log":
            self.write(name, (FIXTURES / "jdk25.log").read_bytes())
        for name, run in ("before.jfr", "baseline"), ("after.jfr", "again"):
            self.write(name, lzma.decompress((FIXTURES / f"compared/{run}.jfr.xz").read_bytes()))
        self.write("run.trace", (FIXTURES / "metronome.trace").read_bytes())
        self.write("app.gctrace", gctrace.Run(1).text(300))
        run = aos_files.Run(1)
        self.write("AOSLog.txt", "".join(run.log(200)))
        self.write("output.txt", "".join(run.console()))
        self.write("aosadvice.dc", "".join(run.call_graph()))

    def write_application(self):
        with zipfile.ZipFile(self.folder / "app.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Idler\n")
            for path in self.classes.iterdir():
                jar.write(path, path.name)

    def start_jvm(self):
        jvm = self.enterContext(subprocess.Popen(
            ["java", "-XX:StartFlightRecording", "-cp", self.classes, "Idler"], cwd=self.folder,
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE))
        self.assertIn(b"ready\n", iter(jvm.stderr.readline, b""))
        deadline = time.monotonic() + HANG_SECONDS
        while "Greeting" not in self.tine("--pid", str(jvm.pid), status=None).stdout:
            self.assertLess(time.monotonic(), deadline)
        return jvm.pid

    def run_until_quit(self, words, environment):
        with Terminal() as terminal, subprocess.Popen(
                words, cwd=self.folder, env={**environment, "TERM": "xterm"},
                stdin=terminal.device, stdout=terminal.device) as viewer:
            terminal.read_until("Overview")
            os.write(terminal.screen, b"q")
            terminal.read_to_end()
            self.assertEqual(viewer.wait(), 0)

    def run_command(self, command):
        """One that is shown with its prompt is there for the error that follows it."""
        is_mistake = command.startswith("$ ")
        command = command.removeprefix("$ ")
        for name, stand_in in STAND_INS.items():
            command = command.replace(name, stand_in)
        command = re.sub(r"--pid \d+", f"--pid {self.pid}", command)
        path = f"{TINE.parent}{os.pathsep}{self.environment['PATH']}"
        words = ["bash", "-o", "pipefail", "-c", KUBECTL + command]
        environment = {**self.environment, "PATH": path}
        if command.startswith("tine --follow"):
            self.run_until_quit(words, environment)
            return
        process = subprocess.run(words, cwd=self.folder, env=environment, input="",
                                 capture_output=True, text=True, timeout=HANG_SECONDS)
        statuses = [2] if is_mistake else [0, 4] if "--fail-on" in command else [0]
        self.assertIn(process.returncode, statuses, process.stderr)

    def test_every_command_runs(self):
        (self.folder / "tests").symlink_to(ROOT / "tests")
        self.write_application()
        self.pid = self.start_jvm()
        count = 0
        for page in PAGES:
            self.write_traces()
            for command in commands_in(page):
                count += 1
                if command.startswith(NOT_RUN):
                    continue
                with self.subTest(page=page.name, command=command):
                    if command.startswith("go ") and not consumers.are_installed():
                        self.skipTest("scripts/install-consumers has not been run")
                    self.run_command(command)
        self.assertGreater(count, 50)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
            for target, anchor in links:
                path = page.parent / target if target else page
                self.assertTrue(path.exists(), f"{page.name}: {target}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
                    slugs = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                    self.assertIn(anchor, map(str.lower, slugs), f"{page.name}: {target}")

    def test_the_readme_lists_every_page(self):
        readme = PAGES[0].read_text()
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", readme)
