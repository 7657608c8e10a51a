"""Made-up files that pass a reader's limits, or that would cost far more than their size."""

import struct

import aos_files
import feeds
import gctrace
from caps import cap_memory
from harness import FIXTURES, TineTest
from made_up import DURATION, HEADER_SIZE, START, Chunk, encode, record

STRING = "java.lang.String"
HUGE = "x" * 2**20


class ShapedChunk(Chunk):
    """A field called "items" is an array, and one called "inner" is stored in place."""

    def field(self, name, kind):
        if name in ("items", "inner"):
            return "field", {"name": name, "class": self.id_of(kind),
                             "dimension": int(name == "items")}, []
        return super().field(name, kind)


def sound_chunk():
    chunk = Chunk()
    chunk.declare_event("Sound", {})
    chunk.add_event("Sound", 0, 0)
    return bytes(chunk)


def with_classes(*classes):
    chunk = Chunk()
    chunk.classes += classes
    return bytes(chunk)


def header(size, metadata_at):
    return struct.pack(">4s2H7qI", b"FLR\0", 2, 0, size, 0, metadata_at, START, DURATION, 0,
                       10**9, 1)


def with_metadata(body):
    metadata = record(encode(0, 0, 0, 1) + body)
    return header(HEADER_SIZE + len(metadata), HEADER_SIZE) + metadata


class LimitsTest(TineTest):
    def setUp(self):
        super().setUp()
        cap_memory(self)

    def count(self, content, status=0):
        return self.sql_value("SELECT count(*) FROM events", self.write("trace", content),
                              status=status)

    def assert_refused(self, content, message):
        """The chunk after it is still read."""
        result = self.tine("summary", self.write("trace", content + sound_chunk()), status=3)
        self.assertIn(message, result.stderr)
        self.assertRegex(result.stdout, r"Sound +1\n")

    def test_each_limit_on_metadata_is_named(self):
        wide = Chunk()
        wide.declare_event("Wide", {f"f{number}": "long" for number in range(4095)})
        nested = ("x", {}, [])
        for _ in range(32):
            nested = ("x", {}, [nested])
        many, most = 2**19 + 1, 2**22 + 1
        cases = {
            "4,096 fields in a type": bytes(wide),
            "1,024 bytes in a type's name": with_classes(("class", {"name": "n" * 1025}, [])),
            "32 levels of nesting": with_classes(nested),
            "64 times its size in repeated text": with_classes(*[("x", {"y": HUGE}, [])] * 5000),
            "524,288 strings": with_metadata(encode(many) + b"\1" * many),
            "524,288 elements": with_metadata(encode(1, "", 0, 0, many) + bytes(3 * many)),
            "4,194,304 attributes": with_metadata(encode(1, "", 0, most) + bytes(2 * most + 1)),
            "64 MiB": with_metadata(bytes(64 << 20)),
        }
        for limit, content in cases.items():
            with self.subTest(limit):
                self.assert_refused(content, f"metadata passes the limit of {limit}")

    def test_a_file_has_a_limit_on_distinct_types(self):
        template = with_classes(*[("class", {"name": f"@@@{number}"}, []) for number in range(999)])
        chunks = [template.replace(b"@@@", b"%03d" % number) for number in range(140)]
        trace = self.write("trace", sound_chunk() + b"".join(chunks) + sound_chunk())
        result = self.tine("summary", trace, status=3)
        self.assertIn("passes the limit of 131,072 types", result.stderr)
        self.assertRegex(result.stdout, r"Sound +2\n")

    def test_structs_in_structs_cannot_multiply_memory(self):
        chunk = ShapedChunk()
        chunk.declare_struct("Level0", {"inner": "long"})
        for level in range(1, 30):
            chunk.declare_struct(f"Level{level}", {"inner": f"Level{level - 1}"})
        chunk.declare_event("Deep", {"items": "Level29"})
        chunk.add_event("Deep", 0, 0, 50_000, *range(50_000))
        self.assert_refused(bytes(chunk), "take memory past the limit")

    def test_many_headers_can_point_to_one_damaged_record(self):
        count, metadata = 20_000, record(encode(0, 0, 0, 1, 1, HUGE * 8, 9))
        headers = (header(left * HEADER_SIZE + len(metadata), left * HEADER_SIZE)
                   for left in range(count, 0, -1))
        self.assert_refused(b"".join(headers) + metadata, "metadata is damaged")

    def test_events_can_share_one_huge_array(self):
        chunk = ShapedChunk()
        chunk.declare_struct("List", {"items": "long"})
        chunk.declare_event("Holder", {"list": "List"})
        chunk.add_constant("List", 1, 500_000, *[1] * 500_000)
        chunk.add_event("Holder", 0, 0, 1)
        chunk.events *= 200_000
        self.assertEqual(self.count(bytes(chunk)), 200_000)

    def test_threads_and_jvms_can_share_one_huge_name(self):
        chunk = Chunk()
        chunk.declare_struct("Name", {"text": STRING}, simpleType="true")
        chunk.declare_struct("java.lang.Thread", {"javaName": "Name", "javaThreadId": "long"})
        chunk.declare_event("jdk.JVMInformation",
                            {"eventThread": "java.lang.Thread", "jvmName": "Name"})
        chunk.add_constant("Name", 1, "x" + "é" * 2**19)
        for number in range(1, 20_001):
            chunk.add_constant("java.lang.Thread", number, 1, number)
            chunk.add_event("jdk.JVMInformation", 0, 0, number, 1)
        query = "SELECT count(*), (SELECT name FROM feedlets LIMIT 1) AS name FROM feedlets"
        self.assertEqual(self.sql(query, self.write("trace", bytes(chunk))),
                         [(20_000, "x" + "é" * 2047)])

    def test_many_threads_come_back_from_the_cache(self):
        chunks, expected = [], []
        for jvm in (1, 2):
            chunk = Chunk(start=START + jvm * DURATION)
            chunk.declare_struct("java.lang.Thread", {"javaName": STRING, "javaThreadId": "long",
                                                      "osThreadId": "long"})
            chunk.declare_event("Work", {"eventThread": "java.lang.Thread"})
            for key in range(1, 6000):
                name, pool = [(f"io-{key}", "io"), ("main", None), ("main", None)][key % 3]
                ids = key * 7919 % 10007, 1 + key // 2
                chunk.add_constant("java.lang.Thread", key, name, *ids)
                chunk.add_event("Work", key, 0, key)
                expected.append((name, pool, *ids, jvm))
            chunks.append(bytes(chunk))
        trace = self.write("trace", b"".join(chunks))
        self.tine("index", trace)
        query = "SELECT name, pool, java_id, os_id, jvm_id FROM feedlets ORDER BY id"
        self.assertTrue(self.sql(query, trace) == expected)

    def test_each_tiny_chunk_can_have_new_metadata_and_a_new_jvm(self):
        chunks = []
        for number in range(5000):
            chunk = Chunk(start=START + number * DURATION)
            chunk.declare_event("Tiny", {f"field{number % 1000}": "long"})
            chunk.declare_struct(f"Unused{number}", {"value": "long"})
            chunk.add_event("Tiny", 0, 0, number)
            chunks.append(bytes(chunk))
        query = "SELECT count(*), count(DISTINCT jvm_id) FROM events"
        self.assertEqual(self.sql(query, self.write("trace", b"".join(chunks))), [(5000, 5000)])

    def test_many_types_in_turn_keep_all_their_values(self):
        chunk = Chunk()
        for number in range(400):
            chunk.declare_event(f"T{number}", {f"f{place}": "long" for place in range(30)})
            chunk.add_event(f"T{number}", 0, 0, *range(number % 90, number % 90 + 30))
        chunk.events *= 300
        trace = self.write("trace", bytes(chunk))
        for number in (0, 399):
            query = f"SELECT count(DISTINCT event_id), sum(f29) FROM T{number}"
            self.assertEqual(self.sql(query, trace), [(300, 300 * (number % 90 + 29))])

    def test_a_huge_line_costs_a_text_format_no_record(self):
        logs = {"HotSpot": (FIXTURES / "jdk25.log").read_bytes(),
                "AOS": "".join(aos_files.Run(1, method_count=20).log(200)).encode(),
                "GCTrace": "".join(gctrace.Run(0).record("A", number, 16, 0, 0) + "\n"
                                   for number in range(16, 1600, 16)).encode()}
        query = """SELECT event_type, count(*) FROM events
                   WHERE event_type NOT LIKE '%Text' AND event_type NOT LIKE '%Line' GROUP BY 1"""
        for name, log in logs.items():
            with self.subTest(name):
                expected = self.sql(query, self.write("short", log), status=None)
                self.assertTrue(expected)
                cut = log.index(b"\n", len(log) // 2) + 1
                trace = self.write("long", log[:cut] + HUGE.encode() * 8 + b"\n" + log[cut:])
                self.assertEqual(self.sql(query, trace, status=None), expected)

    def test_a_feed_can_set_many_properties(self):
        values = {f"key{number}": "value" for number in range(200_000)}
        trace = self.write("trace", feeds.HEADER + feeds.properties(values)
                           + feeds.properties({"key7": "later"}))
        query = "SELECT value FROM properties WHERE key = 'key7'"
        self.assertEqual(self.sql(query, trace), [("later",)])

    def test_each_limit_on_a_feed_is_named(self):
        note = feeds.Type(1, "Note", "s")
        sound = (feeds.HEADER + note.definition() + feeds.feedlet(1, "main")
                 + feeds.events(1, 0, [note.event(1, "kept")]))
        cases = {
            "4,096 attributes in a type": feeds.Type(2, "Wide", "i" * 4097).definition(),
            "65,536 types": feeds.listing(4, [struct.pack(">7i", 2 + number, *[0] * 6)
                                              for number in range(2**16)]),
            "32 MiB in a chunk": feeds.listing(1, [struct.pack(">ii", 0, 33 << 20)
                                                   + bytes(33 << 20)]),
            "32 MiB;": feeds.events(1, 1, [note.event(2, "", padding=33 << 20)]),
        }
        for limit, content in cases.items():
            with self.subTest(limit):
                result = self.tine("print", self.write("trace", sound + content), status=3)
                self.assertIn(f"the limit of {limit}", result.stderr)
                self.assertIn("kept", result.stdout)
