"""Turns the output of `tmux capture-pane -p -e -N`, on standard input, into an SVG picture."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.sax.saxutils import escape

CELL_WIDTH, CELL_HEIGHT, BASELINE, MARGIN = 9, 18, 14, 12
PAPER, INK = "#1c1c1c", "#d8dee9"
BASIC = ["#000000", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#d8dee9"]
EIGHTHS = "▁▂▃▄▅▆▇█"
SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}


@dataclass(frozen=True)
class Look:
    ink: str = INK
    paper: str = PAPER
    is_bold: bool = False
    is_dim: bool = False
    is_reversed: bool = False

    @property
    def colours(self) -> tuple[str, str]:
        return (self.paper, self.ink) if self.is_reversed else (self.ink, self.paper)


def palette_colour(number: int) -> str:
    if number < 16:
        return BASIC[number % 8]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = ((number - 16) // 36, (number - 16) // 6 % 6, (number - 16) % 6)
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def read_colour(code: int, rest: Iterator[int], default: str) -> str:
    """`code` is the last digit of a request for a colour."""
    if code != 8:
        return default if code == 9 else BASIC[code]
    if next(rest) == 5:
        return palette_colour(next(rest))
    return f"#{next(rest):02x}{next(rest):02x}{next(rest):02x}"


def restyle(look: Look, parameters: str) -> Look:
    codes = (int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            look = Look()
        elif code // 10 in (3, 9):
            look = replace(look, ink=read_colour(code % 10, codes, INK))
        elif code // 10 in (4, 10):
            look = replace(look, paper=read_colour(code % 10, codes, PAPER))
        elif code in (1, 2, 22):
            look = replace(look, is_bold=code == 1, is_dim=code == 2)
        elif code in (7, 27):
            look = replace(look, is_reversed=code == 7)
    return look


def rectangle(x: int, y: float, cells: int, height: float, colour: str, opacity: float = 1) -> str:
    return (f'<rect x="{x}" y="{y:g}" width="{cells * CELL_WIDTH}" height="{height:g}" '
            f'fill="{colour}" opacity="{opacity:g}"/>')


def draw_run(text: str, x: int, y: int, look: Look) -> Iterator[str]:
    """Blocks are drawn as shapes, because fonts leave gaps between them."""
    ink, paper = look.colours
    opacity = 0.6 if look.is_dim else 1
    if paper != PAPER:
        yield rectangle(x, y, len(text), CELL_HEIGHT, paper)
    for piece in re.finditer(f"([{EIGHTHS}{''.join(SHADES)}])\\1*|[!-~]+|[^ ]", text):
        left, cells, block = x + piece.start() * CELL_WIDTH, len(piece[0]), piece[1]
        if block:
            height = CELL_HEIGHT * (1 if block in SHADES else (EIGHTHS.index(block) + 1) / 8)
            yield rectangle(left, y + CELL_HEIGHT - height, cells, height, ink,
                            opacity * SHADES.get(block, 1))
        else:
            style = ' font-weight="bold"' * look.is_bold + f' opacity="{opacity}"' * look.is_dim
            yield (f'<text x="{left}" y="{y + BASELINE}" textLength="{cells * CELL_WIDTH}" '
                   f'fill="{ink}"{style}>{escape(piece[0])}</text>')


def main() -> None:
    lines = sys.stdin.read().splitlines()
    look, shapes, width = Look(), list[str](), 0
    for row, line in enumerate(lines):
        x = MARGIN
        for parameters, text in re.findall("\x1b\\[([0-9;]*)m|([^\x1b]+)", line):
            if text:
                shapes += draw_run(text, x, MARGIN + row * CELL_HEIGHT, look)
                x += len(text) * CELL_WIDTH
            else:
                look = restyle(look, parameters)
        width = max(width, x + MARGIN)
    height = len(lines) * CELL_HEIGHT + 2 * MARGIN
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
          f'viewBox="0 0 {width} {height}" font-size="15" shape-rendering="crispEdges" '
          'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
          f'<rect width="100%" height="100%" fill="{PAPER}"/>', "".join(shapes), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
