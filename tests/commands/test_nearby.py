"""--pid, and what tine lists when it is given nothing. The JVMs are real."""

import gzip
import shutil
import subprocess
import tempfile
import time

from harness import HANG_SECONDS, ROOT, SAMPLE, TineTest

RECORD = ("-XX:StartFlightRecording", "-XX:FlightRecorderOptions=repository=private")
GREETINGS = "SELECT count(*) FROM events WHERE event_type = 'test.Greeting'"


class RunningJvmTest(TineTest):
    @classmethod
    def setUpClass(cls):
        cls.classes = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="tine-test-"))
        subprocess.run(["javac", "-d", cls.classes, ROOT / "tests/java/Idler.java"], check=True)

    def start(self, *options, word="hello", launcher=(), environment=None):
        (self.folder / "private").mkdir(exist_ok=True)
        command = [*launcher, shutil.which("java"), "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
                   *options, "-cp", self.classes, "Idler", word]
        jvm = self.enterContext(subprocess.Popen(
            command, cwd=self.folder, env={**self.environment, **(environment or {})},
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE))
        self.assertIn(b"ready\n", iter(jvm.stderr.readline, b""))
        return str(jvm.pid)

    def wait_for_greeting(self, pid):
        """It shows with the JVM's next flush."""
        deadline = time.monotonic() + HANG_SECONDS
        while "1" not in self.tine("sql", GREETINGS, "--pid", pid, status=None).stdout.split():
            self.assertLess(time.monotonic(), deadline)

    def test_the_recording_and_the_log_are_found_and_listed(self):
        pid = self.start(*RECORD, "-Xlog:gc,safepoint:file=gc-%p.log:time")
        self.wait_for_greeting(pid)
        self.assertEqual(self.sql("SELECT format FROM traces", "--pid", pid),
                         [("jfr",), ("hotspot-log",)])
        listed = {row["command"]: row["opens"] for row in self.objects()}
        self.assertEqual(listed[f"tine --pid {pid}"], "Idler, recording now")
        self.assertEqual(listed[f"tine gc-{pid}.log"], "hotspot-log")

    def test_a_repository_is_reached_inside_a_container(self):
        launcher = ("unshare", "--map-root-user", "--mount", "sh", "-c",
                    'mount -t tmpfs none private && exec "$@"', "sh")
        (self.folder / "private").mkdir()
        if subprocess.run([*launcher, "true"], cwd=self.folder, capture_output=True).returncode:
            self.skipTest("mount namespaces are not allowed here")
        pid = self.start(*RECORD, launcher=launcher)
        self.assertEqual(list((self.folder / "private").iterdir()), [])
        self.wait_for_greeting(pid)

    def test_a_jvm_that_is_not_recording_gets_the_line_that_starts_it(self):
        pid = self.start()
        self.assertIn(f"jcmd {pid} JFR.start", self.tine("--pid", pid, status=1).stderr)
        self.assertNotIn(f"tine --pid {pid}", [row["command"] for row in self.objects()])

    def test_a_log_alone_is_opened(self):
        pid = self.start(environment={"JAVA_TOOL_OPTIONS": "-Xlog:gc:only.log"})
        result = self.tine("sql", "SELECT cause FROM gc_pauses", "--pid", pid)
        self.assertIn("System.gc()", result.stdout)
        self.assertIn(f"jcmd {pid} JFR.start", result.stderr)

    def test_a_log_is_known_by_its_option_before_it_has_a_pause(self):
        pid = self.start("-Xlog:gc:empty.log", word="quiet")
        listed = {row["command"]: row["opens"] for row in self.objects()}
        self.assertEqual(listed[f"tine --pid {pid}"], "Idler, logging now")


class NearbyTest(TineTest):
    def test_other_processes_are_refused(self):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as cat:
            self.assertIn("is not a JVM", self.tine("--pid", str(cat.pid), status=1).stderr)
        self.assertIn("none with that id", self.tine("--pid", str(cat.pid), status=1).stderr)
        self.assertIn("not a process id", self.tine("--pid", "java", status=2).stderr)

    def test_traces_are_listed_by_content(self):
        self.write("it's mine.bin", SAMPLE.read_bytes())
        self.write("summary", gzip.compress(SAMPLE.read_bytes()))
        self.write("notes.jfr", "not a recording\n")
        self.write("2026_01_02_03_04_05_77/2026_01_02_03_04_05.jfr", SAMPLE.read_bytes())
        listed = {row["command"]: row["opens"] for row in self.objects()
                  if "--pid" not in row["command"]}
        self.assertEqual(listed, {"tine 'it'\\''s mine.bin'": "jfr", "tine ./summary": "jfr",
                                  "tine ./2026_01_02_03_04_05_77": "jfr repository"})
