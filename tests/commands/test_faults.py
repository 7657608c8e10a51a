"""The index when disks fill, folders cannot be written and processes die or meet."""

import gzip
import os
import random
import resource
import signal
import subprocess

from caps import cap_memory
from harness import FIXTURES, HANG_SECONDS, SAMPLE, TINE, TineTest
from made_up import START, Chunk
from terminal import Terminal

TOTALS = "SELECT count(*), sum(n % 1000), count(DISTINCT n) FROM Value"
UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def recording(chunk_count=40, events=1500):
    """Its bytes, and the answer to TOTALS. The values do not pack, so its index is large."""
    numbers = random.Random(1).sample(range(2**60), events)
    chunk = Chunk()
    chunk.declare_event("Value", {"n": "long"})
    for place, number in enumerate(numbers):
        chunk.add_event("Value", place, 0, number)
    first = bytes(chunk)
    content = b"".join(first[:32] + (START + place * 10**10).to_bytes(8, "big") + first[40:]
                       for place in range(chunk_count))
    return content, (chunk_count * events, chunk_count * sum(n % 1000 for n in numbers), events)


CONTENT, EXPECTED = recording()


class FaultTest(TineTest):
    def setUp(self):
        super().setUp()
        cap_memory(self)
        self.trace = self.write("app.jfr", CONTENT)
        (self.folder / "tmp").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "tmp")

    def start(self, *words, prefix=(), **choices):
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        return self.enterContext(subprocess.Popen([*prefix, TINE, *words], cwd=self.folder,
                                                  env=self.environment, **{**pipes, **choices}))

    def ask(self, operand="app.jfr", query=TOTALS, **choices):
        return self.start("sql", query, "--format", "tsv", operand, **choices)

    def assert_right(self, process, stdin=None, expected=EXPECTED):
        output, errors = process.communicate(stdin, HANG_SECONDS)
        self.assertEqual((process.returncode, errors), (0, b""))
        self.assertEqual(tuple(map(int, output.splitlines()[1].split())), expected)

    def files(self):
        """The kinds of those in the cache and the temporary folder."""
        paths = [*self.folder.glob("cache/tine/*"), *self.folder.glob("tmp/*")]
        return sorted(path.suffix or path.name.split("-")[0] for path in paths)


class ProcessTest(FaultTest):
    def test_a_kill_at_any_size_of_the_draft_leaves_a_right_answer_and_no_pile(self):
        self.tine("index", self.trace)
        [index] = self.folder.glob("cache/tine/*")
        size = index.stat().st_size
        for part in range(9):
            index.unlink(missing_ok=True)
            earlier = set(index.parent.iterdir())
            process = self.start("index", self.trace)
            while process.poll() is None and not any(
                    size_of(path) >= size * part // 8
                    for path in set(index.parent.iterdir()) - earlier):
                pass
            process.kill()
            process.wait()
            self.assertLessEqual(self.files().count("draft"), 1)
            if part % 2 == 0:
                self.assert_right(self.ask())
                self.assertEqual(self.files(), [".index"])

    def test_a_kill_while_a_pipe_is_spooled_leaves_nothing(self):
        process = self.ask("-")
        process.stdin.write(CONTENT[:-1])  # more than a pipe holds, so it has been spooling
        process.stdin.flush()
        process.send_signal(signal.SIGKILL)
        process.wait()
        self.assertEqual(self.files(), [])

    def test_several_processes_index_one_file_at_once(self):
        for process in [self.ask() for _ in range(4)]:
            self.assert_right(process)
        self.assertEqual(self.files(), [".index"])
        self.assertEqual([row["state"] for row in self.objects("cache", "list")], ["current"])

    def test_a_command_goes_on_when_its_index_is_removed(self):
        self.tine("index", self.trace)
        process = self.ask(query="SELECT n FROM Value")
        self.assertEqual(process.stdout.readline(), b"n\n")
        self.tine("cache", "clear")
        self.assertEqual(self.files(), [])
        self.assertEqual(sum(int(line) % 1000 for line in process.stdout), EXPECTED[1])
        self.assertEqual(process.wait(), 0)


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class RoomTest(FaultTest):
    def mounting(self, script):
        """A prefix that runs the program after the script, in a namespace of its own."""
        if subprocess.run([*UNSHARE, "sh", "-ec", script], cwd=self.folder,
                          capture_output=True).returncode:
            self.skipTest("user namespaces cannot mount here")
        return [*UNSHARE, "sh", "-ec", script + '; exec "$@"', "sh"]

    def test_files_that_stop_growing_at_any_size_fail_nothing(self):
        self.tine("index", self.trace)
        [index] = self.folder.glob("cache/tine/*")
        whole = index.stat().st_size
        index.unlink()
        for size in (0, 1000, whole // 3, whole - 9000, whole - 1):
            self.assert_right(self.ask(preexec_fn=limit_files(size)))
            self.assert_right(self.ask("-", preexec_fn=limit_files(size)), CONTENT)
            self.assertEqual(self.files(), [])
        _, errors = self.start("index", self.trace, preexec_fn=limit_files(whole - 1)).communicate()
        self.assertIn(b"the index is not kept", errors)

    def test_a_disk_that_fills_up_fails_nothing(self):
        (self.folder / "cache").mkdir()
        for folders in (["cache"], ["cache", "tmp"]):
            small = self.mounting(";".join(f"mount -t tmpfs -o size=128k none {folder}"
                                           for folder in folders))
            self.assert_right(self.ask(prefix=small))
            self.assert_right(self.ask("-", prefix=small), gzip.compress(CONTENT))

    def test_a_read_only_cache_is_still_read(self):
        self.tine("index", self.trace)
        frozen = self.mounting("mount --bind cache cache; mount -o remount,bind,ro cache")
        self.assertEqual(self.start("index", self.trace, prefix=frozen).communicate()[1], b"")
        self.assert_right(self.ask("-", prefix=frozen), CONTENT)
        process = self.start("cache", "clear", prefix=frozen)
        self.assertRegex(process.communicate()[1], b"cannot remove .*Read-only")
        self.assertEqual(process.returncode, 1)

    def lose_folders(self):
        for name in ("XDG_CACHE_HOME", "HOME", "TMPDIR"):
            self.environment[name] = str(self.trace / "no folder")

    def test_without_any_folder_all_is_held_in_memory(self):
        self.lose_folders()
        self.assert_right(self.ask())
        self.assert_right(self.ask("-"), gzip.compress(CONTENT))
        spilling_sort = """SELECT count(*), count(DISTINCT text) FROM (SELECT format('%0200d', n)
                           || ts AS text FROM Value ORDER BY text LIMIT -1 OFFSET 1)"""
        self.assert_right(self.ask(query=spilling_sort), expected=(EXPECTED[0] - 1,) * 2)
        self.assertIn("jdk.ExecutionSample", self.tine("summary", SAMPLE).stdout)

    def test_too_much_for_memory_is_refused(self):
        self.lose_folders()
        packed = gzip.compress(CONTENT) + gzip.compress(bytes(1 << 20)) * 260
        result = self.tine("summary", self.write("large.gz", packed), status=1)
        self.assertRegex(result.stderr, r"large.gz: no folder has room .* 256 MiB .* set TMPDIR")
        self.assertEqual(result.stdout, "")


class DamageTest(FaultTest):
    def test_the_summary_and_the_viewer_tell_it_cold_and_from_the_cache(self):
        self.write("app.jfr", CONTENT[:-20])
        self.environment["TERM"] = "xterm"
        for _ in ("cold", "cached"):
            with Terminal(columns=120) as terminal:
                viewer = self.start("app.jfr", stdin=terminal.device, stdout=terminal.device,
                                    start_new_session=True)
                terminal.read_until("was lost")
                os.write(terminal.screen, b"q")
                terminal.read_to_end()
            self.assertRegex(viewer.communicate()[1], rb"app.jfr: byte \d+: .*cut short")
            self.assertEqual((viewer.returncode, self.files()), (3, [".index"]))
        self.assertRegex(self.tine("summary", "app.jfr", status=3).stdout,
                         r"\nDamage +app.jfr: byte \d+: .*cut short")


class CommandTest(FaultTest):
    def states(self):
        return [(row["trace"], row["state"]) for row in self.objects("cache", "list")]

    def test_list_names_each_trace_and_whether_its_index_holds(self):
        self.assertEqual(self.states(), [])
        log = self.write("é 1.log", (FIXTURES / "jdk25.log").read_bytes())
        self.tine("index", self.trace, log)
        for used, row in enumerate(sorted(self.objects("cache", "list"), key=lambda r: r["trace"])):
            self.assertEqual(row["size"], os.stat(row["file"]).st_size)
            os.utime(row["file"], (1000 + used, os.stat(row["file"]).st_mtime))
        for _ in ("listed", "listed again"):
            self.assertEqual(self.states(), [(str(log), "current"), (str(self.trace), "current")])
        self.assertEqual(self.objects("cache", "list")[0]["used"], "1970-01-01 00:16:41")
        self.assert_right(self.ask())
        log.unlink()
        self.assertEqual(self.states(), [(str(self.trace), "current"), (str(log), "stale")])

    def test_clear_removes_indexes_and_dead_drafts_and_nothing_else(self):
        self.tine("index", self.trace)
        for name in ("foreign.index", "draft-123456", "notes.txt"):
            self.write("cache/tine/" + name, "text")
        self.assertIn((None, "stale"), self.states())
        self.assertIn("removed 2 indexes", self.tine("cache", "clear").stderr)
        self.assertEqual(self.files(), [".txt"])

    def test_mistakes_are_named(self):
        self.assertIn("list or clear is missing", self.tine("cache", status=2).stderr)
        self.assertIn("clear?", self.tine("cache", "claer", status=2).stderr)
        self.assertIn("takes no operand", self.tine("cache", "clear", "app.jfr", status=2).stderr)

    def test_a_folder_that_others_could_read_is_closed(self):
        folder = self.folder / "cache/tine"
        folder.mkdir(parents=True)
        folder.chmod(0o755)
        self.tine("index", self.trace)
        self.assertEqual(folder.stat().st_mode & 0o777, 0o700)
