"""Unwraps a JFR 1.0 or 2.x file and splits it into chunks, independently of tine's parser."""

import gzip
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

MAGIC = b"FLR\0"
HEADER_SIZE = 68
FIRST_EVENT_TYPE = 2  # 0 is metadata and 1 is a checkpoint


class FormatError(Exception):
    """The bytes are not a sequence of whole JFR 1.0 or 2.x chunks."""


def unwrap(path: Path) -> bytes:
    """Returns the file's content without its wrapper, which is recognised by content."""
    content = path.read_bytes()
    if content.startswith(MAGIC):
        return content
    if content.startswith(b"\x1f\x8b"):
        return gzip.decompress(content)
    if content.startswith(b"PK"):
        with zipfile.ZipFile(path) as archive:
            members = (archive.read(name) for name in archive.namelist())
            return b"".join(member for member in members if member.startswith(MAGIC))
    return subprocess.run(["bsdcat"], input=content, stdout=subprocess.PIPE, check=True).stdout


def split(content: bytes) -> Iterator[bytes]:
    if not content:
        raise FormatError("no chunks")
    start = 0
    while start < len(content):
        header = content[start:start + HEADER_SIZE]
        if not header.startswith(MAGIC) or int.from_bytes(header[4:6], "big") not in (1, 2):
            raise FormatError(f"byte {start}: not a JFR 1.0 or 2.x chunk")
        size = int.from_bytes(header[8:16], "big")
        if not HEADER_SIZE <= size <= len(content) - start:
            raise FormatError(f"byte {start}: the chunk is cut short")
        yield content[start:start + size]
        start += size


def read_chunks(path: Path) -> list[bytes]:
    return list(split(unwrap(path)))


def read_varint(chunk: bytes, position: int) -> tuple[int, int]:
    """Returns the value and the position after it."""
    value = 0
    for index, byte in enumerate(chunk[position:position + 9]):
        value |= (byte if index == 8 else byte & 0x7F) << (7 * index)
        if byte < 0x80 or index == 8:
            return value, position + index + 1
    raise FormatError(f"byte {position} of a chunk: the number is cut short")


def count_events(chunk: bytes) -> int:
    """Counts the event records by stepping over their sizes."""
    count = 0
    position = HEADER_SIZE
    while position < len(chunk):
        size, after_size = read_varint(chunk, position)
        if not 0 < size <= len(chunk) - position:
            raise FormatError(f"byte {position} of a chunk: bad record size {size}")
        if read_varint(chunk, after_size)[0] >= FIRST_EVENT_TYPE:
            count += 1
        position += size
    return count
