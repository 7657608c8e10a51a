"""Chunks as GraalVM and OpenJ9 are said to write them, and large ones that name their JVM late."""

import json
import struct

from harness import TineTest
from made_up import DURATION, HEADER_SIZE, START, Chunk, encode, record

STRING = "java.lang.String"
FRAME_TYPES = ["INTERPRETED", "JIT", "JIT_INLINED", "NATIVE"]
DESCRIPTORS = ["(Ljava/lang/String", "", "([[[", "I)V"]


def padded(number):
    return bytes(number >> shift & 0x7F | 0x80 for shift in range(0, 56, 7)) + b"\0"


class OpenJ9Chunk(Chunk):
    """Each pool has a checkpoint of its own, which points to the next. The duration is 0."""

    def field(self, name, kind):
        if name == "frames":
            return "field", {"name": name, "class": self.id_of(kind), "dimension": 1}, []
        return super().field(name, kind)

    def __bytes__(self):
        head = self.metadata() + b"".join(self.events)
        checkpoints = b""
        for left, (name, entries) in reversed(list(enumerate(self.pools.items()))):
            pool = encode(0, 1, self.ids[name], len(entries)) + b"".join(entries)
            size = len(record(encode(1, 0, 0) + padded(0) + pool))
            checkpoints += record(encode(1, 0, 0) + padded(size if left else 0) + pool)
        size = HEADER_SIZE + len(head) + len(checkpoints)
        return struct.pack(">4s2H7qI", b"FLR\0", 2, 1, size, HEADER_SIZE + len(head), HEADER_SIZE,
                           START, 0, 0, 10**9, 1) + head + checkpoints


def openj9_samples():
    """Sample n is taken at second n + 1, in method mn, with the nth frame type and descriptor."""
    chunk = OpenJ9Chunk()
    symbol, method, kind = "jdk.types.Symbol", "jdk.types.Method", "jdk.types.FrameType"
    chunk.declare_struct(symbol, {"string": STRING}, simpleType="true")
    chunk.declare_struct(kind, {"description": STRING}, simpleType="true")
    chunk.declare_struct("java.lang.Class", {"name": symbol})
    chunk.declare_struct(method, {"type": "java.lang.Class", "name": symbol, "descriptor": symbol})
    chunk.declare_struct("jdk.types.StackFrame", {"method": method, "type": kind})
    chunk.declare_struct("jdk.types.StackTrace", {"frames": "jdk.types.StackFrame"})
    chunk.declare_struct("jdk.types.GCName", {"name": STRING})
    chunk.declare_event("jdk.ExecutionSample", {"stackTrace": "jdk.types.StackTrace"})
    chunk.declare_event("jdk.GarbageCollection", {"name": "jdk.types.GCName"})
    chunk.pools["jdk.types.GCName"] = []
    chunk.add_constant(symbol, 0, "shop/Cart")
    chunk.add_constant("java.lang.Class", 0, 0)
    for number, (frame_type, descriptor) in enumerate(zip(FRAME_TYPES, DESCRIPTORS)):
        chunk.add_constant(symbol, 10 + number, f"m{number}")
        chunk.add_constant(symbol, 20 + number, descriptor)
        chunk.add_constant(kind, number, frame_type)
        chunk.add_constant(method, number, 0, 10 + number, 20 + number)
        chunk.add_constant("jdk.types.StackTrace", 1 + number, 1, number, number)
        chunk.add_event("jdk.ExecutionSample", (number + 1) * 10**9, 0, 1 + number)
    chunk.add_event("jdk.GarbageCollection", 5 * 10**9, 2 * 10**9, 3)
    return bytes(chunk)


def old_objects(age, keys, constants, ticks=None):
    """The chunk that follows `age` others, with a sample and another event for each key."""
    chunk = Chunk(start=START + age * DURATION, ticks=age * DURATION if ticks is None else ticks)
    chunk.declare_struct("Site", {"name": STRING})
    for name in ("jdk.OldObjectSample", "Other"):
        chunk.declare_event(name, {"site": "Site"})
        for key in keys:
            chunk.add_event(name, chunk.ticks, 0, key)
    for key, name in constants.items():
        chunk.add_constant("Site", key, name)
    return bytes(chunk)


def named_late(pid, filler_megabytes):
    """All these have one clock and a thread with one id. Only the last event tells them apart."""
    chunk = Chunk()
    chunk.declare_struct("java.lang.Thread", {"javaName": STRING, "javaThreadId": "long"})
    chunk.declare_event("Work", {"eventThread": "java.lang.Thread"})
    chunk.declare_event("Filler", {"text": STRING})
    chunk.declare_event("jdk.JVMInformation",
                        {"jvmVersion": STRING, "jvmStartTime": "long", "pid": "long"})
    chunk.add_constant("java.lang.Thread", 1, f"main of {pid}", 1)
    chunk.add_event("Work", 1, 1, 1)
    for _ in range(filler_megabytes):
        chunk.add_event("Filler", 2, 0, "x" * 2**20)
    chunk.add_event("Work", 3, 1, 1)
    chunk.add_event("jdk.JVMInformation", 4, 0, "21", START // 10**6, pid)
    return bytes(chunk)


class OpenJ9Test(TineTest):
    def setUp(self):
        super().setUp()
        self.trace = self.write("j9.jfr", openj9_samples())

    def test_events_give_the_duration(self):
        self.assertRegex(self.tine("summary", self.trace).stdout, r"Span +7(\.0+)? s")

    def test_symbols_from_key_zero_name_methods_whatever_their_descriptors(self):
        for command in (["print"], ["report", "hot-methods"], ["export", "--format", "collapsed"]):
            text = self.tine(*command, self.trace).stdout
            for number in range(len(DESCRIPTORS)):
                self.assertIn(f"shop.Cart.m{number}", text, command)

    def test_frame_types_are_kept(self):
        events = json.loads(self.tine("print", "--json", "--events", "ExecutionSample",
                                      self.trace).stdout)["recording"]["events"]
        self.assertEqual([event["values"]["stackTrace"]["frames"][0]["type"] for event in events],
                         FRAME_TYPES)

    def test_a_key_into_an_empty_pool_is_null(self):
        self.assertEqual(self.sql("SELECT name FROM GarbageCollection", self.trace), [(None,)])
        self.tine("findings", self.trace)


class GraalTest(TineTest):
    def sites(self, table, *chunks):
        trace = self.write("native.jfr", b"".join(chunks))
        return [site for site, in self.sql(f"SELECT site FROM {table} ORDER BY event_id", trace)]

    def test_old_objects_use_the_latest_earlier_constant(self):
        chunks = [old_objects(0, [], {0: "zero", 1: "first", 2: "stale", 3: "stale"}),
                  old_objects(1, [], {2: "second"}),
                  old_objects(2, [0, 1, 2, 3, 4], {3: "own"})]
        self.assertEqual(self.sites("OldObjectSample", *chunks),
                         [None, "first", "second", "own", None])
        self.assertEqual(self.sites("Other", *chunks), [None, None, None, "own", None])

    def test_they_look_back_sixteen_chunks(self):
        chunks = [old_objects(age, [], {age + 1: f"from {age}"}) for age in range(17)]
        self.assertEqual(self.sites("OldObjectSample", *chunks, old_objects(17, [1, 2], {})),
                         [None, "from 1"])

    def test_another_process_lends_no_constants(self):
        chunks = [old_objects(0, [], {1: "first"}), old_objects(1, [1], {}, ticks=0)]
        self.assertEqual(self.sites("OldObjectSample", *chunks), [None])


class LateNameTest(TineTest):
    def test_threads_of_every_part_belong_to_the_jvm_that_the_last_names(self):
        trace = self.write("two.jfr", named_late(100, 0) + named_late(200, 34))
        self.assertEqual(self.sql("SELECT name, jvm_id FROM feedlets ORDER BY 1", trace),
                         [("main of 100", 1), ("main of 200", 2)])
        self.assertEqual(self.sql("SELECT feedlet_id FROM Work ORDER BY event_id", trace),
                         [(1,), (1,), (2,), (2,)])
