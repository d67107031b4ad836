"""What a hooked function does when it is called."""

from __future__ import annotations

import functools
import re
import time
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from .answers import answering
from .errors import crash, is_refusal, time_out
from .harness import SETTINGS, Message, ask, refuse
from .values import Record, paths_in, plain, read, with_part

Function = Callable[..., Any]

# A callback is known by its name, since any other function that a sink is given could be the one that really sends.
CALLBACK = re.compile(r"_?(callback|cb|done|then|(on|after)_?(success|sen[dt]|done|completed?|delivered)|success_\w+)")

# A verifier that calls itself on parts of the artifact is reported once.
within: ContextVar[tuple[str, ...]] = ContextVar("within", default=())


def hooked(name: str, is_method: bool) -> Callable[[Function], Function]:
    import inspect

    hook = next(each for each in SETTINGS["hooks"] if each["id"] == name)

    def decorate(function: Function) -> Function:
        if hook["answers"]:
            return answering(hook, function, is_method)

        def begin(args: Any, kwargs: Any, dropped: bool = False) -> Call:
            return Call(hook, function, inspect.signature(function).bind(*args, **kwargs), is_method, dropped)

        def sync(*args: Any, **kwargs: Any) -> Any:
            if name in within.get():
                return function(*args, **kwargs)
            call = begin(args, kwargs)
            time.sleep(call.seconds)
            with call:
                value = call.make()
            if inspect.isawaitable(value):
                return finish(call, value)
            value = call.returned(value)
            call.call_back(value)
            return value

        async def finish(call: Call, pending: Any) -> Any:
            with call:
                value = await pending
            return call.returned(value)

        async def coroutine(*args: Any, **kwargs: Any) -> Any:
            if name in within.get():
                return await function(*args, **kwargs)
            call = begin(args, kwargs)
            if call.seconds:
                await __import__("asyncio").sleep(call.seconds)
            with call:
                value = call.make()
            if inspect.isawaitable(value):
                return await finish(call, value)
            value = call.returned(value)
            for pending in filter(inspect.isawaitable, call.call_back(value)):
                await pending
            return value

        return functools.wraps(function)(coroutine if inspect.iscoroutinefunction(function) else sync)

    return decorate


def report_unawaited() -> None:
    """A coroutine that nobody awaits never starts, so its call shows only when Python warns of it."""
    warn = warnings._warn_unawaited_coroutine  # type: ignore[attr-defined]

    def on_unawaited(coroutine: Any) -> None:
        frame = coroutine.cr_frame
        if frame.f_globals is globals() and frame.f_locals.get("name") == "verifier":
            frame.f_locals["begin"](frame.f_locals["args"], frame.f_locals["kwargs"], dropped=True)
        warn(coroutine)

    warnings._warn_unawaited_coroutine = on_unawaited  # type: ignore[attr-defined]


class Call:
    """One call, as mustfail orders it. As a context manager, it reports what is raised."""

    def __init__(self, hook: Message, function: Function, bound: Any, is_method: bool, dropped: bool) -> None:
        self.hook, self.function, self.bound = hook, function, bound
        self.paths = paths_in(bound, hook["reads"], is_method)
        readings = [read(bound.arguments, path) for path in self.paths]
        self.order = ask({"type": "call", "hook": hook["id"], "readings": readings, "dropped": dropped})
        self.seconds: float = self.order.get("seconds", 0)

    def make(self) -> Any:
        if self.hook["blocked"]:
            return Record.of(self.hook.get("returns"))
        if self.order.get("fault") == "silent":
            return None
        if self.order.get("fault") == "crashes":
            raise crash(self.hook, self.order.get("error"), self.function.__globals__)
        if self.order.get("fault") == "times_out":
            raise time_out()
        for path, part in zip(self.paths, self.order.get("artifacts", [])):
            self.bound.arguments = self.replaced(self.bound.arguments, path, part)
        return self.function(*self.bound.args, **self.bound.kwargs)

    def returned(self, value: Any) -> Any:
        answer = ask({"type": "result", "id": self.order["id"], "value": plain(value)})
        return self.replaced(value, [], answer["value"]) if "value" in answer else value

    def call_back(self, result: Any) -> list[Any]:
        """Does what a sink does after sending. A callback gets the result if it takes an argument."""
        import inspect

        given = {**self.bound.arguments, **self.bound.kwargs} if self.hook["blocked"] else {}
        callbacks = [each for name, each in given.items() if CALLBACK.fullmatch(name) and callable(each)]

        def takes_result(callback: Function) -> bool:
            try:
                inspect.signature(callback).bind()
            except (TypeError, ValueError):
                return True
            return False

        return [each(result) if takes_result(each) else each() for each in callbacks]

    def replaced(self, whole: Any, path: list[Any], part: Any) -> Any:
        try:
            return with_part(whole, path, part)
        except Exception as error:
            refuse(self.hook, "immutable", error=repr(error))

    def __enter__(self) -> None:
        self.token = within.set((*within.get(), self.hook["id"]))

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        within.reset(self.token)
        if error is not None:
            said = f"{type(error).__name__}: {error}"
            ask({"type": "result", "id": self.order["id"], "error": said, "refused": is_refusal(error)})
