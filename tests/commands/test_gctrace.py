"""GCTrace: the corpus's expected tables, random traces against their model, and bad input."""

import csv
import random
from pathlib import Path
from typing import Any

from gctrace import Run
from harness import SAMPLE, TineTest, corpus

OBJECTS = "SELECT id, size, born, died, lifetime, type, site, is_boot, collected FROM objects"


def record(letter: str, *numbers: int) -> str:
    return Run(0).record(letter, *numbers) + "\n"


def allocation(letter: str, id: int, type: str = "Lx/Y;", tib: int = 9) -> str:
    return (f"0x00000001->[0x00000002]Lx/Y;:make()V:0x00000003\t{type}\n"
            + record(letter, id, 16, 0, 0) + record("T", id, tib))


class Corpus(TineTest):
    def expected(self, kind: str) -> list[tuple[Path, list[list[str]]]]:
        found = []
        for table in sorted(corpus("gctrace/expected").glob(f"*.{kind}.tsv")):
            [trace] = corpus("gctrace").glob(table.name.split(".")[0] + ".gctrace*")
            found.append((trace, list(csv.reader(table.read_text().splitlines(),
                                                 delimiter="\t"))[1:]))
        self.assertTrue(found)
        return found

    def texts(self, query: str, trace: Path) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row]
                for row in self.sql(query, trace)]

    def test_summaries(self) -> None:
        for trace, rows in self.expected("summary"):
            [ours] = self.objects("sql", """
                SELECT null_stores, allocated_bytes, boot_bytes, first_id, last_id,
                       unknown_deaths AS deaths_of_unknown_objects, stamp_below_own_id,
                       unknown_fates AS objects_without_death, peak_live_bytes, peak_live_clock,
                       collections AS collections_before_exit
                FROM heap_totals, (SELECT min(id) AS first_id, max(id) AS last_id,
                                          count(*) FILTER (WHERE died < born) AS stamp_below_own_id
                                   FROM objects WHERE NOT is_boot)
                LEFT JOIN (SELECT live_bytes AS peak_live_bytes, object_id AS peak_live_clock
                           FROM live_heap ORDER BY live_bytes DESC, clock LIMIT 1)""", trace)
            ours.update(self.sql("SELECT key, value FROM properties", trace))
            self.assertEqual([[key, str(ours[key])] for key, _ in rows], rows, trace)

    def test_objects(self) -> None:
        for trace, rows in self.expected("objects"):
            self.assertEqual(self.texts(f"""
                SELECT id, CASE WHEN is_boot THEN 'B'
                           ELSE substr('aAiI', 1 + is_exact + 2 * is_immortal, 1) END, size,
                       died * id / born, iif(site IS NULL, NULL, type), site
                FROM objects WHERE id IN ({",".join(row[0] for row in rows)}) ORDER BY id""",
                                        trace), rows, trace)

    def test_types(self) -> None:
        for trace, rows in self.expected("types"):
            ours = self.texts("""SELECT iif(site IS NULL, '(none)', type), count(*), sum(size)
                FROM objects WHERE NOT is_boot GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 25""", trace)
            self.assertEqual(ours, rows, trace)

    def test_live_heap(self) -> None:
        for trace, rows in self.expected("live"):
            self.assertEqual(self.texts(f"""SELECT object_id, live_objects, live_bytes
                FROM live_heap WHERE object_id IN ({",".join(row[0] for row in rows)})""", trace),
                             rows, trace)

    def test_survival(self) -> None:
        for trace, rows in self.expected("survival"):
            ours = {str(row["Age"]): [str(row["Objects"]), str(row["Bytes"])]
                    for row in self.objects("report", "survival", trace)}
            self.assertEqual([[age, *ours.get(age, ["0", "0"])] for age, *_ in rows], rows, trace)

    def test_the_invariant_holds_where_deaths_were_found_by_search(self) -> None:
        for trace, _ in self.expected("live"):
            self.assertEqual(self.objects("report", "merlin-invariant", trace), [], trace)


class Model(TineTest):
    def expected_objects(self, run: Run) -> list[tuple[Any, ...]]:
        word = run.word
        return [(each.id, each.size, each.id * word,
                 each.collected and each.stamp * word,
                 each.collected and max(each.stamp - each.id, 0) * word,
                 each.type, each.site, each.type is None, each.collected and each.collected * word)
                for each in run.objects.values()]

    def check_levels(self, run: Run, trace: Path) -> None:
        made = [each for each in run.objects.values() if each.type]
        points = [each.id for each in made if each.is_exact]
        ours = self.sql("SELECT clock, live_objects, live_bytes, occupied_bytes FROM live_heap",
                        trace)
        self.assertEqual([row[0] for row in ours], [point * run.word for point in points])
        for place in range(0, len(points), len(points) // 20):
            now = points[place]
            held = [each for each in made if each.id <= now < (each.collected or now + 1)]
            live = [each.size for each in held if not each.collected or each.stamp >= now]
            self.assertEqual(ours[place][1:],
                             (len(live), sum(live), sum(each.size for each in held)))

    def test_random_runs(self) -> None:
        for seed, word, rate, boot, exits in ((1, 4, 0, 0, True), (2, 8, 512, 9, True),
                                              (3, 4, 2048, 3, False), (4, 8, 0, 0, False)):
            run = Run(seed, word, rate, boot)
            trace = self.write(f"{seed}.txt", run.text(5000, exits))
            self.assertEqual(self.sql(OBJECTS, trace), self.expected_objects(run))
            self.check_levels(run, trace)
            self.assertEqual(self.sql(f"""SELECT ts / {word}, source, offset, coalesce(target, 0)
                FROM "gctrace.Store" ORDER BY event_id""", trace), run.stores)
            self.assertEqual(self.sql('SELECT text FROM "gctrace.ProgramText"', trace),
                             [(line,) for line in run.chatter])
            self.assertEqual(self.sql_value("SELECT sum(stores) FROM old_to_young", trace),
                             sum(target > source for _, source, _, target in run.stores))
            self.assertEqual(self.sql_value("SELECT count(*) FROM objects WHERE is_lower_bound",
                                            trace),
                             sum(bool(each.collected) and each.stamp == run.now
                                 for each in run.objects.values()))

    def test_line_endings_and_encodings_make_no_difference(self) -> None:
        run = Run(5, rate=256)
        text = run.text(300)
        for number, content in enumerate((text.replace("\n", "\r\n").encode("utf-8-sig"),
                                          text.replace("\n", "\r").encode(), text.strip().encode(),
                                          text.replace("\n", "\r\n").encode("utf-16"))):
            self.assertEqual(self.sql(OBJECTS, self.write(f"{number}.txt", content)),
                             self.expected_objects(run))

    def test_ids_that_start_again_begin_another_run(self) -> None:
        trace = self.write("two", Run(6).text(50) + Run(7, boot_objects=2).text(70))
        self.assertEqual(self.sql("SELECT run, objects, boot_objects, unknown_fates "
                                  "FROM heap_totals", trace), [(1, 50, 0, 0), (2, 70, 2, 0)])


class ByHand(TineTest):
    def four_objects(self, rest: str = "") -> Path:
        return self.write("trace", "".join(allocation("A", id) for id in (256, 260, 264, 268))
                          + rest)

    def test_early_deaths_are_found_through_chains_and_cycles(self) -> None:
        stores = ((256, 0, 268), (256, 0, 260), (260, 0, 264), (264, 0, 260))
        deaths = ((256, 300), (260, 264), (264, 268), (268, 268))
        trace = self.four_objects("".join(record("U", *store) for store in stores)
                                  + "".join(record("D", *death) for death in deaths))
        self.assertEqual([(row["Object"], row["Held By"], row["Too Early By"])
                          for row in self.objects("report", "merlin-invariant", trace)],
                         [(260, 256, 144), (264, 260, 128)])

    def test_early_deaths_equal_brute_force(self) -> None:
        ids = range(256, 336, 4)
        for seed in range(12):
            chance = random.Random(seed)
            stores = [(chance.choice(ids), chance.choice((0, 8)), chance.choice((0, *ids)))
                      for _ in range(5 * seed)]
            died = {id: chance.choice(ids[number:]) for number, id in enumerate(ids)}
            until = dict(died)
            slots = {(holder, offset): target for holder, offset, target in stores}
            for _ in ids:
                for (holder, _), target in slots.items():
                    if target:
                        until[target] = max(until[target], until[holder])
            trace = self.write(f"trace{seed}", "".join(
                [*(allocation("A", id) for id in ids), *(record("U", *each) for each in stores),
                 *(record("D", *death) for death in died.items())]))
            self.assertEqual(dict(self.sql("SELECT id, too_early_by FROM early_deaths", trace)),
                             {id: 4 * (until[id] - died[id]) for id in ids if until[id] > died[id]})

    def test_unknown_ids_and_lost_lines_are_counted(self) -> None:
        trace = self.four_objects(record("D", 257, 4) + record("U", 999, 0, 256)
                                  + record("U", 8, 0, 256) + "a 0x000Done\n"
                                  + record("a", 280, 16, 0, 0) + record("T", 280, 9) + "D 0x0000")
        [report] = self.objects("report", "heap-resolution", trace)
        self.assertEqual([report[key] for key in ("Deaths of Unknown Objects", "Gaps in Ids",
                                                  "Stores with Unknown Objects",
                                                  "Lines of Program Text")], [1, 1, 1, 1])
        self.assertEqual(self.sql("SELECT type, site FROM objects WHERE id = 280", trace),
                         [("Lx/Y;", None)])

    def test_ranges_and_filters_are_in_bytes(self) -> None:
        trace = self.four_objects()
        for options, ids in ((("--from", "1040B"), [260, 264, 268]), (("--to", "+32B"), [256, 260]),
                             (("--from", "-16B"), [268]), (("--filter", "ts <= 1kB"), [256])):
            self.assertEqual(self.sql("SELECT id FROM objects", trace, *options),
                             [(id,) for id in ids])
        self.assertIn("1,040 B", self.tine("sql", "SELECT ts FROM events", trace,
                                           "--format", "table").stdout)
        self.assertIn("counts bytes", self.tine("summary", trace, "--from", "1s", status=2).stderr)
        self.assertIn("counts time", self.tine("summary", SAMPLE, "--to", "1MB", status=2).stderr)

    def test_elephant_tracks_is_refused_by_name(self) -> None:
        trace = self.write("trace", "M 1f 0 a2\nN 3c 18 7 2 0 a2\nD 3c a2\nE 1f 0 a2\n")
        self.assertIn("Elephant Tracks", self.tine("summary", trace, status=1).stderr)

    def test_the_index_command_gives_the_span_in_bytes(self) -> None:
        trace = self.write("trace", allocation("a", 0) + allocation("a", 4))
        self.assertRegex(self.tine("index", trace).stdout, r" 2 +32 B\n")
        self.assertIsNone(self.objects("index", trace, SAMPLE)[0]["span"])
