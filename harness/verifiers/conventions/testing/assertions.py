"""Assertions for promptfoo in Python. Some are broken on purpose."""

from typing import Any


def number(output: str, context: dict[str, Any]) -> object:
    return 1.0 if output.strip() == context["vars"]["answer"] else 0.2 * output.isdigit()


def result(output: str, context: dict[str, Any]) -> object:
    return {"pass_": output.strip() == context["vars"]["answer"], "score": 0.9, "reason": ""}


def word(output: str, context: dict[str, Any]) -> object:
    return str(output.strip() == context["vars"]["answer"])
