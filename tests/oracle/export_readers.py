"""Reads the exports back, by their formats' rules and with no code of tine's."""

import gzip
import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


def read_collapsed(text: str) -> Counter[tuple[str, ...]]:
    weights: Counter[tuple[str, ...]] = Counter()
    for line in text.split("\n")[:-1]:
        stack, weight = line.rsplit(" ", 1)
        weights[tuple(stack.split(";"))] += int(weight)
    return weights


def read_svg(path: Path) -> Counter[tuple[str, ...]]:
    """The weight of each box, by the names from the root down to it, judged by the geometry."""
    [graph] = (group for group in ElementTree.parse(path).iter(f"{SVG}g") if group.get("id"))
    total = float(graph.attrib["data-total"])
    boxes = []
    for box in graph:
        left, share, depth = map(float, box.attrib["data-box"].split())
        boxes.append((left, int(depth), share, box.findtext(f"{SVG}title", "").split("\n")[0]))
    weights: Counter[tuple[str, ...]] = Counter()
    names: list[str] = []
    for _, depth, share, name in sorted(boxes):
        names[depth:] = [name]
        weights[tuple(names[1:])] += round(share * total)
    return weights


def varints(content: bytes) -> Iterator[int]:
    position = 0
    while position < len(content):
        number, position = read_varint(content, position)
        yield number


def read_varint(content: bytes, position: int) -> tuple[int, int]:
    end = next(at for at in range(position, len(content)) if content[at] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(content[position:end])), end


def read_message(content: bytes) -> dict[int, list[Any]]:
    fields: dict[int, list[Any]] = defaultdict(list)
    position = 0
    while position < len(content):
        key, position = read_varint(content, position)
        number, position = read_varint(content, position)
        has_bytes = key & 7 == 2
        fields[key >> 3].append(content[position:position + number] if has_bytes else number)
        position += number if has_bytes else 0
    return fields


class PprofSample(NamedTuple):
    frames: tuple[tuple[str, int], ...]  # function and line, leaf first
    values: list[int]
    labels: dict[str, str]


def read_pprof(path: Path) -> tuple[list[str], list[PprofSample]]:
    """The sample types, such as "alloc/bytes", and the samples."""
    profile = read_message(gzip.decompress(path.read_bytes()))
    strings = [text.decode() for text in profile[6]]

    def pairs(messages: list[bytes]) -> list[tuple[str, str]]:
        return [(strings[pair[1][0]], strings[pair[2][0]]) for pair in map(read_message, messages)]

    names = {function[1][0]: strings[function[2][0]] for function in map(read_message, profile[5])}
    lines = {place[1][0]: read_message(place[4][0]) for place in map(read_message, profile[4])}
    frames = {key: (names[line[1][0]], line[2][0]) for key, line in lines.items()}
    return ["/".join(pair) for pair in pairs(profile[1])], [
        PprofSample(tuple(frames[key] for key in varints(sample[1][0])),
                    list(varints(sample[2][0])), dict(pairs(sample[3])))
        for sample in map(read_message, profile[2])]


def mistyped_columns(database: sqlite3.Connection) -> list[tuple[str, str]]:
    """DuckDB refuses values that are not of the declared type, and text that is not UTF-8."""
    types = {"INTEGER": int, "REAL": float, "TEXT": str}
    mistyped = set()
    for table, in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'"):
        columns = list(database.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
        quoted = table.replace('"', '""')
        mistyped |= {(table, name) for row in database.execute(f'SELECT * FROM "{quoted}"')
                     for (name, declared), value in zip(columns, row)
                     if value is not None and type(value) is not types[declared]}
    return sorted(mistyped)


def read_trace(path: Path) -> list[dict[str, Any]]:
    """The trace events, with `ts` and `dur` in nanoseconds."""
    events = json.loads(path.read_text(), parse_float=Decimal)["traceEvents"]
    return [{**event, "ts": int(event["ts"] * 1000), "dur": int(event.get("dur", 0) * 1000)}
            for event in events]


def crossing_slices(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The slices that start within another of their track and end after it."""
    ends: dict[tuple[int, int], list[int]] = defaultdict(list)
    crossing = []
    slices = (event for event in events if event["ph"] == "X")
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        enclosing = ends[event["pid"], event["tid"]]
        while enclosing and enclosing[-1] <= event["ts"]:
            enclosing.pop()
        if enclosing and enclosing[-1] < event["ts"] + event["dur"]:
            crossing.append(event)
        enclosing.append(event["ts"] + event["dur"])
    return crossing
