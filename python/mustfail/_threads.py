"""Threads and event loops for the user's callables. Each is kept by process id, because none survives a fork."""

from __future__ import annotations

import os
import threading
from functools import cache
from queue import SimpleQueue
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Callable

MAX_IDLE = 32

_idle: dict[int, list[SimpleQueue[Callable[[], object]]]] = {}
_making_loop: dict[int, threading.Lock] = {}


def in_thread(work: Callable[[], object]) -> None:
    """Starts `work` at once. In a ThreadPoolExecutor, verifiers that hang would block the others, and the exit."""
    idle = _idle.setdefault(os.getpid(), [])

    def serve() -> None:
        while True:
            inbox.get()()
            if len(idle) >= MAX_IDLE:
                return
            idle.append(inbox)

    try:
        inbox = idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        start_daemon(serve)
    inbox.put(work)


def start_daemon(work: Callable[[], object]) -> None:
    threading.Thread(target=work, name="mustfail", daemon=True).start()


def own_loop(*, in_background: bool) -> AbstractEventLoop:
    """The same one each time, because a client that a verifier keeps is tied to the loop that first used it."""
    with _making_loop.setdefault(os.getpid(), threading.Lock()):
        return _loop_of(os.getpid(), in_background)


@cache
def _loop_of(_process: int, in_background: bool) -> AbstractEventLoop:
    import asyncio

    loop = asyncio.new_event_loop()
    if in_background:
        start_daemon(loop.run_forever)
    return loop
