"""Calls a scorer of Inspect AI, which the user's file has imported already."""

from __future__ import annotations

import inspect
import sys
from importlib import import_module
from string import ascii_uppercase
from typing import Any

MODEL = "mockllm/model"


def is_scorer(function: Any) -> bool:
    return "inspect_ai" in sys.modules and list(inspect.signature(function).parameters)[:2] == ["state", "target"]


def needs_solver(scorer: object) -> bool:
    """choice() reads what the multiple_choice solver has parsed, and never the completion itself."""
    return getattr(getattr(scorer, "__registry_info__", None), "name", "") == "inspect_ai/choice"


async def score(
    scorer: Any, completion: str, target: object, prompt: object, row: dict[str, Any], choices: object = None
) -> object:
    models, scorers, solvers = (import_module(f"inspect_ai.{name}") for name in ("model", "scorer", "solver"))
    question = str(prompt[-1]["content"] if isinstance(prompt, list) else prompt)
    wanted = scorers.Target([str(each) for each in target] if isinstance(target, list) else str(target))
    options = [str(each) for each in choices] if isinstance(choices, list) else None
    state = solvers.TaskState(
        model=models.ModelName(MODEL),
        sample_id=1,
        epoch=1,
        input=question,
        messages=[models.ChatMessageUser(content=question)],
        target=wanted,
        choices=options or (list(ascii_uppercase) if needs_solver(scorer) else None),
        metadata={**row, **row["metadata"]} if isinstance(row.get("metadata"), dict) else row,
    )

    async def generate(state: Any, **_: object) -> Any:
        state.output = models.ModelOutput.from_content(MODEL, completion)
        state.messages.append(state.output.message)
        return state

    solver = solvers.multiple_choice(multiple_correct=len(wanted) > 1) if needs_solver(scorer) else None
    result = await scorer(await (solver(state, generate) if solver else generate(state)), wanted)
    if result is None:
        return None
    to_float = scorers.value_to_float()
    if isinstance(result.value, dict):
        return {name: None if value is None else to_float(value) for name, value in result.value.items()}
    return [to_float(value) for value in result.value] if isinstance(result.value, list) else to_float(result.value)
