"""The benchmark's cases, one row each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum


class Cache(Enum):
    COLD = "cold"
    INDEXED = "indexed"
    LIVE = "live"


@dataclass(frozen=True)
class Case:
    """The input's path is appended to both commands. The goal is the peer's time over ours."""

    name: str
    input: str
    ours: str
    peer: str | None
    cache: Cache
    goal: float | None = None
    peer_input: str | None = None  # if it is not the same
    most_seconds: float | None = None  # a goal that needs no peer
    family: str | None = None  # cases of one family are many, and are summed up in one row

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.family, self.name, self.input, self.cache.value)))


MOST_MEBIBYTES = 250
COLD, INDEXED = Cache.COLD, Cache.INDEXED
EVENTS, STACKS, SMALL = "events.jfr", "stacks.jfr", "small.jfr"

EVENT_STREAM = "java EventStreamPeer"
SUMMARY = "tine summary", "jfr summary"
HOT_METHODS = "tine report hot-methods", "jfr view hot-methods"


def printing(options: str) -> tuple[str, str]:
    return f"tine print {options}", f"jfr print {options}"


def grouping(key: str, table: str = "events") -> tuple[str, str]:
    query = f"'SELECT {key}, count(*), sum(dur) FROM {table} GROUP BY 1'"
    return f"tine sql {query}", f"plain-sqlite {query}"


# The JDK needs minutes to print a large input whole, so those cases select one event type.
WAITS = "--events jdk.JavaMonitorWait"
SAMPLES = "--events jdk.ExecutionSample"

LOG = "safepoints.log"
AWK = "awk '/Safepoint \"/ { sum += $(NF - 6) } END { print sum }'"
LNAV = "lnav -n -c ';SELECT sum(total) FROM safepoint_log'"
LOG_SUM = "tine sql 'SELECT sum(total) FROM safepoints'"

AOS_LOG = "AOSLog.txt"
AOS_AWK = "awk '/Controller notified/ { sum += $(NF - 1) } END { print sum }'"

GCTRACE = "objects.gctrace"
AWK_STORES = "awk '$1 == \"U\" { sum += $3 } END { print sum }'"

HUNDRED = "hundred.jfr"
SHAPES = "threads.jfr", "chunk.jfr", "chunks.jfr", "strings.jfr", "depth.jfr", "types.jfr"
OTHER_FORMATS = LOG, "week.log", "server.trace", GCTRACE, AOS_LOG
COLLAPSED = "tine export --format collapsed"

CASES = [
    Case("index", EVENTS, "tine index", EVENT_STREAM, COLD, 3),
    Case("index", STACKS, "tine index", EVENT_STREAM, COLD, 6),
    Case("index", SMALL, "tine index", EVENT_STREAM, COLD, 2),
    *(Case("index", shape, "tine index", EVENT_STREAM, COLD, 2) for shape in SHAPES),
    Case("index against gzip -t", "events.jfr.gz", "tine index", "gzip -t", COLD, 1),
    Case("index against a tenth", HUNDRED, "tine index", "tine index", COLD, 1 / 11, EVENTS),
    Case("index against JFR", "server.trace", "tine index", "tine index", COLD, 0.5, EVENTS),
    Case("summary", EVENTS, *SUMMARY, COLD),
    Case("summary", STACKS, *SUMMARY, COLD),
    Case("summary", SMALL, *SUMMARY, COLD),
    Case("summary", EVENTS, *SUMMARY, INDEXED),
    Case("summary", STACKS, *SUMMARY, INDEXED),
    Case("summary", SMALL, *SUMMARY, INDEXED),
    Case("filter", EVENTS, "tine summary --filter dur>10us&&thread~1", SUMMARY[1], INDEXED),
    Case("filter", STACKS, "tine summary --filter stack~Attr", SUMMARY[1], INDEXED),
    Case("print JSON waits", EVENTS, *printing(f"--json {WAITS}"), COLD, 20),
    Case("print JSON samples", STACKS, *printing(f"--json {SAMPLES}"), COLD, 20),
    Case("print JSON", SMALL, *printing("--json"), COLD, 20),
    Case("print text waits", EVENTS, *printing(WAITS), COLD),
    Case("print text samples", STACKS, *printing(SAMPLES), COLD),
    Case("print text", SMALL, *printing(""), COLD),
    Case("hot-methods", EVENTS, *HOT_METHODS, COLD, 2),
    Case("hot-methods", STACKS, *HOT_METHODS, COLD, 10),
    Case("hot-methods", SMALL, *HOT_METHODS, COLD, 10),
    Case("hot-methods", EVENTS, *HOT_METHODS, INDEXED, 20),
    Case("hot-methods", STACKS, *HOT_METHODS, INDEXED, 20),
    Case("hot-methods", SMALL, *HOT_METHODS, INDEXED, 20),
    Case("index against awk", LOG, "tine index", AWK, COLD, 2),
    Case("index against awk", "week.log", "tine index", AWK, COLD, 2),
    Case("index against lnav", LOG, "tine index", LNAV, COLD, 8),
    Case("sum against awk", LOG, LOG_SUM, AWK, COLD, 2),
    Case("sum against awk", LOG, LOG_SUM, AWK, INDEXED),
    Case("sum against lnav", LOG, LOG_SUM, LNAV, COLD, 8),
    Case("pause report against awk", LOG, "tine report safepoint-operations", AWK, INDEXED),
    Case("index against awk", AOS_LOG, "tine index", AOS_AWK, COLD),
    Case("hot methods against awk", AOS_LOG, "tine report hot-methods", AOS_AWK, INDEXED),
    Case("index against awk", GCTRACE, "tine index", AWK_STORES, COLD, 2),
    Case("invariant against awk", GCTRACE, "tine report merlin-invariant", AWK_STORES, COLD),
    Case("SQL group by type", EVENTS, *grouping("event_type"), INDEXED, 2),
    Case("SQL group by thread", EVENTS, *grouping("thread_name"), INDEXED, 2),
    Case("SQL group by feedlet", EVENTS, *grouping("feedlet_id"), INDEXED, 2),
    Case("SQL group by stack", EVENTS, *grouping("stack_id"), INDEXED, 2),
    Case("SQL group by field", EVENTS, *grouping("tableName", '"bench.Query"'), INDEXED, 2),
    Case("findings", EVENTS, "tine findings", None, INDEXED, most_seconds=0.3),
    Case("collapsed against index", STACKS, COLLAPSED, "tine index", COLD, 1),
    Case("collapsed allocation against index", STACKS, f"{COLLAPSED} --kind alloc", "tine index",
         COLD, 1),
]

REPORT_GOALS = {EVENTS: 2, STACKS: 10, SMALL: 10}
INDEXED_REPORT_GOAL = 20

# {input} is the input again, and {output} a file that is thrown away.
COMMANDS = {
    "summary": "tine summary",
    "findings": "tine findings",
    "diff": "tine diff {input}",
    "filter": "tine summary --filter 'dur > 1ms or thread ~ 7'",
    "search": "tine summary --filter c0ffee",
    "SQL by thread": "tine sql 'SELECT thread_name, count(*), max(dur) FROM events GROUP BY 1'",
    "SQL samples": "tine sql 'SELECT kind, count(*), sum(weight) FROM samples GROUP BY 1'",
    "print a tenth of a second": "tine print --format jsonl --to 100ms",
}
PROFILE_EXPORTS = "collapsed", "svg", "pprof"
EVENT_EXPORTS = "perfetto", "sqlite"


def report_cases(ours: Sequence[str], shared: Sequence[str]) -> Iterator[Case]:
    """Every report on every format. `shared` are those that `jfr view` has too."""
    for name in ours:
        command, peer = f"tine report {name}", f"jfr view {name}" if name in shared else None
        for trace, goal in REPORT_GOALS.items():
            if peer:
                yield Case(name, trace, command, peer, COLD, goal, family="every JDK report")
                yield Case(name, trace, command, peer, INDEXED, INDEXED_REPORT_GOAL,
                           family="every JDK report")
        for trace in () if peer else (EVENTS, *OTHER_FORMATS):
            yield Case(name, trace, command, None, INDEXED, family="every other report")


def command_cases() -> Iterator[Case]:
    """These have no peer, and are held to the limit on memory."""
    for trace in (SMALL, EVENTS, STACKS, *SHAPES, *OTHER_FORMATS, HUNDRED):
        commands = dict(COMMANDS)
        if trace in (GCTRACE, "server.trace"):
            del commands["diff"], commands["print a tenth of a second"]
        kind = "alloc" if trace == "depth.jfr" else "cpu"
        for name in PROFILE_EXPORTS if trace in (SMALL, STACKS, "depth.jfr", AOS_LOG) else ():
            commands[name] = f"tine export --format {name} --kind {kind} -o {{output}}"
        for name in EVENT_EXPORTS if trace in (SMALL, STACKS, "threads.jfr", LOG) else ():
            commands[name] = f"tine export --format {name} -o {{output}}"
        for name, command in commands.items():
            yield Case(name, trace, command, None, INDEXED, family="every command")
        for name in ("summary", "findings") if trace != HUNDRED else ():
            yield Case(name, trace, commands[name], None, COLD, family="every command")
