"""Writes random valid GCTrace files, with death stamps found by searching the heap.

As a program, `gctrace.py BYTES` writes a trace of about that size to standard output.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

TYPES = ("Lshop/Order;", "Lshop/Line;", "Ljava/lang/String;", "[C", "[Ljava/lang/Object;")
METHODS = ("Lshop/Session;:place(I)Lshop/Order;", "Lshop/Order;:add(II)V", "Lshop/Café;:<init>()V")
CHATTER = ("Done", "D 12 items dropped", "U 0x007Done", "a 0x1 0x2 0x3 0x4")
FIRST_STAMP = 4
ROOTS = 12


@dataclass
class Object:
    id: int
    size: int
    stamp: int
    type: str | None = None
    site: str | None = None
    is_exact: bool = False
    collected: int | None = None
    fields: dict[int, int] = field(default_factory=dict)


class Run:
    """The model. An exact allocation comes after `rate` bytes, as with -X:gc:traceRate."""

    def __init__(self, seed: int, word: int = 4, rate: int = 0, boot_objects: int = 0) -> None:
        self.random = random.Random(seed)
        self.word, self.rate, self.boot_objects = word, rate, boot_objects
        self.objects: dict[int, Object] = {}
        self.uncollected: dict[int, Object] = {}
        self.roots = [0] * ROOTS
        self.stores: list[tuple[int, int, int, int]] = []
        self.chatter: list[str] = []
        self.next_id = self.now = FIRST_STAMP

    def record(self, letter: str, *numbers: int) -> str:
        return letter + "".join(f" 0x{number:0{2 * self.word}x}" for number in numbers)

    def add(self, size: int) -> Object:
        made = Object(self.next_id, size, self.now)
        self.objects[made.id] = self.uncollected[made.id] = made
        self.next_id += size // self.word
        return made

    def reachable(self) -> set[int]:
        found: set[int] = set()
        pending = list(self.roots)
        while pending:
            each = pending.pop()
            if each and each not in found:
                found.add(each)
                pending += self.objects[each].fields.values()
        return found

    def allocate(self) -> Iterator[str]:
        is_exact = (self.next_id - self.now) * self.word >= self.rate
        if is_exact:
            self.now = self.next_id
            for each in self.reachable():
                self.objects[each].stamp = self.now
        kind, method = self.random.randrange(len(TYPES)), self.random.choice(METHODS)
        index = self.random.randrange(-1, 4)
        made = self.add(self.random.randrange(2 * self.word, 100))
        made.type, made.site, made.is_exact = TYPES[kind], f"{method}:{index}", is_exact
        yield f"\n0x169d0055->[0x00002d3a]{method}:0x{index % 2**32:08x}\t{made.type}\n"
        yield self.record("A" if is_exact else "a", made.id, made.size, 0x618c0b70, 0)
        yield self.record("T", made.id, 1000 + kind)
        self.roots[int(ROOTS * self.random.random() ** 3)] = made.id

    def store(self) -> Iterator[str]:
        source, target = self.random.choice(self.roots), self.random.choice(self.roots)
        offset = self.word * self.random.randrange(2)
        if source:
            target = target if self.random.random() < 0.6 else 0
            self.objects[source].fields[offset] = target
            self.stores.append((self.next_id, source, offset, target))
            yield self.record("U", source, offset, target)

    def collect(self, spared: set[int]) -> Iterator[str]:
        dead = [each for each in self.uncollected if each not in spared]
        self.random.shuffle(dead)
        for each in dead:
            self.uncollected.pop(each).collected = self.next_id
            yield self.record("D", each, self.objects[each].stamp)

    def lines(self, allocations: int, exits: bool = True) -> Iterator[str]:
        boot = [self.add(self.word * self.random.randrange(2, 50))
                for _ in range(self.boot_objects)]
        yield from (self.record("B", each.id, each.size) for each in reversed(boot))
        for _ in range(allocations):
            if self.random.random() < 0.005:
                yield from self.collect(self.reachable() | {each.id for each in boot})
            yield from self.allocate()
            for _ in range(self.random.randrange(7)):
                yield from self.store()
            if self.random.random() < 0.002:
                self.chatter.append(self.random.choice(CHATTER))
                yield self.chatter[-1]
        if exits:
            yield from self.collect(set())

    def text(self, allocations: int, exits: bool = True) -> str:
        return "".join(line + "\n" for line in self.lines(allocations, exits))


if __name__ == "__main__":
    BYTES_PER_ALLOCATION = 270
    sys.stdout.writelines(line + "\n" for line in
                          Run(1, rate=4096).lines(int(sys.argv[1]) // BYTES_PER_ALLOCATION))
