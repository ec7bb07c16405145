"""The vendors' SQLite files, from the scripts beside this one."""

import sqlite3
from contextlib import closing
from pathlib import Path


def create(path: Path, name: str, more: str = "", page_bytes: int = 512) -> Path:
    """Runs NAME.sql, then the statements `more`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    script = (Path(__file__).parent / f"{name}.sql").read_text()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA page_size = {page_bytes}; BEGIN; {script} {more}; COMMIT")
    return path


def insert(table: str, count: int, values: str) -> str:
    """A statement that adds `count` rows; `values` may use the row's number, i."""
    series = f"WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n LIMIT {count})"
    return f"{series} INSERT INTO {table} SELECT {values} FROM n;"
