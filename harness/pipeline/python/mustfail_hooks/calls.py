"""What a hooked function does when it is called."""

from __future__ import annotations

import functools
import time
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from .errors import crash, time_out
from .harness import SETTINGS, Message, ask, refuse
from .values import Record, plain, read, with_part

Function = Callable[..., Any]

# A verifier that calls itself on parts of the artifact is reported once.
within: ContextVar[tuple[str, ...]] = ContextVar("within", default=())


def hooked(role: str, is_method: bool) -> Callable[[Function], Function]:
    import inspect

    hook = next(each for each in SETTINGS["hooks"] if each["role"] == role)

    def decorate(function: Function) -> Function:
        def begin(args: Any, kwargs: Any, dropped: bool = False) -> Call:
            return Call(hook, function, inspect.signature(function).bind(*args, **kwargs), is_method, dropped)

        def sync(*args: Any, **kwargs: Any) -> Any:
            if role in within.get():
                return function(*args, **kwargs)
            call = begin(args, kwargs)
            time.sleep(call.seconds)
            with call:
                value = call.make()
            return finish(call, value) if inspect.isawaitable(value) else call.returned(value)

        async def finish(call: Call, pending: Any) -> Any:
            with call:
                value = await pending
            return call.returned(value)

        async def coroutine(*args: Any, **kwargs: Any) -> Any:
            if role in within.get():
                return await function(*args, **kwargs)
            call = begin(args, kwargs)
            if call.seconds:
                await __import__("asyncio").sleep(call.seconds)
            with call:
                value = call.make()
            return await finish(call, value) if inspect.isawaitable(value) else call.returned(value)

        return functools.wraps(function)(coroutine if inspect.iscoroutinefunction(function) else sync)

    return decorate


def report_unawaited() -> None:
    """A coroutine that nobody awaits never starts, so its call shows only when Python warns of it."""
    warn = warnings._warn_unawaited_coroutine  # type: ignore[attr-defined]

    def on_unawaited(coroutine: Any) -> None:
        frame = coroutine.cr_frame
        if frame.f_globals is globals() and frame.f_locals.get("role") == "verifier":
            frame.f_locals["begin"](frame.f_locals["args"], frame.f_locals["kwargs"], dropped=True)
        warn(coroutine)

    warnings._warn_unawaited_coroutine = on_unawaited  # type: ignore[attr-defined]


class Call:
    """One call, as mustfail orders it. As a context manager, it reports what is raised."""

    def __init__(self, hook: Message, function: Function, bound: Any, is_method: bool, dropped: bool) -> None:
        bound.apply_defaults()
        self.hook, self.function, self.bound = hook, function, bound
        self.paths = [self.path_to(path, is_method) for path in hook["reads"]]
        readings = [read(bound.arguments, path) for path in self.paths]
        self.order = ask({"type": "call", "role": hook["role"], "readings": readings, "dropped": dropped})
        self.seconds: float = self.order.get("seconds", 0)

    def path_to(self, path: list[Any], is_method: bool) -> list[Any]:
        """From the bound arguments, where `*args` and `**kwargs` are one step further in."""
        first, *rest = path
        kinds = {name: each.kind.name for name, each in self.bound.signature.parameters.items()}
        if isinstance(first, str):
            return path if first in kinds else [list(kinds)[-1], *path]
        positional = [name for name, kind in kinds.items() if kind.startswith("POSITIONAL")]
        index = first + is_method
        if index < len(positional):
            return [positional[index], *rest]
        return [list(kinds)[len(positional)], index - len(positional), *rest]

    def make(self) -> Any:
        if self.hook["blocked"]:
            return Record.of(self.hook.get("returns"))
        if self.order.get("fault") == "silent":
            return None
        if self.order.get("fault") == "crashes":
            raise crash(self.hook, self.order.get("error"), self.function.__globals__)
        if self.order.get("fault") == "times_out":
            raise time_out()
        if "artifact" in self.order:
            self.bound.arguments = self.replaced(self.bound.arguments, self.paths[0], self.order["artifact"])
        return self.function(*self.bound.args, **self.bound.kwargs)

    def returned(self, value: Any) -> Any:
        answer = ask({"type": "result", "id": self.order["id"], "value": plain(value)})
        return self.replaced(value, [], answer["value"]) if "value" in answer else value

    def replaced(self, whole: Any, path: list[Any], part: Any) -> Any:
        try:
            return with_part(whole, path, part)
        except Exception as error:
            refuse(self.hook, "immutable", error=repr(error))

    def __enter__(self) -> None:
        self.token = within.set((*within.get(), self.hook["role"]))

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        within.reset(self.token)
        if error is not None:
            ask({"type": "result", "id": self.order["id"], "error": f"{type(error).__name__}: {error}"})
