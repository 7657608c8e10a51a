"""Seeded, random, valid files of the adaptive system, each with a model of what it says.

`aos_files.py BYTES` writes a log of about that size for the benchmark.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

START = 1_800_000_000_000_000_000
SPEEDUPS = {-1: 1.0, 0: 4.03, 1: 5.88, 2: 5.93}
LOADERS = ["BootstrapCL", "SystemAppCL", "app.Loader{urls=[file:/a b/, file:/c], parent=null}"]
DESCRIPTORS = ["()V", "(I)I", "([[JLjava/lang/String;)[Ljava/lang/Object;", "(ZD)Lp/Q$R;"]


@dataclass(frozen=True)
class Method:
    loader: str
    owner: str
    name: str
    descriptor: str

    @property
    def logged(self) -> str:
        return f"< {self.loader}, {self.owner} >.{self.name} {self.descriptor}"

    @property
    def reference(self) -> str:
        return f"< {self.loader}, {self.owner}, {self.name}, {self.descriptor} >"

    @property
    def short(self) -> str:
        return f"{self.owner}.{self.name} {self.descriptor}"


def java(number: float) -> str:
    """Java's spelling, as far as it differs from Python's."""
    if number == 0 or 1e-3 <= number < 1e7:
        return repr(float(number))
    digits, exponent = f"{number:.16E}".split("E")
    return f"{digits}E{int(exponent)}"


@dataclass
class Code:
    """A method's current compiled version."""

    version: int
    level: int = -1
    total: float = 0
    scheduled_at: int | None = None


@dataclass
class Compilation:
    start: int
    duration: int
    method: str
    level: int
    queue_wait: int | None


@dataclass
class Run:
    """Each method that writes a file also fills in the model of that file."""

    seed: int
    method_count: int = 30
    now: int = START
    clock: int = 0
    samples: list[tuple[int, str, int]] = field(default_factory=list)
    compilations: list[Compilation] = field(default_factory=list)
    decays: list[int] = field(default_factory=list)
    edges: list[tuple[str, int, str, float]] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    advice: dict[str, int] = field(default_factory=dict)
    branches: list[tuple[str, int, str, int, int]] = field(default_factory=list)
    switches: list[tuple[str, int, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.chance = random.Random(self.seed)
        pick = self.chance.choice
        self.methods = [Method(pick(LOADERS), f"Lshop/Café{number}{pick(['', '$1'])};",
                               pick(["<init>", "<clinit>", "run", "access$0"]), pick(DESCRIPTORS))
                        for number in range(self.method_count)]
        self.code: dict[Method, Code] = {}
        self.next_version = 100

    def stamp(self, message: str) -> str:
        self.now += self.chance.randrange(1000, 3_000_000)
        self.clock += self.chance.randrange(2)
        return f"{self.clock}:{self.now}{' ' * self.chance.randrange(3)}{message}\n"

    def compiled(self, method: Method, compiler: str, duration: int) -> str:
        return self.stamp(f"Compiled {method.logged} with {compiler} compiler in "
                          f"{java(duration / 1e6)} ms, model estimated: 0.0 ms, rate: Infinity")

    def new_code(self, method: Method, level: int, total: float) -> None:
        self.next_version += 1
        self.code[method] = Code(self.next_version, level, total)

    def first_compilation(self, method: Method) -> Iterator[str]:
        duration = self.chance.randrange(100, 2000)
        yield self.compiled(method, "baseline", duration)
        self.compilations.append(Compilation(self.now - duration, duration, method.short, -1, None))
        self.new_code(method, -1, 0)

    def notification(self, method: Method) -> Iterator[str]:
        code = self.code[method]
        new = self.chance.randrange(1, 5)
        is_reset = code.total > 10 and code.level < 0 and self.chance.random() < 0.05
        code.total = new if is_reset else code.total + new
        yield self.stamp(f"Controller notified that method {method.logged}({code.version}) has "
                         f"{java(code.total)} samples")
        self.samples.append((self.now, method.short, new))

    def recompilation(self, method: Method) -> Iterator[str]:
        code = self.code[method]
        level = code.level + 1
        if code.scheduled_at is None:
            yield self.stamp(f"Scheduling level {level} recompilation of {method.logged} "
                             "(plan has priority 1.5E-4)")
            code.scheduled_at = self.now
            return
        yield self.stamp(f"Recompiling (at level {level}) {method.logged}")
        start, duration = self.now, self.chance.randrange(500, 1000)
        yield self.stamp(f"Recompiled (at level {level}) {method.logged}")
        yield self.compiled(method, "optimizing", duration)
        self.compilations.append(
            Compilation(start, duration, method.short, level, start - code.scheduled_at))
        self.new_code(method, level, code.total * SPEEDUPS[code.level] / SPEEDUPS[level])

    def log(self, steps: int) -> Iterator[str]:
        yield self.stamp("Logging enabled") + "\n\tmethod_listener_trigger    = ML_CBS\n"
        for level, speedup in SPEEDUPS.items():
            name = f"Opt{level}" if level >= 0 else "Baseline"
            yield self.stamp(f"SpeedupRate for {name} compiler: {speedup}")
        for _ in range(steps):
            method, draw = self.chance.choice(self.methods), self.chance.random()
            if method not in self.code:
                yield from self.first_compilation(method)
            elif draw < 0.1 and self.code[method].level < 2:
                yield from self.recompilation(method)
            elif draw < 0.98:
                yield from self.notification(method)
            else:
                yield self.stamp("Decaying clock and decayable objects")
                self.decays.append(self.now)

    def new_edges(self) -> Iterator[tuple[Method, int, Method, float]]:
        for bci in range(self.chance.randrange(1, 60)):
            caller, callee = self.chance.choices(self.methods, k=2)
            weight = self.chance.choice([1, 37, 2 / 1.1, 3e7])
            self.edges.append((caller.short, bci, callee.short, weight))
            yield caller, bci, callee, weight

    def call_graph(self) -> Iterator[str]:
        for caller, bci, callee, weight in self.new_edges():
            yield (f"CallSite {caller.reference} 12 {bci} {callee.reference} 7 "
                   f"weight: {java(weight)}\n")

    def sample_table(self) -> Iterator[str]:
        rows = [(self.chance.randrange(1, 99), method)
                for method in self.chance.choices(self.methods, k=40)]
        self.totals.clear()
        total = sum(count for count, _ in rows)
        yield f"Method sampler reportMethod counts: A total of {java(total)} samples\n"
        for count, method in rows:
            boot = self.chance.choice(["", "\tBOOT"])
            yield f"{java(count)} ({java(100 * count / total)}%) {method.short}{boot}\n"
            self.totals[method.short] += count

    def console(self) -> Iterator[str]:
        yield "starting\n" * 5
        yield from self.sample_table()
        yield "Partial Call Graph\n  Number of callsites 3, total weight: 303.0\n\n"
        for caller, bci, callee, weight in self.new_edges():
            yield f"{java(weight)} <{caller.logged}, {bci}, {callee.logged}>\n\n"
        yield "no line feed after this"
        yield from self.sample_table()

    def compiler_advice(self) -> Iterator[str]:
        for method in self.chance.choices(self.methods, k=50):
            level = self.advice[method.short] = self.chance.randrange(-1, 3)
            yield (f"{method.owner} {method.name} {method.descriptor} "
                   f"{1 if level < 0 else 3} {level}\n")

    def branch_counts(self) -> Iterator[str]:
        for method in self.methods:
            counts = [self.chance.choice([0, 5, 1 << 25]) for _ in range(5)]
            direction = self.chance.choice(["forward", "backward"])
            ending = "50.0% taken" if counts[0] + counts[1] else "Never Executed"
            yield f"M 5 {method.reference}\n"
            yield (f"\t3\t{'forw' if direction == 'forward' else 'back'}branch "
                   f"< {counts[0]}, {counts[1]} > {ending}\n")
            yield f"\t9\tswitch     < {', '.join(map(str, counts[2:]))} >\n"
            self.branches.append((method.short, 3, direction, counts[0], counts[1]))
            self.switches.append((method.short, 9, sum(counts[2:])))


def main() -> None:
    bytes_left = int(sys.argv[1])
    for line in Run(1, method_count=5000).log(sys.maxsize):
        bytes_left -= sys.stdout.buffer.write(line.encode())
        if bytes_left <= 0:
            return


if __name__ == "__main__":
    main()
