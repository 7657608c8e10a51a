"""The adaptive system's files: against the corpus's expected figures, and against a model."""

import csv
import random
from collections import Counter
from dataclasses import astuple

from aos_files import START, Run
from harness import SAMPLE, TineTest, corpus

SEEDS = range(3)
RUNS = "timer", "cbs"


def spelled(field):
    return (f"""'L' || "{field}.type.name" || ';.' || "{field}.name" || ' ' || """
            f'"{field}.descriptor"')


METHOD = spelled("method")
EDGES = (f'SELECT {spelled("caller")} AS a, bci, {spelled("callee")} AS b, weight '
         'FROM "aos.CallEdge" ORDER BY event_id')


def expected(name):
    with corpus(f"aos/expected/{name}.tsv").open() as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def count(*types):
    names = ", ".join(f"'aos.{name}'" for name in types)
    return f"SELECT sum(count) FROM event_types WHERE name IN ({names})"


COUNTED_MESSAGES = {
    "notified": "Hotness", "scheduled": "RecompilationScheduled",
    "recompiling": "RecompilationStarted", "recompiled": "RecompilationFinished",
    "threshold": "SampleBatch", "decay": "Decay", "still_hot": "StillHot",
    "cost_nothing": "CurrentCost", "cost_opt": "CompileCost", "rates": "RateUpdate"}
OTHER_MESSAGES = "Message", "CompilerRate", "CompilerSpeedup", "OnStackReplacement"
STAMPS = """(SELECT event_id, coalesce(logged, ts) AS stamp
             FROM events LEFT JOIN (SELECT event_id, logged FROM "aos.Compilation")
             USING (event_id))"""
SUMMARY = {
    **{f"log:{key}": count(name) for key, name in COUNTED_MESSAGES.items()},
    "log:stamped": count(*COUNTED_MESSAGES.values(), *OTHER_MESSAGES, "Compilation"),
    "log:other_stamped": count(*OTHER_MESSAGES),
    "log:compiled_baseline": "SELECT count(*) FROM compilations WHERE level < 0",
    "log:compiled_opt": "SELECT count(*) FROM compilations WHERE level >= 0",
    "log:compiled_baseline_ms": "SELECT round(sum(dur) / 1e6, 3) FROM compilations WHERE level < 0",
    "log:compiled_opt_ms": "SELECT round(sum(dur) / 1e6, 3) FROM compilations WHERE level >= 0",
    "log:first_ns": "SELECT start_ts FROM traces",
    "log:max_ns": "SELECT end_ts FROM traces",
    "log:steps_back_in_time": f"""SELECT sum(step < 0) FROM (
        SELECT stamp - lag(stamp) OVER (ORDER BY event_id) AS step FROM {STAMPS})""",
    **{f"ca:compiler {number} level {level}":
       f"""SELECT count(*) FROM "aos.Advice" WHERE compiler = '{name}' AND level = {level}"""
       for number, name in ((1, "baseline"), (3, "optimizing")) for level in range(-1, 3)},
    "dc:edges": "SELECT count(*) FROM call_edges",
    "dc:sites": f'SELECT count(*) FROM (SELECT DISTINCT {spelled("caller")}, bci '
                'FROM "aos.CallEdge")',
    "dc:total_weight": "SELECT sum(weight) FROM call_edges",
    "console:stated_samples": 'SELECT total FROM "aos.SampleTable"',
    "console:sample_rows": count("MethodSamples"),
    "console:sample_sum": "SELECT sum(weight) FROM samples",
    "console:distinct_methods": f'SELECT count(DISTINCT {METHOD}) FROM "aos.MethodSamples"',
    "console:graph_stated_sites": 'SELECT count FROM "aos.CallGraph"',
    "console:graph_stated_weight": 'SELECT weight FROM "aos.CallGraph"',
    "console:graph_edges": "SELECT count(*) FROM call_edges",
    "console:graph_weight_sum": "SELECT sum(weight) FROM call_edges",
    "ec:methods": count("BranchMethod"),
    "ec:forwbranch": """SELECT count(*) FROM "aos.Branch" WHERE direction = 'forward'""",
    "ec:backbranch": """SELECT count(*) FROM "aos.Branch" WHERE direction = 'backward'""",
    "ec:switch": count("Switch"),
    "ec:never_executed": 'SELECT count(*) FROM "aos.Branch" WHERE taken + notTaken = 0',
}
ENDINGS = {"log": "AOSLog.txt", "console": "console.txt"}


class CorpusTest(TineTest):
    def test_summaries(self):
        for run in RUNS:
            for key, value in expected(f"{run}.summary"):
                kind = key.split(":")[0]
                with self.subTest(run=run, key=key):
                    path = corpus(f"aos/{run}.{ENDINGS.get(kind, kind)}")
                    self.assertEqual(self.sql_value(SUMMARY[key], path),
                                     float(value) if "." in value else int(value))

    def test_recompilations(self):
        query = """SELECT clock, ts, level, 'L' || "method.type.name" || ';' AS class,
                   "method.name", "method.descriptor"
                   FROM "aos.RecompilationFinished" ORDER BY event_id LIMIT 40"""
        for run in RUNS:
            rows = self.sql(query, corpus(f"aos/{run}.AOSLog.txt"))
            self.assertEqual([list(map(str, row)) for row in rows], expected(f"{run}.recompiled"))

    def test_hot_methods(self):
        query = f'SELECT {METHOD}, sum(total) FROM "aos.MethodSamples" GROUP BY 1'
        for run in RUNS:
            console = corpus(f"aos/{run}.console.txt")
            hot = {method: float(samples) for method, samples in expected(f"{run}.hot")}
            self.assertLessEqual(hot.items(), dict(self.sql(query, console)).items())
            report = self.objects("report", "hot-methods", console)
            self.assertEqual([row["Samples"] for row in report[:15]], list(hot.values()))

    def test_edges(self):
        for run in RUNS:
            self.assertEqual(self.sql(EDGES + " LIMIT 15", corpus(f"aos/{run}.dc")),
                             [(caller, int(bci), callee, float(weight))
                              for caller, bci, callee, weight in expected(f"{run}.edges")])

    def test_log_and_feed_share_a_jvm_and_an_axis(self):
        paths = corpus("aos/timer.AOSLog.txt"), corpus("tuningfork/jikes-plain.trace")
        self.assertEqual(self.sql_value("SELECT count(*) FROM jvms", *paths), 1)
        self.assertEqual(self.sql("SELECT DISTINCT clock FROM traces", *paths), [("wall",)])
        self.assertTrue(self.sql_value("SELECT max(start_ts) < min(end_ts) FROM traces", *paths))

    def test_cost_and_benefit(self):
        rows = self.objects("report", "aos-cost-benefit", corpus("aos/cbs.AOSLog.txt"))
        first = min(rows, key=lambda row: row["Time"])
        self.assertEqual(len(rows), 4356)
        names = "From", "To", "As It Is", "Compiling", "Saving"
        self.assertEqual([first[name] for name in names],
                         [-1, 0, 2_000_000, 3_589_399, 2_000_000 - 4_085_677])


class ModelTest(TineTest):
    def check_log(self, run, *paths):
        self.assertEqual(self.sql(f"""SELECT s.ts, {METHOD}, weight FROM samples s
                                      JOIN "aos.Hotness" USING (event_id) ORDER BY event_id""",
                                  *paths), run.samples)
        self.assertEqual(self.sql(f"""SELECT c.ts, c.dur, m, c.level, queue_wait FROM compilations c
                                      JOIN (SELECT event_id, {METHOD} AS m FROM "aos.Compilation")
                                      USING (event_id) ORDER BY event_id""", *paths),
                         list(map(astuple, run.compilations)))
        hot = Counter()
        for _, method, weight in run.samples:
            hot[method] += weight
        self.assertEqual([row["Samples"] for row in self.objects("report", "hot-methods", *paths)],
                         sorted(hot.values(), reverse=True))
        self.assertEqual([row["Time"] for row in self.objects("report", "aos-decay", *paths)],
                         run.decays)

    def test_logs(self):
        for seed, steps in enumerate([300, 1000, 12000]):
            run = Run(seed)
            self.check_log(run, self.write(f"{seed}", "".join(run.log(steps))))

    def test_log_saved_on_windows(self):
        run = Run(4)
        text = "".join(run.log(300)).replace("\n", "\r\n")
        self.check_log(run, self.write("log", text.encode("utf-16")))

    def test_log_with_carriage_returns_alone(self):
        run = Run(4)
        self.check_log(run, self.write("log", "".join(run.log(20000)).replace("\n", "\r")))

    def test_joined_logs_are_two_runs(self):
        first, second = Run(1), Run(1, now=START * 2)
        path = self.write("log", "".join([*first.log(200), *second.log(300)]))
        self.assertEqual(self.sql("SELECT jvm_id, sum(weight) FROM samples GROUP BY 1", path),
                         [(number, sum(weight for *_, weight in run.samples))
                          for number, run in ((1, first), (2, second))])

    def test_a_log_given_twice_counts_once(self):
        run = Run(2)
        path = self.write("log", "".join(run.log(300)))
        self.check_log(run, path, path)

    def test_a_run_ends_with_the_text_before_the_next_banner(self):
        path = self.write("log", "".join(
            f"0:{run}000000 Logging enabled\n" + "x\n" * count
            for run, count in ((5, 70_000), (6, 0), (7, 3), (8, 140_000))))
        self.assertEqual(self.sql("""SELECT jvm_id, count(*), min(line), max(line)
                                     FROM "aos.ProgramText" GROUP BY 1""", path),
                         [(1, 70_000, 2, 70_001), (3, 3, 70_004, 70_006),
                          (4, 140_000, 70_008, 210_007)])

    def test_a_method_keeps_its_counters_across_batches(self):
        path = self.write("counts", "M 2 < BootstrapCL, LA; >.b ()V\n"
                          + "\t7\tforwbranch < 1, 2 > 33% taken\n" * 70_000)
        self.assertEqual(self.sql('SELECT method, count(*) FROM "aos.Branch" GROUP BY 1', path),
                         [("A.b()", 70_000)])

    def test_decimals_are_the_nearest_doubles(self):
        draw = random.Random(1)
        texts = ["0.0", "5.", "1.5E3", "9007199254740993.0", "4503599627370496.5",
                 "0.00000000000000001", "0.1234567890123456789012"]
        for length in draw.choices(range(2, 22), k=5000):
            digits, point = "".join(draw.choices("0123456789", k=length)), draw.randrange(1, length)
            texts.append(f"{digits[:point]}.{digits[point:]}")
        path = self.write("log", "".join(f"1:5000000 SpeedupRate for Opt0 compiler: {text}\n"
                                         for text in texts))
        self.assertEqual(self.sql('SELECT speedup FROM "aos.CompilerSpeedup" ORDER BY event_id',
                                  path), [(float(text),) for text in texts])

    def test_hotness_over_time_names_the_hottest(self):
        run = Run(5, method_count=3)
        rows = self.objects("report", "hotness-over-time", self.write("log", "".join(run.log(900))))
        start, step = run.samples[0][0], (run.samples[-1][0] - run.samples[0][0]) // 20 + 1
        model = Counter()
        for ts, method, weight in run.samples:
            model[ts - (ts - start) % step, method] += weight
        self.assertEqual([(row["From"], -row["Samples"]) for row in rows],
                         sorted((ts, -weight) for (ts, _), weight in model.items()))

    def test_call_graphs_are_latin_1(self):
        for seed in SEEDS:
            run = Run(seed)
            path = self.write(f"{seed}", "".join(run.call_graph()).encode("latin-1"))
            self.assertEqual(self.sql(EDGES, path), run.edges)
            for report, end in ("callers", 2), ("callees", 0):
                rows = self.objects("report", report, path)
                self.assertEqual(len({row["Method"] for row in rows}),
                                 len({edge[end] for edge in run.edges}))
                self.assertAlmostEqual(sum(row["Calls Sampled"] for row in rows),
                                       sum(edge[3] for edge in run.edges), 3)

    def test_consoles_keep_the_last_table(self):
        for seed in SEEDS:
            run = Run(seed)
            path = self.write(f"{seed}", "".join(run.console()))
            self.assertEqual(self.sql(EDGES, path), run.edges)
            totals = self.sql(f'SELECT {METHOD}, sum(total) FROM "aos.MethodSamples" GROUP BY 1',
                              path)
            self.assertEqual(dict(totals), run.totals)
            self.assertEqual(self.sql('SELECT line, text FROM "aos.ProgramText"', path),
                             [(line, "starting") for line in range(1, 6)])

    def test_advice(self):
        for seed in SEEDS:
            run = Run(seed)
            rows = self.objects("report", "aos-advice",
                                self.write(f"{seed}", "".join(run.compiler_advice())))
            self.assertEqual({row["Method"].split(".")[1]: row["Level"] for row in rows},
                             {method[len("Lshop/"):].split(";")[0]: level
                              for method, level in run.advice.items()})

    def test_branch_counts(self):
        for seed in SEEDS:
            run = Run(seed)
            path = self.write(f"{seed}", "".join(run.branch_counts()))
            self.assertEqual(self.sql(f'SELECT {METHOD}, bci, direction, taken, notTaken '
                                      'FROM "aos.Branch" ORDER BY event_id', path), run.branches)
            self.assertEqual(self.sql(f'SELECT {METHOD}, bci, count FROM "aos.Switch" '
                                      'ORDER BY event_id', path), run.switches)

    def test_files_with_no_times_leave_the_axis_alone(self):
        run = Run(6)
        log = self.write("run/log", "".join(run.log(100)))
        others = [self.write("run/graph", "".join(run.call_graph())),
                  self.write("run/output", "".join(run.console()))]
        span = "SELECT clock, start_ts, end_ts FROM traces"
        self.assertEqual(self.sql(span, log.parent), self.sql(span, log))
        self.assertEqual(self.sql_value("SELECT count(*) FROM jvms", *others, log), 1)
        self.assertEqual(self.tine("report", "callers", *others).stderr, "")
        middle = run.samples[len(run.samples) // 2][0] - self.sql(span, log)[0][1]
        self.assertEqual(self.sql_value("SELECT sum(weight) FROM samples", *others, log,
                                        "--from", f"{middle}ns"),
                         sum(weight for *_, weight in run.samples[len(run.samples) // 2:]))


class BadInputTest(TineTest):
    def test_text_inside_a_record_loses_only_that_record(self):
        run = Run(7)
        lines = list(run.call_graph())
        lines[2] = lines[2][:40] + "hello\n" + lines[2][40:]
        path = self.write("graph", "".join(lines))
        self.assertEqual(self.sql(EDGES, path, status=3), run.edges[:2] + run.edges[3:])
        rows = self.objects("report", "unreadable-lines", path, status=3)
        self.assertEqual(rows[0]["Line"], 3)
        self.assertIn("graph: line 3", self.tine("summary", path, status=3).stderr)

    def test_counters_are_not_given_to_the_method_before(self):
        run = Run(8)
        lines = list(run.branch_counts())
        lines[3] = lines[3][:20] + "\n"
        path = self.write("counts", "".join(lines))
        self.assertEqual(self.sql(f'SELECT {METHOD} FROM "aos.Branch" ORDER BY event_id', path,
                                  status=3),
                         [branch[:1] for branch in run.branches[:1] + run.branches[2:]])

    def test_failed_and_open_plans(self):
        method = "< SystemAppCL, LA; >.b ()V"
        path = self.write("log", f"1:5000000 Scheduling level 1 recompilation of {method} "
                                 "(plan has priority NaN)\n"
                                 f"2:7000000 Recompiling (at level 1) {method}\n"
                                 f"3:8000000 Failed recompiling (at level 1 {method}\n"
                                 f"4:9000000 Recompiling (at level 2) {method}\n")
        self.assertEqual(self.sql("SELECT ts, dur, method, level, queue_wait, succeeded "
                                  "FROM compilations", path),
                         [(7_000_000, 1_000_000, "A.b()", 1, 2_000_000, False)])

    def test_random_damage_never_crashes(self):
        run = Run(9)
        text = "".join([*run.log(60), *run.console(), *run.call_graph(), *run.branch_counts()])
        for attempt in range(10):
            data = bytearray(text.encode())
            for _ in range(200):
                data[run.chance.randrange(100, len(data))] = run.chance.choice(b"\0\n <>;(9E\xff")
            self.tine("print", "--json", self.write(f"{attempt}", bytes(data)), status=3)


class RecordingTest(TineTest):
    def test_a_recording_fills_the_same_tables(self):
        for table, events in (
                ("SELECT ts, stack_id, thread_name, weight FROM samples WHERE kind = 'cpu'",
                 'SELECT ts, stack_id, thread_name, 1 FROM "jdk.ExecutionSample"'),
                ("SELECT ts, dur, method, level FROM compilations",
                 'SELECT ts, dur, method, compileLevel FROM "jdk.Compilation"')):
            self.assertCountEqual(self.sql(table, SAMPLE), self.sql(events, SAMPLE))
        self.assertGreater(self.sql_value("SELECT count(*) FROM samples", SAMPLE), 0)
