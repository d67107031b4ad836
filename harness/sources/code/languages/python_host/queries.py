"""Runs SQL on a SQLite file, which is never written."""

from __future__ import annotations

import hashlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite3 import Connection

MAX_ROWS = 200_000
ROWS_SHOWN = 3
# In thousands of SQLite's own instructions, which are the same on every machine.
MAX_STEPS = 500_000
LEAST_STEPS = 2000


def query(database: str, queries: list[str]) -> dict[str, object]:
    """The tables with their columns, and a result for each query. The first sets the limit on work for the others."""
    # Some builds of Python lack this module, and only SQL needs it.
    import sqlite3

    results: list[dict[str, object]] = []
    most = MAX_STEPS
    try:
        with closing(sqlite3.connect(f"{Path(database).as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            columns = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'"
            schema = connection.execute(columns).fetchall()
            for text in queries:
                try:
                    rows, steps = rows_of(connection, text, most)
                except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
                    results.append({"error": str(error)})
                    continue
                most = most if results else LEAST_STEPS + 20 * steps
                results.append(summary_of(rows))
    except sqlite3.Error as error:
        return {"columns": [], "results": [{"error": str(error)} for _ in queries]}
    return {"columns": schema, "results": results}


def rows_of(connection: Connection, text: str, most: int) -> tuple[list[tuple[object, ...]], int]:
    steps = 0

    def is_over() -> bool:
        nonlocal steps
        steps += 1
        return steps > most

    connection.text_factory = lambda raw: raw.decode(errors="replace")
    connection.set_progress_handler(is_over, 1000)
    rows = connection.execute(text).fetchmany(MAX_ROWS + 1)
    if len(rows) > MAX_ROWS:
        raise ValueError(f"it gives more than {MAX_ROWS:,} rows")
    return rows, steps


def summary_of(rows: list[tuple[object, ...]]) -> dict[str, object]:
    def spelling(cell: object) -> str:
        if isinstance(cell, float):
            return repr(int(cell)) if cell.is_integer() else f"{cell:.5g}"
        return repr(cell)

    def digest(lines: list[str]) -> str:
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()

    # Graders differ on whether the order of columns counts, so it never does here.
    lines = [" ".join(sorted(map(spelling, row))) for row in rows]
    return {
        "count": len(rows),
        "first": [repr(row)[:200] for row in rows[:ROWS_SHOWN]],
        "inOrder": digest(lines),
        "sorted": digest(sorted(lines)),
        "distinct": digest(sorted(set(lines))),
    }
