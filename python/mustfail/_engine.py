"""One engine process, and the requests that are under way in it. harness/cli/bridge/channel.ts is the other end."""

from __future__ import annotations

import contextvars
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any, cast

from ._callables import Job, can_interrupt_this_thread
from ._error import MustfailError
from ._installation import command_for, environment
from ._threads import in_thread, start_daemon

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Iterator

TICK_SECONDS = 0.5
# The system closes our pipes however we end. This shell then ends an engine that is too stuck to notice.
REAPER = 'read _; kill -s KILL -- "-$0" 2>/dev/null'

_numbers = itertools.count(1)


class Request:
    """What is asked is copied at once, so that nothing which the caller does afterwards changes it."""

    def __init__(self, method: str, **params: object) -> None:
        self.id = next(_numbers)
        texts = {name: _json_of(name, value) for name, value in params.items()}
        self.message = {"id": self.id, "method": method, "params": texts}
        self.answer: Future[Any] = Future()
        self.context = contextvars.copy_context()
        self.inbox: SimpleQueue[Job | None] | None = None

    def finish(self, result: object = None, error: BaseException | None = None) -> None:
        """Only the first ending counts."""
        with suppress(InvalidStateError):
            self.answer.set_exception(error) if error else self.answer.set_result(result)


def _json_of(name: str, value: object) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=_as_dict)
    except (TypeError, ValueError, RecursionError) as error:
        raise MustfailError("input", f"The {name} must be plain JSON. {str(error).rstrip('.')}.") from None


def _as_dict(value: object) -> dict[object, object]:
    if isinstance(value, Mapping):
        return dict(value)
    mend = "Give its model_dump(mode='json')" if hasattr(value, "model_dump") else "Convert it"
    raise TypeError(f"It holds a {type(value).__name__}. {mend}")


class Engine:
    """It serves until it is ended, dies, or has been silent for `patience` seconds. It is never started again."""

    def __init__(self, callables: Mapping[str, object], *, patience: float, cwd: str | None = None) -> None:
        # The newest health of its gate, and the event loop of whoever last used that.
        self.health: dict[str, Any] | None = None
        self.loop: AbstractEventLoop | None = None
        self._callables = callables
        self._requests: dict[int, Request] = {}
        self._jobs: dict[int, Job] = {}
        # A signal handler or the garbage collector may end it on a thread that holds these already.
        self._writing, self._ending = threading.RLock(), threading.RLock()
        self._ended = threading.Event()
        self._cause: MustfailError | None = None
        self._silent_ticks = 0
        self._owner = os.getpid()
        with _starting:
            self._process = _start(command_for("harness/cli/bridge/main.js"), cwd=cwd, stdout=subprocess.PIPE)
            self._children = [self._process]
            if os.path.exists("/bin/sh"):
                self._children.append(_start(["/bin/sh", "-c", REAPER, str(self._process.pid)], subprocess.DEVNULL))
            _engines.add(self)
        start_daemon(self._read)
        start_daemon(partial(self._watch, patience))

    @property
    def alive(self) -> bool:
        return self._cause is None

    def post(self, request: Request) -> None:
        self._requests[request.id] = request
        self._send(request.message)
        if self._cause:
            request.finish(error=MustfailError(self._cause.code, self._cause.message))
        request.answer.add_done_callback(lambda _: self._abandon(request))

    def ask(self, request: Request, *, inline: bool = False, own_thread: bool = False) -> Any:
        """With `inline`, the main thread makes the calls that its own request needs, as a verifier's process does."""
        if inline and can_interrupt_this_thread():
            inbox = request.inbox = SimpleQueue()
            request.answer.add_done_callback(lambda _: inbox.put(None))
        try:
            self.post(request)
            if request.inbox:
                Job.on_main_thread(iter(request.inbox.get, None), lambda job: self._run(job, request, own_thread))
            return request.answer.result()
        finally:
            request.answer.cancel()

    def _abandon(self, request: Request) -> None:
        if self._requests.pop(request.id, None) and self.alive:
            in_thread(partial(self._send, {"abort": request.id}))

    def _send(self, message: Mapping[str, object]) -> None:
        line = memoryview(f"{json.dumps(message)}\n".encode())
        try:
            with self._writing:
                while line:
                    line = line[cast("IO[bytes]", self._process.stdin).write(line) :]
        except (OSError, ValueError):
            self.end()
        except BaseException:
            # Ctrl-C may have left half a line in the pipe.
            self.end(MustfailError("interrupted", "The engine was interrupted."))
            raise

    def _read(self) -> None:
        """This thread never writes, so the two processes cannot each wait for the other to read."""
        try:
            with cast("IO[bytes]", self._process.stdout) as pipe:
                for line in _lines_of(pipe):
                    self._silent_ticks = 0
                    self._receive(json.loads(line))
        finally:
            self.end()

    def _receive(self, message: dict[str, Any]) -> None:
        self.health = message.get("health", self.health)
        if "job" in message:
            job = self._jobs[message["job"]] = Job(message, self._send)
            request = self._requests.get(message.get("request", 0))
            if request and request.inbox:
                request.inbox.put(job)
            else:
                context = request.context.copy() if request else contextvars.Context()
                in_thread(partial(context.run, self._run, job, request))
        elif "stop" in message:
            in_thread(partial(self._stop, message["stop"]))
        elif "id" in message and (request := self._requests.pop(message["id"], None)):
            error = message.get("error")
            request.finish(message.get("result"), error and MustfailError(error["code"], error["message"]))

    def _run(self, job: Job, request: Request | None, own_thread: bool = False) -> None:
        number = job.message["job"]
        try:
            job.run(self._callables[job.message["option"]], self.loop, own_thread=own_thread)
        except BaseException as error:
            if request:
                request.finish(error=error)
            self._send({"job": number, "raised": type(error).__name__})
        finally:
            self._jobs.pop(number, None)

    def _stop(self, number: int) -> None:
        if job := self._jobs.pop(number, None):
            job.stop()
        self._send({"stopped": number})

    def _watch(self, patience: float) -> None:
        # Ticks are counted, and not seconds, so that a pause of this process is not held against the engine.
        while not self._ended.wait(TICK_SECONDS):
            self._silent_ticks += 1
            if self._silent_ticks * TICK_SECONDS > patience:
                self.end(MustfailError("environment", f"The engine hung for {patience:g} s and was ended. Try again."))

    def end(self, cause: MustfailError | None = None) -> None:
        """Ends the process, and every request in it with `cause`."""
        if self._owner != os.getpid():
            return
        with self._ending:
            if self._cause:
                return
            self._cause = cause or MustfailError("environment", "The engine's process ended unexpectedly. Try again.")
            for child in reversed(self._children):
                _kill(child)
        self._ended.set()
        with self._writing:
            for child in self._children:
                cast("IO[bytes]", child.stdin).close()
        for request in list(self._requests.values()):
            request.finish(error=MustfailError(self._cause.code, self._cause.message))
        for job in list(self._jobs.values()):
            with suppress(RuntimeError):
                # No thread can be started while Python exits.
                in_thread(job.stop)

    def disown(self) -> None:
        """A forked child lets go of its parent's engine, which would otherwise live as long as either of them."""
        for child in self._children:
            child.returncode = 0
            for pipe in filter(None, [child.stdin, child.stdout]):
                pipe.close()


def _start(command: list[str], stdout: int, cwd: str | None = None) -> subprocess.Popen[bytes]:
    """In a session of its own, so that a server can still finish its requests after Ctrl-C."""
    try:
        return subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=stdout,
            cwd=cwd,
            env=environment(),
            start_new_session=True,
        )
    except OSError as error:
        raise MustfailError("environment", f"The engine could not start: {error}.") from error


def _kill(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            # `node` may be a version manager's stand-in, which runs the real one as its child.
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _lines_of(pipe: IO[bytes]) -> Iterator[bytes]:
    """A buffered reader holds a lock while it waits, which a forked child could never get."""
    parts: list[bytes] = []
    while chunk := pipe.read(65536):
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield b"".join([*parts, end])
            parts = []
        parts.append(rest)


def _after_fork() -> None:
    _starting.release()
    for engine in _engines:
        engine.disown()
    _engines.clear()


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()
# A fork waits for an engine that is starting, since the child could not close pipes that it does not know of yet.
_starting = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_after_fork)
