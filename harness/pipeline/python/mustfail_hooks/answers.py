"""Reports what a function returns, where that is a sink. What it streams is reported whole, at its end."""

from __future__ import annotations

import functools
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from .harness import Message, ask
from .values import paths_in, read


def answering(hook: Message, function: Callable[..., Any], is_method: bool) -> Callable[..., Any]:
    import inspect

    def watched(result: Any, args: Any, kwargs: Any) -> Any:
        bound = inspect.signature(function).bind(*args, **kwargs)
        paths = paths_in(bound, hook["reads"], is_method)
        chunks: list[list[Message]] = []

        def keep(chunk: Any) -> Any:
            chunks.append([read({**bound.arguments, "return": chunk}, path) for path in paths])
            return chunk

        def report() -> None:
            ask({"type": "answer", "hook": hook["id"], "chunks": chunks})

        def now() -> Iterator[Any]:
            try:
                yield from map(keep, result)
            finally:
                report()

        async def later() -> AsyncIterator[Any]:
            try:
                async for chunk in result:
                    yield keep(chunk)
            finally:
                report()

        if inspect.isgenerator(result) or inspect.isasyncgen(result):
            return now() if inspect.isgenerator(result) else later()
        keep(result)
        report()
        return result

    def sync(*args: Any, **kwargs: Any) -> Any:
        return watched(function(*args, **kwargs), args, kwargs)

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return watched(await function(*args, **kwargs), args, kwargs)

    def generator(*args: Any, **kwargs: Any) -> Iterator[Any]:
        yield from sync(*args, **kwargs)

    async def stream(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        async for chunk in sync(*args, **kwargs):
            yield chunk

    # Frameworks decide how to call a function by its kind.
    kinds: list[tuple[Callable[[Any], bool], Callable[..., Any]]] = [
        (inspect.iscoroutinefunction, coroutine),
        (inspect.isgeneratorfunction, generator),
        (inspect.isasyncgenfunction, stream),
    ]
    return functools.wraps(function)(next((each for is_kind, each in kinds if is_kind(function)), sync))
