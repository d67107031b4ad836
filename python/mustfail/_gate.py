from __future__ import annotations

import inspect
import os
import threading
import weakref
from collections import Counter
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from ._engine import Engine, Request
from ._error import MustfailError
from ._options import Options
from ._results import Health, Outcome, Receipt
from ._threads import in_thread

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from typing_extensions import Unpack

LEAST_PATIENCE_SECONDS = 10
DEFAULT_TIMEOUT_MS = 30_000
TOTALS = ("verifications", "delivered", "refused", "wouldRefuse")
SHUT_DOWN = "This gate has been shut down with close(). Create another."

Self = TypeVar("Self")


class GateOptions(TypedDict, total=False):
    spec: str | os.PathLike[str] | Mapping[str, object]
    verifier: Callable[..., object] | str | os.PathLike[str] | None
    verdict: str | None
    pass_at: float | None
    guards: Sequence[str] | None
    timeout_ms: int | None
    concurrency: int | None
    controls_every: Mapping[str, object] | None
    tolerate: Mapping[str, float] | None
    mode: Literal["enforce", "shadow"] | None
    private_key: str | bytes | None
    public_key: str | bytes | None
    sign_off: Mapping[str, object] | None
    seed: int | str | None
    on_event: Callable[[Any], object] | None


class Connection:
    """A gate's engine in one process, which is replaced when it has gone."""

    def __init__(self, options: Options, cwd: str, earlier: Connection | None) -> None:
        self._options, self._cwd = options, cwd
        self._opening, self._counting = threading.RLock(), threading.RLock()
        self._engine: Engine | None = None
        # What earlier engines counted, less the deliveries whose `send` raised.
        self._carried: Counter[str] = Counter()
        self._spec: str | None = earlier._spec if earlier else None
        self._health: dict[str, Any] = earlier._newest() if earlier else {}
        self.closed: bool = earlier.closed if earlier else False

    def engine(self, loop: AbstractEventLoop | None = None) -> Engine:
        with self._opening:
            if not self.closed and not (self._engine and self._engine.alive):
                self._open(loop)
            if self.closed or self._engine is None:
                raise MustfailError("interrupted", SHUT_DOWN)
            self._engine.loop = loop
            return self._engine

    def _open(self, loop: AbstractEventLoop | None) -> None:
        options, last = self._options, self._newest()
        earlier = {"spec": self._spec, "closed": last.get("state") == "closed"}
        request = Request("open", options=options.plain, callables=options.introductions, earlier=earlier)
        timeout_ms = options.plain.get("timeout_ms")
        seconds = (timeout_ms if isinstance(timeout_ms, (int, float)) else DEFAULT_TIMEOUT_MS) / 1000
        engine = Engine(options.callables, patience=max(seconds, LEAST_PATIENCE_SECONDS), cwd=self._cwd)
        engine.loop = loop
        try:
            self._spec = engine.ask(request)
        except BaseException:
            engine.end()
            raise
        with self._counting:
            if self._engine:
                self._carried.update({name: last[name] for name in TOTALS})
            self._engine = engine

    def _newest(self) -> dict[str, Any]:
        return (self._engine and self._engine.health) or self._health

    def health(self) -> Health:
        with self._counting:
            last = self._newest()
            totals = {name: self._carried[name] + (last[name] if self._engine else 0) for name in TOTALS}
        is_known = last["state"] == "closed" or (self._engine and self._engine.alive)
        state = "stopped" if self.closed else last["state"] if is_known else "starting"
        return Health.of({**last, **totals, "state": state})

    @contextmanager
    def sending(self, outcome: Outcome) -> Iterator[None]:
        try:
            yield
        except BaseException:
            with self._counting:
                self._carried.subtract({"delivered": 1, "wouldRefuse": int(bool(outcome.would_refuse))})
            raise

    def close(self) -> None:
        self.closed = True
        with self._opening:
            if self._engine:
                self._engine.end(MustfailError("interrupted", SHUT_DOWN))


class BaseGate:
    def __init__(self, **options: Unpack[GateOptions]) -> None:
        self._options, self._cwd = Options(options), os.getcwd()
        first = Connection(self._options, self._cwd, None)
        first.engine()
        # By process id: a server may make its gate and then fork, and each worker needs an engine of its own.
        self._connections = {os.getpid(): first}
        weakref.finalize(self, _close_own, self._connections)

    @property
    def _connection(self) -> Connection:
        if os.getpid() not in self._connections:
            parents = list(self._connections.values())[-1]
            self._connections.setdefault(os.getpid(), Connection(self._options, self._cwd, parents))
        return self._connections[os.getpid()]

    def health(self) -> Health:
        """What the gate has seen, with no artifact or context in it. It never waits for the engine."""
        return self._connection.health()


def _close_own(connections: dict[int, Connection]) -> None:
    if own := connections.get(os.getpid()):
        own.close()


def _verifying(artifact: object, context: Mapping[str, object] | None) -> Request:
    return Request("verify", artifact=_as_text(artifact), context=context)


def _delivering(artifact: object, context: Mapping[str, object] | None, receipt: object, send: object) -> Request:
    if not callable(send):
        raise MustfailError("usage", "deliver takes the artifact, the context, the receipt and a send function.")
    return Request("deliver", artifact=_as_text(artifact), context=context, receipt=receipt)


def _as_text(artifact: object) -> object:
    try:
        return artifact.decode() if isinstance(artifact, (bytes, bytearray)) else artifact
    except UnicodeDecodeError as error:
        raise MustfailError("input", f"The artifact must be text in UTF-8: {error}.") from None


def _decision(answer: dict[str, Any], artifact: object) -> tuple[Outcome, str | bytes]:
    """What is sent is the engine's copy, which it hashed, in the type in which the artifact was given."""
    text: str = answer.get("bytes", "")
    outcome = Outcome.of({"refusals": [], **answer["outcome"]})
    return outcome, text.encode() if isinstance(artifact, (bytes, bytearray)) else text


class Gate(BaseGate):
    """Delivers an artifact only if its verifier passed it, and showed on controls that it can fail.

    It takes the options of `createGate` in snake case. Any number of threads and forked processes may share one.
    """

    def verify(self, artifact: object, context: Mapping[str, object] | None = None) -> Receipt:
        """A `str` or `bytes` is taken as it is. Any other value is written as JSON by RFC 8785."""
        return Receipt.of(self._ask(_verifying(artifact, context)))

    def deliver(
        self,
        artifact: object,
        context: Mapping[str, object] | None,
        receipt: Mapping[str, object] | None,
        send: Callable[[Any], object],
    ) -> Outcome:
        """Calls `send` once with the very text that was hashed, or names the guards that refuse and calls nothing."""
        outcome, text = _decision(self._ask(_delivering(artifact, context, receipt, send)), artifact)
        if outcome.delivered:
            with self._connection.sending(outcome):
                if inspect.iscoroutine(unsent := send(text)):
                    unsent.close()
                    raise MustfailError("usage", "send is a coroutine, which a Gate cannot await. Use an AsyncGate.")
        return outcome

    def ready(self) -> Health:
        """Runs the first round, from the spec's examples. If that fails, the health that it gives says why."""
        self._ask(Request("ready"))
        return self.health()

    def close(self) -> None:
        """Ends the engine. Waiting and later calls raise an error with the code "interrupted"."""
        self._connection.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, request: Request) -> Any:
        # A round that others borrow may go on after the request that began it.
        inline = self._options.one_at_a_time and "controls_every" not in self._options.plain
        return self._connection.engine().ask(request, inline=inline)


class AsyncGate(BaseGate):
    """A `Gate` for asyncio. Coroutines run on the caller's loop, and a plain verifier on a thread beside it."""

    async def verify(self, artifact: object, context: Mapping[str, object] | None = None) -> Receipt:
        """As `Gate.verify`. Cancelling it cancels the verifier, and nothing counts against that."""
        return Receipt.of(await self._ask(_verifying(artifact, context)))

    async def deliver(
        self,
        artifact: object,
        context: Mapping[str, object] | None,
        receipt: Mapping[str, object] | None,
        send: Callable[[Any], object],
    ) -> Outcome:
        """As `Gate.deliver`. `send` is called on the caller's loop, and awaited if it is a coroutine."""
        outcome, text = _decision(await self._ask(_delivering(artifact, context, receipt, send)), artifact)
        if outcome.delivered:
            with self._connection.sending(outcome):
                if inspect.isawaitable(sent := send(text)):
                    await sent
        return outcome

    async def ready(self) -> Health:
        """As `Gate.ready`."""
        await self._ask(Request("ready"))
        return self.health()

    async def close(self) -> None:
        """As `Gate.close`."""
        import asyncio

        await asyncio.to_thread(self._connection.close)

    async def __aenter__(self: Self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _ask(self, request: Request) -> Any:
        import asyncio

        loop = asyncio.get_running_loop()

        def post() -> None:
            try:
                self._connection.engine(loop).post(request)
            except Exception as error:
                request.finish(error=error)

        # Starting an engine, or writing to one that hangs, must not hold up the loop.
        in_thread(post)
        return await asyncio.wrap_future(request.answer)
