"""Made-up recordings of ten seconds, with samples at known rates, to compare."""

import random
from collections.abc import Sequence

from made_up import DURATION, Chunk, Element

TEXT = "java.lang.String"
STACK = "jdk.types.StackTrace"
THREAD = "java.lang.Thread"
CLASS = "java.lang.Class"
CPU = "jdk.ExecutionSample"
ALLOC = "jdk.ObjectAllocationSample"
LOCK = "jdk.JavaMonitorEnter"
PARK = "jdk.ThreadPark"

STRUCTS = {
    CLASS: {"name": TEXT},
    THREAD: {"javaName": TEXT, "javaThreadId": "long"},
    "jdk.types.Method": {"type": CLASS, "name": TEXT},
    "jdk.types.StackFrame": {"method": "jdk.types.Method", "lineNumber": "long", "type": TEXT},
    STACK: {"frames": "jdk.types.StackFrame"},
}
EVENTS = {
    CPU: {"sampledThread": THREAD, "stackTrace": STACK},
    ALLOC: {"eventThread": THREAD, "stackTrace": STACK, "objectClass": CLASS, "weight": "long"},
    LOCK: {"eventThread": THREAD, "stackTrace": STACK, "monitorClass": CLASS},
    PARK: {"eventThread": THREAD, "stackTrace": STACK, "parkedClass": CLASS},
    "jdk.ActiveSetting": {"id": "long", "name": TEXT, "value": TEXT},
    "jdk.StringFlag": {"name": TEXT, "value": TEXT},
    "jdk.JVMInformation": {"jvmArguments": TEXT, "javaArguments": TEXT},
}


class Run(Chunk):
    """A stack is "root;leaf" of "Class.method"; a frame that ends with "!" is inlined."""

    def __init__(self, seed: int = 0, thread: str = "worker-1") -> None:
        super().__init__()
        self.chance = random.Random(seed)
        self.thread = thread
        self.keys: dict[tuple[object, ...], int] = {}
        for name, fields in STRUCTS.items():
            self.declare_struct(name, fields)
        for name, fields in EVENTS.items():
            self.declare_event(name, fields)

    def field(self, name: str, kind: str) -> Element:
        if name == "frames":
            return "field", {"name": name, "class": self.id_of(kind), "dimension": 1}, []
        return super().field(name, kind)

    def constant(self, kind: str, *values: int | str) -> int:
        if (kind, *values) not in self.keys:
            self.keys[kind, *values] = len(self.keys) + 1
            self.add_constant(kind, len(self.keys), *values)
        return self.keys[kind, *values]

    def place(self, stack: str) -> Sequence[int]:
        """The keys of the thread and the stack."""
        frames: list[int | str] = []
        for frame in reversed(stack.split(";")):
            owner, _, name = frame.rstrip("!").rpartition(".")
            method = self.constant("jdk.types.Method", self.constant(CLASS, owner), name)
            frames += [method, 1, "Inlined" if frame.endswith("!") else "JIT compiled"]
        return (self.constant(THREAD, self.thread, 1 + sum(self.thread.encode())),
                self.constant(STACK, len(frames) // 3, *frames))

    def moments(self, count: int, start: int = 0, end: int = DURATION) -> list[int]:
        return [self.chance.randrange(start, end) for _ in range(count)]

    def cpu(self, stack: str, count: int, start: int = 0, end: int = DURATION) -> "Run":
        place = self.place(stack)
        for moment in self.moments(count, start, end):
            self.add_event(CPU, moment, 0, *place)
        return self

    def alloc(self, stack: str, count: int, weight: int, start: int = 1,
              end: int = DURATION) -> "Run":
        for moment in self.moments(count, start, end):
            self.add_event(ALLOC, moment, 0, *self.place(stack), self.constant(CLASS, "[B"), weight)
        return self

    def lock(self, stack: str, count: int, wait: int, event: str = LOCK,
             on: str = "Till") -> "Run":
        for moment in self.moments(count):
            self.add_event(event, moment, wait, *self.place(stack), self.constant(CLASS, on))
        return self

    def setting(self, event: str, name: str, value: str) -> "Run":
        self.add_event("jdk.ActiveSetting", 0, 0, self.ids[event], name, value)
        return self

    def jvm(self, arguments: str, **flags: str) -> "Run":
        self.add_event("jdk.JVMInformation", 0, 0, arguments, "Main")
        for name, value in flags.items():
            self.add_event("jdk.StringFlag", 0, 0, name, value)
        return self
