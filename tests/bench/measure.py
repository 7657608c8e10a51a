"""Wall time and peak memory of a command."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

RUNS = 3
QUICK_RUNS = 21
QUICK_BRIEF_RUNS = 9
QUICK_SECONDS = 0.05


class CommandFailed(Exception):
    """A measured command did not exit with status 0."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mebibytes: float


def run(command: Sequence[str]) -> float:
    """Runs the command with its output discarded and returns the wall seconds."""
    with open(os.devnull, "r+b") as null, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        status = subprocess.call(command, stdin=null, stdout=null, stderr=errors)
        seconds = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            message = errors.read().decode(errors="replace").rstrip()
            raise CommandFailed(f"exit status {status} from {shlex.join(command)}\n{message}")
    return seconds


def measure_once(command: Sequence[str]) -> Measurement:
    """Runs the command under GNU time: a direct child would inherit Python's peak as its floor."""
    with tempfile.NamedTemporaryFile("r") as report:
        seconds = run(["time", "--format=%M", f"--output={report.name}", *command])
        return Measurement(seconds, int(report.read()) / 1024)


def measure(command: Sequence[str], prepare: Callable[[], None], is_brief: bool) -> Measurement:
    """Takes the peak from a warm-up run, then the median time of runs without GNU time's overhead.

    `prepare` is called before every run, outside the timing. If `is_brief`, a command that is not
    quick runs only once.
    """
    def timed_run() -> float:
        prepare()
        return run(command)

    prepare()
    first = measure_once(command)
    if is_brief and first.seconds >= QUICK_SECONDS:
        return first
    times = [timed_run() for _ in range(RUNS)]
    if statistics.median(times) < QUICK_SECONDS:
        times += [timed_run() for _ in range((QUICK_BRIEF_RUNS if is_brief else QUICK_RUNS) - RUNS)]
    return Measurement(statistics.median(times), first.peak_mebibytes)


def load_into_page_cache(path: Path) -> None:
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass
