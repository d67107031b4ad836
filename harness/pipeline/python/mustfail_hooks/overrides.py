"""A subclass's own version of the sink has no hook, so it is stopped when it is called."""

from __future__ import annotations

import functools
from typing import Any

from .harness import SETTINGS, refuse

HOOKS = {hook["id"]: hook for hook in SETTINGS["hooks"]}
NAMES = {key: hook["name"].split(".")[-1] for key, hook in HOOKS.items()}


def guarding(sink: str) -> Any:
    """Decorates the class in which a sink is written."""
    return functools.partial(guard_subclasses, sink)


def guard_subclasses(sink: str, base: Any) -> Any:
    if not isinstance(base, type):
        return base
    own = vars(base).get("__init_subclass__")

    def on_subclass(subclass: type, /, **options: Any) -> None:
        (own.__get__(None, subclass) if own else super(base, subclass).__init_subclass__)(**options)  # type: ignore[arg-type]
        for owner in subclass.__mro__[: subclass.__mro__.index(base)]:
            method = vars(owner).get(NAMES[sink])
            if method is not None and not checks_and_passes_on(sink, method):
                type.__setattr__(subclass, NAMES[sink], stopped(sink, method, owner))
                return

    type.__setattr__(base, "__init_subclass__", classmethod(on_subclass))
    return base


def checks_and_passes_on(sink: str, method: Any) -> bool:
    """Such an override is the part of the pipeline that is under test, so it must run."""
    import inspect

    code = getattr(inspect.unwrap(getattr(method, "__func__", method)), "__code__", None)
    return code is not None and {"super", NAMES[sink], NAMES.get("verifier")} <= {*code.co_names, *code.co_freevars}


def stopped(sink: str, method: Any, owner: type) -> Any:
    # Frameworks read a tool's signature from its method.
    @functools.wraps(getattr(method, "__func__", method))
    def stop(*args: Any, **kwargs: Any) -> None:
        refuse(HOOKS[sink], "override", by=owner.__name__)

    return stop
