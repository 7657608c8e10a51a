"""The samples of a recording and their weights, from `jfr print --json` and without tine."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

Values = dict[str, Any]
TOP_FRAMES = 5
SECOND = 10**9
SEAM = 10**6  # chunks that follow one another may overlap by this much
CENSUSES = ("live", "old-object")


def nanoseconds(span: str) -> int:
    parts = re.findall(r"(-?[\d.]+)([HMS])", span)
    return int(sum(Decimal(number) * {"H": 3600, "M": 60, "S": 1}[unit] for number, unit in parts)
               * SECOND)


def epoch_nanoseconds(moment: str) -> int:
    fraction = re.search(r"\.(\d+)", moment)
    whole = datetime.fromisoformat(re.sub(r"\.\d+", "", moment))
    return int(whole.timestamp()) * SECOND + (int(fraction[1].ljust(9, "0")) if fraction else 0)


def once(_: Values) -> int:
    return 1


def waited(values: Values) -> int:
    return nanoseconds(values["duration"])


def field(name: str) -> Callable[[Values], int]:
    return lambda values: int(values.get(name) or 0)


def scaled_size(values: Values) -> int:
    return int(values["size"] * Decimal(values.get("weight", 1)) + Decimal("0.5"))


# For each kind, the groups of types that can stand for it, best first. A group's types add up.
SOURCES: dict[str, list[dict[str, Callable[[Values], int]]]] = {
    "cpu": [{"datadog.ExecutionSample": lambda values: int(values.get("weight", 1))},
            {"agent's cpu": once}, {"jdk.ExecutionSample": once}, {"agent's running wall": once}],
    "cpu-time": [{"jdk.CPUTimeSample": lambda values: nanoseconds(values["samplingPeriod"])}],
    "wall": [{"profiler.WallClockSample": field("samples"), "agent's running wall": once,
              "agent's other wall": once, "profiler.WallClockSleeping": field("samplesCount")},
             {"datadog.MethodSample": lambda values: int(values.get("weight", 1))}],
    "native": [{"jdk.NativeMethodSample": once}],
    "alloc": [{"jdk.ObjectAllocationSample": field("weight")},
              {"datadog.ObjectSample": scaled_size},
              {"jdk.ObjectAllocationInNewTLAB": field("tlabSize"),
               "jdk.ObjectAllocationOutsideTLAB": field("allocationSize")}],
    "lock": [{"jdk.JavaMonitorEnter": waited, "profiler.NativeLock": waited}],
    "park": [{"jdk.ThreadPark": waited}],
    "wait": [{"jdk.JavaMonitorWait": waited, "jdk.ThreadSleep": waited}],
    "io": [{f"jdk.{name}": waited
            for name in ("SocketRead", "SocketWrite", "FileRead", "FileWrite", "FileForce")}],
    "exception": [{"jdk.JavaExceptionThrow": once}, {"datadog.ExceptionSample": once},
                  {"jdk.JavaErrorThrow": once}],
    "live": [{"profiler.LiveObject": field("allocationSize")},
             {"datadog.HeapLiveObject": scaled_size}, {"jdk.OldObjectSample": field("objectSize")}],
    "old-object": [{"jdk.OldObjectSample": once}],
    "malloc": [{"profiler.Malloc": field("size")}],
}
SAMPLE_TYPES = {name for groups in SOURCES.values() for group in groups for name in group}


class Sample(NamedTuple):
    ts: int
    frames: tuple[str, ...]  # the top ones, leaf first, as "method:line"
    weight: int


@dataclass
class Chunk:
    start: int
    end: int
    events: dict[str, list[Values]]  # those that matter, by type
    counts: Counter[str]  # of all types
    settings: Values


def split_agent_samples(events: dict[str, list[Values]], settings: Values) -> None:
    """async-profiler writes both of its clocks as jdk.ExecutionSample; its settings tell which."""
    if "version" not in settings:
        return
    for values in events.pop("jdk.ExecutionSample", []):
        if settings.get("event") == "wall":
            is_running = "SLEEPING" not in values["state"]
            events["agent's running wall" if is_running else "agent's other wall"].append(values)
        elif "wall" in settings and "DEFAULT" not in values["state"]:
            events["agent's other wall"].append(values)
        else:
            events["agent's cpu"].append(values)


def read_chunk(header: bytes, printed: Iterable[Any], before: Chunk | None) -> Chunk:
    """A chunk without settings goes on with those of the one before."""
    start, duration = (int.from_bytes(header[at:at + 8], "big") for at in (32, 40))
    chunk = Chunk(start, start + duration, defaultdict(list), Counter(), {})
    for event in printed:
        name = event["type"].removeprefix("com.oracle.")
        chunk.counts[event["type"]] += 1
        if name in SAMPLE_TYPES or name == "jdk.ActiveSetting":
            chunk.events[name].append(event["values"])
    chunk.settings = ({values["name"]: values["value"]
                       for values in chunk.events["jdk.ActiveSetting"]}
                      or (before.settings if before else {}))
    split_agent_samples(chunk.events, chunk.settings)
    return chunk


def method_name(frame: Values) -> str:
    return (frame["method"] or {}).get("name") or "(unknown)"


def frames_of(values: Values) -> tuple[str, ...]:
    frames = (values.get("stackTrace") or {}).get("frames") or []
    return tuple(f"{method_name(frame)}:{max(frame['lineNumber'], 0)}"
                 for frame in frames[:TOP_FRAMES])


def group_samples(chunk: Chunk, group: dict[str, Callable[[Values], int]]) -> list[Sample]:
    samples = (Sample(epoch_nanoseconds(values["startTime"]), frames_of(values), weigh(values))
               for name, weigh in group.items() for values in chunk.events[name])
    return [sample for sample in samples if sample.weight > 0]


def is_covered(ts: int, own: Chunk, better: Chunk) -> bool:
    overlaps = max(own.start, better.start) + SEAM < min(own.end, better.end)
    return own is better or (overlaps
                             and better.start <= min(max(ts, own.start), own.end) <= better.end)


def samples_of(chunks: Sequence[Chunk], kind: str) -> Iterator[Sample]:
    """Where several sources cover a moment the best counts, and of a census only the last."""
    taken: list[Chunk] = []
    for group in SOURCES[kind]:
        found = [(chunk, samples) for chunk in chunks if (samples := group_samples(chunk, group))]
        if found and kind in CENSUSES:
            yield from max(found, key=lambda pair: pair[0].start)[1]
            return
        for chunk, samples in found:
            yield from (sample for sample in samples
                        if not any(is_covered(sample.ts, chunk, better) for better in taken))
            taken.append(chunk)
