"""Compressed files and archives: cut, too large, mixed with other files, or no trace at all."""

import gzip
import io
import lzma
import struct
import tarfile
import zipfile
import zlib

import logs
from caps import cap_memory
from harness import FIXTURES, TineTest

BLOCK = 64 << 10
COUNT = "SELECT count(*) FROM safepoints"
CHUNKS = (FIXTURES / "chunks.jfr").read_bytes()
HEAP_DUMP = b"JAVA PROFILE 1.0.2\0" + bytes(50) + b"\n"


def log(count, seed=1):
    return logs.text(logs.unified(logs.safepoints(seed, count))).encode()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def zstd(blocks):
    """Each block is bytes to store, or a number of zeros."""
    out = b"\x28\xb5\x2f\xfd\x00\x38"
    for place, block in enumerate(blocks, 1):
        is_run = isinstance(block, int)
        head = (block if is_run else len(block)) << 3 | is_run << 1 | (place == len(blocks))
        out += struct.pack("<I", head)[:3] + (b"\0" if is_run else block)
    return out


class CutTest(TineTest):
    def assert_keeps(self, cut, recoverable, lost_bytes=0):
        """`recoverable` is what the cut file can be inflated to."""
        least = recoverable[:len(recoverable) - lost_bytes].count(b"\n")
        self.assertGreater(least, 0)
        result = self.tine("sql", COUNT, self.write("cut", cut), "--format", "tsv", status=3)
        self.assertIn(int(result.stdout.split()[-1]), range(least, recoverable.count(b"\n") + 2))
        self.assertEqual(result.stderr.count("cut short"), 1, result.stderr)
        self.assertEqual("last block is lost" in result.stderr, lost_bytes > 0)

    def test_compressed_files_keep_all_but_their_last_block(self):
        cut = gzip.compress(log(3000))[:-9000]
        self.assert_keeps(cut, zlib.decompressobj(31).decompress(cut), BLOCK)
        cut = lzma.compress(log(3000))[:-9000]
        self.assert_keeps(cut, lzma.LZMADecompressor().decompress(cut), BLOCK)
        cut = gzip.compress(tarred({"gc.log": log(3000)}))[:-9000]
        self.assert_keeps(cut, zlib.decompressobj(31).decompress(cut)[512:], BLOCK)

    def test_a_file_cut_inside_its_first_block_says_how_to_recover_it(self):
        result = self.tine("summary", self.write("cut", gzip.compress(log(20))[:-50]), status=1)
        self.assertRegex(result.stderr, "cut: .*cut short.*nothing could be unpacked, but zcat")

    def test_archives_keep_the_start_of_a_cut_member(self):
        content = log(3000)
        cut = zipped({"gc.log": content})[:20_000]
        self.assert_keeps(cut, zlib.decompressobj(-15).decompress(cut[30 + len("gc.log"):]))
        self.assert_keeps(tarred({"gc.log": content})[:512 + 5000], content[:5000])

    def test_joined_streams_read_as_one(self):
        joined = gzip.compress(log(20)[:999]) + gzip.compress(log(20)[999:])
        self.assertEqual(self.sql_value(COUNT, self.write("joined", joined)), 20)


class BundleTest(TineTest):
    MEMBERS = {"bundle/heap.hprof": HEAP_DUMP + log(5, seed=2), "bundle/notes.txt": b"Slow again\n",
               "bundle/サーバー 1/gc log.gz": gzip.compress(log(20)),
               "bundle/lib/app.jar": zipped({"A.class": b"\xca\xfe\xba\xbe"}),
               "bundle/запись 2.jfr": CHUNKS}

    def test_every_trace_is_read_and_other_files_are_passed_over(self):
        for bundle in (zipped(self.MEMBERS), lzma.compress(tarred(self.MEMBERS), preset=0)):
            for trace, stdin in ((self.write("ærø bundle", bundle), b""), ("-", bundle)):
                lines = self.tine("summary", "--format", "tsv", trace, stdin=stdin).stdout
                self.assertIn("hotspot.Safepoint\t20\n", lines)
                self.assertIn("test.Numbered\t90\n", lines)

    def test_a_damaged_member_is_named_and_the_next_is_read(self):
        bundle = zipped({"первый лог": log(20), "b.jfr": CHUNKS}, zipfile.ZIP_STORED)
        result = self.tine("summary", self.write("bad.zip", bundle.replace(b"Time", b"Tame", 1)),
                           "--format", "tsv", status=3)
        self.assertIn("bad.zip: первый лог: ", result.stderr)
        self.assertIn("test.Numbered\t90\n", result.stdout)


class MemberFaultTest(TineTest):
    def assert_all_but(self, content, cause, count):
        result = self.tine("sql", COUNT, "--format", "tsv", self.write("bundle", content), status=3)
        self.assertRegex(result.stderr, rf"\Atine: .*bundle: .*{cause}.*\n\Z")
        self.assertEqual(int(result.stdout.split()[-1]), count)

    def test_a_wrong_checksum_loses_nothing(self):
        content = zipped({"gc.log": log(20)})
        checksum = zlib.crc32(log(20)).to_bytes(4, "little")
        self.assert_all_but(content.replace(checksum, b"lost"), "bad CRC", 20)

    def test_a_bad_header_in_a_tar_loses_only_its_member(self):
        content = tarred({"note.txt": b"text", "bad.log": log(30), "gc.log": log(20)})
        for wrap in (bytes, gzip.compress):
            self.assert_all_but(wrap(content.replace(b"bad.log", b"BAD.log")),
                                "byte 1024: a member's header is damaged", 20)

    def test_a_member_of_an_unknown_version_loses_only_itself(self):
        content = tarred({"new.jfr": b"FLR\0\0\7" + bytes(100), "gc.log": log(20)})
        self.assert_all_but(content, "format 7.0 is not supported", 20)


class LimitTest(TineTest):
    def setUp(self):
        super().setUp()
        cap_memory(self)

    def test_expansion_is_limited_across_all_the_members(self):
        zeros = zstd([128 << 10] * 800)
        bomb = tarred({"gc.log": log(20), **{f"{n}.zst": zeros for n in range(500)}})
        result = self.tine("sql", COUNT, self.write("bomb", lzma.compress(bomb)), status=3)
        self.assertEqual(result.stderr.count("expands to more than 512 MiB plus 250 times"), 1)
        self.assertEqual(result.stdout.split()[-1], "20")

    def test_a_member_that_is_passed_over_counts_too(self):
        member = tarfile.TarInfo("heap.hprof")
        member.size = 4 << 30
        bomb = zstd([member.tobuf() + HEAP_DUMP, *[128 << 10] * (member.size >> 17)])
        result = self.tine("summary", self.write("bomb", bomb), status=1)
        self.assertIn("bomb: it expands to more than", result.stderr)

    def test_nesting_is_limited(self):
        for wrap in (gzip.compress, lambda content: zipped({"inner": content})):
            packed = log(20)
            for _ in range(4):
                packed = wrap(packed)
            self.assertEqual(self.sql_value(COUNT, self.write("four", packed)), 20)
            result = self.tine("summary", self.write("five", wrap(packed)), status=1)
            self.assertRegex(result.stderr, "five: .*it is packed more than 4 deep")


class ForeignTest(TineTest):
    def test_other_files_are_named_for_what_they_seem(self):
        files = {
            "a heap dump": gzip.compress(HEAP_DUMP),
            "perf data": b"PERFILE2h\0\0\0",
            "a core dump": b"\x7fELF\2\1\1" + bytes(9) + b"\4\0>\0",
            "a Java class file": b"\xca\xfe\xba\xbe\0\0\0\x34",
            "the manifest of a jar": zipped({"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\n",
                                             "notes": "text"}),
            "a pprof profile": gzip.compress(b"\x0a\x04\x08\x01\x10\x02\x12\x00"),
            "a thread dump": b"2024-01-01 10:00:00\nFull thread dump OpenJDK 64-Bit Server VM:\n",
            "a JVM's crash report": b"#\n# A fatal error has been detected by the Java Runtime",
            "a profile of collapsed stacks": b"main;run;work 12\nmain;idle 3\n",
            "a Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\n",
        }
        for what, content in files.items():
            result = self.tine("summary", self.write("file.jfr", content), status=1)
            self.assertIn(f"seems to be {what}", result.stderr)

    def test_a_log_is_read_although_it_starts_with_a_thread_dump(self):
        output = self.write("stdout", b"Full thread dump OpenJDK 64-Bit Server VM:\n" + log(20))
        self.assertEqual(self.sql_value(COUNT, output), 20)
