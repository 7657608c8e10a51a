"""Writes recordings of made-up JDK events, whose types follow from the values given."""

import struct
from collections.abc import Sequence

from made_up import Chunk, Element, encode, record

THREAD = "java.lang.Thread"
STACK = "jdk.types.StackTrace"
FRAME = "jdk.types.StackFrame"
METHOD = "jdk.types.Method"
CLASS = "java.lang.Class"
KINDS = {bool: "boolean", int: "long", float: "float", str: "java.lang.String"}

Field = bool | int | float | str


def spelled(value: Field) -> bytes:
    return struct.pack(">f", value) if isinstance(value, float) else encode(value)


class Staged(Chunk):
    """A recording of ten seconds. Times are in seconds from its start."""

    def __init__(self) -> None:
        super().__init__()
        self.keys: dict[tuple[str, bytes], int] = {}
        self.declared: set[str] = set()
        for name in ("float", "boolean"):
            self.declare_struct(name, {})
        self.declare_struct(THREAD, {"javaName": KINDS[str], "javaThreadId": "long"})
        self.declare_struct(CLASS, {"name": KINDS[str]})
        self.declare_struct(METHOD, {"type": CLASS, "name": KINDS[str]})
        self.declare_struct(FRAME, {"method": METHOD, "lineNumber": "long"})
        self.declare_struct(STACK, {"truncated": "boolean", "frames": FRAME})

    def field(self, name: str, kind: str) -> Element:
        if kind not in ("float", "boolean", FRAME):
            return super().field(name, kind)
        array = {"dimension": 1} if kind == FRAME else {}
        return "field", {"name": name, "class": self.id_of(kind), **array}, []

    def constant(self, kind: str, body: bytes) -> int:
        if (kind, body) not in self.keys:
            self.keys[kind, body] = len(self.keys) + 1
            self.pools.setdefault(kind, []).append(encode(len(self.keys)) + body)
        return self.keys[kind, body]

    def thread(self, name: str) -> int:
        return self.constant(THREAD, encode(name, int.from_bytes(name.encode()) % 10**9))

    def frame(self, place: str) -> bytes:
        """Takes "com.shop.Cart.total:88"."""
        method, line = place.split(":")
        owner, name = method.rsplit(".", 1)
        owner_key = self.constant(CLASS, encode(owner.replace(".", "/")))
        return encode(self.constant(METHOD, encode(owner_key, name)), int(line))

    def emit(self, kind: str, at: float = 0, lasting: float = 0, thread: str = "main",
             stack: Sequence[str] = (), is_truncated: bool = False, **fields: Field) -> None:
        """The stack is from the leaf. A field named `caller` is a thread."""
        name = f"jdk.{kind}"
        if name not in self.declared:
            self.declared.add(name)
            self.declare_event(name, {"eventThread": THREAD, "stackTrace": STACK, **{
                key: THREAD if key == "caller" else KINDS[type(value)]
                for key, value in fields.items()}})
        frames = encode(is_truncated, len(stack)) + b"".join(map(self.frame, stack))
        values = [encode(self.thread(str(value))) if key == "caller" else spelled(value)
                  for key, value in fields.items()]
        head = encode(self.ids[name], round(at * 1e9), round(lasting * 1e9), self.thread(thread),
                      self.constant(STACK, frames) if stack else 0)
        self.events.append(record(head + b"".join(values)))
