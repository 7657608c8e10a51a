"""The benchmark's cases, one row each."""

from dataclasses import dataclass
from enum import Enum


class Cache(Enum):
    COLD = "cold"
    INDEXED = "indexed"


@dataclass(frozen=True)
class Case:
    """The input's path is appended to both commands. The goal is the peer's time over ours."""

    name: str
    input: str
    ours: str
    peer: str
    cache: Cache
    goal: float | None
    peer_input: str | None = None  # if it is not the same

    @property
    def title(self) -> str:
        return f"{self.name}, {self.input}, {self.cache.value}"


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

CASES = [
    Case("index", EVENTS, "tine index", EVENT_STREAM, COLD, 3),
    Case("index", STACKS, "tine index", EVENT_STREAM, COLD, 6),
    Case("index", SMALL, "tine index", EVENT_STREAM, COLD, 2),
    Case("index against JFR", "server.trace", "tine index", "tine index", COLD, 0.5, EVENTS),
    Case("summary", EVENTS, *SUMMARY, COLD, None),
    Case("summary", STACKS, *SUMMARY, COLD, None),
    Case("summary", SMALL, *SUMMARY, COLD, None),
    Case("summary", EVENTS, *SUMMARY, INDEXED, None),
    Case("summary", STACKS, *SUMMARY, INDEXED, None),
    Case("summary", SMALL, *SUMMARY, INDEXED, None),
    Case("filter", EVENTS, "tine summary --filter dur>10us&&thread~1", SUMMARY[1], INDEXED, None),
    Case("filter", STACKS, "tine summary --filter stack~Attr", SUMMARY[1], INDEXED, None),
    Case("print JSON waits", EVENTS, *printing(f"--json {WAITS}"), COLD, 20),
    Case("print JSON samples", STACKS, *printing(f"--json {SAMPLES}"), COLD, 20),
    Case("print JSON", SMALL, *printing("--json"), COLD, 20),
    Case("print text waits", EVENTS, *printing(WAITS), COLD, None),
    Case("print text samples", STACKS, *printing(SAMPLES), COLD, None),
    Case("print text", SMALL, *printing(""), COLD, None),
    Case("hot-methods", EVENTS, *HOT_METHODS, COLD, 2),
    Case("hot-methods", STACKS, *HOT_METHODS, COLD, 10),
    Case("hot-methods", SMALL, *HOT_METHODS, COLD, 10),
    Case("hot-methods", EVENTS, *HOT_METHODS, INDEXED, 20),
    Case("hot-methods", STACKS, *HOT_METHODS, INDEXED, 20),
    Case("hot-methods", SMALL, *HOT_METHODS, INDEXED, 20),
    Case("index against awk", LOG, "tine index", AWK, COLD, 2),
    Case("index against lnav", LOG, "tine index", LNAV, COLD, 8),
    Case("sum against awk", LOG, LOG_SUM, AWK, COLD, None),
    Case("sum against awk", LOG, LOG_SUM, AWK, INDEXED, None),
    Case("sum against lnav", LOG, LOG_SUM, LNAV, COLD, None),
    Case("pause report against awk", LOG, "tine report safepoint-operations", AWK, INDEXED, None),
    Case("index against awk", AOS_LOG, "tine index", AOS_AWK, COLD, None),
    Case("hot methods against awk", AOS_LOG, "tine report hot-methods", AOS_AWK, INDEXED, None),
    Case("index against awk", GCTRACE, "tine index", AWK_STORES, COLD, 1),
    Case("invariant against awk", GCTRACE, "tine report merlin-invariant", AWK_STORES, COLD, None),
    Case("SQL group by type", EVENTS, *grouping("event_type"), INDEXED, 2),
    Case("SQL group by thread", EVENTS, *grouping("thread_name"), INDEXED, 2),
    Case("SQL group by feedlet", EVENTS, *grouping("feedlet_id"), INDEXED, 2),
    Case("SQL group by stack", EVENTS, *grouping("stack_id"), INDEXED, 2),
    Case("SQL group by field", EVENTS, *grouping("tableName", '"bench.Query"'), INDEXED, 2),
]
