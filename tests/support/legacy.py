"""Writes JFR format 0.9 from its description, and models what a reader must find in it."""

import random
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

JVM = "http://www.oracle.com/hotspot/jvm/"
INFO = "http://www.oracle.com/hotspot/jfr-info/"
APPLICATION = "http://example.com/shop/"
START_MILLISECONDS = 1_500_000_000_000  # 2017-07-14T02:40:00Z
START_TICKS = 77_000
TICK = 1000  # nanoseconds

(BOOL, I8, U8, I16, U16, I32, U32, I64, U64, FLOAT, DOUBLE, UTF8, UTF16, LIST, STRUCT,
 STRUCTS) = range(16)
PACKING = "?bBhHiIqQfd"
BYTES, EPOCH_MILLISECONDS, MILLISECONDS, NANOSECONDS, TICKS = range(1, 6)
THREAD, JAVA_THREAD, STACK, CLASS, METHOD, SYMBOL = 7, 8, 9, 10, 32, 33
FIRST_EVENT_ID = 100


@dataclass
class Field:
    """`item` is the data type of a list's items, and `members` the fields of a struct."""

    name: str
    data: int
    content: int = 0
    item: int = 0
    members: Sequence["Field"] = ()


@dataclass
class Type:
    uri: str
    path: str
    fields: Sequence[Field]
    has_start: bool = False
    has_thread: bool = False
    has_stack: bool = False
    is_periodic: bool = False

    @property
    def name(self) -> str:
        return self.uri + self.path


FRAME = [Field("method", U64, METHOD), Field("line", I32)]
POOLS = {
    THREAD: ("Thread", U32, [Field("name", UTF8)]),
    JAVA_THREAD: ("JavaThread", U64, [Field("thread", U32, THREAD)]),
    STACK: ("StackTrace", U64, [Field("truncated", BOOL), Field("frames", STRUCTS, members=FRAME)]),
    CLASS: ("Class", U64, [Field("loaderClass", U64, CLASS), Field("name", U64, SYMBOL)]),
    METHOD: ("Method", U64, [Field("class", U64, CLASS), Field("name", U64, SYMBOL),
                             Field("signature", U64, SYMBOL)]),
    SYMBOL: ("UTFConstant", U64, [Field("utf8", UTF8)]),
}

VM_INFO = Type(JVM, "vm/info", [Field("jvmName", UTF8), Field("jvmVersion", UTF8),
                                Field("jvmStartTime", I64, EPOCH_MILLISECONDS)])
SAMPLE = Type(JVM, "vm/prof/execution_sample",
              [Field("sampledThread", U32, THREAD), Field("stackTrace", U64, STACK)],
              is_periodic=True)
MONITOR = Type(JVM, "java/monitor_enter",
               [Field("klass", U64, CLASS), Field("previousOwner", I64, JAVA_THREAD)],
               has_start=True, has_thread=True, has_stack=True)
SETTING = Type(INFO, "recordings/recording_setting",
               [Field("period", I64, MILLISECONDS), Field("threshold", I64, NANOSECONDS),
                Field("stacktrace", BOOL), Field("enabled", BOOL), Field("id", I32)])
HOTSPOT_TYPES = (VM_INFO, SAMPLE, MONITOR, SETTING)


def utf(text: str) -> bytes:
    return struct.pack(">H", len(text.encode())) + text.encode()


def listing(items: Sequence[bytes]) -> bytes:
    return struct.pack(">i", len(items)) + b"".join(items)


def record(kind: int, body: bytes) -> bytes:
    return struct.pack(">ii", len(body) + 8, kind) + body


def encode(spec: Field, value: Any) -> bytes:
    if spec.data == UTF8:
        return utf(value)
    if spec.data == UTF16:
        units: bytes = value.encode("utf-16-be")
        return struct.pack(">i", len(units) // 2) + units
    if spec.data == LIST:
        return listing([encode(Field("", spec.item), item) for item in value])
    if spec.data == STRUCTS:
        return listing([encode_all(spec.members, item) for item in value])
    if spec.data == STRUCT:
        return encode_all(spec.members, value)
    return struct.pack(">" + PACKING[spec.data], value)


def encode_all(fields: Sequence[Field], values: Sequence[Any]) -> bytes:
    return b"".join(encode(spec, value) for spec, value in zip(fields, values, strict=True))


class Chunk:
    """Times are in ticks from the chunk's start, which is `second` seconds into the recording."""

    def __init__(self, types: Sequence[Type] = HOTSPOT_TYPES, second: int = 0,
                 zone_seconds: int | None = None) -> None:
        self.types, self.second, self.zone_seconds = list(types), second, zone_seconds
        self.ticks = START_TICKS + second * 10**9 // TICK
        self.body = bytearray()
        self.newest_checkpoint = 0

    def ts(self, ticks: int) -> int:
        return START_MILLISECONDS * 10**6 + self.second * 10**9 + ticks * TICK

    def id_of(self, kind: Type) -> int:
        return FIRST_EVENT_ID + self.types.index(kind)

    def add_event(self, kind: Type, end: int, values: Sequence[Any], start: int = 0,
                  thread: int = 0, stack: int = 0) -> None:
        head = [(True, "q", self.ticks + end), (kind.has_start, "q", self.ticks + start),
                (kind.has_thread, "I", thread), (kind.has_stack, "Q", stack)]
        packed = b"".join(struct.pack(">" + code, value) for has, code, value in head if has)
        self.body += record(self.id_of(kind), packed + encode_all(kind.fields, values))

    def add_loss(self, ticks: int, thread: int, amount: int) -> None:
        self.body += record(2, struct.pack(">qII", self.ticks + ticks, thread, amount))

    def add_checkpoint(self, ticks: int, pools: dict[int, dict[int, Sequence[Any]]]) -> None:
        body = struct.pack(">qq", self.ticks + ticks, self.newest_checkpoint)
        for pool, entries in pools.items():
            _, key_data, fields = POOLS[pool]
            body += struct.pack(">i", pool) + listing(
                [encode(Field("", key_data), key) + encode_all(fields, values)
                 for key, values in entries.items()])
        self.newest_checkpoint = 16 + len(self.body)
        self.body += record(1, body)

    def producer(self, uri: str, has_pools: bool) -> bytes:
        structs: list[bytes] = []

        def declare(fields: Sequence[Field]) -> int:
            structs.append(listing([
                utf(spec.name) + utf(spec.name.title()) + utf("")
                + struct.pack(">BBiii", 0, spec.data, spec.content,
                              declare(spec.members) if spec.data >= STRUCT else spec.item, 0)
                for spec in fields]))
            return len(structs) - 1

        events = [struct.pack(">i", self.id_of(kind)) + utf(kind.path) + utf("") + utf(kind.path)
                  + struct.pack(">4?ii", kind.has_start, kind.has_thread, kind.has_stack,
                                kind.is_periodic, declare(kind.fields), 0)
                  for kind in self.types if kind.uri == uri]
        pools = [struct.pack(">i", pool) + utf(name) + utf("")
                 + struct.pack(">Bi", key, declare(fields))
                 for pool, (name, key, fields) in POOLS.items() if has_pools]
        return (struct.pack(">i", 1) + utf("Producer") + utf("") + utf(uri)
                + listing([utf("relation")]) + listing(structs) + listing(events) + listing(pools))

    def __bytes__(self) -> bytes:
        uris = sorted({kind.uri for kind in self.types})
        start = START_MILLISECONDS + self.second * 1000
        body = listing([self.producer(uri, uri == uris[-1]) for uri in uris]) + struct.pack(
            ">5q", start, start + 1000, self.ticks, 10**9 // TICK, self.newest_checkpoint)
        if self.zone_seconds is not None:
            body += utf("sv_SE") + struct.pack(">i", self.zone_seconds * 1000)
        header = struct.pack(">4sHHq", b"FLR\0", 0, 9, 16 + len(self.body))
        return header + bytes(self.body) + record(0, body)


def invent_field(chance: random.Random, name: str, depth: int = 0) -> Field:
    data = chance.randrange(STRUCTS + 1 if depth < 2 else STRUCT)
    members = [invent_field(chance, f"m{number}", depth + 1)
               for number in range(chance.randint(1, 3) if data >= STRUCT else 0)]
    return Field(name, data, item=chance.randrange(LIST), members=members)


def invent_value(chance: random.Random, spec: Field) -> Any:
    if spec.data == LIST:
        return [invent_value(chance, Field("", spec.item)) for _ in range(chance.randrange(3))]
    if spec.data == STRUCTS:
        return [[invent_value(chance, member) for member in spec.members]
                for _ in range(chance.randrange(3))]
    if spec.data == STRUCT:
        return [invent_value(chance, member) for member in spec.members]
    if spec.data in (UTF8, UTF16):
        return "".join(chance.choices('ab"ö語🐟', k=chance.randrange(5)))
    if spec.data in (FLOAT, DOUBLE):
        return chance.randrange(-999, 999) / 8
    code = ">" + PACKING[spec.data]
    return struct.unpack(code, chance.randbytes(struct.calcsize(code)))[0]


def as_json(fields: Sequence[Field], values: Sequence[Any]) -> dict[str, Any]:
    return {spec.name: as_json(spec.members, value) if spec.data == STRUCT
            else [as_json(spec.members, item) for item in value] if spec.data == STRUCTS else value
            for spec, value in zip(fields, values)}


@dataclass
class Recording:
    """Each checkpoint gives the same few keys new meanings, which hold for the events before it."""

    chunks: list[bytes] = field(default_factory=list)
    # Per chunk, in file order: ts, dur, type, thread, Java id, and the top frame's class and line.
    events: list[list[tuple[Any, ...]]] = field(default_factory=list)
    orders: list[dict[str, Any]] = field(default_factory=list)  # the values of the invented type

    def __bytes__(self) -> bytes:
        return b"".join(self.chunks)

    def add_era(self, chance: random.Random, chunk: Chunk, order: Type, era: int) -> None:
        ends = sorted(chance.sample(range(era * 1000 + 1, era * 1000 + 1001), 12))
        label = f"{chunk.second}x{era}"
        java_base = 100 * chunk.second + 10 * era
        for end in ends:
            key, start = chance.randint(1, 3), end - chance.randrange(500)
            kind = chance.choice([SAMPLE, MONITOR, order])
            values = ([key, key] if kind is SAMPLE else [key, java_base + key] if kind is MONITOR
                      else [invent_value(chance, spec) for spec in kind.fields])
            chunk.add_event(kind, end, values, start, key, key)
            if kind is order:
                self.orders.append(as_json(kind.fields, values))
            self.events[-1].append((
                chunk.ts(start if kind.has_start else end),
                (end - start) * TICK if kind.has_start else None, kind.name,
                f"worker {label} {key}", java_base + key, f"shop.Cart{label}_{key}", era + key))
        keys = (1, 2, 3)
        chunk.add_checkpoint(chance.choice([ends[-1], era * 1000 + 1000]), {
            THREAD: {key: [f"worker {label} {key}"] for key in keys},
            JAVA_THREAD: {java_base + key: [key] for key in keys},
            STACK: {key: [False, [[key, era + key]]] for key in keys},
            METHOD: {key: [key, 8, 9] for key in keys},
            CLASS: {key: [0, key] for key in keys},
            SYMBOL: {8: ["add"], 9: ["()V"], **{key: [f"shop/Cart{label}_{key}"] for key in keys}},
        })


def invent_recording(seed: int, chunk_count: int = 3) -> Recording:
    chance = random.Random(seed)
    recording = Recording()
    for second in range(chunk_count):
        fields = [invent_field(chance, f"f{number}") for number in range(chance.randint(1, 8))]
        order = Type(APPLICATION, "orders/placed", fields, chance.random() < 0.5, True, True)
        types = chance.sample([*HOTSPOT_TYPES, order], len(HOTSPOT_TYPES) + 1)
        chunk = Chunk(types, second, chance.choice([None, 0]))
        recording.events.append([])
        for era in range(chance.randint(1, 4)):
            recording.add_era(chance, chunk, order, era)
        recording.chunks.append(bytes(chunk))
    return recording


def hotspot_chunk() -> Chunk:
    """A JVM that names itself and its settings, loses a buffer, and has one contended lock."""
    chunk = Chunk(zone_seconds=7200)
    banner = "Java HotSpot(TM) VM (25.1) for linux-amd64 JRE (1.8.0_92-b14), built on a day"
    chunk.add_event(VM_INFO, 1, ["HotSpot", banner, START_MILLISECONDS - 5000])
    chunk.add_event(SETTING, 2, [-1, 20_000_000, True, True, chunk.id_of(MONITOR)])
    chunk.add_event(SETTING, 2, [10, -1, False, False, chunk.id_of(SAMPLE)])
    chunk.add_event(MONITOR, 30_000, [1, 11], start=5000, thread=42, stack=1)
    chunk.add_loss(40_000, 42, 8192)
    chunk.add_checkpoint(50_000, {
        THREAD: {41: ["owner"], 42: ["waiter"]}, JAVA_THREAD: {11: [41], 12: [42]},
        STACK: {1: [False, [[1, 7]]]}, METHOD: {1: [1, 2, 3]}, CLASS: {1: [0, 1]},
        SYMBOL: {1: ["shop/Cart"], 2: ["add"], 3: ["(I)V"]}})
    return chunk


def jrockit_chunk() -> Chunk:
    """Lists and structs where later formats have events and fields of their own."""
    uri = "http://www.oracle.com/jrockit/jvm/"
    heap = [Field("heapUsage", U64, BYTES)]
    info = Type(uri, "vm/info", [Field("jvmVersion", UTF8),
                                 Field("jvmStartTime", I64, MILLISECONDS)])
    pairs = Type(uri, "vm/system_properties",
                 [Field("properties", STRUCTS, members=[Field("key", UTF8), Field("value", UTF8)])])
    collection = Type(uri, "vm/gc/garbage_collection",
                      [Field("gcId", U64), Field("longestPause", I64, TICKS),
                       Field("before", STRUCT, members=heap), Field("after", STRUCT, members=heap)],
                      has_start=True)
    made = [Field("class", U64, CLASS), Field("size", U64, BYTES)]
    allocation = Type(uri, "java/object_alloc_outside_tla", [Field("object", STRUCT, members=made)])
    chunk = Chunk([info, pairs, collection, allocation])
    chunk.add_event(info, 1, ["R28", START_MILLISECONDS - 5000])
    chunk.add_event(pairs, 2, [[["a", "1"], ["db.password", "hunter2"]]])
    chunk.add_event(collection, 900, [4, 300, [9000], [2000]], start=100)
    chunk.add_event(allocation, 950, [[1, 4096]])
    chunk.add_checkpoint(1000, {CLASS: {1: [0, 1]}, SYMBOL: {1: ["[B"]}})
    return chunk
