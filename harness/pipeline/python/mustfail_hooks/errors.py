"""What a broken verifier raises. A program may catch only one library's error, so each is of many classes at once."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .harness import Message, refuse

# Libraries give these errors much the same names, so they are looked for among all the classes that are loaded.
CRASHES = re.compile(r"URLError|(API|Client|Endpoint)?Connect(ion)?Error")
TIMEOUTS = re.compile(r"(API|Read|Server)?[Tt]imeout(Error|Expired)?|DeadlineExceeded")


def crash(hook: Message, name: str | None, scope: dict[str, Any]) -> BaseException:
    if name is None:
        return error_of(RuntimeError, classes_like(CRASHES), "The verifier crashed.")
    module, _, own = name.rpartition(".")
    kind = scope.get(name) or getattr(sys.modules.get(module or "builtins"), own, None)
    if not (isinstance(kind, type) and issubclass(kind, BaseException)):
        refuse(hook, "error", error=name)
    return error_of(kind, [], "The verifier crashed.")


def time_out() -> BaseException:
    return error_of(TimeoutError, classes_like(TIMEOUTS), "The verifier timed out.")


def classes_like(pattern: re.Pattern[str]) -> list[type]:
    def below(kind: type) -> Iterator[type]:
        subclasses: list[type] = type.__subclasses__(kind)
        for subclass in subclasses:
            yield subclass
            yield from below(subclass)

    found = dict.fromkeys(kind for kind in below(Exception) if pattern.fullmatch(kind.__name__))
    return [kind for kind in found if kind.__module__ != __name__]


def error_of(first: type, others: list[type], message: str) -> BaseException:
    # A handler may read these, which the libraries' own constructors would have set.
    fields = {"message": message, "reason": message, "timeout": 0, "cmd": "", "args": (message,)}

    def made_of(kinds: list[type]) -> BaseException:
        bases = [kind for kind in kinds if not any(other is not kind and issubclass(other, kind) for other in kinds)]
        # OSError has fields of its own in memory, so Python wants its subclasses before the rest.
        bases.sort(key=lambda kind: not issubclass(kind, OSError))
        members = {"__init__": lambda _: None, "__str__": lambda _: message, "__module__": __name__, **fields}
        error: BaseException = type(first.__name__, tuple(bases), members)()
        return error

    kinds = [first]
    for kind in others:
        # Not all classes can be combined.
        with suppress(TypeError):
            made_of([*kinds, kind])
            kinds.append(kind)
    return made_of(kinds)


def is_refusal(error: BaseException) -> bool:
    """An error that the project's own code raises, such as Pydantic AI's ModelRetry, is its way to say no."""
    import opcode

    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None:
        return False
    code = last.tb_frame.f_code
    is_own = "-packages" not in code.co_filename and not code.co_filename.startswith(os.path.dirname(os.__file__))
    return is_own and opcode.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
