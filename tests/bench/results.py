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


def families_of(results: Sequence[Result]) -> dict[str, list[Result]]:
    families: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.case.family:
            case = result.case
            families[f"{case.family}, {case.input}, {case.cache.value}"].append(result)
    return families


def worst_of(title: str, members: Sequence[Result]) -> tuple[str, Result]:
    worst = max(members, key=lambda member: member.distance)
    missed = sum(member.distance > 1 for member in members)
    median = spell_ratio(statistics.median(member.ratio or 0 for member in members))
    return (f"{title}: {worst.case.name}, the worst of {len(members)} "
            f"(median {median}, {missed or 'none'} missed)", worst)


def print_ratios(results: Sequence[Result]) -> None:
    """A family that has a peer gets one row."""
    rows = [(result.case.title, result) for result in results if not result.case.family]
    rows += [worst_of(*family) for family in families_of(results).items() if family[1][0].peer]
    print_heading("Case", "tine s", "tine MiB", "Peer s", "Peer MiB", "Ratio", "Goal")
    for title, result in sorted(rows, key=lambda row: -row[1].distance):
        peer = result.peer
        print_row(title, f"{result.ours.seconds:.3f}", spell_memory(result.ours.peak_mebibytes),
                  *((f"{peer.seconds:.3f}", f"{peer.peak_mebibytes:.0f}") if peer else "--"),
                  spell_ratio(result.ratio), spell_goal(result))
    print()


def print_peerless_families(results: Sequence[Result]) -> None:
    families = families_of([result for result in results if not result.peer])
    if not families:
        return
    print_heading("Family", "Cases", "Median, s", "Slowest, s", "Largest, MiB")
    for title, members in sorted(families.items()):
        slowest = max(members, key=lambda member: member.ours.seconds)
        largest = max(members, key=lambda member: member.ours.peak_mebibytes)
        print_row(title, str(len(members)),
                  f"{statistics.median(member.ours.seconds for member in members):.2f}",
                  f"{slowest.ours.seconds:.2f} {slowest.case.name}",
                  f"{spell_memory(largest.ours.peak_mebibytes)} {largest.case.name}")
    print()
