"""Recordings of real JVMs in which an incident was staged. The staging says who did it."""

import json

import scoring
import staging
from harness import FIXTURES, SAMPLE, TineTest

INCIDENTS = FIXTURES / "incidents"


def truth_of(scenario):
    return json.loads((INCIDENTS / f"{scenario}.json").read_text())


class Incidents(TineTest):
    def findings(self, scenario, *options):
        return self.objects("findings", *options,
                            *scoring.traces_of(INCIDENTS / f"{scenario}.json"))

    def test_the_incident_is_first_and_its_culprit_is_named(self):
        for scenario in staging.SCENARIOS:
            with self.subTest(scenario):
                self.assertEqual(scoring.faults_of(self.findings(scenario), truth_of(scenario)), [])

    def test_the_scoring_rejects_wrong_answers(self):
        truth, right = truth_of("lock-monitor"), self.findings("lock-monitor")[0]
        other = {**right, "kind": "gc-pause", "thread": None, "method": None}
        for wrong in ([], [other, right], [{**right, "thread": "checkout-3"}],
                      [{**right, "method": None}], [{**right, "severity": "note"}]):
            self.assertTrue(scoring.faults_of(wrong, truth), wrong)
        self.assertTrue(scoring.faults_of([right], truth_of("healthy-idle")))

    def test_the_traps_are_in_the_recordings(self):
        def ask(scenario, query):
            return self.sql_value(query, INCIDENTS / f"{scenario}.jfr.xz")

        self.assertGreater(ask("lock-monitor", "select avg(previousOwner like 'checkout%') "
                               'from "jdk.JavaMonitorEnter"'), 0.5)
        self.assertEqual(ask("cpu-spike", "select method from samples join frames using (stack_id) "
                             "where kind = 'cpu' and depth = 0 group by 1 order by count(*) desc "
                             "limit 1"), "evaluate")
        self.assertEqual(ask("io-socket", 'select thread_name from "jdk.SocketRead" '
                             "order by dur desc limit 1"), "subscriber")
        self.assertGreaterEqual(ask("pinning-monitor", 'select min(depth) from frames join '
                                    '"jdk.VirtualThreadPinned" using (stack_id) '
                                    "where class like 'incidents%'"), 15)
        self.assertLess(ask("exceptions-throttled",
                            'select count(*) from "jdk.JavaExceptionThrow"'),
                        int(truth_of("exceptions-throttled")["rate"][0]))

    def test_a_spike_is_placed_in_time(self):
        trace = INCIDENTS / "cpu-spike.jfr.xz"
        began = self.sql_value("select min(ts) from samples "
                               "where kind = 'cpu' and thread_name like 'reindex%'", trace)
        self.assertAlmostEqual(self.findings("cpu-spike")[0]["ts"], began, delta=4e8)

    def test_the_sample_shows_its_batch_job_first(self):
        first = self.objects("findings", SAMPLE)[0]
        self.assertEqual((first["kind"], first["thread"], first["object"]),
                         ("lock-contention", "batch-worker", "OrderService$Inventory"))
