"""usage: write_log.py BYTES [MILLISECONDS]

Writes a log of about that size, as JDK 25 would with -Xlog:safepoint,gc::time,uptime,level,tags.
Safepoints are about MILLISECONDS apart, 80 by default. It is the same in every run.
"""

import random
import sys
import time
from collections.abc import Iterator

START_SECONDS = 1_735_689_600
OPERATIONS = ["G1CollectForAllocation", "ThreadDump", "FindDeadlocks", "G1PauseRemark",
              "G1PauseCleanup", "HandshakeFallback", "CleanClassLoaderDataMetaspaces"]
WEIGHTS = [20, 40, 20, 2, 2, 10, 6]


def decorators(uptime: int, tags: str) -> str:
    seconds, milliseconds = divmod(uptime // 1_000_000, 1000)
    date = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(START_SECONDS + seconds))
    return f"[{date}.{milliseconds:03}+0000][{seconds}.{milliseconds:03}s][info][{tags}]"


def lines(chance: random.Random, gap: float) -> Iterator[str]:
    uptime = 4_000_000
    collection = 0
    yield f"{decorators(uptime, 'gc')} Using G1\n"
    while True:
        [operation] = chance.choices(OPERATIONS, WEIGHTS)
        is_young = operation == OPERATIONS[0]
        since_last = int(chance.expovariate(1 / gap))
        reaching = int(chance.lognormvariate(10, 2))
        inside = int(chance.lognormvariate(15.5 if is_young else 11.5, 0.7))
        leaving = int(chance.lognormvariate(8.5, 1))
        total = reaching + inside + leaving
        uptime += since_last + total
        if is_young:
            yield (f"{decorators(uptime - leaving, 'gc       ')} GC({collection}) Pause Young "
                   f"(Normal) (G1 Evacuation Pause) {chance.randrange(2000, 3000)}M->"
                   f"{chance.randrange(500, 900)}M(4096M) {inside * 0.98 / 1e6:.3f}ms\n")
            collection += 1
        yield (f'{decorators(uptime, "safepoint")} Safepoint "{operation}", '
               f"Time since last: {since_last} ns, Reaching safepoint: {reaching} ns, "
               f"At safepoint: {inside} ns, Leaving safepoint: {leaving} ns, Total: {total} ns, "
               f"Threads: {chance.randrange(9)} runnable, {chance.randrange(180, 220)} total\n")


def main() -> None:
    bytes_left = int(sys.argv[1])
    gap = 1e6 * int(sys.argv[2] if len(sys.argv) > 2 else 80)
    for line in lines(random.Random(1), gap):
        bytes_left -= sys.stdout.write(line)
        if bytes_left <= 0:
            return


if __name__ == "__main__":
    main()
