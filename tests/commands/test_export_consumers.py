"""The exports as other programs read them. scripts/install-consumers installs those."""

import json
import re
import shutil
import sys
import unittest

from harness import FIXTURES, ROOT, SAMPLE, TineTest

sys.path.insert(0, str(ROOT / "tests/oracle"))
import consumers  # noqa: E402
import export_readers as readers  # noqa: E402

JDK = json.loads((FIXTURES / "orders.samples.json").read_text())
TOTALS = {kind: sum(weights.values()) for kind, weights in JDK["weights"].items()}


@unittest.skipUnless(consumers.are_installed(), "scripts/install-consumers has not been run")
class ConsumerTest(TineTest):
    def export(self, name, *arguments):
        self.tine("export", "-o", name, SAMPLE, *arguments)
        return self.folder / name

    def test_pprof(self):
        profile = self.export("alloc.pb.gz", "--kind", "alloc")
        top = consumers.pprof("-top", "-lines", "-unit=B", profile)
        self.assertIn("Type: alloc", top)
        self.assertIn(f"of {TOTALS['alloc']}B total", top)
        self.assertRegex(top, r"OrderService\.handle OrderService\.java:\d+")
        self.assertRegex(consumers.pprof("-tags", profile), r"(?s)thread: Total.*batch-worker")

    def test_sqlite3_shell_and_duckdb(self):
        query = "SELECT kind, sum(weight) AS total FROM samples GROUP BY 1"
        rows = consumers.duckdb_on_table(self.export("orders.db"), "samples", query)
        self.assertEqual({row["kind"]: int(row["total"]) for row in rows}, TOTALS)

    def test_the_manuals_recipes_for_a_fleet(self):
        manual = (ROOT / "docs/export.md").read_text()
        for host in ("web-1", "web-2"):
            folder = self.folder / f"fleet/host={host}"
            folder.mkdir(parents=True)
            shutil.copy(SAMPLE, folder / "app.jfr")
        commands = re.findall(r'(?s)tine sql "(.*?)" --format (\w+).*?> (\S+)', manual)
        for query, form, name in commands:
            for folder in (self.folder / "fleet").iterdir():
                text = self.tine("sql", query, "--format", form, folder / "app.jfr").stdout
                (folder / name).write_text(text)
        from_csv, from_lines = (consumers.duckdb(query, self.folder)
                                for query in re.findall(r"(?s)```sql\n(SELECT host.*?)```", manual))
        self.assertEqual([(row["host"], int(row["samples"])) for row in from_csv],
                         [("web-1", TOTALS["cpu"]), ("web-2", TOTALS["cpu"])])
        self.assertEqual([row["pauses"] for row in from_lines],
                         [JDK["counts"]["jdk.GCPhasePause"]] * 2)

    def test_the_trace_importer_of_devtools(self):
        path = self.export("orders.json")
        threads = {thread["name"]: thread for thread in consumers.node("import_trace.js", path)}
        self.assertEqual(sum(thread["slices"] for thread in threads.values()),
                         sum(event["ph"] == "X" for event in readers.read_trace(path)))
        self.assertEqual(threads["GC pauses"]["slices"], JDK["counts"]["jdk.GCPhasePause"])
        self.assertGreater(threads["Safepoints"]["depth"], 1)

    def test_zoom_and_search_in_the_flame_graph(self):
        stacks = readers.read_collapsed(self.export("cpu.folded").read_text())
        target = "OrderService.buildSalesReport"
        graph = self.export("cpu.svg")
        seen = consumers.node("use_flame_graph.js", graph, target, "timsort|ledger")
        matching = sum(weight for stack, weight in stacks.items()
                       if re.search("TimSort|Ledger", ";".join(stack)))
        self.assertEqual(seen["matched"], f"Matched: {100 * matching / stacks.total():.2f}% of all")
        through = [stack for stack in stacks if target in stack]
        self.assertEqual({name for name, _ in seen["zoomed"]}, {"all"}.union(*through))
        self.assertAlmostEqual(dict(seen["zoomed"])[target], 1)
        self.assertAlmostEqual(dict(seen["whole"])[target],
                               sum(stacks[stack] for stack in through) / stacks.total())
