"""Streams the events of a document in the shape of `jfr print --json`."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, NamedTuple, NoReturn

READ_SIZE = 1 << 20
LARGEST_EVENT = 1 << 26
OPENING = ("{", '"recording"', ":", "{", '"events"', ":", "[")
WHITESPACE = re.compile(r"[ \t\r\n]*")


class DocumentError(Exception):
    """The text is not JSON, or not of the expected shape."""


class Event(NamedTuple):
    """`value` holds fractions as Decimal, so no digit is lost; `text` is the event as written."""

    value: object
    text: str


def reject_constant(name: str) -> NoReturn:
    raise DocumentError(f"{name} is not JSON")


def unique_members(members: list[tuple[str, object]]) -> dict[str, object]:
    result = dict(members)
    if len(result) != len(members):
        raise DocumentError(f"a key is repeated among {[key for key, _ in members]}")
    return result


DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=reject_constant,
                           object_pairs_hook=unique_members)


class Scanner:
    """A window over a text stream."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream = stream
        self.window = ""
        self.position = 0

    def read_more(self) -> bool:
        more = self.stream.read(READ_SIZE)
        self.window = self.window[self.position:] + more
        self.position = 0
        return bool(more)

    def peek(self, length: int) -> str:
        """Skips whitespace and returns the next characters, fewer only at the end."""
        while True:
            if blank := WHITESPACE.match(self.window, self.position):
                self.position = blank.end()
            if len(self.window) - self.position >= length or not self.read_more():
                return self.window[self.position:self.position + length]

    def accept(self, token: str) -> bool:
        if self.peek(len(token)) != token:
            return False
        self.position += len(token)
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise DocumentError(f"expected {token} but found {self.peek(40)!r}")

    def event(self) -> Event:
        self.peek(1)
        while True:
            start = self.position
            try:
                value, self.position = DECODER.raw_decode(self.window, start)
                return Event(value, self.window[start:self.position])
            except json.JSONDecodeError as error:
                if len(self.window) - start > LARGEST_EVENT or not self.read_more():
                    excerpt = error.doc[max(0, error.pos - 40):error.pos + 40]
                    raise DocumentError(f"{error.msg} near {excerpt!r}") from error


def read_events(stream: IO[str]) -> Iterator[Event]:
    """Yields each event, and checks the rest of the document once they are exhausted."""
    scanner = Scanner(stream)
    scanner.expect(*OPENING)
    if scanner.peek(1) != "]":
        yield scanner.event()
        while scanner.accept(","):
            yield scanner.event()
    scanner.expect("]", "}", "}")
    if scanner.peek(1):
        raise DocumentError(f"text after the document: {scanner.peek(40)!r}")
