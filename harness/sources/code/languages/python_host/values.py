"""Python's values in the form that values.ts describes."""

from __future__ import annotations

import json
import math
from typing import Any

MAX_PARTS = 2000
MAX_TEXT = 20_000
MAX_DEPTH = 20
OPAQUE = {"type": "opaque"}


def encoded(value: object) -> dict[str, Any]:
    """What has no literal, or is too large to show, is opaque as a whole."""
    parts = 0

    def walk(part: Any, depth: int) -> dict[str, Any]:
        nonlocal parts
        parts += 1
        kind = type(part)
        if parts > MAX_PARTS or depth > MAX_DEPTH:
            raise ValueError
        if (kind is int and abs(part) < 2**53) or (kind is float and math.isfinite(part)):
            return {"type": kind.__name__, "number": part}
        if kind is str and len(part) <= MAX_TEXT:
            return {"type": "text", "text": part}
        if part is None or kind is bool or (kind is int and part.bit_length() < 4000):
            return {"type": "atom", "text": repr(part)}
        if isinstance(part, dict):
            return {"type": "dict", "items": [walk(pair, depth + 1) for pair in part.items()]}
        for each in (list, tuple, set):
            if isinstance(part, each):
                items = [walk(item, depth + 1) for item in part]
                return {"type": each.__name__, "items": sorted(items, key=json.dumps) if each is set else items}
        raise ValueError

    try:
        return walk(value, 0)
    except ValueError:
        return dict(OPAQUE)
