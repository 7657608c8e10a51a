"""Writes TuningFork feeds: by hand, at random with a model of their content, or for the benchmark.

usage: feeds.py EVENT_COUNT|metronome > FILE
"""

import random
import struct
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

HEADER = bytes.fromhex("cafefeed2bad4dfb") + struct.pack(">iii", 1, 4, 0)
MAGIC = bytes.fromhex("deadbeefcafebabe")
WORDS = ("", "plain", "größe €", "x😀y", "o'neil \"q\"", "tab\there", "李雷")

Value = int | float | str


def text(value: str, padding: int = 0) -> bytes:
    """As Java spells it, with each half of a surrogate pair on its own."""
    wide = value.encode("utf-16-be")
    units = "".join(map(chr, struct.unpack(f">{len(wide) // 2}H", wide)))
    data = units.encode("utf-8", "surrogatepass") + bytes(padding)
    return struct.pack(">i", len(data)) + data


def chunk(kind: int, body: bytes) -> bytes:
    return MAGIC + struct.pack(">ii", len(body), kind) + body


def listing(kind: int, items: Sequence[bytes]) -> bytes:
    return chunk(kind, struct.pack(">i", len(items)) + b"".join(items))


def properties(values: dict[str, str]) -> bytes:
    return listing(1, [text(key) + text(value) for key, value in values.items()])


def feedlet(number: int, name: str) -> bytes:
    return listing(2, [struct.pack(">ii", 1, number),
                       struct.pack(">ii", 3, number) + text("name") + text(name)])


def events(number: int, sequence: int, records: Sequence[bytes]) -> bytes:
    return chunk(5, struct.pack(">ii", number, sequence) + b"".join(records))


@dataclass(frozen=True)
class Type:
    """`kinds` has a letter per attribute, in the order i, q, d, s. They are named a0, a1..."""

    id: int
    name: str
    kinds: str = ""

    def definition(self) -> bytes:
        counts = struct.pack(">4i", *map(self.kinds.count, "iqds"))
        names = b"".join(text(f"a{place}") + text("") for place in range(len(self.kinds)))
        return listing(4, [struct.pack(">i", self.id) + text(self.name) + text("") + counts
                           + names])

    def event(self, tick: int, *values: Value, padding: int = 0) -> bytes:
        return struct.pack(">qi", tick, self.id) + b"".join(
            text(value, padding) if isinstance(value, str) else struct.pack(">" + kind, value)
            for kind, value in zip(self.kinds, values, strict=True))


@dataclass(frozen=True)
class Event:
    feedlet: str
    type: Type
    tick: int
    values: tuple[Value, ...]


@dataclass
class Feed:
    """`events` is in file order."""

    frequency: int
    data: bytes = b""
    feedlets: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def time(self, tick: int) -> int:
        return abs(tick) * 10**9 // self.frequency * (-1 if tick < 0 else 1)

    def pair(self) -> tuple[list[tuple[str, str, int, int]], list[tuple[str, str, int]]]:
        """Intervals as (name, feedlet, ts, dur), and unpaired edges as (name, status, ts)."""
        stacks: dict[tuple[str, str], list[Event]] = defaultdict(list)
        intervals, unpaired = [], []
        for event in sorted(self.events, key=lambda event: event.tick):
            form, _, name = event.type.name.partition(": ")
            stack = stacks[name, event.feedlet if form.startswith("Feedlet") else ""]
            if form.endswith("Interval Start"):
                stack.append(event)
            elif form.endswith("Interval Stop") and stack:
                start = stack.pop()
                ts = self.time(start.tick)
                intervals.append((name, start.feedlet, ts, self.time(event.tick) - ts))
            elif form.endswith("Interval Stop"):
                unpaired.append((name, "unmatched", self.time(event.tick)))
        unpaired += [(name, "unfinished", self.time(start.tick))
                     for (name, _), stack in stacks.items() for start in stack]
        return intervals, unpaired


def random_value(chance: random.Random, kind: str) -> Value:
    if kind == "s":
        return chance.choice(WORDS)
    if kind == "d":
        return chance.randrange(-10**6, 10**6) / 64
    bound = 2**31 if kind == "i" else 2**62
    return chance.choice((0, -1, -bound, bound - 1, chance.randrange(-bound, bound)))


def random_types(chance: random.Random) -> list[Type]:
    shapes = [(f"{scope}Interval {edge}: {name}", "") for edge in ("Start", "Stop")
              for scope, name in (("", "A"), ("Feedlet ", "A"), ("Feedlet ", "B"))]
    shapes += [(f"Type {number}", "".join(kind * chance.randrange(3) for kind in "iqds"))
               for number in range(3)]
    numbers = chance.sample(range(-5, 100_000), len(shapes))
    return [Type(number, *shape) for number, shape in zip(numbers, shapes)]


def random_feed(seed: int) -> Feed:
    """Has late and missing definitions, removals before events, and empty and unknown chunks."""
    chance = random.Random(seed)
    feed = Feed(chance.choice((10**9, 2_400_000_000, 1000)))
    types = random_types(chance)
    numbers = chance.sample(range(50), chance.randrange(1, 6))
    names = {number: f"{chance.choice(('thread', 'feedlet'))} {number}" for number in numbers}
    ticks = dict.fromkeys(numbers, chance.randrange(-10**4, 10**4))
    sequences = dict.fromkeys(numbers, 0)
    chunks = []
    for number in chance.choices(numbers, k=chance.randrange(1, 30)):
        records = []
        for kind in chance.choices(types, k=chance.randrange(40)):
            ticks[number] += chance.choice((0, 1, chance.randrange(500)))
            values = tuple(random_value(chance, letter) for letter in kind.kinds)
            feed.events.append(Event(names[number], kind, ticks[number], values))
            records.append(kind.event(ticks[number], *values, padding=chance.randrange(3)))
        chunks.append(events(number, sequences[number], records))
        sequences[number] += 1
    others = [kind.definition() for kind in types]
    others += [feedlet(number, name) for number, name in names.items()
               if not name.startswith("feedlet")]
    others += [listing(2, [struct.pack(">ii", 2, number)]) for number in numbers]
    others += [properties({"Tick Frequency": str(feed.frequency)}), chunk(70001, b"other")]
    for other in others:
        chunks.insert(chance.randrange(len(chunks) + 1), other)
    feed.feedlets = list(names.values())
    feed.data = HEADER + b"".join(chunks)
    return feed


def server_feed(count: int) -> Iterator[bytes]:
    """Sixteen workers that serve requests, each with a query inside."""
    chance = random.Random(1)
    edges = [Type(number, f"Feedlet Interval {edge}") for number, edge in enumerate(
        ("Start: Request", "Start: Query", "Stop: Query", "Stop: Request"))]
    served = Type(4, "Served", "iqds")
    request = struct.Struct(">qiqiqiqiiqdi4sqi")
    yield HEADER + b"".join(kind.definition() for kind in (*edges, served))
    ticks = [0] * 16
    yield b"".join(feedlet(number, f"worker-{number}") for number in range(len(ticks)))
    for place in range(count // (5 * 180)):
        sequence, number = divmod(place, len(ticks))
        records = []
        for _ in range(180):
            start, length = ticks[number], int(chance.expovariate(1e-5)) + 3000
            ticks[number] += length + chance.getrandbits(16)
            records.append(request.pack(
                start, 0, start + 1000, 1, start + length - 1000, 2, start + length - 500, 4, 200,
                chance.getrandbits(16), length / 1e3, 4, b"u%03d" % (length % 1000),
                start + length, 3))
        yield events(number, sequence, records)


def metronome_feed() -> Iterator[bytes]:
    """Forty frames of 1 ms, one every 20 ms, but that at 500 ms takes 9 ms."""
    start = Type(0, "Feedlet Interval Start: Frame")
    stop = Type(1, "Feedlet Interval Stop: Frame")
    backlog, scene = Type(2, "Point: Backlog", "d"), Type(3, "Bookmark: Scene", "s")
    yield HEADER + properties({"Tick Frequency": "1000"})
    yield from (kind.definition() for kind in (start, stop, backlog, scene))
    yield feedlet(1, "render") + feedlet(2, "monitor")
    yield events(1, 0, [start.event(tick) + stop.event(tick + (9 if tick == 500 else 1))
                        for tick in range(0, 800, 20)])
    yield events(2, 0, [backlog.event(tick, tick / 100 - 3) for tick in range(0, 800, 20)])
    yield events(2, 1, [scene.event(780, "end")])
    yield feedlet(3, "director") + events(3, 0, [scene.event(100, "boss")])


if __name__ == "__main__":
    sys.stdout.buffer.writelines(
        metronome_feed() if sys.argv[1] == "metronome" else server_feed(int(sys.argv[1])))
