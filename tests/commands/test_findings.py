"""`tine findings`, and its rules about pauses. Culprits are those that were staged or made up."""

import csv
import io
import json
import random

import logs
from harness import FIXTURES, TineTest, corpus
from logs import MILLISECOND, SECOND, Safepoint
from made_up import START
from staged import Staged

INCIDENTS = FIXTURES / "incidents"
KEYS = ["severity", "kind", "thread", "method", "object", "ts", "dur", "summary", "evidence",
        "next"]
FOLD = ["java.lang.Long.rotateLeft:9", "shop.Checksum.fold:88", "shop.Batch.run:12"]
WAITS = (1.0, 2.3, 3.1, 4.7, 6.2, 7.4, 8.8)


def point(operation, at, ttsp=0, vmop=1):
    """`at` is in seconds, and the others in milliseconds."""
    return Safepoint(operation, int(at * SECOND), SECOND, ttsp * MILLISECOND, 0,
                     vmop * MILLISECOND, 20)


def gc_line(at, number, text, millis, heap="90M->10M(100M)"):
    return f"[{at:.3f}s][info][gc] GC({number}) Pause {text} {heap} {millis:.3f}ms"


def late_recording():
    recording = Staged()
    for number, at in enumerate(WAITS, 1):
        recording.emit("SafepointBegin", at, 0.3, "VM Thread", safepointId=number)
        recording.emit("ExecuteVMOperation", at + 0.3, 0.001, "VM Thread", operation="ThreadDump",
                       safepoint=True, caller="watchdog", safepointId=number)
    return recording


def sample_between_waits(recording, thread, stack):
    for tick in range(500):
        if not any(at <= tick / 50 + 0.001 <= at + 0.302 for at in WAITS):
            recording.emit("ExecutionSample", tick / 50 + 0.001, 0, thread, stack)


class FindingsTest(TineTest):
    def findings(self, *arguments, kind=None, status=0):
        found = self.objects("findings", *arguments, status=status)
        return [each for each in found if kind in (None, each["kind"])]

    def log(self, lines):
        return self.write("app.log", logs.text(lines))

    def staged(self, recording):
        return self.write("staged.jfr", bytes(recording))

    def incident(self, name):
        """The first finding of the staged kind, and the truth."""
        truth = json.loads((INCIDENTS / f"{name}.json").read_text())
        found = self.findings(*sorted(INCIDENTS.glob(f"{name}.*.xz")), kind=truth["kind"][0])
        self.assertEqual(found[0]["severity"], "problem")
        return found[0], truth


class Command(FindingsTest):
    def late_log(self):
        return self.log([*logs.unified([point("Cleanup", 1)]), *logs.timeout("batch\x1b[2J"),
                         *logs.unified([point("ThreadDump", 5, ttsp=400), point("Cleanup", 9)])])

    def test_every_format_has_the_keys_and_the_same_finding(self):
        log = self.late_log()
        [finding] = self.findings(log)
        self.assertEqual(list(finding)[:len(KEYS)], KEYS)
        self.assertEqual((finding["ts"], finding["dur"]), (5 * SECOND, 401 * MILLISECOND))
        self.assertIsNone(finding["method"])
        self.assertEqual(json.loads(self.tine("findings", log, "--format=jsonl").stdout), finding)
        [row] = csv.DictReader(io.StringIO(self.tine("findings", log, "--format=csv").stdout))
        self.assertEqual((row["summary"], row["method"]), (finding["summary"], ""))

    def test_people_get_the_culprit_as_harmless_text(self):
        text = self.tine("findings", self.late_log()).stdout
        self.assertRegex(text, r"^1 problem.\n\nPROBLEM +time-to-safepoint: .*400 ms")
        self.assertIn("Thread    batch", text)
        self.assertNotIn("\x1b", text)

    def test_fail_on(self):
        self.tine("findings", "--fail-on", "problem", self.late_log(), status=4)
        self.tine("findings", "--fail-on", "note", self.late_log(), status=4)
        note = self.log(logs.unified([point("Cleanup", 1), point("Cleanup", 60, ttsp=70)]))
        self.tine("findings", "--fail-on", "problem", note)
        self.tine("findings", "--fail-on", "note", note, status=4)
        self.assertIn("problem or note",
                      self.tine("findings", "--fail-on", "all", note, status=2).stderr)

    def test_follows_the_selection(self):
        log = self.late_log()
        self.assertEqual(self.findings(log, "--to", "2s"), [])
        self.assertEqual(self.findings(log, "--filter", "operation = Cleanup"), [])
        self.assertEqual(len(self.findings(log, "--from", "2s")), 1)

    def test_says_how_little_a_clean_log_proves(self):
        log = self.log(logs.unified([point("Cleanup", 1), point("Cleanup", 2)]))
        self.assertEqual(self.tine("findings", log).stdout,
                         "No problems found in the pauses, which are all that this trace shows.\n")

    def test_problems_come_first_and_then_the_costliest(self):
        for seed in range(8):
            chance = random.Random(seed)
            stops = {f"Work{number}": millis for number, millis in
                     enumerate(chance.sample([*range(110, 190), *range(210, 290)], 6))}
            log = self.log(logs.unified(
                point(name, 100 * place, vmop=millis)
                for place, (name, millis) in enumerate(stops.items(), 1)))
            self.assertEqual([(each["object"], each["severity"]) for each in self.findings(log)],
                             [(name, "problem" if stops[name] > 200 else "note")
                              for name in sorted(stops, key=stops.get, reverse=True)], seed)

    def test_an_incident_outranks_a_somewhat_greater_steady_cost(self):
        recording = Staged()
        for at, periods in ((0.1, 0), (9.9, 50)):
            recording.emit("ContainerCPUThrottling", at, cpuElapsedSlices=2 * periods,
                           cpuThrottledSlices=periods, cpuThrottledTime=periods * 60 * MILLISECOND)
        recording.emit("ZAllocationStall", 4, 2)
        self.assertEqual([(each["kind"], each["cost"])
                          for each in self.findings(self.staged(recording))],
                         [("gc-pause", 2 * SECOND), ("cpu-throttling", 3 * SECOND)])

    def test_jvms_are_judged_apart(self):
        quiet = self.write("quiet.log", logs.text(
            logs.unified([point("Cleanup", 1), point("Cleanup", 9)], logs.START)))
        late = self.write("late.log", logs.text(
            logs.unified([point("Cleanup", 3, ttsp=500)], logs.START + 60 * SECOND)))
        self.assertEqual([each["jvm_id"] for each in self.findings(quiet, late)], [2])

    def test_healthy_runs_have_no_problem(self):
        runs = sorted(INCIDENTS.glob("healthy-*.jfr.xz"))
        self.assertGreater(len(runs), 3)
        for run in runs:
            self.tine("findings", "--fail-on", "problem", run)

    def test_every_finding_in_the_corpus_is_whole(self):
        for path in [*corpus("jfr").glob("*.jfr*"), *corpus("safepoint/public").iterdir()]:
            for finding in json.loads(
                    self.tine("findings", "--json", path, status=None).stdout or "[]"):
                self.assertTrue(all(finding[key] for key in ("summary", "evidence", "next")), path)
                self.assertEqual(finding["strength"] is None,
                                 not any(finding[key] for key in KEYS[2:5]), path)


class TimeToSafepoint(FindingsTest):
    def late(self, recording):
        [finding] = self.findings(self.staged(recording), kind="time-to-safepoint")
        return finding

    def test_staged_threads_are_named_where_there_is_evidence(self):
        for name in ("safepoint-timeout", "safepoint-latency"):
            finding, truth = self.incident(name)
            self.assertIn(finding["thread"], truth["thread"], name)
            self.assertNotIn(finding["method"], truth["innocent_method"], name)

    def test_staged_bystanders_are_never_named(self):
        for name in ("safepoint-loop", "safepoint-copy", "safepoint-unsampled"):
            finding, truth = self.incident(name)
            self.assertIn(finding["thread"], [None, *truth["thread"]], name)
            self.assertIn(finding["method"], [None, *truth["method"]], name)
            self.assertNotIn(truth["innocent_thread"][0], finding["evidence"], name)

    def test_without_evidence_it_says_what_to_record(self):
        finding = self.late(late_recording())
        self.assertEqual([finding[key] for key in ("thread", "method", "strength")], [None] * 3)
        self.assertIn("Cannot tell", finding["evidence"])
        self.assertIn("-XX:+SafepointTimeout", finding["next"])

    def test_a_thread_that_runs_while_the_others_wait(self):
        recording = late_recording()
        sample_between_waits(recording, "busy", ["shop.Index.scan:5"])
        for at in WAITS[:2]:
            recording.emit("ExecutionSample", at + 0.25, 0, "batch", FOLD)
        finding = self.late(recording)
        self.assertEqual([finding[key] for key in ("thread", "method", "line", "strength")],
                         ["batch", "shop.Checksum.fold", 88, "likely"])

    def test_a_thread_seen_only_before_the_waits_beats_a_busy_one_and_the_caller(self):
        recording = late_recording()
        sample_between_waits(recording, "busy", ["shop.Index.scan:5"])
        for at in WAITS:
            recording.emit("ExecutionSample", at - 0.001, 0, "watchdog", ["shop.Dog.look:3"])
        self.assertIsNone(self.late(recording)["thread"])
        for at in WAITS[1:]:
            recording.emit("ExecutionSample", at - 0.015, 0, "batch", FOLD)
        finding = self.late(recording)
        self.assertEqual((finding["thread"], finding["method"]), ("batch", "shop.Checksum.fold"))

    def test_a_thread_that_burns_time_unsampled(self):
        recording = late_recording()
        sample_between_waits(recording, "busy", ["shop.Index.scan:5"])
        recording.emit("CPUInformation", hwThreads=4)
        for thread, load in (("busy", 0.19), ("batch", 0.1), ("watchdog", 0.001)):
            recording.emit("ThreadCPULoad", 9.9, 0, thread, user=load)
        finding = self.late(recording)
        self.assertEqual([finding[key] for key in ("thread", "method", "strength")],
                         ["batch", None, "possible"])

    def test_a_busy_thread_that_ran_for_longer_than_the_others_could(self):
        recording = late_recording()
        recording.emit("CPUInformation", hwThreads=4)
        for thread, load, stack in (("busy", 0.19, ["shop.Index.scan:5"]), ("batch", 0.249, FOLD)):
            sample_between_waits(recording, thread, stack)
            recording.emit("ThreadCPULoad", 9.9, 0, thread, user=load)
        finding = self.late(recording)
        self.assertEqual((finding["thread"], finding["method"]), ("batch", "shop.Checksum.fold"))

    def test_of_several_late_threads_the_usual_one(self):
        lines = []
        for at in (1, 2, 3):
            report = logs.timeout(f"passer-{at}")
            lines += [*report[:2], *logs.timeout("batch")[1:],
                      *logs.unified([point("Cleanup", at, ttsp=300)])]
        [finding] = self.findings(self.log(lines))
        self.assertEqual((finding["thread"], finding["strength"]), ("batch", "certain"))

    def test_a_log_that_ends_stuck(self):
        log = self.log([*logs.unified([point("Cleanup", 1)]), *logs.timeout("spinner")])
        [finding] = self.findings(log)
        self.assertEqual((finding["severity"], finding["thread"]), ("problem", "spinner"))

    def test_the_public_pair_of_jdk_25(self):
        [finding] = self.findings(*corpus("safepoint/pairs").glob("pair-jdk25.*"),
                                  kind="time-to-safepoint")
        self.assertEqual(finding["thread"], 'slow "checksum" loop')


class GcPause(FindingsTest):
    def test_staged_causes_and_their_callers(self):
        for name in ("gc-explicit", "gc-humongous", "gc-metaspace", "gc-heap"):
            finding, truth = self.incident(name)
            self.assertIn(truth["cause"][0].lower(), finding["summary"].lower(), name)
            self.assertIn(finding["thread"], truth.get("thread", [None]), name)
            self.assertIn(finding["method"], truth.get("method", [None]), name)

    def test_causes_in_a_log(self):
        for text, heap, cause in (
                ("Full (System.gc())", "90M->10M(100M)", "System.gc()"),
                ("Full (Metadata GC Threshold)", "90M->10M(100M)", "Metadata GC Threshold"),
                ("Young (Concurrent Start) (G1 Humongous Allocation)", "90M->10M(100M)",
                 "G1 Humongous Allocation"),
                ("Young (Normal) (G1 Evacuation Pause) (Evacuation Failure)", "90M->40M(100M)",
                 "evacuation failure"),
                ("Full (Allocation Failure)", "99M->95M(100M)", "heap too small"),
                ("Full (Allocation Failure)", "99M->15M(100M)", "Allocation Failure")):
            log = self.log(gc_line(at, at, text, 300, heap) for at in range(1, 5))
            [finding] = self.findings(log)
            self.assertEqual([finding[key] for key in KEYS[:5]],
                             ["problem", "gc-pause", None, None, cause])

    def test_young_collections_are_a_problem_only_when_they_add_up(self):
        for millis, severities in ((10, []), (60, ["note"]), (150, ["problem"])):
            log = self.log(gc_line(at, at, "Young (Normal) (G1 Evacuation Pause)", millis)
                           for at in range(1, 30))
            self.assertEqual([each["severity"] for each in self.findings(log)], severities)

    def test_concurrent_work_is_no_pause(self):
        recording = Staged()
        recording.emit("GarbageCollection", 1, 8, gcId=1, name="G1Old", cause="System.gc()",
                       sumOfPauses=4 * MILLISECOND)
        self.assertEqual(self.findings(self.staged(recording)), [])
        recording.emit("GarbageCollection", 9, 0.9, gcId=2, name="G1Full", cause="System.gc()",
                       sumOfPauses=900 * MILLISECOND)
        [finding] = self.findings(self.staged(recording))
        self.assertEqual((finding["ts"], finding["dur"]), (START + 9 * SECOND, 900 * MILLISECOND))

    def test_a_late_thread_is_not_the_collectors_fault(self):
        log = self.log(logs.unified([point("G1CollectFull", 1, ttsp=900, vmop=3)]))
        self.assertEqual([each["kind"] for each in self.findings(log)], ["time-to-safepoint"])
        log = self.log(logs.unified([point("G1CollectFull", 1, ttsp=3, vmop=900)]))
        self.assertEqual([each["kind"] for each in self.findings(log)], ["gc-pause"])

    def test_a_stop_far_longer_than_its_collection(self):
        log = self.log([gc_line(1.02, 0, "Young (Normal) (G1 Evacuation Pause)", 20),
                        *logs.unified([point("G1CollectForAllocation", 1, vmop=2020)])])
        [finding] = self.findings(log)
        self.assertIn("2.00 s with no recorded reason", finding["summary"])

    def test_the_next_stops_collection_explains_nothing(self):
        young = "Young (Normal) (G1 Evacuation Pause)"
        log = self.log([gc_line(1.02, 0, young, 20),
                        *logs.unified([point("G1CollectForAllocation", 1, vmop=2020)]),
                        gc_line(3.521, 1, young, 500)])
        [finding] = self.findings(log, kind="vm-operation")
        self.assertIn("2.00 s with no recorded reason", finding["summary"])

    def test_pauses_without_stamps_have_no_share_of_the_time(self):
        text = "Young (Normal) (G1 Evacuation Pause)"
        lines = [gc_line(1 + number / 50, number, text, 10) for number in range(300)]
        self.assertIn("problem", [each["severity"] for each in self.findings(self.log(lines))])
        self.assertEqual(self.findings(self.log(line.partition("]")[2] for line in lines)), [])

    def test_allocation_stalls(self):
        recording = Staged()
        for at in range(5):
            recording.emit("ZAllocationStall", at, 0.1, f"worker-{at}")
        [finding] = self.findings(self.staged(recording))
        self.assertEqual([finding[key] for key in KEYS[:3]], ["problem", "gc-pause", None])
        self.assertIn("500 ms", finding["summary"])

    def test_a_feed_of_jikes_rvm(self):
        [finding] = self.findings(corpus("tuningfork/jikes-instrumented.trace"), kind="gc-pause")
        self.assertIn("System.gc()", finding["summary"])
