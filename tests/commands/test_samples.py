"""The weights of samples, and the rule that no stretch of time is counted twice."""

import random
from collections import Counter

from harness import TineTest
from made_up import DURATION, START, Chunk

STRING = "java.lang.String"
TYPES = {
    "jdk.ExecutionSample": {"state": STRING},
    "jdk.ObjectAllocationSample": {"weight": "long"},
    "jdk.ObjectAllocationInNewTLAB": {"allocationSize": "long", "tlabSize": "long"},
    "jdk.ObjectAllocationOutsideTLAB": {"allocationSize": "long"},
    "jdk.OldObjectSample": {},
    "jdk.JavaMonitorEnter": {},
    "jdk.ActiveSetting": {"id": "long", "name": STRING, "value": STRING},
}


def new_chunk(offset=0, is_agent=False, **settings):
    """Every chunk is of one JVM, whose clock reads 0 at START."""
    chunk = Chunk(start=START + offset, ticks=offset)
    for name, fields in TYPES.items():
        chunk.declare_event(name, fields)
    if is_agent:
        chunk.declare_event("profiler.Log", {})
    for name, value in settings.items():
        chunk.add_event("jdk.ActiveSetting", offset, 0, 0, name, value)
    return chunk


class SamplesTest(TineTest):
    def totals(self, *chunks, options=()):
        path = self.write("made-up.jfr", b"".join(map(bytes, chunks)))
        return dict(self.sql("SELECT kind, sum(weight) FROM samples GROUP BY 1", path, *options))

    def test_buffers_count_by_their_size_and_only_where_allocation_is_not_sampled(self):
        first, second = new_chunk(), new_chunk(DURATION)
        for chunk in first, second:
            chunk.add_event("jdk.ObjectAllocationInNewTLAB", chunk.ticks + 5, 0, 24, 1000)
            chunk.add_event("jdk.ObjectAllocationOutsideTLAB", chunk.ticks + 6, 0, 200)
        second.add_event("jdk.ObjectAllocationSample", DURATION + 7, 0, 30_000)
        self.assertEqual(self.totals(first, second), {"alloc": 31_200})
        self.assertEqual(self.totals(first, second, options=("--events", "*TLAB")), {"alloc": 2400})

    def test_the_agents_clocks_are_told_apart(self):
        cases = [({"event": "cpu"}, ["RUNNABLE"] * 3, {"cpu": 3}),
                 ({"event": "wall"}, ["RUNNABLE", "SLEEPING", "SLEEPING"], {"cpu": 1, "wall": 3}),
                 ({"event": "cpu", "wall": "1"}, ["DEFAULT", "RUNNABLE", "SLEEPING"],
                  {"cpu": 1, "wall": 2})]
        for settings, states, expected in cases:
            with self.subTest(settings):
                chunk = new_chunk(is_agent=True, **settings)
                for state in states:
                    chunk.add_event("jdk.ExecutionSample", 1, 0, f"STATE_{state}")
                self.assertEqual(self.totals(chunk), expected)

    def test_the_agents_settings_hold_for_its_later_chunks(self):
        later = new_chunk(DURATION, is_agent=True)
        later.add_event("jdk.ExecutionSample", DURATION + 1, 0, "STATE_SLEEPING")
        between = new_chunk()
        between.add_event("jdk.JavaMonitorEnter", 10, 5)
        self.assertEqual(self.totals(new_chunk(is_agent=True, event="wall"), between, later),
                         {"wall": 1, "lock": 5})

    def test_only_the_last_list_of_old_objects_counts(self):
        chunks = [new_chunk(), new_chunk(DURATION)]
        for chunk, count in zip(chunks, (5, 3)):
            for _ in range(count):
                chunk.add_event("jdk.OldObjectSample", chunk.ticks + 1, 0)
        self.assertEqual(self.totals(*chunks), {"old-object": 3})

    def test_a_wait_that_began_in_the_chunk_before_counts(self):
        first, second = new_chunk(), new_chunk(DURATION)
        first.add_event("jdk.JavaMonitorEnter", 10, 5)
        second.add_event("jdk.JavaMonitorEnter", DURATION - 100, 300)
        self.assertEqual(self.totals(first, second), {"lock": 305})
        self.assertEqual(self.totals(first, second, first, second), {"lock": 305})

    def test_a_condition_on_the_kind_narrows_only_its_own_use_of_the_table(self):
        chunk = new_chunk()
        chunk.add_event("jdk.JavaMonitorEnter", 10, 5)
        chunk.add_event("jdk.ObjectAllocationSample", 7, 0, 300)
        path = self.write("two.jfr", bytes(chunk))
        total = "(SELECT sum(weight) FROM samples WHERE {})".format
        for query, expected in [(total("kind = 'lock'"), 5),
                                (total("kind = 'LOCK' COLLATE NOCASE"), 5),
                                (total("kind = 'lock' OR weight > 100"), 305),
                                (total("kind IN ('lock', 'alloc')"), 305),
                                (total("kind = 'lock'") + " + " + total("kind = 'alloc'"), 305),
                                (total("kind = 'lock'") + " + " + total("1"), 310)]:
            self.assertEqual(self.sql_value(f"SELECT {query}", path), expected, query)

    def test_the_agent_speaks_for_the_time_that_it_covers(self):
        for seed in range(8):
            with self.subTest(seed=seed):
                dice = random.Random(seed)
                agent_start = dice.randrange(DURATION // 10, 2 * DURATION)
                chunks = [new_chunk(i * DURATION) for i in range(3)]
                chunks.append(new_chunk(agent_start, is_agent=True, event="cpu"))
                expected = Counter()
                for chunk in chunks:
                    for _ in range(40):
                        ticks = chunk.ticks + dice.randrange(DURATION)
                        chunk.add_event("jdk.ExecutionSample", ticks, 0, "STATE_RUNNABLE")
                        if chunk is chunks[-1] or not 0 <= ticks - agent_start <= DURATION:
                            expected[START + ticks] += 1
                path = self.write("both.jfr", b"".join(map(bytes, chunks)))
                rows = self.sql("SELECT ts, sum(weight) FROM cpu_samples GROUP BY 1", path)
                self.assertEqual(dict(rows), expected)
