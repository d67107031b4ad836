"""Sorts keyword options into what goes to the engine as JSON, and what it must call back. It knows none by name."""

from __future__ import annotations

import os
from collections.abc import Mapping

from ._callables import Verifier


class Options:
    def __init__(self, given: Mapping[str, object]) -> None:
        self.callables: dict[str, object] = {}
        self.plain: dict[str, object] = {}
        self.introductions: dict[str, object] = {}
        for name, value in given.items():
            if not callable(value):
                if value is not None:
                    self.plain[name] = plain(value)
            elif name.startswith("on_"):
                self.callables[name], self.introductions[name] = value, None
            else:
                verifier = Verifier(value, name)
                self.callables[name], self.introductions[name] = verifier, verifier.introduction

    @property
    def one_at_a_time(self) -> bool:
        return self.plain.get("concurrency", 1) == 1


def plain(value: object) -> object:
    """A path becomes text, and so does a key that was read as bytes."""
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(item) for item in value]
    return value
