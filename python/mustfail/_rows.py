"""Writes rows that are in memory as JSON Lines, so that the engine reads them as it reads any file."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any
from uuid import UUID

from ._error import MustfailError

if TYPE_CHECKING:
    from pathlib import Path


def rows_in(option: str, value: Any) -> Iterable[object] | None:
    """The rows of a list of dictionaries, a frame or a data set. Any other value has none."""
    if isinstance(value, Mapping):
        if value and all(hasattr(split, "column_names") for split in value.values()):
            mend = f"Give one of them, as in {option}=data[{next(iter(value))!r}]."
            raise MustfailError("usage", f"{option} has the splits {', '.join(map(str, value))}. {mend}")
        return None
    if isinstance(value, (list, tuple)):
        return value if any(isinstance(item, Mapping) for item in value) else None
    if hasattr(value, "notna") and hasattr(value, "columns"):
        # pandas has several ways to say that a cell is empty.
        value = value.astype(object).where(value.notna(), None).to_dict("records")
    elif hasattr(value, "with_format"):
        # A data set may be set to give tensors or frames.
        value = value.with_format(None)
    is_table = isinstance(value, Iterable) and not isinstance(value, (str, bytes, set, frozenset))
    return value if is_table and not callable(value) else None


def write_rows(option: str, rows: Iterable[object], file: Path) -> None:
    encode = json.JSONEncoder(allow_nan=False).encode
    with file.open("w", encoding="ascii") as lines:
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                raise MustfailError("input", f"Row {number} of {option} is a {type(row).__name__}. Give dictionaries.")
            try:
                text = encode(row)
            except (TypeError, ValueError, RecursionError):
                text = json.dumps(_plain_row(row, f"Row {number} of {option}"))
            lines.write(f"{text}\n")


def _plain_row(row: Mapping[object, object], place: str) -> dict[str, object]:
    cells = {}
    for column, cell in row.items():
        try:
            cells[str(column)] = _plain_cell(cell)
        except (TypeError, RecursionError) as error:
            mend = "Convert that column, or leave it out."
            raise MustfailError("input", f'{place}: "{column}" cannot be written as JSON ({error}). {mend}') from None
    return cells


def _plain_cell(cell: Any) -> object:
    if cell is None or isinstance(cell, (str, int)):
        return cell
    if isinstance(cell, float) and not math.isinf(cell):
        return None if math.isnan(cell) else cell
    if isinstance(cell, Mapping):
        return {str(key): _plain_cell(item) for key, item in cell.items()}
    if isinstance(cell, (list, tuple)):
        return [_plain_cell(item) for item in cell]
    if isinstance(cell, (Decimal, UUID)):
        return str(cell)
    if hasattr(cell, "isoformat"):
        return str(cell.isoformat())
    if hasattr(cell, "tolist"):
        return _plain_cell(cell.tolist())
    raise TypeError(f"it is {cell}" if isinstance(cell, float) else f"it holds a {type(cell).__name__}")
