"""The peer of `tine sql`: the same query on ordinary SQLite tables, one row an event.

The tables are kept beside the trace, and made on the first run, which the benchmark does not time.
"""

import csv
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

TABLES = {
    "events": "event_id INTEGER, ts INTEGER, dur INTEGER, event_type TEXT, thread_name TEXT,"
              " feedlet_id INTEGER, stack_id INTEGER",
    '"bench.Query"': "ts INTEGER, dur INTEGER, requestId INTEGER, tableName TEXT",
}


def copy_table(tine: str, trace: Path, table: str, database: sqlite3.Connection) -> None:
    names = [column.split()[0] for column in TABLES[table].split(",")]
    command = [tine, "sql", "--format=csv", f"SELECT {','.join(names)} FROM {table}", str(trace)]
    values = ",".join("nullif(?, '')" for _ in names)
    database.execute(f"CREATE TABLE {table} ({TABLES[table]})")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        rows = csv.reader(process.stdout or [])
        next(rows)
        database.executemany(f"INSERT INTO {table} VALUES ({values})", rows)
    if process.returncode != 0:
        sys.exit(f"could not copy {table} from {trace}")


def tables_of(tine: str, trace: Path) -> Path:
    path = trace.with_suffix(".plain.db")
    if not path.exists() or path.stat().st_mtime < trace.stat().st_mtime:
        draft = path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as database, database:
            for table in TABLES:
                copy_table(tine, trace, table, database)
        draft.replace(path)
    return path


def main() -> None:
    tine, query, trace = sys.argv[1:]
    with closing(sqlite3.connect(tables_of(tine, Path(trace)))) as database:
        for row in database.execute(query):
            print(*row)


if __name__ == "__main__":
    main()
