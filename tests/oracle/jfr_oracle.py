"""The JDK's `jfr print --json`, run on one chunk at a time and cached by content.

On a whole file `jfr` applies the first chunk's clock and stale constants to the later chunks.
"""

import gzip
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from json_events import Event, read_events

DEFAULT_STACK_DEPTH = 5


class Unprintable(Exception):
    """`jfr` gave up on the chunk; the message is its reason."""


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tine-dev/oracle"


def read_answer(path: Path) -> Iterator[Event]:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        yield from read_events(stream)


@dataclass(frozen=True)
class Oracle:
    java_home: Path
    stack_depth: int = DEFAULT_STACK_DEPTH

    def events(self, chunk: bytes) -> Iterator[Event]:
        """Raises Unprintable at the call, before any event is yielded."""
        return read_answer(self.answer(chunk))

    def answer(self, chunk: bytes) -> Path:
        """Returns the gzipped output. A failure is not cached, since it may be the machine's."""
        name = f"{hashlib.sha256(chunk).hexdigest()}-depth{self.stack_depth}.json.gz"
        answer = cache_folder() / name
        if not answer.exists():
            answer.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=answer.parent) as work:
                self.print_chunk(chunk, Path(work)).replace(answer)
        return answer

    def print_chunk(self, chunk: bytes, work: Path) -> Path:
        recording, output, errors = work / "chunk.jfr", work / "answer.gz", work / "errors"
        recording.write_bytes(chunk)
        command = [str(self.java_home / "bin/jfr"), "print", "--json",
                   "--stack-depth", str(self.stack_depth), str(recording)]
        with (errors.open("wb") as error_file,
              gzip.open(output, "wb", compresslevel=3) as packed,
              subprocess.Popen(command, stdout=subprocess.PIPE, stderr=error_file) as jfr):
            assert jfr.stdout is not None
            shutil.copyfileobj(jfr.stdout, packed)
        if jfr.returncode < 0:
            raise subprocess.CalledProcessError(jfr.returncode, command)
        if jfr.returncode > 0:
            reason = errors.read_text(errors="replace").strip().partition("\n")[0]
            raise Unprintable(reason.replace(str(recording), "the chunk"))
        return output
