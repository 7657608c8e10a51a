"""Checks that SQL, the reports and every export add up to the weights in `jfr print --json`."""

import argparse
import io
import json
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import consumers
import export_readers
from compare_print import corpus_files
from jfr_chunks import FormatError, read_chunks
from jfr_oracle import Oracle, Unprintable
from json_events import read_events
from sample_weights import SOURCES, TOP_FRAMES, Chunk, read_chunk, samples_of

# What is compared, what the oracle says, and what was found.
Comparison = tuple[str, object, object]
TOTALS = "SELECT kind, sum(weight) AS total FROM samples GROUP BY kind"
SAMPLE_REPORTS = {"cpu": "hot-methods", "native": "native-methods"}
DAMAGED = 3


@dataclass
class Expected:
    """By kind, the weight of each text of top frames; and the number of events of each type."""

    weights: dict[str, dict[str, int]]
    counts: dict[str, int]

    def totals(self) -> dict[str, int]:
        return {kind: sum(weights.values()) for kind, weights in self.weights.items()}


def add_up(pairs: Iterable[tuple[Iterable[str], int]]) -> dict[str, int]:
    weights: Counter[str] = Counter()
    for frames, weight in pairs:
        weights[" < ".join(frames)] += weight
    return dict(weights)


def expect(chunks: list[Chunk]) -> Expected:
    weights = {kind: add_up((sample.frames, sample.weight) for sample in samples_of(chunks, kind))
               for kind in SOURCES}
    return Expected({kind: found for kind, found in weights.items() if found},
                    dict(sum((chunk.counts for chunk in chunks), Counter())))


@dataclass
class Subject:
    tine: Path
    trace: Path
    folder: Path
    environment: dict[str, str] | None = None

    def run(self, *arguments: str | Path) -> str:
        process = subprocess.run([self.tine, *arguments, self.trace], capture_output=True,
                                 text=True, env=self.environment)
        if process.returncode not in (0, DAMAGED):
            raise RuntimeError(process.stderr)
        return process.stdout

    def rows(self, *arguments: str) -> list[dict[str, Any]]:
        return list(json.loads(self.run(*arguments, "--json")))

    def export(self, extension: str, *arguments: str) -> Path:
        path = self.folder / f"export.{extension}"
        self.run("export", "-o", path, *arguments)
        return path


def top_frames(sample: export_readers.PprofSample) -> list[str]:
    """As the oracle spells them: without classes, and without the marks for what is missing."""
    frames = [frame for frame in sample.frames if frame[0] not in ("[truncated]", "[no stack]")]
    return [f"{name}:{line}" for name, line in frames[:TOP_FRAMES]]


def last_words(weights: dict[str, int]) -> dict[str, int]:
    return add_up(([frame.rpartition(".")[2] for frame in text.split(" < ")], weight)
                  for text, weight in weights.items())


def compare_kind(subject: Subject, kind: str, weights: dict[str, int],
                 uses_consumers: bool) -> Iterator[Comparison]:
    total = sum(weights.values())
    collapsed = subject.export("folded", "--kind", kind).read_text()
    yield f"{kind}: collapsed", total, export_readers.read_collapsed(collapsed).total()
    yield f"{kind}: svg", total, export_readers.read_svg(subject.export("svg", "--kind", kind))[()]
    profile = subject.export("pb.gz", "--kind", kind)
    found = add_up((top_frames(sample), sample.values[-1])
                   for sample in export_readers.read_pprof(profile)[1])
    yield f"{kind}: pprof's stacks", last_words(weights), last_words(found)
    if uses_consumers:
        yield f"{kind}: pprof", total, consumers.pprof_total(profile)
    if kind in SAMPLE_REPORTS:
        rows = subject.rows("report", SAMPLE_REPORTS[kind])
        yield f"{kind}: report", total, sum(row["Samples"] for row in rows)
    if kind == "alloc":
        yield from compare_allocation_report(subject, weights)


def compare_allocation_report(subject: Subject, weights: dict[str, int]) -> Iterator[Comparison]:
    """The report gives shares, and tells overloads apart."""
    total = sum(weights.values())
    wanted = add_up(([text.split(" < ")[0].rpartition(":")[0]], weight)
                    for text, weight in weights.items())
    found = add_up(([(row["Method"] or "").partition("(")[0]],
                    round(row["Allocation Pressure"] * total))
                   for row in subject.rows("report", "allocation-by-site"))
    yield "alloc: report", last_words(wanted), last_words(found)


def compare_database(subject: Subject, expected: Expected,
                     uses_consumers: bool) -> Iterator[Comparison]:
    path = subject.export("db")
    with closing(sqlite3.connect(path)) as database:
        yield "sqlite: samples", expected.totals(), dict(database.execute(TOTALS))
        yield "sqlite: events", expected.counts, dict(
            database.execute("SELECT event_type, count(*) FROM events GROUP BY 1"))
        yield "sqlite: mistyped columns", [], export_readers.mistyped_columns(database)
    if uses_consumers and expected.weights:
        rows = consumers.duckdb_on_table(path, "samples", TOTALS)
        yield "DuckDB", expected.totals(), {row["kind"]: int(row["total"]) for row in rows}


def compare_trace(subject: Subject, expected: Expected,
                  uses_consumers: bool) -> Iterator[Comparison]:
    path = subject.export("json")
    events = export_readers.read_trace(path)
    counts = Counter(event["cat"] for event in events if event["ph"] in "Xib")
    yield "perfetto: events", expected.counts, {name: counts[name] for name in expected.counts}
    yield "perfetto: crossing slices", [], export_readers.crossing_slices(events)
    if uses_consumers:
        yield "DevTools", sum(event["ph"] == "X" for event in events), sum(
            thread["slices"] for thread in consumers.node("import_trace.js", path))


def compare(subject: Subject, expected: Expected, uses_consumers: bool) -> Iterator[Comparison]:
    rows = subject.rows("sql", TOTALS)
    yield "sql", expected.totals(), {row["kind"]: row["total"] for row in rows}
    for kind, weights in expected.weights.items():
        yield from compare_kind(subject, kind, weights, uses_consumers)
    yield from compare_database(subject, expected, uses_consumers)
    yield from compare_trace(subject, expected, uses_consumers)


def difference(wanted: object, found: object) -> str:
    if isinstance(wanted, dict) and isinstance(found, dict):
        keys = [key for key in {**wanted, **found} if wanted.get(key) != found.get(key)][:4]
        return "; ".join(f"{key}: {difference(wanted.get(key), found.get(key))}" for key in keys)
    return f"{found} instead of {wanted}"[:300]


def printed_events(chunk: bytes, oracle: Oracle, tine: Path) -> Iterator[object]:
    """Where `jfr` fails, as on an empty pool, the model weighs the events that tine prints."""
    try:
        return (event.value for event in oracle.events(chunk))
    except Unprintable as reason:
        print(f"note: a chunk of the next file is read by tine print; {reason}", file=sys.stderr)
    text = subprocess.run([tine, "print", "--json", "-"], input=chunk, stdout=subprocess.PIPE,
                          check=True).stdout.decode()
    return (event.value for event in read_events(io.StringIO(text)))


def ask_oracle(path: Path, oracle: Oracle, tine: Path) -> Expected:
    chunks: list[Chunk] = []
    for chunk in read_chunks(path):
        chunks.append(read_chunk(chunk, printed_events(chunk, oracle, tine),
                                 chunks[-1] if chunks else None))
    return expect(chunks)


def check(path: Path, tine: Path, oracle: Oracle) -> str:
    try:
        expected = ask_oracle(path, oracle, tine)
    except FormatError as reason:
        print(f"skip {path.name}: jfr cannot read it: {reason}")
        return "skipped"
    with tempfile.TemporaryDirectory() as folder:
        problems = [f"    {what}: {difference(wanted, found)}"
                    for what, wanted, found in compare(Subject(tine, path, Path(folder)), expected,
                                                       uses_consumers=True) if wanted != found]
    print(f"{'FAIL' if problems else 'ok  '} {path.name}: {' '.join(expected.weights)}", *problems,
          sep="\n", flush=True)
    return "failed" if problems else "passed"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/check-samples", description=__doc__)
    parser.add_argument("--java-home", type=Path, required=True)
    parser.add_argument("--tine", type=Path, default=Path(__file__).parents[2] / "build/tine")
    parser.add_argument("--expect", action="store_true", help="only print what the oracle says")
    parser.add_argument("files", type=Path, nargs="*")
    options = parser.parse_args()
    oracle = Oracle(options.java_home)
    if options.expect:
        for path in options.files:
            expected = ask_oracle(path, oracle, options.tine)
            print(json.dumps(vars(expected), indent=1, sort_keys=True))
        return 0
    results = Counter(check(path, options.tine, oracle) for path in options.files or corpus_files())
    print(", ".join(f"{results[result]} {result}" for result in ("passed", "failed", "skipped")))
    return 0 if results["passed"] and not results["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
