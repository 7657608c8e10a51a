"""Times tine beside its peers and prints the results as Markdown. Started by scripts/bench."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cases import CASES, EVENTS, Cache, Case
from measure import CommandFailed, Measurement, load_into_page_cache, measure, run

LNAV_FOLDER = Path(__file__).parent / "lnav"
VIEWER_TITLE = "viewer latency"
VIEWER_PROGRAM = "tests/bench/viewer_latency"


@dataclass
class Bench:
    """`programs` gives what a command's first word stands for; other words are left to the PATH."""

    programs: dict[str, list[str]]
    inputs: Path
    index_folder: Path
    peer_results: dict[tuple[str, str], Measurement] = field(default_factory=dict)

    def command(self, text: str, input_name: str) -> list[str]:
        program, *arguments = shlex.split(text)
        return [*self.programs.get(program, [program]), *arguments, str(self.inputs / input_name)]

    def empty_cache(self) -> None:
        if self.index_folder.exists():
            shutil.rmtree(self.index_folder)

    def build_index(self, input_name: str) -> None:
        self.empty_cache()
        run(self.command("tine index", input_name))

    def measure_ours(self, case: Case) -> Measurement:
        command = self.command(case.ours, case.input)
        if case.cache is Cache.COLD:
            return measure(command, prepare=self.empty_cache)
        self.build_index(case.input)
        return measure(command)

    def measure_peer(self, case: Case) -> Measurement:
        """A peer gets no index, so the cold and the indexed case share one measurement."""
        key = case.peer, case.peer_input or case.input
        if key not in self.peer_results:
            self.peer_results[key] = measure(self.command(*key), prepare=self.empty_cache)
        return self.peer_results[key]

    def index_size(self, input_name: str) -> int:
        self.build_index(input_name)
        return sum(path.stat().st_size for path in self.index_folder.rglob("*") if path.is_file())


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def figures(measurement: Measurement) -> tuple[str, str]:
    return f"{measurement.seconds:.3f}", f"{measurement.peak_mebibytes:.0f}"


def verdict(ratio: float, goal: float | None) -> str:
    if goal is None:
        return "-"
    return f"{goal:g}x {'met' if ratio >= goal else 'MISSED'}"


def print_times(bench: Bench, cases: Sequence[Case]) -> None:
    print_heading("Case", "tine s", "tine MiB", "Peer s", "Peer MiB", "Ratio", "Goal")
    for case in cases:
        load_into_page_cache(bench.inputs / case.input)
        ours, peer = bench.measure_ours(case), bench.measure_peer(case)
        ratio = peer.seconds / ours.seconds
        print_row(case.title, *figures(ours), *figures(peer), f"{ratio:.1f}x",
                  verdict(ratio, case.goal))
    print()


def print_index_sizes(bench: Bench, cases: Sequence[Case]) -> None:
    print_heading("Input", "Trace MB", "Index MB", "Index / trace")
    for name in dict.fromkeys(case.input for case in cases):
        trace, index = (bench.inputs / name).stat().st_size, bench.index_size(name)
        print_row(name, f"{trace / 1e6:.2f}", f"{index / 1e6:.2f}", f"{index / trace:.2f}")
    print(flush=True)


def print_viewer_latency(bench: Bench, build: Path) -> None:
    run(["make", "-C", str(build), VIEWER_PROGRAM])
    bench.empty_cache()
    load_into_page_cache(bench.inputs / EVENTS)
    subprocess.run([build / VIEWER_PROGRAM, build / "tine", bench.inputs / EVENTS], check=True)


def is_selected(title: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(pattern in title for pattern in patterns)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--build", "--inputs", "--java-home", "--classes"):
        parser.add_argument(option, type=Path, required=True, metavar="FOLDER")
    parser.add_argument("patterns", nargs="*", help="run the cases whose title contains any")
    options = parser.parse_args()
    titles = [case.title for case in CASES] + [VIEWER_TITLE]
    for pattern in options.patterns:
        if not any(pattern in title for title in titles):
            parser.error(f"no case matches '{pattern}'; the cases are:\n  " + "\n  ".join(titles))
    return options


def run_selected(options: argparse.Namespace, cache: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(cache)
    programs = {
        "tine": [str(options.build / "tine")],
        "lnav": ["env", f"HOME={cache}", f"XDG_CONFIG_HOME={cache}", "lnav",
                 "-I", str(LNAV_FOLDER)],
        "jfr": [str(options.java_home / "bin/jfr")],
        "java": [str(options.java_home / "bin/java"), "-cp", str(options.classes)],
        "plain-sqlite": [sys.executable, str(Path(__file__).with_name("plain_table.py")),
                         str(options.build / "tine")],
    }
    bench = Bench(programs, options.inputs, cache / "tine")
    cases = [case for case in CASES if is_selected(case.title, options.patterns)]
    if cases:
        print_times(bench, cases)
        print_index_sizes(bench, cases)
    if is_selected(VIEWER_TITLE, options.patterns):
        print_viewer_latency(bench, options.build)


def main() -> None:
    options = parse_options()
    try:
        # Beside the inputs rather than in /tmp, which may be memory and flatter the index writes.
        with tempfile.TemporaryDirectory(prefix="cache.", dir=options.inputs) as cache:
            run_selected(options, Path(cache))
    except (CommandFailed, subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
