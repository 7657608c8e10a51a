"""What a TRACE can be, what bad ones get, and the cache of indexes."""

import bz2
import gzip
import lzma
import os
import random
import shutil

from harness import FIXTURES, SAMPLE, TineTest
from made_up import Chunk
from staged import Staged

CHUNKS = (FIXTURES / "chunks.jfr").read_bytes()
COUNTS = {"test.Numbered": 90, "test.Late": 2}
COMMANDS = (["summary"], ["print"], ["print", "--json"], ["sql", "SELECT 1"], ["index"],
            ["report", "events-by-count"])


def split(content):
    while content:
        size = int.from_bytes(content[8:16], "big")
        yield content[:size]
        content = content[size:]


def numbered(number):
    chunk = Chunk()
    chunk.declare_event("Value", {"n": "long"})
    chunk.add_event("Value", 0, 0, number)
    return bytes(chunk)


class InputTest(TineTest):
    def counts(self, *words, **choices):
        lines = self.tine("summary", "--format", "tsv", *words, **choices).stdout.splitlines()
        return {name: int(count) for name, count in (line.split("\t") for line in lines[1:])}


class GoodInputTest(InputTest):
    def test_wrapped_files_are_known_by_content(self):
        for wrap in (gzip.compress, bz2.compress, lzma.compress):
            self.assertEqual(self.counts(self.write("trace.txt", wrap(CHUNKS))), COUNTS)

    def test_standard_input(self):
        self.assertEqual(self.counts("-", stdin=CHUNKS), COUNTS)
        self.assertEqual(self.counts("-", stdin=gzip.compress(CHUNKS)), COUNTS)
        self.assertEqual(self.counts("/dev/stdin", stdin=CHUNKS), COUNTS)

    def test_a_folder_or_an_archive_of_chunks_reads_as_their_file(self):
        for number, chunk in enumerate(split(CHUNKS)):
            self.write(f"repository/{number}.jfr", chunk)
        self.write("repository/notes.txt", "not a trace\n")
        expected = self.tine("print", FIXTURES / "chunks.jfr").stdout
        self.assertEqual(self.tine("print", "repository").stdout, expected)
        for kind in ("zip", "gztar"):
            archive = shutil.make_archive(self.folder / kind, kind, self.folder / "repository")
            self.assertEqual(self.counts(archive), COUNTS)

    def test_traces_that_disagree_about_a_member_answer_alike_from_the_cache(self):
        traces = []
        for kind, value in (("long", 5), ("java.lang.String", "five")):
            chunk = Chunk()
            chunk.declare_struct("Box", {"item": kind})
            chunk.declare_event("Value", {"box": "Box"})
            chunk.add_constant("Box", 1, value)
            chunk.add_event("Value", 0, 0, 1)
            traces.append(self.write(kind, bytes(chunk)))
        query = """SELECT "box.item", "box.item" = '5' FROM Value ORDER BY trace_id"""
        for _ in ("cold", "cached"):
            self.assertEqual(self.sql(query, *traces), [(5, 0), ("five", 0)])

    def test_several_traces_come_one_after_another(self):
        traces = [FIXTURES / "types.jfr", FIXTURES / "chunks.jfr"]
        self.assertEqual(self.tine("print", *traces).stdout,
                         "".join(self.tine("print", trace).stdout for trace in traces))
        self.assertEqual(self.counts(*traces), {**self.counts(traces[0]), **COUNTS})
        self.assertEqual([row["events"] for row in self.objects("index", *traces)], [76, 92])


class BadInputTest(InputTest):
    def test_one_line_names_the_file_and_the_cause(self):
        self.write("empty.jfr", b"")
        self.write("foreign.jfr", b"\x89PNG" + bytes(range(256)))
        (self.folder / "bare").mkdir()
        causes = {"missing.jfr": "No such file", "empty.jfr": "empty", "foreign.jfr": "not a",
                  "bare": "empty"}
        for name, cause in causes.items():
            for command in COMMANDS:
                result = self.tine(*command, SAMPLE, name, status=1)
                self.assertEqual(result.stdout, "")
                self.assertRegex(result.stderr, rf"\Atine: {name}: .*{cause}.*\n\Z")
        self.assertRegex(self.tine("summary", "-", status=1).stderr, "standard input: .*empty")

    def test_a_cut_off_file_gives_its_whole_chunks_cold_and_cached(self):
        whole = self.write("whole.jfr", b"".join(list(split(CHUNKS))[:2]))
        self.write("cut.jfr", CHUNKS[:-100])
        for command in COMMANDS:
            result = self.tine(*command, "cut.jfr", status=3)
            self.assertRegex(result.stderr,
                             rf"\Atine: cut.jfr: byte {whole.stat().st_size}: .+\n\Z")
        self.assertEqual(self.tine("print", "cut.jfr", status=3).stdout,
                         self.tine("print", whole).stdout)
        self.assertIn("\nDamage     cut.jfr: byte ", self.tine("cut.jfr", status=3).stdout)
        self.assertEqual(self.counts("-", stdin=CHUNKS[:-100], status=3), self.counts(whole))

    def test_scrambled_bytes_crash_nothing(self):
        chooser = random.Random(3)
        original = (FIXTURES / "types.jfr").read_bytes()
        for attempt in range(40):
            content = bytearray(original)
            for _ in range(chooser.choice((1, 4, 30))):
                content[chooser.randrange(len(content))] = chooser.randrange(256)
            words = chooser.choice((["summary"], ["print"], ["print", "--json"],
                                    ["print", "--format", "table"]))
            result = self.tine(*words, "-", stdin=bytes(content), status=None)
            self.assertIn(result.status, (0, 1, 3), attempt)
            self.assertNotIn("\033", result.stdout + result.stderr)


class CacheTest(InputTest):
    def indexes(self):
        return {path: path.stat().st_ino for path in self.folder.glob("cache/tine/*")}

    def test_an_index_is_private_and_is_used_again(self):
        self.assertEqual(self.tine("index", SAMPLE).stderr, "")
        [path] = before = self.indexes()
        self.assertEqual((path.stat().st_mode | path.parent.stat().st_mode) & 0o077, 0)
        with path.open("rb"):  # so that a new file could not get the same inode
            for command in COMMANDS:
                self.tine(*command, SAMPLE)
            self.assertEqual(self.indexes(), before)

    def test_no_cache_leaves_nothing(self):
        self.assertEqual(self.counts("--no-cache", FIXTURES / "chunks.jfr"), COUNTS)
        self.assertEqual(self.indexes(), {})

    def test_a_change_that_keeps_size_and_time_is_seen(self):
        for number in (1, 2, 3):
            trace = self.write("same.jfr", numbered(number))
            os.utime(trace, (1000, 1000))
            self.assertEqual(self.sql_value("SELECT n FROM Value", trace), number)

    def test_a_folder_that_gains_or_loses_a_file_is_read_again(self):
        first = self.write("folder/1.jfr", numbered(1))
        self.assertEqual(self.sql_value("SELECT sum(n) FROM Value", "folder"), 1)
        self.write("folder/2.jfr", numbered(2))
        self.assertEqual(self.sql_value("SELECT sum(n) FROM Value", "folder"), 3)
        first.unlink()
        self.assertEqual(self.sql_value("SELECT sum(n) FROM Value", "folder"), 2)

    def test_a_spoilt_index_is_rebuilt_without_a_word(self):
        expected = self.tine("print", FIXTURES / "chunks.jfr")
        [path] = self.indexes()
        path.write_bytes(path.read_bytes()[:5000])
        self.assertEqual(self.tine("print", FIXTURES / "chunks.jfr"), expected)

    def test_it_works_without_a_writable_cache_and_index_says_so(self):
        self.write("cache", "a file in the folder's place")
        self.assertEqual(self.counts(FIXTURES / "chunks.jfr"), COUNTS)
        self.assertIn("the index is not kept", self.tine("index", SAMPLE).stderr)

    def test_a_partial_index_is_never_taken_for_the_whole(self):
        chunk = Chunk()
        chunk.declare_event("Large", {"text": "java.lang.String"})
        chunk.declare_event("Small", {})
        chunk.add_event("Small", 0, 0)
        for number in range(100):
            chunk.add_event("Large", number, 0, "x" * 100_000)
        trace = self.write("large.jfr", bytes(chunk))
        self.assertEqual(self.counts(trace), {"Large": 100, "Small": 1})
        self.assertEqual(self.counts(trace, "--events", "Large", "--to", "10ns"), {"Large": 10})
        self.assertIn("Small {", self.tine("print", "--events", "Small", trace).stdout)
        self.assertEqual(self.sql_value("SELECT sum(length(text)) FROM Large", trace), 10**7)

    def test_threads_by_the_thousand_come_back_from_the_index(self):
        names = [f"{pool}-{number}" for number in range(3000) for pool in ("web", "böse")]
        chunk = Staged()
        for number, name in enumerate(names):
            chunk.emit("ThreadSleep", number / 1000, thread=name)
        trace = self.write("threads.jfr", bytes(chunk))
        query = "SELECT name, pool FROM events JOIN feedlets ON id = feedlet_id ORDER BY ts"
        for _ in ("cold", "cached"):
            self.assertEqual(self.sql(query, trace), [(name, name.split("-")[0]) for name in names])

    def test_threads_are_numbered_as_the_file_first_mentions_them(self):
        choose = random.Random(1)
        chunk, mentioned = Staged(), {}
        for _ in range(2000):
            thread, caller = (f"t{choose.randrange(900)}" for _ in range(2))
            chunk.emit(choose.choice("ABC"), choose.random(), thread=thread, caller=caller)
            mentioned.update({thread: None, caller: None})
        names = self.sql("SELECT name FROM feedlets ORDER BY id", self.write("t.jfr", bytes(chunk)))
        self.assertEqual([name for (name,) in names], list(mentioned))
