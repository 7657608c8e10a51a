"""The tables that `jfr view` prints, cached by the recording's content and split into cells.

As a program, it takes a JAVA_HOME and a recording, and prints every view.
"""

import hashlib
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jfr_oracle import cache_folder

DRIVER = Path(__file__).resolve().parent.parent / "java/ViewOracle.java"
# `jfr view` has these too, but leaves them out of its list.
UNLISTED = ["cpu-information", "gc-allocation-trigger", "jdk-agents", "native-libraries"]
# Their last column can take several lines.
TALL_VIEWS = {"blocked-by-system-gc", "deprecated-methods-for-removal", "environment-variables",
              "system-properties"}


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]


def view_names(java_home: Path) -> list[str]:
    usage = subprocess.run([java_home / "bin/jfr", "help", "view"], capture_output=True,
                           text=True, check=True).stdout
    listed = " ".join(re.findall(r"views:\n(.*?)\n\n", usage, re.DOTALL)).split()
    return sorted(listed) + UNLISTED


def print_views(java_home: Path, recording: bytes, views: list[str]) -> str:
    with tempfile.NamedTemporaryFile(suffix=".jfr") as file:
        file.write(recording)
        file.flush()
        command = [str(java_home / "bin/java"), "-Duser.timezone=UTC", "-Duser.language=en",
                   "-XX:TieredStopAtLevel=1", "--add-opens",
                   "jdk.jfr/jdk.jfr.internal.tool=ALL-UNNAMED", str(DRIVER), file.name, *views]
        return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode()


def cached_views(java_home: Path, recording: bytes, views: list[str]) -> str:
    key = hashlib.sha256(recording + " ".join(views).encode()).hexdigest()
    answer = cache_folder() / f"{key}-views.txt"
    if not answer.exists():
        answer.parent.mkdir(parents=True, exist_ok=True)
        draft = answer.with_suffix(".draft")
        draft.write_bytes(print_views(java_home, recording, views).encode())
        draft.replace(answer)
    return answer.read_bytes().decode()


def parse_views(output: str) -> dict[str, Table]:
    """Leaves out the views that had no data, or that the JDK failed on."""
    parts = (part.partition("\n") for part in output.split("\f")[1:])
    tables = {name: parse_view(name, text) for name, _, text in parts}
    return {name: table for name, table in tables.items() if table and table.rows}


def parse_view(name: str, text: str) -> Table | None:
    lines = text.split("\n")
    rules = [place for place, line in enumerate(lines) if re.fullmatch(r"-+( -+)* *", line)]
    if not rules or "\nView failed: " in text:
        return None
    if lines[rules[0] + 1] == "":
        return parse_form("\n".join(lines[rules[0] + 1:]))
    spans = [dashes.span() for dashes in re.finditer("-+", lines[rules[0]])]
    headings, _, *rows = ([line[start:end].strip() for start, end in spans]
                          for line in lines[rules[0] - 1:] if line)
    return Table(headings, fold_lines(rows) if name in TALL_VIEWS else rows)


def parse_form(text: str) -> Table:
    entries = [entry.partition(":") for entry in text.strip().split("\n\n")]
    return Table([label for label, _, _ in entries], [[value.strip() for _, _, value in entries]])


def fold_lines(lines: list[list[str]]) -> list[list[str]]:
    rows: list[list[str]] = []
    for line in lines:
        if line[0]:
            rows.append(line)
        else:
            rows[-1][-1] += "\n" + line[-1]
    return rows


if __name__ == "__main__":
    home, path = map(Path, sys.argv[1:])
    sys.stdout.write(cached_views(home, path.read_bytes(), view_names(home)))
