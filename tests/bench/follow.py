"""Measures the following of a live JVM."""

import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cases import Cache, Case
from measure import Measurement
from results import Result

JAVA_SOURCES = Path(__file__).resolve().parents[1] / "java"
BUSY_RATE = 200_000
SLOW_RATE = 10
WARM_UP_SECONDS = 4
MEASURED_SECONDS = 15
LOOK_SECONDS = 0.002
PATIENCE_SECONDS = 10
PEER_MODES = "ordered", "unordered"  # its default, and its fastest
SIZE_IN_HEADER = slice(8, 16)


@dataclass
class Bench:
    tine: str
    java: list[str]
    folder: Path

    @contextmanager
    def process(self, *command: str | Path, output: Path = Path(os.devnull)) -> Iterator[int]:
        with output.open("wb") as file, subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.DEVNULL) as child:
            try:
                yield child.pid
                if child.poll() is not None:
                    raise SystemExit(f"{command} ended early with status {child.returncode}")
            finally:
                child.kill()

    @contextmanager
    def jvm(self, rate: int) -> Iterator[Path]:
        """Gives its repository."""
        base = Path(tempfile.mkdtemp(dir=self.folder))
        command = [*self.java, "-Xlog:jfr+startup=off", "-XX:StartFlightRecording",
                   f"-XX:FlightRecorderOptions=repository={base}", "SteadyWorkload", str(rate)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jvm:
            assert jvm.stdout
            jvm.stdout.readline()
            yield next(base.iterdir())

    def tmux(self, *words: str) -> str:
        command = ["tmux", "-S", str(self.folder / "tmux"), "-f", os.devnull, *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    @contextmanager
    def viewer(self, repository: Path) -> Iterator[int]:
        """On the Timeline."""
        command = "exec " + shlex.join([self.tine, "--follow", str(repository)])
        pid = self.tmux("new", "-d", "-x", "120", "-y", "40", "-PF", "#{pane_pid}", command)
        try:
            wait_for_change(self.shown_count, None)
            self.tmux("send-keys", "2")
            yield int(pid)
        finally:
            self.tmux("kill-server")

    def shown_count(self) -> str | None:
        found = re.search(r"([\d,]+) events? +live", self.tmux("capture-pane", "-p"))
        return found[1] if found else None

    def cpu_used(self, pids: list[int]) -> list[Measurement]:
        time.sleep(WARM_UP_SECONDS)
        before = [cpu_seconds(pid) for pid in pids]
        time.sleep(MEASURED_SECONDS)
        return [Measurement(cpu_seconds(pid) - start, peak_mebibytes(pid))
                for pid, start in zip(pids, before)]

    def delays(self, repository: Path, look: Callable[[], object]) -> list[float]:
        """From each flush, as the chunk's header shows it, until `look` gives something new."""
        def flushed() -> bytes:
            with max(repository.iterdir()).open("rb", buffering=0) as chunk:
                return chunk.read(SIZE_IN_HEADER.stop)[SIZE_IN_HEADER]

        delays = []
        wait_for_change(flushed, flushed())
        for _ in range(MEASURED_SECONDS):
            time.sleep(0.5)
            seen = look()
            wait_for_change(flushed, flushed())
            delays.append(wait_for_change(look, seen))
        return delays


def wait_for_change(look: Callable[[], object], old: object) -> float:
    start = time.perf_counter()
    while look() == old:
        if time.perf_counter() - start > PATIENCE_SECONDS:
            raise SystemExit(f"nothing changed in {PATIENCE_SECONDS} s")
        time.sleep(LOOK_SECONDS)
    return time.perf_counter() - start


def cpu_seconds(pid: int) -> float:
    """Of the threads that it has now. /proc/PID/stat counts in ticks, which are too coarse."""
    files = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


def peak_mebibytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def print_row(case: str, figure: str, goal: str, is_met: bool) -> None:
    print(f"| {case} | {figure} | {goal} | {'yes' if is_met else '**no**'} |", flush=True)


def print_delays(case: str, delays: list[float]) -> None:
    figure = f"median {statistics.median(delays) * 1000:.0f} ms, worst {max(delays) * 1000:.0f} ms"
    print_row(f"flush to {case}", figure, "200 ms", max(delays) <= 0.2)


def measure_slow_jvm(bench: Bench) -> None:
    output = bench.folder / "printed"
    with ExitStack() as stack:
        repository = stack.enter_context(bench.jvm(SLOW_RATE))
        pids = [stack.enter_context(bench.process(bench.tine, "print", "--follow", "--format",
                                                  "jsonl", repository, output=output)),
                stack.enter_context(bench.viewer(repository))]
        for case, used in zip(("`print`", "the viewer"), bench.cpu_used(pids)):
            share = used.seconds / MEASURED_SECONDS
            print_row(f"{case} on an idle JVM", f"{share:.2%} of a core", "1%", share < 0.01)
        print_delays("`print`", bench.delays(repository, lambda: output.stat().st_size))
        print_delays("the screen", bench.delays(repository, bench.shown_count))


def measure_busy_jvm(bench: Bench) -> list[Result]:
    """Seconds of CPU, against the peer in whichever mode takes the least."""
    commands = {"sql": ["sql", "SELECT count(*) FROM events"],
                "print --filter": ["print", "--format", "jsonl", "--filter", "number < 0"]}
    with ExitStack() as stack:
        repository = stack.enter_context(bench.jvm(BUSY_RATE))
        pids = [stack.enter_context(bench.process(*command, repository)) for command in (
            *([*bench.java, "RepositoryPeer", mode] for mode in PEER_MODES),
            *([bench.tine, *words, "--follow"] for words in commands.values()))]
        pids.append(stack.enter_context(bench.viewer(repository)))
        used = bench.cpu_used(pids)
        print_delays(f"the screen, at {BUSY_RATE:,} events a second",
                     bench.delays(repository, bench.shown_count))
    peer = min(used[:len(PEER_MODES)], key=lambda measurement: measurement.seconds)
    return [Result(Case(f"CPU of {name}", "a JVM", name, "RepositoryPeer", Cache.LIVE, 2),
                   ours, peer)
            for name, ours in zip([*commands, "the viewer"], used[len(PEER_MODES):])]


def measure_following(build: Path, java_home: Path) -> list[Result]:
    """Prints the figures that have no peer, and returns the others."""
    with tempfile.TemporaryDirectory(prefix="tine-bench-") as folder:
        sources = [JAVA_SOURCES / f"{name}.java" for name in ("SteadyWorkload", "RepositoryPeer")]
        subprocess.run([java_home / "bin/javac", "-d", folder, *sources], check=True)
        bench = Bench(str(build.resolve() / "tine"), [str(java_home / "bin/java"), "-cp", folder],
                      Path(folder))
        print("| Following | Measured | Goal | Met |\n|---|---|---|---|")
        measure_slow_jvm(bench)
        results = measure_busy_jvm(bench)
        print()
        return results
