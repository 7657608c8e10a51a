"""Compares `tine print --json` on a whole file with the JDK's `jfr print --json` on each chunk."""

import argparse
import csv
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from pathlib import Path

from jfr_chunks import FormatError, count_events, read_chunks
from jfr_oracle import DEFAULT_STACK_DEPTH, Oracle, Unprintable
from json_events import DocumentError, Event, read_events

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared/corpus/jfr"
SHOWN_DIFFERENCES = 5


class TooManyDifferences(Exception):
    """Enough has been found to show."""


def show(value: object) -> str:
    text = str(value) if isinstance(value, Decimal) else ascii(value)
    return text if len(text) <= 200 else text[:200] + "..."


def as_the_jdk_misreads(text: str) -> str:
    """The JDK decodes the JVM's modified UTF-8 as standard UTF-8, which loses NUL and emoji."""
    return re.sub("[\0\U00010000-\U0010ffff]", "\ufffd\ufffd", text)


def same_scalar(expected: object, actual: object) -> bool:
    """Unlike ==, tells true from 1, 1 from 1.0 and 0.0 from -0.0."""
    if isinstance(expected, str) and isinstance(actual, str):
        return expected in (actual, as_the_jdk_misreads(actual))
    if isinstance(expected, Decimal) and isinstance(actual, Decimal):
        return expected == actual and expected.is_signed() == actual.is_signed()
    return type(expected) is type(actual) and expected == actual


def differences(expected: object, actual: object, path: str) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(actual, dict):
        if list(expected) != list(actual):
            yield f"{path}: jfr has the keys {list(expected)!a}, tine has {list(actual)!a}"
        for key in filter(actual.__contains__, expected):
            yield from differences(expected[key], actual[key], f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            yield f"{path}: jfr has {len(expected)} items, tine has {len(actual)}"
        for index, (expected_item, actual_item) in enumerate(zip(expected, actual)):
            yield from differences(expected_item, actual_item, f"{path}[{index}]")
    elif not same_scalar(expected, actual):
        yield f"{path}: jfr has {show(expected)}, tine has {show(actual)}"


@dataclass
class Comparison:
    """Consumes tine's events for one file, chunk by chunk."""

    oracle: Oracle
    actual: Iterator[Event]
    compared: int = 0
    skipped: int = 0
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def check_file(self, chunks: list[bytes]) -> None:
        for number, chunk in enumerate(chunks, start=1):
            try:
                for expected in self.oracle.events(chunk):
                    self.check_event(expected, number)
            except Unprintable as reason:
                self.skip_chunk(chunk, number, str(reason))
        if extra := sum(1 for _ in self.actual):
            self.problems.append(f"tine printed {extra} events too many")

    def next_actual(self, chunk_number: int) -> Event:
        event = next(self.actual, None)
        if event is None:
            count = self.compared + self.skipped
            raise DocumentError(f"tine's events end after {count}, inside chunk {chunk_number}")
        return event

    def check_event(self, expected: Event, chunk_number: int) -> None:
        actual = self.next_actual(chunk_number)
        # Equal text or an equal repr proves equality far faster than the walk does.
        if expected.text != actual.text and repr(expected.value) != repr(actual.value):
            name = expected.value.get("type") if isinstance(expected.value, dict) else None
            path = f"chunk {chunk_number}, {name}: events[{self.compared + self.skipped}]"
            found = differences(expected.value, actual.value, path)
            self.problems += islice(found, SHOWN_DIFFERENCES - len(self.problems))
            if len(self.problems) == SHOWN_DIFFERENCES:
                raise TooManyDifferences(f"stopped after {SHOWN_DIFFERENCES} differences")
        self.compared += 1

    def skip_chunk(self, chunk: bytes, number: int, reason: str) -> None:
        count = count_events(chunk)
        self.notes.append(f"skipped the {count} events of chunk {number}: {reason}")
        for _ in range(count):
            self.next_actual(number)
            self.skipped += 1


def compare(path: Path, tine: Path, oracle: Oracle) -> Comparison:
    chunks = read_chunks(path)
    command = [str(tine), "print", "--json", "--stack-depth", str(oracle.stack_depth), str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout is not None
        comparison = Comparison(oracle, read_events(process.stdout))
        try:
            comparison.check_file(chunks)
        except (DocumentError, UnicodeDecodeError, TooManyDifferences) as error:
            comparison.problems.append(str(error))
            process.kill()
            return comparison
    if process.returncode != 0:
        comparison.problems.append(f"tine exited with status {process.returncode}")
    return comparison


def check(path: Path, tine: Path, oracle: Oracle) -> bool:
    """Prints the verdict on one file and returns whether it passed."""
    try:
        result = compare(path, tine, oracle)
    except (FormatError, OSError, subprocess.CalledProcessError) as error:
        print(f"FAIL {path.name}: {error}", flush=True)
        return False
    print(f"{'FAIL' if result.problems else 'ok  '} {path.name}: {result.compared} events compared",
          *result.notes, *result.problems, sep="\n     ", flush=True)
    return not result.problems


def corpus_files() -> list[Path]:
    with (CORPUS / "MANIFEST.tsv").open(encoding="utf-8", newline="") as manifest:
        rows = csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [CORPUS / row["file"] for row in rows if row["format"].startswith(("1.", "2."))]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="check-oracle", description=__doc__)
    parser.add_argument("--java-home", type=Path, required=True, help="a JDK 25")
    parser.add_argument("--tine", type=Path, default=ROOT / "build/tine", help="the program")
    parser.add_argument("--stack-depth", type=int, default=DEFAULT_STACK_DEPTH, metavar="N")
    parser.add_argument("files", type=Path, nargs="*", help="default: the 1.0 and 2.x corpus")
    options = parser.parse_intermixed_args()
    if not options.tine.is_file():
        parser.error(f"{options.tine} does not exist; build it with scripts/run --version")
    if not options.files and not CORPUS.is_dir():
        parser.error(f"there is no corpus in {CORPUS}; name the files to check")
    return options


def main() -> int:
    options = parse_options()
    oracle = Oracle(options.java_home, options.stack_depth)
    results = [check(path, options.tine, oracle) for path in options.files or corpus_files()]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
