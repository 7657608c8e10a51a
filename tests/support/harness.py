"""Runs the program for the command tests.

Run one file by hand with `python3 tests/support/tap.py tests/commands/test_NAME.py [WORD...]`.
$TINE names the program (build/tine by default) and $TINE_CORPUS the public corpus.
"""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TINE = Path(os.environ.get("TINE", ROOT / "build/tine")).resolve()
SAMPLE = ROOT / "sample/orders.jfr"
FIXTURES = ROOT / "tests/fixtures"

HANG_SECONDS = 120
INHERITED_VARIABLES = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "G_SLICE")

Argument = str | Path


def corpus(name: str = "") -> Path:
    """A path in the corpus, such as "jfr/COUNTS.tsv". Skips the test if there is no corpus."""
    folder = os.environ.get("TINE_CORPUS")
    if not folder:
        raise unittest.SkipTest("TINE_CORPUS is not set")
    return Path(folder).resolve() / name


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str


class TineTest(unittest.TestCase):
    """Gives each test an empty `folder`, which is the program's home and working directory."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tine-test-")))
        self.environment = {
            **{name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ},
            **{f"XDG_{kind.upper()}_HOME": str(self.folder / kind)
               for kind in ("cache", "config", "data", "state")},
            "HOME": str(self.folder),
            "LC_ALL": "C.UTF-8",
            "TZ": "UTC",
        }

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def tine(self, *arguments: Argument, status: int | None = 0, stdin: bytes = b"",
             environment: Mapping[str, str] | None = None) -> Result:
        """Checks the exit status, unless `status` is None, and that the output is UTF-8."""
        process = subprocess.run([TINE, *arguments], input=stdin, capture_output=True,
                                 cwd=self.folder, env={**self.environment, **(environment or {})},
                                 timeout=HANG_SECONDS)
        result = Result(process.returncode, process.stdout.decode(), process.stderr.decode())
        self.assertGreaterEqual(result.status, 0, f"{arguments} crashed: {result.stderr}")
        if status is not None:
            self.assertEqual(result.status, status, f"{arguments}: {result.stderr}")
        return result

    def objects(self, *arguments: Argument, status: int = 0) -> list[dict[str, Any]]:
        """The table that a command prints, as one dictionary a row."""
        output = self.tine(*arguments, "--format", "json", status=status).stdout
        return list(json.loads(output))

    def sql(self, query: str, *arguments: Argument, status: int = 0) -> list[tuple[Any, ...]]:
        """The rows of a query, whose columns need distinct names. NULL is None."""
        rows = self.objects("sql", query, *arguments, status=status)
        return [tuple(row.values()) for row in rows]

    def sql_value(self, query: str, *arguments: Argument, status: int = 0) -> Any:
        [(value,)] = self.sql(query, *arguments, status=status)
        return value
