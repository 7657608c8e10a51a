"""A file that is cut or scrambled gives an answer or an error, within the caps."""

import bz2
import gzip
import lzma
import os
import random
import shutil

import aos_files
import gctrace
import legacy
from caps import cap_memory
from harness import FIXTURES, SAMPLE, TineTest

IS_THOROUGH = bool(os.environ.get("TINE_THOROUGH"))
CUTS, SCRAMBLES = (300, 100) if IS_THOROUGH else (20, 20)
FOLDER_FILES = 20  # that one process reads
COMMANDS = (["print", "--format", "tsv"], ["findings"])


def mutants(content):
    chance = random.Random(len(content))
    for length in chance.sample(range(len(content)), min(CUTS, len(content))):
        yield content[:length]
    for _ in range(SCRAMBLES):
        scrambled = bytearray(content)
        for _ in range(chance.choice((1, 3, 20))):
            scrambled[chance.randrange(len(content))] ^= chance.choice((1, 0x20, 0x80, 0xFF))
        yield scrambled


class MutationTest(TineTest):
    def survive(self, content):
        cap_memory(self)
        files = list(mutants(content))
        statuses = set()
        for first in range(0, len(files), FOLDER_FILES):
            shutil.rmtree(self.folder / "mutants", ignore_errors=True)
            for number, mutant in enumerate(files[first:first + FOLDER_FILES], first):
                self.write(f"mutants/{number}", bytes(mutant))
            for command in COMMANDS:
                statuses.add(self.tine(*command, "mutants", status=None).status)
        self.assertLessEqual(statuses, {0, 1, 3})
        self.assertNotEqual(statuses, {1}, "nothing was read")

    def test_fixtures(self):
        paths = [FIXTURES / name for name in ("types.jfr", "chunks.jfr", "jdk8.log", "jdk25.log",
                                              "metronome.trace")]
        if IS_THOROUGH:
            paths = [SAMPLE, *(path for path in sorted(FIXTURES.rglob("*"))
                               if {".jfr", ".log", ".trace"} & set(path.suffixes))]
        for path in paths:
            with self.subTest(path.name):
                content = path.read_bytes()
                self.survive(lzma.decompress(content) if path.suffix == ".xz" else content)

    def test_formats_that_have_generators(self):
        self.survive(bytes(legacy.invent_recording(1)))
        self.survive(gctrace.Run(1).text(100).encode())
        self.survive("".join(aos_files.Run(1).log(50)).encode())

    def test_wrappers(self):
        log = self.write("bundle/gc.log", (FIXTURES / "jdk25.log").read_bytes())
        self.write("bundle/app.jfr", (FIXTURES / "types.jfr").read_bytes())
        for kind in ("zip", "tar"):
            archive = shutil.make_archive(self.folder / kind, kind, log.parent)
            self.survive((self.folder / archive).read_bytes())
        for wrap in (lambda part: gzip.compress(part, mtime=0), bz2.compress, lzma.compress):
            self.survive(wrap(log.read_bytes() * 30) * 3)
