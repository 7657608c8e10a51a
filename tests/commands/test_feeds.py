"""TuningFork feeds, against the generator's model and the corpus's expected files."""

import csv
import gzip
import random
import struct
from collections import Counter

from feeds import (HEADER, MAGIC, Type, chunk, events, feedlet, listing, properties, random_feed,
                   server_feed, text)
from harness import FIXTURES, TineTest, corpus

TICK = Type(1, "Tick", "i")
START, STOP = Type(2, "Feedlet Interval Start: Job"), Type(3, "Feedlet Interval Stop: Job")
OPEN, CLOSE = Type(4, "Interval Start: Phase"), Type(5, "Interval Stop: Phase")
GC_START, GC_STOP = Type(6, "GC Start", "i"), Type(7, "GC Stop")
HEAD = HEADER + b"".join(kind.definition()
                         for kind in (TICK, START, STOP, OPEN, CLOSE, GC_START, GC_STOP))
JIKES = chunk(3, text("org.jikesrvm") + struct.pack(">i", 1))


def ticks(sequence, *values):
    return events(1, sequence, [TICK.event(value, value) for value in values])


class Model(TineTest):
    def test_random_feeds_match_their_model(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                feed = random_feed(seed)
                path = self.write(f"{seed}.trace", feed.data)
                self.assertEqual(
                    self.sql("SELECT event_id, thread_name, event_type, ts FROM events ORDER BY 1",
                             path),
                    [(place + 1, event.feedlet, event.type.name, feed.time(event.tick))
                     for place, event in enumerate(feed.events)])
                self.assertCountEqual(self.sql("SELECT name FROM feedlets", path),
                                      [(name,) for name in feed.feedlets])
                self.check_values(feed, path)
                intervals, unpaired = feed.pair()
                self.assertCountEqual(
                    self.sql("SELECT name, thread_name, ts, dur FROM intervals", path), intervals)
                self.assertCountEqual(
                    self.sql('SELECT name, status, ts FROM "tuningfork.Unpaired"', path), unpaired)

    def check_values(self, feed, path):
        for kind in {event.type for event in feed.events if event.type.kinds}:
            columns = ", ".join(f"a{place}" for place in range(len(kind.kinds)))
            self.assertEqual(
                self.sql(f'SELECT {columns} FROM "{kind.name}" ORDER BY event_id', path),
                [event.values for event in feed.events if event.type == kind])

    def test_intervals_are_not_counted_or_printed_as_events(self):
        path = self.write("a.trace", HEAD + events(1, 0, [START.event(1), STOP.event(4)]))
        self.assertEqual(self.sql_value("SELECT sum(count) FROM event_types", path), 2)
        self.assertEqual(sum(row["count"] for row in self.objects("summary", path)), 2)
        self.assertEqual(self.objects("index", path)[0]["events"], 2)
        self.assertNotIn("duration", self.tine("print", path).stdout)
        self.assertIn("duration = 3 ns", self.tine("print", "--events", "Interval: *", path).stdout)

    def test_pieces_join_up_from_a_compressed_pipe(self):
        data = gzip.compress(b"".join(server_feed(180_000)), 1)
        query = "SELECT name, count(*), sum(is_doubtful) FROM intervals GROUP BY 1"
        result = self.tine("sql", query, "--format=csv", "-", stdin=data)
        self.assertEqual(result.stdout.split()[1:], ["Query,36000,0", "Request,36000,0"])

    def test_a_timer_of_the_whole_feed_pairs_across_huge_chunks(self):
        count = 150_000
        stops = events(1, 0, [CLOSE.event(place * 10 + 3) for place in range(count)])
        starts = events(2, 0, [OPEN.event(place * 10) for place in range(count)])
        self.assertEqual(self.sql("SELECT count(*), min(dur), max(dur) FROM intervals",
                                  self.write("a.trace", HEAD + stops + starts)), [(count, 3, 3)])

    def test_overlapping_collections_are_one_pause(self):
        path = self.write("a.trace", HEAD + JIKES + events(1, 0, [
            GC_START.event(100, 3), GC_STOP.event(200), GC_START.event(500, 2), GC_STOP.event(510),
        ]) + events(2, 0, [GC_START.event(150, 2), GC_STOP.event(230)]))
        self.assertEqual(self.sql("SELECT name FROM intervals", path), [("GC",)] * 3)
        self.assertEqual(self.sql("SELECT ts, dur, cause FROM gc_pauses", path),
                         [(100, 130, "Out of space"), (500, 10, "Requested by the program")])

    def test_the_last_property_holds_and_secrets_are_masked(self):
        path = self.write("a.trace", HEAD + properties({"Tick Frequency": "5"}) + ticks(0, 7)
                          + properties({"Tick Frequency": "0", "environment.DB_PASSWORD": "hush"}))
        self.assertEqual(self.sql_value("SELECT ts FROM events", path), 7)
        self.assertNotIn("hush", self.tine("report", "properties", path).stdout)
        self.assertNotIn("hush", self.tine("summary", path).stdout)
        self.assertIn("hush", self.tine("report", "properties", "--show-secrets", path).stdout)


class Damage(TineTest):
    def check(self, data, message, kept):
        result = self.tine("sql", "SELECT a0 FROM Tick ORDER BY 1", "--format=csv",
                           self.write("a.trace", HEAD + data), status=3)
        self.assertIn(message, result.stderr)
        self.assertEqual(list(map(int, result.stdout.split()[1:])), kept)

    def test_an_undefined_type_loses_the_rest_of_its_chunk(self):
        records = [TICK.event(1, 1), Type(99, "").event(2), TICK.event(3, 3)]
        self.check(events(1, 0, records) + ticks(1, 4), "type 99 is never defined", [1, 4])

    def test_an_overrun(self):
        self.check(events(1, 0, [TICK.event(1, 1), TICK.event(2, 2)[:-1]]) + ticks(1, 4),
                   "overruns its chunk", [1, 4])

    def test_text_between_chunks(self):
        self.check(ticks(0, 1) + b"Hello\n" + ticks(1, 2), "6 bytes were skipped", [1, 2])

    def test_a_cut_tail(self):
        for length in (3, 12, 30):
            self.check(ticks(0, 1) + ticks(1, 2)[:length], "unfinished", [1])

    def test_wrong_lengths(self):
        for length in (-1, 2**31 - 1, 30):
            self.check(MAGIC + struct.pack(">ii", length, 5) + ticks(0, 1) + ticks(1, 2),
                       "wrong length", [1, 2])

    def test_impossible_counts(self):
        definition = struct.pack(">i", 9) + text("T") + text("") + struct.pack(">4i", -1, 9, 9, 9)
        self.check(listing(4, [definition]) + chunk(1, b"\x7f\xff\xff\xff") + ticks(0, 1),
                   "malformed", [1])

    def test_a_feed_given_twice_counts_once(self):
        feed = FIXTURES / "metronome.trace"
        query = "SELECT count(*), (SELECT sum(dur) FROM intervals) FROM events"
        self.assertEqual(self.sql(query, feed, feed), self.sql(query, feed))

    def test_intervals_across_lost_chunks_are_doubtful(self):
        path = self.write("a.trace", HEAD + feedlet(1, "lossy") + events(1, 0, [
            START.event(1), STOP.event(2), START.event(10),
        ]) + events(1, 3, [STOP.event(50), START.event(60), STOP.event(61)]) + events(2, 0, [
            OPEN.event(3), CLOSE.event(4), OPEN.event(20), CLOSE.event(30), OPEN.event(70),
            CLOSE.event(80)]))
        self.assertIn("feedlet 1 lost 2 chunks", self.tine("index", path, status=3).stderr)
        query = "SELECT ts, is_doubtful FROM intervals ORDER BY 1"
        self.assertEqual(self.sql(query, path, status=3),
                         [(1, 0), (3, 0), (10, 1), (20, 1), (60, 0), (70, 0)])

    def test_changed_bytes_crash_nothing(self):
        for seed in range(25):
            chance, data = random.Random(seed), bytearray(random_feed(seed).data)
            for place in chance.sample(range(len(HEADER), len(data)), 20):
                data[place] = chance.choice((0, 0x7f, 0x80, 0xff))
            result = self.tine("report", "intervals", self.write("a.trace", bytes(data)),
                               "--no-cache", status=None)
            self.assertIn(result.status, (0, 3), f"seed {seed}: {result.stderr}")


class Corpus(TineTest):
    def each(self, kind):
        """Sets `feed` and `facts` for each expected file of the kind, and yields its rows."""
        files = sorted(corpus("tuningfork/expected").glob(f"*.{kind}.tsv"))
        self.assertTrue(files)
        for file in files:
            self.feed = corpus(f"tuningfork/{file.name.split('.')[0]}.trace")
            self.facts = dict(self.ask("SELECT key, value FROM properties"))
            with file.open(encoding="utf-8") as lines:
                yield list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    def ask(self, query):
        return self.sql(query, self.feed, status=3 if "cut-tail" in self.feed.name else 0)

    def test_summaries(self):
        for rows in self.each("summary"):
            facts = {key.removeprefix("feed:"): value for key, value in self.facts.items()}
            for table in ("events", "event_types", "feedlets"):
                facts[table] = str(self.ask(f"SELECT count(*) FROM {table}")[0][0])
            self.assertEqual([[key, facts[key.removeprefix("property:")]] for key, _ in rows], rows)

    def test_counts(self):
        for rows in self.each("counts"):
            ids = {name: key[5:] for key, name in self.facts.items() if key.startswith("type:")}
            found = self.ask("SELECT coalesce(java_id, 0), name, event_type, count(*) FROM events "
                             "JOIN feedlets ON id = feedlet_id GROUP BY 1, 2, 3")
            self.assertCountEqual([[str(number), name, ids[kind], kind, str(count)]
                                   for number, name, kind, count in found], rows)

    def read_events(self):
        """By feedlet and place in it: the tick, the type and the values."""
        ids = dict(self.ask("SELECT id, coalesce(java_id, 0) FROM feedlets"))
        rows = [row for (name,) in self.ask("SELECT name FROM event_types")
                for row in self.objects("sql", f'SELECT * FROM "{name}"', self.feed)]
        places, found = Counter(), {}
        for row in sorted(rows, key=lambda row: row["event_id"]):
            number, tick = ids[row["feedlet_id"]], row.pop("tick", row["ts"])
            values = list(row.values())[list(row).index("eventThread") + 1:]
            found[number, places[number]] = tick, row["event_type"], values
            places[number] += 1
        return found

    def test_events(self):
        for rows in self.each("events"):
            found = self.read_events()
            for number, place, tick, name, joined in rows:
                *head, values = found[int(number), int(place)]
                self.assertEqual(head, [int(tick), name])
                wanted = joined.split("|") if values else []
                if name == "Page Action":  # The expected files give addresses a sign.
                    wanted[1] = str(int(wanted[1]) % 2**32)
                self.assertEqual(values, [
                    cell if isinstance(value, str) else None if cell == "NaN" else float(cell)
                    for value, cell in zip(values, wanted, strict=True)])

    def test_intervals(self):
        for rows in self.each("intervals"):
            report = {row["Name"]: (row["Unmatched"], row["Unfinished"])
                      for row in self.objects("report", "intervals", self.feed)}
            found = self.ask("SELECT name, count(*), sum(ticks), min(ticks), max(ticks) "
                             "FROM intervals GROUP BY 1 ORDER BY 1")
            self.assertEqual([list(map(str, row + report[row[0]])) for row in found], rows)

    def test_pages(self):
        for rows in self.each("pages"):
            self.assertEqual([list(map(str, row.values()))[:4]
                              for row in self.objects("report", "pages-by-space", self.feed)], rows)

    def test_a_feed_and_its_aos_log_are_one_jvm_on_the_wall_clock(self):
        query = "SELECT DISTINCT clock, (SELECT count(*) FROM jvms) FROM traces"
        self.assertEqual(self.sql(query, corpus("tuningfork/jikes-plain.trace"),
                                  corpus("aos/timer.AOSLog.txt")), [("wall", 1)])
