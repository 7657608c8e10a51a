"""Findings about memory: on staged recordings, and on invented courses of the heap."""

import json
import random

from harness import FIXTURES, SAMPLE, TineTest, corpus
from made_up import DURATION, START, Chunk
from staged import Staged as Recording

KINDS = ("allocation", "leak", "class-leak", "thread-leak", "native-memory")
MIB = 2**20
STEPS = 100
LONG = "long"
TEXT = "java.lang.String"


class MemoryTest(TineTest):
    def found(self, *arguments):
        return [row for row in self.objects("findings", *arguments) if row["kind"] in KINDS]

    def verdicts(self, *arguments):
        return [(row["kind"], row["severity"]) for row in self.found(*arguments)]


class Staged(MemoryTest):
    def incident(self, name):
        truth = json.loads((FIXTURES / f"incidents/{name}.json").read_text())
        [finding] = self.found(FIXTURES / f"incidents/{name}.jfr.xz")
        for key in ("kind", "thread", "method"):
            self.assertIn(finding[key], truth[key])
        return finding

    def test_allocation_passes_over_the_jdk_and_a_heavy_first_sample(self):
        finding = self.incident("allocation-site")
        self.assertEqual((finding["severity"], finding["object"]), ("problem", "long[]"))
        self.assertIn("first samples", finding["evidence"])

    def test_a_leak_is_not_the_biggest_allocator(self):
        finding = self.incident("leak-roots")
        self.assertEqual(finding["severity"], "problem")
        self.assertEqual(finding["object"], "incidents.Leaks$Sessions.historyById")

    def test_default_settings_give_the_site_but_say_that_proof_is_lacking(self):
        finding = self.incident("leak-plain")
        self.assertEqual((finding["severity"], finding["strength"]), ("problem", "possible"))
        self.assertIn("may be garbage", finding["evidence"])
        self.assertIn("path-to-gc-roots=true", finding["next"])

    def test_the_holder_is_where_the_paths_meet(self):
        [finding] = self.found(FIXTURES / "memory/carts.jfr.xz")
        self.assertEqual(finding["object"], "MemoryWorkload$Shop.openCarts")
        self.assertEqual(finding["method"], "MemoryWorkload$Cart.<init>")

    def test_garbage_in_the_old_generation_is_no_problem(self):
        self.assertEqual(self.verdicts(FIXTURES / "memory/churn.jfr.xz"), [("leak", "note")])

    def test_classes_threads_and_buffers(self):
        found = {row["kind"]: (row["severity"], row["method"], row["object"])
                 for row in self.found(FIXTURES / "memory/growth.jfr.xz")}
        self.assertEqual(found, {
            "class-leak": ("problem", "MemoryWorkload$PluginLoader.define",
                           "MemoryWorkload$PluginLoader"),
            "thread-leak": ("problem", "MemoryWorkload.openConnection", "pool-*-thread-*"),
            "native-memory": ("problem", None, "Direct buffers")})

    def test_healthy_runs_have_none(self):
        healthy = sorted(FIXTURES.glob("incidents/healthy-*.jfr.xz"))
        self.assertTrue(healthy)
        for path in healthy:
            self.assertEqual(self.verdicts(path), [], path.name)
        self.assertNotIn(("leak", "problem"), self.verdicts(SAMPLE))

    def test_findings_follow_the_selection(self):
        path = FIXTURES / "incidents/allocation-site.jfr.xz"
        self.assertEqual(self.verdicts(path, "--filter", "thread != report-writer"), [])

    def test_start_up_in_the_corpus_is_no_leak(self):
        for name in ("newrelic-11-startup.jfr", "analytics-class-loading.jfr"):
            self.assertLessEqual({row["kind"] for row in self.found(corpus(f"jfr/{name}"))},
                                 {"allocation"})


class Courses(MemoryTest):
    """The floor is a function of the time from 0 to 1, in MiB, under noise."""

    def log(self, floor, seed, has_fulls=True):
        draw = random.Random(seed)
        seconds = draw.choice((1, 30, 600))
        lines = []
        for step in range(STEPS):
            is_full = has_fulls and step % 10 == 9
            after = int(floor(step / STEPS) + (0 if is_full else draw.uniform(0, 20)))
            name = "Full (Ergonomics)" if is_full else "Young (Allocation Failure)"
            lines.append(f"[{(step + 1) * seconds}.000s][info][gc] GC({step}) Pause {name} "
                         f"{after + 40}M->{after}M(1024M) 1.000ms\n")
        return self.write(f"{seed}.log", "".join(lines))

    def test_only_growth_that_goes_on_is_a_leak(self):
        leak = [("leak", "problem")]
        courses = {
            "steady": (lambda time: 100 + 400 * time, leak),
            "quickening": (lambda time: 100 + 600 * time**2, leak),
            "after warm-up": (lambda time: min(1500 * time, 300) + 200 * time, leak),
            "from halfway": (lambda time: 100 + 900 * max(time - 0.5, 0), leak),
            "under a sawtooth": (lambda time: 100 + 150 * time + 3000 * (time % 0.13), leak),
            "flat": (lambda time: 300, []),
            "warm-up": (lambda time: 50 + min(900 * time, 400), []),
            "filling cache": (lambda time: 500 - 450 * 0.01**time, []),
            "one step": (lambda time: 100 if time < 0.8 else 400, []),
            "sawtooth": (lambda time: 100 + 1000 * (time % 0.35), []),
            "one fall": (lambda time: 100 + 600 * ((time + 0.4) % 0.72), []),
            "released": (lambda time: 100 + 500 * time if time < 0.9 else 100, []),
        }
        for name, (floor, expected) in courses.items():
            for seed in range(3):
                self.assertEqual(self.verdicts(self.log(floor, seed)), expected, (name, seed))

    def test_young_collections_alone_prove_nothing(self):
        path = self.log(lambda time: 100 + 400 * time, 1, has_fulls=False)
        [finding] = self.found(path)
        self.assertEqual((finding["severity"], finding["method"]), ("note", None))


class MadeUp(MemoryTest):
    """Ten seconds, with a sample of each site every 50 ms."""

    def setUp(self):
        super().setUp()
        self.recording = Recording()

    def allocate(self, method, rate, seconds=(0, 10), made="[B"):
        for tick in range(seconds[0] * 20, seconds[1] * 20):
            self.recording.emit("ObjectAllocationSample", tick / 20, 0, f"{method}-thread",
                                [f"shop.Cart.{method}:7"], objectClass=made,
                                weight=rate * MIB // 20)

    def told(self, *keys):
        path = self.write("staged.jfr", bytes(self.recording))
        return [tuple(row[key] for key in keys) for row in self.found(path)]

    def test_a_steady_rate_is_a_problem_only_with_pauses(self):
        self.allocate("render", 1000)
        self.assertEqual(self.told("severity", "method"), [("note", "shop.Cart.render")])
        for number in range(20):
            self.recording.emit("GCPhasePause", number / 2, 0.005, gcId=number, name="GC Pause")
        self.assertEqual(self.told("severity"), [("problem",)])

    def test_a_burst_is_a_problem_whether_short_or_long(self):
        for seconds in ((4, 6), (2, 10)):
            self.recording = Recording()
            self.allocate("render", 20)
            self.allocate("export", 1000, seconds)
            self.assertEqual(self.told("severity", "method"), [("problem", "shop.Cart.export")])

    def test_boxing_is_seen_across_sites(self):
        self.allocate("render", 100)
        for method in ("sum", "count", "rank"):
            self.allocate(method, 60, made="java.lang.Long")
        self.assertEqual(self.told("severity", "method", "object"),
                         [("note", None, "java.lang.Long")])

    def test_without_survivors_only_a_sole_site_that_keeps_pace_is_named(self):
        for number in range(20):
            self.recording.emit("GarbageCollection", number / 2, 0.1, gcId=number, name="Z")
            self.recording.emit("GCHeapSummary", number / 2 + 0.1, gcId=number, when="After GC",
                                heapUsed=(20 + 5 * number) * MIB)
        self.allocate("render", 60)
        self.assertEqual(self.told("severity", "method"), [("problem", None)])
        self.allocate("remember", 11)
        self.assertEqual(self.told("method", "strength"), [("shop.Cart.remember", "possible")])
        self.allocate("log", 9)
        self.assertEqual(self.told("method"), [(None,)])


class Native(MemoryTest):
    def recording(self, fields, events_at):
        chunk = Chunk()
        for name, declared in fields.items():
            chunk.declare_event(name, declared)
        for step in range(STEPS):
            for name, *values in events_at(step):
                chunk.add_event(name, step * DURATION // STEPS, 0, *values)
        return self.write("native.jfr", bytes(chunk))

    def test_a_category_is_named_but_never_the_heap(self):
        fields = {"jdk.NativeMemoryUsage": {"type": TEXT, "committed": LONG}}
        path = self.recording(fields, lambda step: [
            ("jdk.NativeMemoryUsage", "Java Heap", 9 * step * MIB),
            ("jdk.NativeMemoryUsage", "Code", 60 * MIB),
            ("jdk.NativeMemoryUsage", "Other", 2 * step * MIB)])
        [finding] = self.found(path)
        self.assertEqual((finding["object"], finding["ts"]), ("NMT: Other", START))

    def test_a_heap_that_is_being_touched_is_not_native_growth(self):
        fields = {"jdk.ResidentSetSize": {"size": LONG},
                  "jdk.GCHeapConfiguration": {"maxSize": LONG}}
        for heap, expected in ((1024, []), (256, [("native-memory", "problem")])):
            path = self.recording(fields, lambda step: [
                ("jdk.ResidentSetSize", (100 + 8 * step) * MIB),
                ("jdk.GCHeapConfiguration", heap * MIB)])
            self.assertEqual(self.verdicts(path), expected)

    def test_blocks_are_paired_with_their_frees_though_addresses_repeat(self):
        fields = {"profiler.Malloc": {"address": LONG, "size": LONG},
                  "profiler.Free": {"address": LONG}}
        path = self.recording(fields, lambda step: [
            ("profiler.Malloc", 8 + 8 * (step % 2), 500 * MIB),
            ("profiler.Free", 16 - 8 * (step % 2)),
            ("profiler.Malloc", 1024 + 8 * step, 3 * MIB)])
        [finding] = self.found(path)
        kept_in_the_middle_half = 3 * len(range(STEPS // 4, 3 * STEPS // 4 + 1))
        self.assertIn(f"{kept_in_the_middle_half} MiB from malloc", finding["summary"])
