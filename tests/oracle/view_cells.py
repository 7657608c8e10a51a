"""Whether a raw value of ours is what a rounded, formatted cell of `jfr view` stands for."""

import functools
import re

Value = str | int | float | None

SECOND = 10**9
SCALES = {
    "": 1, "Hz": 1, "%": 0.01,
    "ns": 1, "ms": 10**6, "s": SECOND, "m": 60 * SECOND, "h": 3600 * SECOND, "d": 86400 * SECOND,
    "byte": 1, "bytes": 1, "kB": 2**10, "MB": 2**20, "GB": 2**30, "TB": 2**40, "PB": 2**50,
    "EB": 2**60, "bps": 1, "kbps": 2**10, "Mbps": 2**20, "Gbps": 2**30,
}
QUANTITY = r"(-?[\d,]+(?:\.(\d+))?) ?(%|[A-Za-z]*)"
NO_VALUE = {"", "N/A", "Indefinite"}


@functools.cache
def read_quantity(cell: str) -> tuple[float, float] | None:
    """Returns the amount, and how far from it a value can be and still print the same."""
    parts = re.findall(QUANTITY, cell)
    if not re.fullmatch(f"{QUANTITY}( {QUANTITY})?", cell) or parts[-1][2] not in SCALES:
        return None
    amount = sum(float(number.replace(",", "")) * SCALES[unit] for number, _, unit in parts)
    _, decimals, unit = parts[-1]
    step = SCALES[unit] / 10**len(decimals)
    if unit == "ms" and len(decimals) == 6:
        # Three significant digits, padded with zeros.
        step = max(1, 10**(len(str(int(amount))) - 3))
    # Averages become whole nanoseconds or bytes before they are rounded for printing.
    return amount, step * (1 if len(parts) > 1 else 0.501) + (SCALES[unit] > 1)


def number_matches(cell: str, number: float) -> bool:
    if clock := re.fullmatch(r"(\d\d):(\d\d):(\d\d)", cell):
        hours, minutes, seconds = map(int, clock.groups())
        return number // SECOND % 86400 == hours * 3600 + minutes * 60 + seconds
    if cell.startswith("0x"):
        return int(cell, 16) == number % 2**64
    if cell in ("true", "false"):
        return number == (cell == "true")
    quantity = read_quantity(cell)
    return quantity is not None and abs(number - quantity[0]) <= quantity[1]


def text_matches(cell: str, text: str) -> bool:
    """The JDK wraps and cuts long text, and turns control characters into spaces."""
    if "\n" in text and set(cell.split("\n")) <= set(text.split("\n")):
        return True  # A stack, of which the JDK prints ten lines, and sometimes sorts them.
    cell, text = "".join(cell.split()), "".join(text.split())
    if re.fullmatch(r"-[\d,]+", cell) and text.isdigit():
        return int(cell.replace(",", "")) % 2**64 == int(text)  # An unsigned flag.
    return (cell in (text, f"null-{text}", f".{text}")
            or (cell.endswith("...") and text.startswith(cell[:-3]))
            or (cell.startswith("...") and text.endswith(cell[3:])))


def cell_matches(cell: str, value: Value) -> bool:
    if value is None:
        return cell in NO_VALUE
    return text_matches(cell, value) if isinstance(value, str) else number_matches(cell, value)
