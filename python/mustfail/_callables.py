"""Calls the user's own callables when the engine asks for that, and stops a call whose time is up."""

from __future__ import annotations

import inspect
import signal
import sys
import threading
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ._error import MustfailError
from ._installation import ENGINE
from ._results import Record
from ._threads import own_loop

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Awaitable, Callable, Iterable
    from concurrent.futures import Future

# The code that calls a verifier for `--verifier FILE.py#name` calls these too.
sys.modules["mustfail._host"] = ModuleType("mustfail._host")
sys.modules["mustfail._host"].__path__ = [str(ENGINE / "harness/verifiers/python")]
calling, loading = import_module("mustfail._host.calling"), import_module("mustfail._host.loading")


class Verifier:
    def __init__(self, given: object, option: str) -> None:
        try:
            self.function = calling.made_from(given, option)
        except loading.LoadError as error:
            raise MustfailError("input", str(error)) from error
        written = _written_as(given)
        self.module = inspect.getmodule(written) or sys.modules["__main__"]
        file = getattr(self.module, "__file__", None)
        self.introduction = {
            "signature": {
                **_place_of(given, self.module),
                "made": self.function is not given,
                **calling.signature_of(self.function, self.module),
            },
            "file": file,
            "source": _source_of(written),
        }


def _written_as(given: Any) -> Any:
    """The function or class in the user's code that a callable comes from."""
    if isinstance(given, partial):
        return _written_as(given.func)
    return inspect.unwrap(given) if inspect.isroutine(given) or inspect.isclass(given) else type(given)


def _source_of(written: Any) -> str:
    try:
        return inspect.getsource(written)
    except (OSError, TypeError):
        # What was typed at a prompt has no source, but its texts may still show the form of an answer.
        return repr(getattr(getattr(written, "__code__", None), "co_consts", ""))


def _place_of(given: object, module: ModuleType) -> dict[str, str]:
    """How the code that reproduces a finding reaches it. A closure has no name, so its owner gives it one."""
    name = getattr(given, "__qualname__", "")
    found: object = module
    for part in name.split("."):
        found = getattr(found, part, None)
    if found is not given:
        return {"folder": ".", "module": "__main__", "name": "verifier"}
    file = getattr(module, "__file__", None)
    if file is None:
        return {"folder": ".", "module": module.__name__, "name": name}
    folder, parts = loading.place_of(file)
    return {"folder": str(folder), "module": ".".join(parts), "name": name}


class CallTimedOut(BaseException):
    """Raised inside a verifier on the main thread. `except Exception` does not catch it."""


class Job:
    """The calls that one message of the engine asks for."""

    def __init__(self, message: dict[str, Any], send: Callable[[dict[str, object]], None]) -> None:
        self.message = message
        self._send = send
        self._stopped = False
        self._awaited: Future[Callable[[], object]] | None = None
        self._interruption: KeyboardInterrupt | None = None
        self._in_user_code = False
        # It is held while the job runs on the main thread, which is free again only when the job has really ended.
        self._on_main_thread = threading.Lock()

    def run(self, called: object, loop: AbstractEventLoop | None, *, own_thread: bool = False) -> None:
        """A coroutine runs on `loop`, or with none on one of ours: on this thread, if it is to be its `own_thread`."""
        wait = partial(self._wait, loop, own_thread)
        if not isinstance(called, Verifier):
            self._listen(called, wait)
            return
        for call in calling.calls_of(self.message, called.function, called.module):
            outcome = None if self._stopped else calling.outcome_of(partial(self._call, call, wait))
            if self._interruption:
                raise self._interruption
            if outcome is None or self._stopped:
                return
            self._send({"job": self.message["job"], **outcome})

    def _listen(self, listener: Any, wait: Callable[[Awaitable[object]], object]) -> None:
        """What a listener raises goes to whoever made the request, as it was raised."""
        try:
            self._call(partial(listener, Record.of(self.message["value"])), wait)
        except CallTimedOut:
            return
        self._send({"job": self.message["job"]})

    def _call(self, call: Callable[[], object], wait: Callable[[Awaitable[object]], object]) -> object:
        try:
            self._in_user_code = True
            self._raise_if_stopped()
            value = call()
            return wait(value) if inspect.isawaitable(value) else value
        except KeyboardInterrupt as interruption:
            # Whatever else a verifier raises is its answer, but Ctrl-C is meant for the program.
            if threading.current_thread() is threading.main_thread():
                self._interruption = interruption
            raise
        finally:
            self._in_user_code = False

    def _wait(self, loop: AbstractEventLoop | None, own_thread: bool, awaitable: Awaitable[object]) -> object:
        import asyncio

        if own_thread and asyncio._get_running_loop() is None:
            here = own_loop(in_background=False)
            task = here.create_task(_outcome_of(awaitable))
            try:
                return here.run_until_complete(task)()
            finally:
                task.cancel()
        running = loop if loop and not loop.is_closed() else own_loop(in_background=True)
        self._awaited = awaited = asyncio.run_coroutine_threadsafe(_outcome_of(awaitable), running)
        try:
            self._raise_if_stopped()
            return awaited.result()()
        finally:
            awaited.cancel()

    @staticmethod
    def on_main_thread(jobs: Iterable[Job], run: Callable[[Job], None]) -> None:
        """Runs each so that `stop` can interrupt it. A late signal is harmless, as SIGURG is ignored by default."""
        job: Job | None = None
        earlier = signal.signal(signal.SIGURG, lambda *_: job._raise_if_stopped() if job else None)
        try:
            for job in jobs:
                with job._on_main_thread:
                    run(job)
        finally:
            signal.signal(signal.SIGURG, earlier or signal.SIG_DFL)

    def _raise_if_stopped(self) -> None:
        if self._stopped and self._in_user_code:
            raise CallTimedOut

    def stop(self) -> None:
        """Returns once the caller's thread is free. A function on any other thread is left to end by itself."""
        self._stopped = True
        if self._awaited:
            self._awaited.cancel()
        # The signal is sent again and again, because a bare `except:` swallows what it raises.
        while not self._on_main_thread.acquire(timeout=0.02):
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGURG)
        self._on_main_thread.release()


async def _outcome_of(awaitable: Awaitable[object]) -> Callable[[], object]:
    """sys.exit() in a task would end its whole loop, so that is raised again in the thread that waits."""
    try:
        value = await awaitable
    except SystemExit as exit:
        return partial(sys.exit, exit.code)
    return lambda: value


def can_interrupt_this_thread() -> bool:
    return threading.current_thread() is threading.main_thread() and hasattr(signal, "pthread_kill")
