"""Runs the commands in docs/questions.md. The answers were worked out from `jfr print --json`."""

import json
import re
import shlex

from harness import ROOT, SAMPLE, TineTest

COMMANDS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/questions.md").read_text(), re.DOTALL)


class Questions(TineTest):
    def ask(self, number):
        program, *arguments, trace = shlex.split(COMMANDS[number - 1])
        self.assertEqual((program, ROOT / trace), ("tine", SAMPLE))
        self.assertTrue(self.tine(*arguments, SAMPLE).stdout)
        lines = self.tine(*arguments, "--format", "jsonl", SAMPLE).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def rows(self, number):
        return [tuple(row.values()) for row in self.ask(number)]

    def threads(self, number):
        return sorted(event["values"]["eventThread"]["javaName"] for event in self.ask(number))

    def test_there_are_ten(self):
        self.assertEqual(len(COMMANDS), 10)

    def test_slow_requests(self):
        self.assertEqual(self.threads(1), [f"http-exec-{number}" for number in range(1, 9)])

    def test_percentiles_by_route(self):
        products, orders = self.rows(2)
        self.assertEqual(products[:2] + products[4:], ("GET /products", 1342, 2374080206))
        self.assertEqual(orders[:2] + orders[4:], ("POST /orders", 288, 2363063005))
        self.assertEqual((round(products[2] / 1e6, 1), round(orders[2] / 1e6)), (2.3, 46))

    def test_lock_holder(self):
        self.assertEqual(self.rows(3),
                         [(500, 2371536259, "OrderService$Inventory", "batch-worker")])

    def test_running_during_the_stall(self):
        self.assertEqual(self.rows(4), [("OrderService$Inventory.replayLedger(int)", 226, 1)])

    def test_pauses_by_cause(self):
        self.assertEqual(self.rows(5), [("System.gc()", 1, 328575718, 328575718),
                                        ("G1 Evacuation Pause", 7, 273067801, 92527192)])

    def test_interrupted_requests(self):
        self.assertEqual(self.rows(6), [(20,)])

    def test_heap_after_collections(self):
        self.assertEqual([row["heapUsed"] for row in self.ask(7)],
                         [3674224, 3091952, 3140352, 95031408, 187830384, 275910768, 298417296,
                          298941584])

    def test_allocating_method(self):
        self.assertEqual(self.rows(8)[0], ("OrderService.loadHistoryPage()", 309254064))

    def test_slow_host(self):
        self.assertEqual(self.rows(9), [("payments.example", 49, 49)])

    def test_stuck_thread(self):
        self.assertEqual(self.threads(10), ["shipping-consumer"])
