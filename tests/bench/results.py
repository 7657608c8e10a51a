"""Prints what was measured as Markdown, the farthest from its goal first."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cases import MOST_MEBIBYTES, Case
from measure import Measurement


@dataclass(frozen=True)
class Result:
    case: Case
    ours: Measurement
    peer: Measurement | None

    @property
    def ratio(self) -> float | None:
        return self.peer.seconds / self.ours.seconds if self.peer else None

    @property
    def time_distance(self) -> float:
        """Our time over the most that the goal allows; 0 if there is no goal."""
        if self.case.goal and self.ratio:
            return self.case.goal / self.ratio
        return self.ours.seconds / self.case.most_seconds if self.case.most_seconds else 0

    @property
    def distance(self) -> float:
        return max(self.time_distance, self.ours.peak_mebibytes / MOST_MEBIBYTES)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def spell_ratio(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.{1 if ratio >= 1 else 2}f}x"


def spell_goal(result: Result) -> str:
    case = result.case
    goal = f"{case.most_seconds} s" if case.most_seconds else f"{case.goal or 0:.2g}x"
    return "-" if not result.time_distance else goal + " **missed**" * (result.time_distance > 1)


def spell_memory(mebibytes: float) -> str:
    return f"**{mebibytes:.0f}**" if mebibytes > MOST_MEBIBYTES else f"{mebibytes:.0f}"


def print_results(results: Sequence[Result]) -> None:
    print_heading("Case", "tine s", "tine MiB", "Peer s", "Peer MiB", "Ratio", "Goal")
    for result in sorted(results, key=lambda result: -result.distance):
        peer = result.peer
        print_row(result.case.title, f"{result.ours.seconds:.3f}",
                  spell_memory(result.ours.peak_mebibytes),
                  *((f"{peer.seconds:.3f}", f"{peer.peak_mebibytes:.0f}") if peer else "--"),
                  spell_ratio(result.ratio), spell_goal(result))
    print()


def print_family(title: str, members: Sequence[Result]) -> None:
    ratios = [member.ratio for member in members if member.ratio]
    slowest = max(members, key=lambda member: member.ours.seconds)
    largest = max(members, key=lambda member: member.ours.peak_mebibytes)
    print_row(title, str(len(members)),
              f"{slowest.ours.seconds:.2f} {slowest.case.name}",
              f"{spell_memory(largest.ours.peak_mebibytes)} {largest.case.name}",
              spell_ratio(statistics.median(ratios) if ratios else None),
              spell_ratio(min(ratios, default=None)),
              str(sum(member.distance > 1 for member in members)))


def print_families(results: Sequence[Result]) -> None:
    families: dict[str, list[Result]] = defaultdict(list)
    for result in sorted(results, key=lambda result: -result.distance):
        case = result.case
        families[f"{case.family}, {case.input}, {case.cache.value}"].append(result)
    print_heading("Family", "Cases", "Slowest, s", "Largest, MiB", "Median ratio", "Least ratio",
                  "Goals missed")
    for title, members in families.items():
        print_family(title, members)
    print()
