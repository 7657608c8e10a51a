"""Runs the programs of scripts/install-consumers."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

from jfr_oracle import cache_folder

FOLDER = cache_folder().parent / "consumers"


def are_installed() -> bool:
    return (FOLDER / "pprof").exists()


def run(*command: str | Path, folder: Path | None = None) -> str:
    process = subprocess.run(command, capture_output=True, text=True, cwd=folder,
                             stdin=subprocess.DEVNULL,
                             env={**os.environ, "NODE_PATH": str(FOLDER / "node_modules")})
    if process.returncode != 0:
        raise RuntimeError(f"{command[0]}: {process.stderr}")
    return process.stdout


def pprof(*arguments: str | Path) -> str:
    return run(FOLDER / "pprof", "-symbolize=none", *arguments)


def pprof_total(path: Path) -> int:
    """Of the default sample type, which is the last."""
    rows = re.findall(r"^((?: +\d+)+): ", pprof("-raw", path).partition("\nLocations")[0], re.M)
    return sum(int(row.split()[-1]) for row in rows)


def duckdb(query: str, folder: Path | None = None) -> list[dict[str, Any]]:
    offline = "SET autoinstall_known_extensions = false;"
    return list(json.loads(run(FOLDER / "duckdb/bin/duckdb", "-json", "-c", offline + query,
                               folder=folder)))


def duckdb_on_table(database: Path, table: str, query: str) -> list[dict[str, Any]]:
    """conda-forge lacks DuckDB's SQLite extension, so the table goes through the sqlite3 shell."""
    rows = database.with_suffix(".csv")
    rows.write_text(run("sqlite3", "-csv", "-header", database, f"SELECT * FROM {table}"))
    return duckdb(f"CREATE VIEW {table} AS FROM '{rows}'; {query}")


def node(script: str, *arguments: str | Path) -> Any:
    return json.loads(run("node", Path(__file__).with_name(script), *arguments))
