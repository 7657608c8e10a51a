"""Compares every report with the `jfr view` of the same name, on each chunk of each file."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import jfr_chunks
import jfr_views
from jfr_views import Table
from view_cells import Value, cell_matches

ROOT = Path(__file__).resolve().parent.parent.parent
ROW_CAP = 25
Row = list[Value]


def read_explanations(recording: str) -> dict[str, set[str]]:
    """For each view, what the manual allows to differ: columns, `headings`, `rows` or `order`."""
    allowed: dict[str, set[str]] = defaultdict(set)
    section = (ROOT / "docs/reports.md").read_text().partition("## Differences from `jfr view`")[2]
    for views, parts, names in re.findall(r"^\| (`.*?) \| (.*?) \| (.*?) \|", section, re.M):
        if names == "all" or recording.partition(".")[0] in names.split(", "):
            for view in re.findall("`(.*?)`", views):
                allowed[view].update(parts.split(", "))
    return allowed


def pair_rows(theirs: list[list[str]], ours: list[Row], columns: list[int]) -> list[list[str]]:
    """Gives each of their rows a different one of ours, and returns those that got none."""
    owners: dict[int, int] = {}

    def claim(their: int, tried: set[int]) -> bool:
        for our in sorted(range(len(ours)), key=lambda our: (our in owners, abs(our - their))):
            if our not in tried and all(cell_matches(theirs[their][column], ours[our][column])
                                        for column in columns):
                tried.add(our)
                if our not in owners or claim(owners[our], tried):
                    owners[our] = their
                    return True
        return False

    return [row for their, row in enumerate(theirs) if not claim(their, set())]


def is_in_order(theirs: list[list[str]], ours: list[Row]) -> bool:
    """Ties may fall either way, so one column that agrees row by row is enough."""
    varied = [column for column, cells in enumerate(zip(*theirs)) if len(set(cells)) > 1]
    all_tied = any(len(set(cells)) == 1 and cells[0].isdigit() for cells in [*zip(*theirs)][-2:])
    return not varied or all_tied or any(
        all(cell_matches(their[column], our[column]) for their, our in zip(theirs, ours))
        for column in varied)


def differences(table: Table, answer: list[dict[str, Value]], allowed: set[str]) -> Iterator[str]:
    ours = [list(row.values()) for row in answer]
    is_named_alike = not ours or [*map(str.lower, answer[0])] == [*map(str.lower, table.headings)]
    if not is_named_alike and "headings" not in allowed:
        yield f"headings {list(answer[0])}, not {table.headings}"
    if "rows" in allowed:
        return
    if ours and len(ours[0]) != len(table.headings):
        yield f"{len(ours[0])} columns, not {len(table.headings)}"
        return
    if len(ours) != len(table.rows) and not len(ours) > len(table.rows) == ROW_CAP:
        yield f"{len(ours)} rows, not {len(table.rows)}"
    columns = [place for place, name in enumerate(table.headings) if name not in allowed]
    if unpaired := pair_rows(table.rows, ours, columns):
        nearest = max(ours, key=lambda row: sum(map(cell_matches, unpaired[0], row)), default=None)
        yield f"{len(unpaired)} rows lack a match, such as {unpaired[0]}; nearest is {nearest}"
    elif "order" not in allowed and not is_in_order(table.rows, ours):
        yield "the order differs"


def run_report(tine: str, view: str, path: str) -> list[dict[str, Value]]:
    command = [tine, "report", view, "--format", "json", "--show-secrets", path]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    rows: list[dict[str, Value]] = json.loads(output)
    return rows


def compare_chunk(tine: str, chunk: bytes, title: str,
                  tables: dict[str, Table]) -> Iterator[tuple[str, str]]:
    """Yields each view with its verdict."""
    explanations = read_explanations(title)
    with tempfile.NamedTemporaryFile(suffix=".jfr") as file:
        file.write(chunk)
        file.flush()
        for view, table in tables.items():
            answer = run_report(tine, view, file.name)
            if not any(differences(table, answer, set())):
                yield view, "same"
            elif problems := list(differences(table, answer, explanations[view])):
                print(f"{title}: {view}: {'; '.join(problems)}", flush=True)
                yield view, "DIFFERENT"
            else:
                yield view, "explained"


def summarise(verdicts: dict[str, Counter[str]]) -> None:
    for view, counts in verdicts.items():
        found = ", ".join(f"{verdict} in {count}" for verdict, count in sorted(counts.items()))
        print(f"{view:32}{found or 'NO DATA'}")
    worst = Counter(min(counts, default="without data") for counts in verdicts.values())
    print(f"{len(verdicts)} views:", ", ".join(f"{n} {verdict}" for verdict, n in worst.items()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--java-home", type=Path, required=True)
    parser.add_argument("--tine", default=str(ROOT / "build/tine"))
    parser.add_argument("--view", action="append", help="only this view; may be repeated")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    views = jfr_views.view_names(options.java_home)
    verdicts: dict[str, Counter[str]] = {view: Counter() for view in options.view or views}
    for path in options.files:
        for number, chunk in enumerate(jfr_chunks.read_chunks(path), 1):
            tables = jfr_views.parse_views(jfr_views.cached_views(options.java_home, chunk, views))
            wanted = {view: table for view, table in tables.items() if view in verdicts}
            for view, verdict in compare_chunk(options.tine, chunk, f"{path.name} #{number}",
                                               wanted):
                verdicts[view][verdict] += 1
    summarise(verdicts)
    return any("DIFFERENT" in counts for counts in verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
