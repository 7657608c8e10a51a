"""Made-up safepoints, and the lines in which each release of HotSpot would log them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

MILLISECOND = 1_000_000
SECOND = 1_000_000_000
START = 1_740_816_000 * SECOND
OPERATIONS = ("ThreadDump", "RevokeBias", "G1CollectForAllocation", "Cleanup")


@dataclass(frozen=True)
class Safepoint:
    """`start` is an uptime. Spans are multiples of 100 ns, so that every dialect can hold them."""

    operation: str
    start: int
    since_last: int
    ttsp: int
    cleanup: int
    vmop: int
    threads: int

    @property
    def total(self) -> int:
        return self.ttsp + self.cleanup + self.vmop

    @property
    def end(self) -> int:
        return self.start + self.total


def safepoints(seed: int, count: int, longest_gap: int = 100 * MILLISECOND) -> list[Safepoint]:
    chance = random.Random(seed)

    def span(longest: int) -> int:
        return int((longest // 100) ** chance.random()) * 100

    made: list[Safepoint] = []
    now = 200 * MILLISECOND
    for _ in range(count):
        gap = span(longest_gap)
        made.append(Safepoint(chance.choice(OPERATIONS), now + gap, gap, span(9 * MILLISECOND),
                              span(2 * MILLISECOND), span(40 * MILLISECOND),
                              chance.randrange(5, 3000)))
        now = made[-1].end
    return made


def seconds(span: int, decimals: int) -> str:
    return f"{span // SECOND}.{span % SECOND:09}"[:decimals - 9]


def date(ts: int) -> str:
    moment = datetime.fromtimestamp(ts // SECOND, timezone(-timedelta(hours=3, minutes=30)))
    return f"{moment:%Y-%m-%dT%H:%M:%S}.{ts % SECOND // MILLISECOND:03}{moment:%z}"


def decorated(uptime: int, start: int | None = None) -> str:
    """With the JVM's `start`, the line has a date too."""
    wall = "" if start is None else f"[{date(start + uptime)}]"
    return f"{wall}[{seconds(uptime, 3)}s][info][safepoint] "


def message(point: Safepoint) -> str:
    return (f'Safepoint "{point.operation}", Time since last: {point.since_last} ns, '
            f"Reaching safepoint: {point.ttsp} ns, Cleanup: {point.cleanup} ns, "
            f"At safepoint: {point.vmop} ns, Total: {point.total} ns")


def unified(points: Iterable[Safepoint], start: int | None = None) -> list[str]:
    return [decorated(point.end, start) + message(point) for point in points]


def stopped_message(point: Safepoint) -> str:
    return (f"Total time for which application threads were stopped: {seconds(point.total, 7)} "
            f"seconds, Stopping threads took: {seconds(point.ttsp, 7)} seconds")


def stopped(point: Safepoint, start: int | None = None) -> str:
    wall = "" if start is None else f"{date(start + point.end)}: "
    return f"{wall}{seconds(point.end, 3)}: {stopped_message(point)}"


def jdk11(points: Iterable[Safepoint]) -> list[str]:
    return [line for point in points for line in (
        f"{decorated(point.start)}Application time: {seconds(point.since_last, 7)} seconds",
        f"{decorated(point.start + point.ttsp)}Entering safepoint region: {point.operation}",
        f"{decorated(point.end)}Leaving safepoint region",
        decorated(point.end) + stopped_message(point))]


def row(point: Safepoint) -> str:
    times = (point.ttsp, 0, point.ttsp, point.cleanup, point.vmop)
    columns = "".join(f"{time // MILLISECOND:6}" for time in times)
    return (f"{seconds(point.start, 3)}: {point.operation:<33}[{point.threads:8}{1:11}{0:15}    ]"
            f"      [{columns}    ]  0   ")


def timeout(thread: str) -> list[str]:
    return ["# SafepointSynchronize::begin: Timeout detected:",
            f'# "{thread}" #12 prio=5 tid=0x00007ff7840e3800 nid=0x2bfc runnable [0x00]',
            "# SafepointSynchronize::begin: (End of list)"]


def text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)
