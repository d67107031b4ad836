"""Finds the Rubric of verifiers 0.1 that a reward function belongs to, and scores with a whole one."""

from __future__ import annotations

import logging
import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterator

MESSAGES = "verifiers.utils.message_utils"


def is_of_verifiers(value: object) -> bool:
    """The package itself, a class of it, or an object of such a class."""
    kinds = (value if isinstance(value, type) else type(value)).__mro__
    names = [value.__name__] if isinstance(value, ModuleType) else [kind.__module__ for kind in kinds]
    return any(str(name).partition(".")[0] == "verifiers" for name in names)


def rubrics_in(value: Any, at: str) -> Iterator[tuple[str, Any]]:
    """A Rubric, an environment's, or those of a group, each with the expression that leads to it."""
    if isinstance(value, (ModuleType, type)) or not is_of_verifiers(value):
        return
    if hasattr(value, "rubric"):
        yield from rubrics_in(value.rubric, f"{at}.rubric")
    elif hasattr(value, "rubrics"):
        for place, inner in enumerate(value.rubrics):
            yield from rubrics_in(inner, f"{at}.rubrics[{place}]")
    elif hasattr(value, "funcs"):
        yield at, value


def holder_of(verifier: Any, module: ModuleType) -> tuple[str, Any] | None:
    """`grader` in an expression stands for the verifier itself."""
    own = list(rubrics_in(getattr(verifier, "__self__", None), "grader.__self__"))
    others = (each for name, value in list(vars(module).items()) for each in rubrics_in(value, f"module.{name}"))
    return own[0] if own else next((each for each in others if verifier in each[1].funcs), None)


def objects_of(rubric: Any) -> dict[str, object]:
    return dict(getattr(rubric, "class_objects", None) or {"parser": rubric.parser})


def object_of(verifier: Any, module: ModuleType, name: str) -> object:
    holder = holder_of(verifier, module)
    return objects_of(holder[1])[name] if holder else None


def facts_of(verifier: Any, module: ModuleType) -> dict[str, object]:
    if "verifiers" not in sys.modules:
        return {}
    holder = holder_of(verifier, module)
    if not (holder or isinstance(verifier, WholeRubric) or any(map(is_of_verifiers, list(vars(module).values())))):
        return {}
    return {
        "library": "verifiers",
        "whole": isinstance(verifier, WholeRubric),
        "parser": hasattr(getattr(module, "parser", None), "parse_answer"),
        "typed": normalizer() is not None,
        **({"rubric": {"at": holder[0], "objects": list(objects_of(holder[1]))}} if holder else {}),
    }


@cache
def normalizer() -> Any:
    """Earlier releases pass dictionaries, and have none."""
    try:
        return getattr(import_module(MESSAGES), "normalize_messages", None)
    except ImportError:
        return None


def typed(messages: object) -> object:
    return normalizer()(messages)


def whole(found: Any) -> WholeRubric | None:
    return WholeRubric(getattr(found, "rubric", found)) if any(rubrics_in(found, "")) else None


class WholeRubric(logging.Handler):
    """The Rubric scores as it does in training. It logs a function's error and goes on with 0, so its log is read."""

    def __init__(self, rubric: Any) -> None:
        super().__init__(logging.ERROR)
        self.rubric = rubric
        self.errors: list[str] = []
        for _, each in rubrics_in(rubric, ""):
            each.logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.errors.append(record.getMessage())

    async def __call__(self, state: Any) -> object:
        self.errors.clear()
        await self.rubric.score_group([state])
        if self.errors and not state["reward"]:
            raise RuntimeError(self.errors[0])
        return state["reward"]
