"""Writes JFR chunks of a kind that a JVM cannot be asked for. Ticks are nanoseconds."""

import struct
from collections.abc import Mapping, Sequence

START = 1_700_000_000 * 10**9  # 2023-11-14T22:13:20Z
DURATION = 10 * 10**9
HEADER_SIZE = 68
FIRST_TYPE_ID = 10
BASIC_TYPES = ("long", "java.lang.String", "jdk.jfr.Timestamp", "jdk.jfr.Timespan")
TIME_FIELDS = {"startTime": "jdk.jfr.Timestamp", "duration": "jdk.jfr.Timespan"}

Value = int | str | bytes
Element = tuple[str, Mapping[str, object], Sequence["Element"]]


def varint(number: int) -> bytes:
    number &= 2**64 - 1
    groups = bytearray()
    while number >= 0x80 and len(groups) < 8:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*groups, number])


def encode(*values: Value) -> bytes:
    """Numbers and keys are varints. Text may be given as bytes, which need not be UTF-8."""
    raw = (value.encode() if isinstance(value, str) else value for value in values)
    return b"".join(varint(value) if isinstance(value, int) else b"\3" + varint(len(value)) + value
                    for value in raw)


def record(body: bytes) -> bytes:
    size = len(body) + 4
    return bytes(size >> shift & 0x7F | (shift < 21) << 7 for shift in (0, 7, 14, 21)) + body


class Chunk:
    """A field's type is "long", "java.lang.String", or a declared struct, which is pooled."""

    def __init__(self, zone_seconds: int = 0, start: int = START, ticks: int = 0) -> None:
        """The chunk begins at the time `start`, when its JVM's clock reads `ticks`."""
        self.start, self.ticks = start, ticks
        self.zone_seconds = zone_seconds
        self.ids: dict[str, int] = {}
        self.classes: list[Element] = [("class", {"name": name, "id": self.id_of(name)}, [])
                                       for name in BASIC_TYPES]
        self.events: list[bytes] = []
        self.pools: dict[str, list[bytes]] = {}

    def id_of(self, name: str) -> int:
        return self.ids.setdefault(name, FIRST_TYPE_ID + len(self.ids))

    def field(self, name: str, kind: str) -> Element:
        pooled = {} if kind in BASIC_TYPES else {"constantPool": "true"}
        notes: list[Element] = []
        if name in TIME_FIELDS:
            notes = [("annotation", {"class": self.ids[TIME_FIELDS[name]], "value": "TICKS"}, [])]
        return "field", {"name": name, "class": self.id_of(kind), **pooled}, notes

    def declare_struct(self, name: str, fields: Mapping[str, str], **attributes: str) -> None:
        self.classes.append(("class", {"name": name, "id": self.id_of(name), **attributes},
                             [self.field(*field) for field in fields.items()]))

    def declare_event(self, name: str, fields: Mapping[str, str]) -> None:
        self.declare_struct(name, {"startTime": "long", "duration": "long", **fields},
                            superType="jdk.jfr.Event")

    def add_event(self, name: str, start: int, duration: int, *values: Value) -> None:
        self.events.append(record(encode(self.ids[name], start, duration, *values)))

    def add_constant(self, name: str, key: int, *values: Value) -> None:
        self.pools.setdefault(name, []).append(encode(key, *values))

    def metadata(self) -> bytes:
        strings: dict[str, int] = {}

        def index(text: object) -> bytes:
            return varint(strings.setdefault(str(text), len(strings)))

        def element(name: str, pairs: Mapping[str, object], children: Sequence[Element]) -> bytes:
            attributes = b"".join(index(key) + index(value) for key, value in pairs.items())
            return (index(name) + varint(len(pairs)) + attributes + varint(len(children))
                    + b"".join(element(*child) for child in children))

        tree = element("root", {}, [("metadata", {}, self.classes),
                                    ("region", {"gmtOffset": self.zone_seconds * 1000}, [])])
        return record(encode(0, 0, 0, 1, len(strings), *strings) + tree)

    def __bytes__(self) -> bytes:
        events, metadata = b"".join(self.events), self.metadata()
        pools = [encode(self.ids[name], len(entries)) + b"".join(entries)
                 for name, entries in self.pools.items()]
        checkpoint = record(encode(1, 0, 0, 0, 0, len(pools)) + b"".join(pools))
        checkpoint_at = HEADER_SIZE + len(events)
        metadata_at = checkpoint_at + len(checkpoint)
        header = struct.pack(">4s2H7qI", b"FLR\0", 2, 0, metadata_at + len(metadata), checkpoint_at,
                             metadata_at, self.start, DURATION, self.ticks, 10**9, 1)
        return header + events + checkpoint + metadata
