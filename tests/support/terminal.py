"""A pseudo-terminal, for what commands do differently when they write to one."""

import os
import select
import termios
import tty
from typing import Self

from harness import HANG_SECONDS


class Terminal:
    """Give `device` to a process as its standard output or error."""

    def __init__(self, columns: int = 80) -> None:
        self.screen, self.device = os.openpty()
        self.received = b""
        tty.setraw(self.device)
        termios.tcsetwinsize(self.device, (24, columns))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        os.close(self.screen)
        self.close_device()

    def close_device(self) -> None:
        if self.device >= 0:
            os.close(self.device)
        self.device = -1

    def read_more(self) -> bool:
        if not select.select([self.screen], [], [], HANG_SECONDS)[0]:
            raise TimeoutError(f"nothing came after {self.received!r}")
        try:
            more = os.read(self.screen, 1 << 16)
        except OSError:  # Linux's way to say that no writer is left
            return False
        self.received += more
        return bool(more)

    def read_until(self, text: str) -> None:
        while text.encode() not in self.received:
            if not self.read_more():
                raise EOFError(f"{text!r} is not in {self.received!r}")

    def read_to_end(self) -> str:
        """All that was written, once every process has let go of the device."""
        self.close_device()
        while self.read_more():
            pass
        return self.received.decode()
