"""usage: write_seeds.py FOLDER. Writes each target's first inputs, from fixtures and generators."""

import bz2
import gzip
import io
import lzma
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import aos_files  # noqa: E402
import feeds  # noqa: E402
import gctrace  # noqa: E402
import legacy  # noqa: E402
import logs  # noqa: E402
from harness import FIXTURES, ROOT  # noqa: E402

SEEDS = range(6)
TEXT_BYTES = 6000

BOOKMARK = """tine-bookmark: 1
# A comment
name: slow parks
note: two
  lines
filter: type = ThreadPark and dur > 100ms
events: jdk.*
from: 10s
to: -1m
view: events
view.sort: -dur
sql: SELECT 1
  FROM events
"""


def files(folder: Path, pattern: str) -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(folder.glob(pattern)))


def recordings() -> Iterator[bytes]:
    return files(FIXTURES, "*.jfr")


def legacy_recordings() -> Iterator[bytes]:
    yield from (bytes(legacy.hotspot_chunk()), bytes(legacy.jrockit_chunk()))
    yield from (bytes(legacy.invent_recording(seed, 1 + seed % 2)) for seed in SEEDS)


def tuningfork_feeds() -> Iterator[bytes]:
    yield from files(FIXTURES, "*.trace")
    yield from (bytes(feeds.random_feed(seed).data) for seed in SEEDS)


def hotspot_logs() -> Iterator[bytes]:
    yield from files(FIXTURES, "*.log")
    points = logs.safepoints(1, 5)
    for lines in (logs.unified(points), logs.unified(points, 10**18), logs.jdk11(points),
                  [*logs.timeout("main"), *map(logs.stopped, points), *map(logs.row, points)]):
        yield logs.text(lines).encode()


def object_traces() -> Iterator[bytes]:
    for seed in SEEDS:
        run = gctrace.Run(seed, word=4 << seed % 2, rate=seed * 64, boot_objects=seed)
        yield run.text(30).encode()


def aos_outputs() -> Iterator[bytes]:
    for seed in SEEDS[:2]:
        run = aos_files.Run(seed)
        for lines in (run.log(30), run.call_graph(), run.sample_table(), run.console(),
                      run.compiler_advice(), run.branch_counts()):
            yield "".join(lines).encode()[:TEXT_BYTES]


def wrapped_files() -> Iterator[bytes]:
    log = (FIXTURES / "jdk25.log").read_bytes()
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("logs/gc ü.log", log)
        bundle.writestr("old.log.gz", gzip.compress(log))
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        archive.add(FIXTURES / "metronome.trace", "trace ü")
    for content in (log, zipped.getvalue(), tarred.getvalue()):
        yield from (content, gzip.compress(content), lzma.compress(content, preset=0),
                    bz2.compress(content))
    for program in ("lz4", "zstd"):
        yield subprocess.run([program, "-c"], input=log, capture_output=True, check=True).stdout


def filters() -> Iterator[bytes]:
    """The examples of the manual."""
    manual = (ROOT / "docs/filters.md").read_text()
    return ((code or line).encode() for code, line in re.findall(r"`(.+?)`|\n    (.+)", manual))


PARSERS: dict[str, Callable[[], Iterable[bytes]]] = {
    "jfr": recordings,
    "jfr_legacy": legacy_recordings,
    "tuningfork": tuningfork_feeds,
    "hotspot_log": hotspot_logs,
    "gctrace": object_traces,
    "aos": aos_outputs,
}
TARGETS: dict[str, Callable[[], Iterable[bytes]]] = {
    **PARSERS,
    "wrapper": wrapped_files,
    "filter": filters,
    "bookmark": lambda: [BOOKMARK.encode()],
    "config": lambda: files(ROOT / "tests/fixtures", "config"),
    "theme": lambda: files(ROOT / "themes", "*.ini"),
    "reports": lambda: (seed for write in PARSERS.values() for seed in write()),
}


def main() -> None:
    for target, write in TARGETS.items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(write()):
            (folder / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
