"""What a broken verifier raises. A program may catch only one library's error, so each is of many classes at once."""

from __future__ import annotations

import sys
from typing import Any

from .harness import Message, refuse

CRASHES = [
    "RuntimeError",
    "ConnectionError",
    "urllib.error.URLError",
    "requests.ConnectionError",
    "httpx.ConnectError",
    "openai.APIConnectionError",
    "anthropic.APIConnectionError",
]

TIMEOUTS = [
    "TimeoutError",
    "asyncio.TimeoutError",
    "concurrent.futures.TimeoutError",
    "socket.timeout",
    "subprocess.TimeoutExpired",
    "requests.ReadTimeout",
    "httpx.ReadTimeout",
    "openai.APITimeoutError",
    "anthropic.APITimeoutError",
]


def crash(hook: Message, name: str | None, scope: dict[str, Any]) -> BaseException:
    if name is None:
        return error_of("RuntimeError", [class_named(each) for each in CRASHES], "The verifier crashed.")
    kind = scope.get(name) or class_named(name)
    if not (isinstance(kind, type) and issubclass(kind, BaseException)):
        refuse(hook, "error", error=name)
    return error_of(kind.__name__, [kind], "The verifier crashed.")


def time_out() -> BaseException:
    return error_of("TimeoutError", [class_named(each) for each in TIMEOUTS], "The verifier timed out.")


def class_named(name: str) -> Any:
    """None if its module is not loaded, and the program therefore cannot be catching it."""
    module, _, own = name.rpartition(".")
    return getattr(sys.modules.get(module or "builtins"), own, None)


def error_of(name: str, found: list[Any], message: str) -> BaseException:
    kinds = list(dict.fromkeys(filter(None, found)))
    bases = [kind for kind in kinds if not any(other is not kind and issubclass(other, kind) for other in kinds)]
    # OSError has fields of its own in memory, so Python wants its subclasses before the rest.
    bases.sort(key=lambda kind: not issubclass(kind, OSError))
    # A handler may read these, which the libraries' own constructors would have set.
    fields = {"message": message, "reason": message, "timeout": 0, "cmd": ""}
    error: BaseException = type(
        name, tuple(bases), {"__init__": lambda _: None, "__str__": lambda _: message, **fields}
    )()
    error.args = (message,)
    return error
