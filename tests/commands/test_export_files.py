"""Where an export goes, what it refuses, and what it leaves behind."""

import os
import resource
import signal
import subprocess
import sys

from harness import HANG_SECONDS, ROOT, SAMPLE, TINE, TineTest
from terminal import Terminal

sys.path.insert(0, str(ROOT / "tests/oracle"))
from export_readers import read_pprof  # noqa: E402

EXTENSIONS = {"collapsed": "folded", "svg": "SVG", "pprof": "pb.gz", "perfetto": "json",
              "sqlite": "db"}


class ExportFileTest(TineTest):
    def setUp(self):
        super().setUp()
        self.old = self.write("out/old", "old")

    def start(self, *arguments, **options):
        return self.enterContext(subprocess.Popen(
            [TINE, "export", *arguments], cwd=self.folder, env=self.environment,
            stderr=subprocess.PIPE, **options))

    def assert_untouched(self):
        self.assertEqual(os.listdir(self.old.parent), ["old"])
        self.assertEqual(self.old.read_text(), "old")

    def test_a_file_gets_what_a_pipe_does(self):
        for name, extension in EXTENSIONS.items():
            with self.subTest(name):
                piped = self.start("--format", name, "--no-cache", SAMPLE, stdout=subprocess.PIPE)
                path = self.folder / f"file.{extension}"
                self.tine("export", SAMPLE, "-o", path)
                self.assertGreater(path.stat().st_size, 0)
                other = self.write("piped", piped.communicate()[0])
                if name == "pprof":  # its ids may differ between runs
                    self.assertCountEqual(read_pprof(other)[1], read_pprof(path)[1])
                else:
                    self.assertTrue(other.read_bytes() == path.read_bytes())

    def test_an_input_is_never_overwritten(self):
        content = SAMPLE.read_bytes()
        trace = self.write("in/deep/app.jfr", content)
        os.link(trace, self.folder / "hard")
        (self.folder / "soft").symlink_to(trace)
        (self.folder / "way").symlink_to("in/deep")
        self.write("links/other.jfr", content)
        (self.folder / "links/app.jfr").symlink_to(trace)
        for output, operand in ((trace, trace), ("hard", trace), ("soft", trace), (trace, "soft"),
                                ("way/../deep/app.jfr", trace), (trace, "in"), ("hard", "in/"),
                                (trace, "links"), ("in/deep/new", "in"), ("way/new", "in")):
            with self.subTest(output=output, operand=operand):
                self.assertRegex(self.tine("export", "--format=svg", "-o", output, SAMPLE, operand,
                                           status=2).stderr, "overwrite the input|input folder")
        with trace.open("rb") as reading, trace.open("ab") as appending:
            self.assertEqual(self.start("--format=svg", "-o", trace, "-", stdin=reading).wait(), 2)
            self.assertEqual(self.start("--format=svg", trace, stdout=appending).wait(), 2)
        self.assertEqual(trace.read_bytes(), content)
        self.assertEqual(os.listdir(trace.parent), ["app.jfr"])
        self.tine("export", "-o", "inner.svg", "in")

    def test_a_replaced_file_keeps_its_mode_and_its_links(self):
        self.old.chmod(0o600)
        (self.folder / "link").symlink_to(self.old)
        self.tine("export", "--format=svg", "-o", "link", SAMPLE)
        self.assertIn("</svg>", self.old.read_text())
        self.assertEqual(self.old.stat().st_mode & 0o777, 0o600)
        self.assertEqual(os.listdir(self.old.parent), ["old"])

    def test_standard_output_by_name_is_appended_to(self):
        with self.old.open("a") as appending:
            self.assertEqual(
                self.start("--format=svg", "-o", "/dev/stdout", SAMPLE, stdout=appending).wait(), 0)
        self.assertRegex(self.old.read_text(), "^old<.xml")

    def test_a_failure_leaves_what_was_there(self):
        self.tine("export", "--format=svg", "-o", self.old, self.write("junk", "junk"), status=1)
        self.tine("export", "--format=svg", "-o", "out/new", SAMPLE, "--filter", "dur >", status=2)
        self.assertIn("cannot write to none/x.svg",
                      self.tine("export", "-o", "none/x.svg", SAMPLE, status=1).stderr)
        self.assertIn("cannot write to out: Is a directory",
                      self.tine("export", "--format=svg", "-o", "out", SAMPLE, status=1).stderr)
        self.assert_untouched()

    def test_a_failed_write_leaves_what_was_there(self):
        self.tine("index", SAMPLE)
        for name in EXTENSIONS:
            with self.subTest(name):
                process = self.start(
                    "--format", name, "-o", self.old, SAMPLE,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)))
                self.assertIn(b"cannot write", process.communicate()[1])
                self.assertEqual(process.returncode, 1)
                self.assert_untouched()

    def test_a_signal_leaves_what_was_there(self):
        def restore(number):
            if number != signal.SIGKILL:
                signal.signal(number, signal.SIG_DFL)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            with self.subTest(number):
                process = self.start("--format=svg", "-o", self.old, "-", stdin=subprocess.PIPE,
                                     preexec_fn=lambda: restore(number))
                # This is more than a pipe holds, so the program is reading by the time it returns.
                process.stdin.write(SAMPLE.read_bytes())
                process.stdin.flush()
                process.send_signal(number)
                self.assertEqual(process.wait(HANG_SECONDS), -number)
                self.assert_untouched()

    def test_a_damaged_trace_is_exported_as_far_as_it_goes(self):
        damaged = self.write("cut.jfr", SAMPLE.read_bytes() + SAMPLE.read_bytes()[:40])
        self.tine("export", "-o", "cut.folded", damaged, status=3)
        self.assertEqual((self.folder / "cut.folded").read_text(),
                         self.tine("export", "--format=collapsed", SAMPLE).stdout)

    def test_binary_formats_stay_off_a_terminal(self):
        for name in ("pprof", "sqlite"):
            with self.subTest(name), Terminal() as terminal:
                process = self.start("--format", name, SAMPLE, stdout=terminal.device)
                self.assertIn(b"not for a terminal", process.communicate()[1])
                self.assertEqual((process.returncode, terminal.read_to_end()), (2, ""))

    def test_wrong_requests_are_explained(self):
        for words, message in (("", "give --format collapsed"), ("-o out/x.txt", "give --format"),
                               ("--format csv", "tine print"), ("--format png", "must be"),
                               ("--format svg --kind aloc", "alloc"),
                               ("--format svg --by class", "thread or pool"),
                               ("--format sqlite --kind cpu", "--kind does not apply"),
                               ("--format pprof --inverted", "--inverted does not apply"),
                               ("--format perfetto --stack-depth x", "not a number")):
            with self.subTest(words):
                self.assertIn(message, self.tine("export", SAMPLE, *words.split(), status=2).stderr)
        self.assert_untouched()
