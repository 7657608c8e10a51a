"""Times tine beside its peers and prints the results as Markdown. Started by scripts/bench."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cases import CASES, EVENTS, HUNDRED, STACKS, Cache, Case, command_cases, report_cases
from follow import measure_following
from measure import CommandFailed, Measurement, load_into_page_cache, measure, run
from results import (Result, print_heading, print_peerless_families, print_ratios, print_row,
                     spell_ratio)

LNAV_FOLDER = Path(__file__).parent / "lnav"
VIEWER_PROGRAM = "tests/bench/viewer_latency"
VIEWER_INPUTS = EVENTS, STACKS, "threads.jfr", "week.log", HUNDRED


@dataclass
class Bench:
    """`programs` gives what a command's first word stands for; other words are left to the PATH."""

    programs: dict[str, list[str]]
    inputs: Path
    cache: Path
    indexed: str | None = None
    index_sizes: dict[str, int] = field(default_factory=dict)
    peer_results: dict[tuple[str, str], Measurement] = field(default_factory=dict)

    def command(self, text: str, input_name: str) -> list[str]:
        path = str(self.inputs / input_name)
        places = {"{input}": path, "{output}": str(self.cache / "output")}
        program, *arguments = (places.get(word, word) for word in shlex.split(text))
        return [*self.programs.get(program, [program]), *arguments, path]

    def empty_cache(self) -> None:
        self.indexed = None
        if (self.cache / "tine").exists():
            shutil.rmtree(self.cache / "tine")

    def build_index(self, input_name: str) -> None:
        if self.indexed != input_name:
            self.empty_cache()
            run(self.command("tine index", input_name))
            files = (path for path in (self.cache / "tine").rglob("*") if path.is_file())
            self.index_sizes[input_name] = sum(path.stat().st_size for path in files)
            self.indexed = input_name

    def measure_peer(self, case: Case) -> Measurement | None:
        """A peer gets no index, so the cold and the indexed case share one measurement."""
        if not case.peer:
            return None
        key = case.peer, case.peer_input or case.input
        if key not in self.peer_results:
            self.peer_results[key] = measure(self.command(*key), self.empty_cache,
                                             bool(case.family))
        return self.peer_results[key]

    def measure(self, case: Case) -> Result:
        peer = self.measure_peer(case)
        is_cold = case.cache is Cache.COLD
        prepare = self.empty_cache if is_cold else lambda: self.build_index(case.input)
        ours = measure(self.command(case.ours, case.input), prepare, bool(case.family))
        return Result(case, ours, peer)

    def words_of(self, program: str, *arguments: str) -> str:
        return subprocess.run([*self.programs[program], *arguments], capture_output=True,
                              text=True).stdout


def all_cases(bench: Bench) -> list[Case]:
    ours = [line.split()[0] for line in bench.words_of("tine", "report", "--list").splitlines()]
    theirs = re.findall(r"[a-z-]+", bench.words_of("jfr", "help", "view").split("views:", 1)[1])
    return [*CASES, *command_cases(), *report_cases(ours, theirs)]


def measure_all(bench: Bench, cases: Sequence[Case]) -> list[Result]:
    """Input by input, so that each is read and indexed as seldom as can be."""
    results = []
    for name in dict.fromkeys(case.input for case in cases):
        load_into_page_cache(bench.inputs / name)
        for case in sorted((case for case in cases if case.input == name),
                           key=lambda case: case.cache.value):
            results.append(bench.measure(case))
            ours = results[-1].ours
            print(f"{ours.seconds:.3f} s, {ours.peak_mebibytes:.0f} MiB, "
                  f"{spell_ratio(results[-1].ratio)}: {case.title}", file=sys.stderr)
    return results


def print_index_sizes(bench: Bench) -> None:
    print_heading("Input", "Trace MB", "Index MB", "Index / trace")
    for name, index in bench.index_sizes.items():
        trace = (bench.inputs / name).stat().st_size
        print_row(name, f"{trace / 1e6:.2f}", f"{index / 1e6:.2f}", f"{index / trace:.2f}")
    print(flush=True)


def print_viewer_latency(bench: Bench, build: Path, name: str) -> None:
    run(["make", "-C", str(build), VIEWER_PROGRAM])
    bench.empty_cache()
    load_into_page_cache(bench.inputs / name)
    subprocess.run([build / VIEWER_PROGRAM, build / "tine", bench.inputs / name], check=True)


def is_selected(title: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(re.search(pattern, title) for pattern in patterns)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--build", "--inputs", "--java-home", "--classes"):
        parser.add_argument(option, type=Path, required=True, metavar="FOLDER")
    parser.add_argument("patterns", nargs="*", help="run the cases whose title matches any")
    return parser.parse_args()


def find_programs(options: argparse.Namespace, cache: Path) -> dict[str, list[str]]:
    return {
        "tine": [str(options.build / "tine")],
        "lnav": ["env", f"HOME={cache}", f"XDG_CONFIG_HOME={cache}", "lnav",
                 "-I", str(LNAV_FOLDER)],
        "jfr": [str(options.java_home / "bin/jfr")],
        "java": [str(options.java_home / "bin/java"), "-cp", str(options.classes)],
        "plain-sqlite": [sys.executable, str(Path(__file__).with_name("plain_table.py")),
                         str(options.build / "tine")],
    }


def run_selected(options: argparse.Namespace, cache: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(cache)
    bench = Bench(find_programs(options, cache), options.inputs, cache)
    cases = [case for case in all_cases(bench) if is_selected(case.title, options.patterns)]
    viewed = [name for name in VIEWER_INPUTS if is_selected(f"viewer, {name}", options.patterns)]
    follows = is_selected("following", options.patterns)
    if not (cases or viewed or follows):
        sys.exit("bench: no case matches; docs/performance.md shows their titles")
    results = measure_all(bench, cases)
    if follows:
        results += measure_following(options.build, options.java_home)
    if results:
        print_ratios(results)
        print_peerless_families(results)
    if bench.index_sizes:
        print_index_sizes(bench)
    for name in viewed:
        print_viewer_latency(bench, options.build, name)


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
