"""usage: repeat_recording.py RECORDING COPIES

Writes the recording's chunks again and again, each copy later than the one before.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

SIZE = struct.Struct(">8xq")
TIMES = struct.Struct(">2q")  # the start and the duration
TIMES_OFFSET = 32


def chunks(content: memoryview) -> Iterator[memoryview]:
    while content:
        [size] = SIZE.unpack_from(content)
        yield content[:size]
        content = content[size:]


def main() -> None:
    parts = list(chunks(memoryview(Path(sys.argv[1]).read_bytes())))
    times = [TIMES.unpack_from(part, TIMES_OFFSET) for part in parts]
    span = sum(times[-1]) - times[0][0]
    for copy in range(int(sys.argv[2])):
        for part, (start, duration) in zip(parts, times):
            sys.stdout.buffer.write(part[:TIMES_OFFSET])
            sys.stdout.buffer.write(TIMES.pack(start + copy * span, duration))
            sys.stdout.buffer.write(part[TIMES_OFFSET + TIMES.size:])


if __name__ == "__main__":
    main()
