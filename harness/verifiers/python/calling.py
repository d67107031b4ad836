"""How a user's Python verifier is called, and how its answer is read.

host.py uses this for a verifier in a file, and the package in python/ for a callable of the user's own process. Both
use only `made_from`, `signature_of`, `calls_of` and `outcome_of`, so a convention that is added to those reaches both.
"""

from __future__ import annotations

import inspect
import json
import math
import threading
from functools import cache, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import inspect_scorer, loading, verifiers_rubric, verifiers_task

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Callable, Iterator

MAX_DEPTH = 6
MAX_REASON = 1000


def made_from(found: object, reference: str) -> Any:
    """A class, or a factory such as Inspect's @scorer, is called once to make the verifier."""
    if verifiers_task.is_reward(found):
        return verifiers_task.Reward(found, reference)
    is_factory = hasattr(found, "__registry_info__") and not inspect_scorer.is_scorer(found)
    is_factory = is_factory or getattr(found, "__name__", "") == "load_environment"
    if callable(found) and (inspect.isclass(found) or is_factory):
        try:
            found = found()
        except Exception as error:
            mend = "Make it in the file, and name the result"
            raise loading.LoadError(f"{reference} cannot be made with no arguments ({error}). {mend}.") from error
    found = verifiers_rubric.whole(found) or found
    if not callable(found):
        mend = "Name a function, or a method of an object that the file makes, as in #metric.evaluate"
        raise loading.LoadError(f"{reference} is a {type(found).__name__}, which cannot be called. {mend}.")
    return found


def signature_of(verifier: Any, module: ModuleType) -> dict[str, object]:
    """All that the engine is told of a verifier, besides where it is."""
    try:
        parameters = list(inspect.signature(verifier).parameters.values())
    except ValueError:
        # A function written in C may have no signature.
        return {"parameters": [{"name": "args", "kind": "VAR_POSITIONAL", "required": False}]}
    return {
        "parameters": [
            {"name": each.name, "kind": each.kind.name, "required": each.default is each.empty} for each in parameters
        ],
        "awaits": inspect.iscoroutinefunction(verifier) or inspect.iscoroutinefunction(type(verifier).__call__),
        "inspect": inspect_scorer.is_scorer(verifier),
        "solver": inspect_scorer.needs_solver(verifier),
        **library_of(verifier, module),
    }


def library_of(verifier: Any, module: ModuleType) -> dict[str, object]:
    if isinstance(verifier, verifiers_task.Reward):
        return {"library": "verifiers-v1", "whole": verifier.function is None}
    if any(kind.__module__ == "autoevals.score" for kind in type(getattr(verifier, "__self__", verifier)).__mro__):
        return {"library": "autoevals"}
    return verifiers_rubric.facts_of(verifier, module)


def calls_of(job: dict[str, Any], verifier: Any, module: ModuleType) -> Iterator[Callable[[], object]]:
    if "arguments" in job:
        # Each is JSON text, so that a long integer arrives as it was written.
        yield lambda: verifier(*(json.loads(text, strict=False) for text in job["arguments"]))
        return
    for completion, final, row in job["calls"]:
        yield partial(grade, verifier, module, job["binding"], completion, final, job["rows"][row])


class Record(dict[str, object]):
    """Some libraries read the fields of a message or an example as keys, and others as attributes."""

    def __getattr__(self, name: str) -> object:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def grade(
    verifier: Any, module: ModuleType, binding: dict[str, Any], completion: str, final: object, text: str
) -> object:
    # Parsed for each call, because a grader may change what it is given.
    row = json.loads(text)

    def value_of(source: dict[str, Any]) -> Any:
        kind = source["from"]
        if kind == "column":
            return cell_at(row, source["path"])
        if kind == "completion":
            return completion
        if kind == "messages":
            return [Record(role="assistant", content=completion)]
        if kind == "question":
            return [Record(role="user", content=cell_at(row, source["path"]))]
        if kind == "record":
            over = value_of(source["over"]) if "over" in source else None
            fields = {name: value_of(field) for name, field in source["fields"].items()}
            return Record({**over, **fields} if isinstance(over, dict) else fields)
        if kind == "list":
            return [value_of(source["of"])]
        if kind == "typed":
            return verifiers_rubric.typed(value_of(source["of"]))
        if kind == "parsed":
            return parsed(completion)
        if kind == "final":
            return final
        if kind == "value":
            return parsed(final)
        if kind == "row":
            return row
        if kind == "context":
            return {**row, "gold": cell_at(row, source["path"])}
        if kind == "tokens":
            return list(range(len(completion.split())))
        if kind == "parser":
            own = getattr(getattr(verifier, "__self__", module), "parser", None)
            return own if hasattr(own, "parse_answer") else __import__("verifiers").Parser()
        if kind == "rubric":
            return verifiers_rubric.object_of(verifier, module, source["name"])
        if kind == "logger":
            return lambda *_, **__: None
        return json.loads(source["json"])

    positional, named = [], {}
    for argument in binding["arguments"]:
        value = value_of(argument["source"])
        if binding["style"] == "batch" and argument["source"]["from"] != "constant" and "shared" not in argument:
            value = [value]
        if argument["byPosition"]:
            positional.append(value)
        else:
            named[argument["name"]] = value
    if binding["style"] == "inspect":
        return inspect_scorer.score(verifier, **named)
    call = partial(verifier, *positional, **named)
    return in_thread(call) if binding.get("thread") else call()


def parsed(text: Any) -> object:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return text


def in_thread(call: Callable[[], object]) -> object:
    """Each call has a new thread, so that one which hangs holds up neither the next nor the end of the process."""
    values: list[object] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            values.append(call())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join()
    if errors:
        raise errors[0]
    return values[0]


def cell_at(row: Any, path: list[str]) -> object:
    for key in path:
        if isinstance(row, list):
            row = row[int(key)] if key.isdigit() and int(key) < len(row) else None
        else:
            row = row.get(key) if isinstance(row, dict) else None
    return row


def outcome_of(call: Callable[[], object]) -> dict[str, object]:
    try:
        value = call()
        if inspect.isawaitable(value):
            value = event_loop().run_until_complete(value)
        return {"value": plain(value), "tuple": True} if type(value) is tuple else {"value": plain(value)}
    except BaseException as error:
        # sys.exit() in a verifier ends its call, not the process.
        return {"raised": f"{type(error).__name__}: {error}".removesuffix(": ")[:MAX_REASON]}


@cache
def event_loop() -> AbstractEventLoop:
    """One for all calls, because a client that a verifier keeps is tied to the loop on which it was first used."""
    import asyncio

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


def plain(value: Any, depth: int = 0) -> object:
    """The value as JSON. NumPy's and PyTorch's numbers become numbers, and an object becomes its public fields."""
    if isinstance(value, float):
        return value if math.isfinite(value) else repr(value)
    if value is None or isinstance(value, (int, str)):
        return value
    if depth > MAX_DEPTH:
        return None
    if isinstance(value, dict):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if hasattr(value, "_asdict"):
        return plain(value._asdict(), depth + 1)
    if isinstance(value, (list, tuple)):
        return [plain(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    if hasattr(value, "__float__"):
        return plain(float(value))
    fields = {key: item for key, item in getattr(value, "__dict__", {}).items() if not key.startswith("_")}
    return plain(fields, depth + 1) if fields else f"<{type(value).__name__}>"
