"""The rules about the JVM's surroundings, flags and recording, on made-up events."""

from harness import SAMPLE, TineTest
from staged import Staged

GIBIBYTE = 2**30
SECOND = 10**9


class SystemFindings(TineTest):
    def setUp(self):
        super().setUp()
        self.recording = Staged()
        self.emit = self.recording.emit

    def found(self, *keys, kind=None):
        path = self.write("staged.jfr", bytes(self.recording))
        return [tuple(each[key] for key in keys) for each in self.objects("findings", path)
                if kind in (None, each["kind"])]

    def throttling(self, at, periods, throttled, seconds):
        self.emit("ContainerCPUThrottling", at, cpuElapsedSlices=periods,
                  cpuThrottledSlices=throttled, cpuThrottledTime=seconds * SECOND)

    def test_throttling_counts_only_what_happened_in_the_trace(self):
        self.throttling(1, 1000, 900, 80)
        self.assertEqual(self.found("severity", "ts"), [("note", None)])
        self.throttling(5, 1040, 900, 80)
        self.assertEqual(self.found("kind"), [])
        self.throttling(9, 1080, 920, 83)
        self.assertEqual(self.found("severity", "summary", "cost"), [
            ("problem", "The container was throttled in 25.0% of its periods", 3 * SECOND)])

    def load(self, jvm, machine):
        for at in range(10):
            self.emit("CPULoad", at, jvmUser=jvm, jvmSystem=0.0, machineTotal=machine)

    def test_a_host_filled_by_others(self):
        self.load(0.25, 1.0)
        [(kind, summary)] = self.found("kind", "summary")
        self.assertEqual(kind, "busy-host")
        self.assertIn("75.0%", summary)

    def test_a_host_filled_by_the_jvm_itself(self):
        self.load(0.95, 1.0)
        for tick in range(200):
            self.emit("ExecutionSample", tick / 20, 0, f"worker-{tick % 2}",
                      ["java.util.HashMap.get:5", f"shop.Cart.{'total' if tick % 4 else 'add'}:7"])
        self.assertEqual(self.found("severity", "kind", "thread", "method"),
                         [("note", "cpu-load", None, "shop.Cart.total")])

    def test_a_slow_class_is_named_with_the_line_that_needed_it(self):
        self.emit("ClassLoad", 1, 0.05, loadedClass="shop.Quick")
        self.assertEqual(self.found("kind"), [])
        self.emit("ClassLoad", 2, 1.5, "http-1", ["java.lang.Class.forName:1", "shop.Pdf.open:9"],
                  loadedClass="shop.Fonts")
        self.assertEqual(self.found("severity", "kind", "thread", "method", "object"),
                         [("problem", "class-loading", "http-1", "shop.Pdf.open", "shop.Fonts")])

    def test_context_switches_are_judged_for_each_processor(self):
        for at in range(3):
            self.emit("ThreadContextSwitchRate", at, switchRate=100000.0)
        self.emit("CPUInformation", hwThreads=64)
        self.assertEqual(self.found("kind"), [])
        self.emit("CPUInformation", 1, hwThreads=2)
        self.assertEqual(self.found("severity", "kind"), [("note", "context-switches")])

    def test_a_call_of_system_gc_without_a_stack_gets_a_lead_but_no_method(self):
        self.emit("ThreadSleep", 1, 0.99, "janitor", ["java.lang.Thread.sleep:1", "shop.Job.run:4"])
        self.emit("ExecuteVMOperation", 2, 0.3, "VM Thread", operation="G1CollectFull",
                  safepoint=True, caller="janitor", safepointId=1)
        self.emit("GarbageCollection", 2, 0.3, gcId=1, name="G1Full", cause="System.gc()")
        self.emit("GCPhasePause", 2, 0.3, gcId=1, name="GC Pause")
        [(thread, method, evidence)] = self.found("thread", "method", "evidence")
        self.assertEqual((thread, method), ("janitor", None))
        self.assertIn("10.0 ms before the longest, it was in shop.Job.run", evidence)

    def test_a_call_of_system_gc_by_the_jdk_names_its_caller(self):
        self.emit("SystemGC", 2, 0.3, "io-1", ["java.lang.Runtime.gc:0", "java.lang.System.gc:1",
                                               "java.nio.Bits.reserveMemory:2",
                                               "java.lang.Thread.run:3"])
        self.emit("GarbageCollection", 2, 0.3, gcId=1, name="G1Full", cause="System.gc()")
        self.emit("GCPhasePause", 2, 0.3, gcId=1, name="GC Pause")
        [(method, advice)] = self.found("method", "next")
        self.assertEqual(method, "java.nio.Bits.reserveMemory")
        self.assertIn("MaxDirectMemorySize", advice)

    def test_pauses_are_not_missed_if_whole_collections_are_recorded(self):
        self.recording.declare_event("jdk.GCPhasePause", {})
        self.emit("ActiveSetting", id=self.recording.ids["jdk.GCPhasePause"], name="enabled",
                  value="false")
        self.assertEqual(self.found("kind"), [("recording",)])
        self.emit("GarbageCollection", 2, 0.001, gcId=1, name="G1New", cause="Allocation Failure")
        self.assertEqual(self.found("kind"), [])

    def test_long_pauses_do_not_make_an_idle_listener_slow(self):
        for number in range(4):
            self.emit("SocketRead", 2.4 * number, 2.39, "inbox", ["shop.Inbox.take:5"],
                      host="queue", port=5672, bytesRead=3)
            self.emit("GCPhasePause", 2.4 * number + 1, 0.6, gcId=number, name="GC Pause")
        self.assertEqual(self.found("kind"), [("gc-pause",)])

    def test_page_cache_is_not_memory_pressure(self):
        self.emit("ContainerConfiguration", memoryLimit=GIBIBYTE)
        self.emit("ContainerMemoryUsage", memoryUsage=GIBIBYTE)
        self.assertEqual(self.found("severity", "kind"), [("note", "memory-pressure")])
        self.emit("ResidentSetSize", 1, size=GIBIBYTE // 2)
        self.assertEqual(self.found("kind"), [])
        self.emit("ResidentSetSize", 2, size=GIBIBYTE - 4096)
        self.assertEqual(self.found("severity", "kind"), [("problem", "memory-pressure")])

    def test_swapping(self):
        self.emit("SwapSpace", 1, freeSize=3 * GIBIBYTE)
        self.emit("SwapSpace", 9, freeSize=GIBIBYTE)
        self.assertEqual(self.found("summary"), [("The host swapped out 2.00 GiB",)])

    def test_running_out_of_memory_blames_no_victim(self):
        self.emit("HeapDump", 1, onOutOfMemoryError=False)
        self.assertEqual(self.found("kind"), [])
        self.emit("HeapDump", 2, stack=["shop.Cart.add:3"], onOutOfMemoryError=True)
        self.assertEqual(self.found("severity", "kind", "method"),
                         [("problem", "fatal-error", None)])

    def deoptimize(self, at, line):
        self.emit("Deoptimization", at, stack=[f"shop.Cart.total:{line}"], method="total",
                  lineNumber=line, reason="unstable_if")

    def test_deoptimisation_is_a_storm_only_at_one_line(self):
        for line in range(1, 1000):
            self.deoptimize(line / 100, line)
        self.assertEqual(self.found("kind"), [])
        for tick in range(5000):
            self.deoptimize(tick / 500, 88)
        self.assertEqual(self.found("severity", "method", "line", "object"),
                         [("problem", "shop.Cart.total", 88, "unstable_if")])

    def test_a_full_code_cache(self):
        self.emit("CodeCacheStatistics", 1, codeBlobType="profiled", fullCount=0)
        self.assertEqual(self.found("kind"), [])
        self.emit("CodeCacheStatistics", 9, codeBlobType="profiled", fullCount=2)
        self.assertEqual(self.found("kind", "object", "ts"), [("code-cache", "profiled", None)])
        self.emit("CodeCacheFull", 4, codeBlobType="profiled")
        self.assertEqual(self.found("ts"), [(self.recording.start + 4 * SECOND,)])

    def test_risky_options_are_whole_words(self):
        self.emit("JVMInformation", jvmArguments=(
            "-Dmode=-Xint -XX:TieredStopAtLevel=4 -Xmx1g -Xmx1g -Xverify:none -XX:+UseG1GC "
            "-Dcom.sun.management.jmxremote.authenticate=false -XX:-UseG1GC"))
        self.assertEqual(self.found("severity", "object"),
                         [("note", "-Xverify:none"), ("note", "-XX:-UseG1GC")])

    def test_a_heap_as_large_as_its_container(self):
        self.emit("GCHeapConfiguration", maxSize=4 * GIBIBYTE)
        self.emit("ContainerConfiguration", memoryLimit=4 * GIBIBYTE, effectiveCpuCount=2)
        self.emit("GCConfiguration", parallelGCThreads=48)
        self.assertEqual(self.found("object"), [("-Xmx",), ("-XX:ParallelGCThreads",)])

    def test_secrets_are_located_and_never_quoted(self):
        self.emit("InitialEnvironmentVariable", key="LANG", value="C")
        self.assertEqual(self.found("kind"), [])
        self.emit("InitialEnvironmentVariable", key="DB_PASSWORD", value="made-up-1")
        self.emit("JVMInformation", jvmArguments="-XX:Token=made-up-2 -XX:Token=made-up-3")
        self.assertEqual(self.found("evidence", kind="secrets"),
                         [("They are in DB_PASSWORD, the JVM's options.",)])
        self.assertNotIn("made-up", self.tine("findings", "staged.jfr").stdout)
        self.assertIn("made-up-3", self.tine("findings", "staged.jfr", "--show-secrets").stdout)

    def test_lost_events_and_truncated_stacks(self):
        self.emit("DataLoss", 3, amount=2048)
        for tick in range(100):
            self.emit("ExecutionSample", tick / 10, stack=["a.B.c:1"], is_truncated=tick < 40)
        self.assertEqual(self.found("summary"), [("The JVM dropped 2.00 KiB of events",),
                                                 ("40% of the sampled stacks are cut short",)])

    def test_damage_is_a_note_and_status_3(self):
        path = self.write("cut.jfr", SAMPLE.read_bytes() + SAMPLE.read_bytes()[:5000])
        notes = [each["summary"] for each in self.objects("findings", path, status=3)]
        self.assertIn("Part of the trace could not be read", notes)

    def test_only_events_that_were_switched_off_are_missed(self):
        for name, is_on in (("JavaMonitorEnter", "false"), ("ThreadPark", "true")):
            self.recording.declare_event(f"jdk.{name}", {})
            self.emit("ActiveSetting", id=self.recording.ids[f"jdk.{name}"], name="enabled",
                      value=is_on)
        self.assertEqual(self.found("evidence"), [("Not recorded: Lock contention.",)])
