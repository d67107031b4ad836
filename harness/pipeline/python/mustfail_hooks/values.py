"""Turns the program's values into JSON, and JSON back into values of the same types."""

from __future__ import annotations

import copy
import json
import math
from collections.abc import Mapping
from enum import Enum
from typing import Any

MAX_DEPTH = 32
ABSENT = object()


class Record(dict[str, Any]):
    """What a sink returns. Its keys are attributes too, as the real result may have been an object."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    @staticmethod
    def of(value: Any) -> Any:
        if isinstance(value, dict):
            return Record({key: Record.of(part) for key, part in value.items()})
        return [Record.of(item) for item in value] if isinstance(value, list) else value


def paths_in(bound: Any, paths: list[list[Any]], is_method: bool) -> list[list[Any]]:
    """From the bound arguments of a call, where `*args` and `**kwargs` are one step further in."""
    bound.apply_defaults()
    kinds = {name: each.kind.name for name, each in bound.signature.parameters.items()}
    positional = [name for name, kind in kinds.items() if kind.startswith("POSITIONAL")]

    def start_of(first: Any) -> list[Any]:
        if isinstance(first, str):
            return [first] if first in kinds or first == "return" else [list(kinds)[-1], first]
        index = first + is_method
        return (
            [positional[index]] if index < len(positional) else [list(kinds)[len(positional)], index - len(positional)]
        )

    return [[*start_of(first), *rest] for first, *rest in paths]


def opened(value: Any) -> Any:
    """A path may go on through JSON text, such as the arguments of a tool call."""
    try:
        return json.loads(value) if isinstance(value, (str, bytes)) else value
    except ValueError:
        return value


def read(whole: Any, path: list[Any]) -> dict[str, Any]:
    """The part at the end of the path, or the step that is missing with the names that there are."""
    for step in path:
        whole = opened(whole)
        part = step_into(whole, step)
        if part is ABSENT:
            return {"missing": str(step), "known": list(fields_of(whole) or [])}
        whole = part
    return {"value": plain(whole)}


def step_into(whole: Any, step: Any) -> Any:
    if isinstance(whole, Mapping):
        return whole.get(step, ABSENT)
    if isinstance(whole, (list, tuple)) and str(step).isdigit():
        return whole[int(step)] if int(step) < len(whole) else ABSENT
    return getattr(whole, str(step), ABSENT)


def fields_of(value: Any) -> dict[str, Any] | None:
    if isinstance(value, Mapping):
        return {str(key): part for key, part in value.items()}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return {name: getattr(value, name) for name in names if name[0] != "_" and hasattr(value, name)} or None


def plain(value: Any, around: tuple[int, ...] = ()) -> Any:
    if isinstance(value, Enum):
        return plain(value.value, around)
    if value is None or isinstance(value, (str, bool, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, (bytes, bytearray)):
        return value.decode(errors="replace")
    kind = type(value)
    if kind.__module__ == "decimal":
        return plain(float(value))
    if kind.__module__ in ("datetime", "uuid") or hasattr(value, "__fspath__"):
        return value.isoformat() if hasattr(value, "isoformat") else str(value)
    if kind.__module__.startswith("email.") and hasattr(value, "walk"):
        bodies = (part for part in value.walk() if part.get_content_maintype() == "text")
        return plain(next((body.get_payload(decode=True) for body in bodies), ""))
    if len(around) < MAX_DEPTH and id(value) not in around and not callable(value):
        inside = (*around, id(value))
        fields = fields_of(value)
        if fields is not None:
            return {name: plain(part, inside) for name, part in fields.items()}
        if isinstance(value, (list, tuple, set, frozenset)):
            return [plain(item, inside) for item in value]
    return f"<{kind.__name__}>"


def with_part(whole: Any, path: list[Any], part: Any) -> Any:
    """A copy with another part at the end of the path. The program's own value is left as it is."""
    if not path:
        return refit(whole, part)
    if isinstance(whole, (str, bytes)) and opened(whole) is not whole:
        return refit(whole, json.dumps(with_part(opened(whole), path, part)))
    step, *rest = path
    return with_fields(whole, {step: with_part(step_into(whole, step), rest, part)}, [])


def refit(old: Any, new: Any) -> Any:
    """The JSON value `new` in the types of `old`, as far as the two have the same shape."""
    was = plain(old)
    if was == new and type(was) is type(new):
        return old
    if isinstance(new, dict) and isinstance(was, dict):
        fields = fields_of(old) or {}
        changed = {name: refit(fields.get(name), part) for name, part in new.items()}
        return with_fields(old, changed, [name for name in fields if name not in new])
    if isinstance(new, list) and isinstance(old, (list, tuple)):
        return type(old)(refit(old[min(at, len(old) - 1)], item) if old else item for at, item in enumerate(new))
    if isinstance(new, str) and isinstance(old, (bytes, bytearray)):
        return new.encode()
    if isinstance(new, str) and type(old).__module__.startswith("email."):
        message = copy.deepcopy(old)
        body = next(part for part in message.walk() if part.get_content_maintype() == "text")
        del body["Content-Transfer-Encoding"]
        body.set_payload(new, "utf-8")
        return message
    if isinstance(new, (int, float)) and type(old).__module__ == "decimal":
        return type(old)(str(new))
    if isinstance(old, Enum):
        return next((member for member in type(old) if member.value == new), new)
    return new


def with_fields(old: Any, changed: dict[Any, Any], removed: list[str]) -> Any:
    if isinstance(old, Mapping):
        return {name: part for name, part in {**old, **changed}.items() if name not in removed}
    if hasattr(old, "_replace") and not all(str(name).isdigit() for name in changed):
        return old._replace(**changed, **dict.fromkeys(removed))
    if isinstance(old, (list, tuple)):
        items = [changed.get(at, changed.get(str(at), item)) for at, item in enumerate(old)]
        return old._make(items) if hasattr(old, "_make") else type(old)(items)
    new = copy.copy(old)
    # This also sets the fields of a frozen dataclass, and of a model that would refuse a wrong value.
    for name, part in {**changed, **dict.fromkeys(removed)}.items():
        object.__setattr__(new, name, part)
    return new
