"""A subclass's own version of the sink has no hook, so it is stopped when it is called."""

from __future__ import annotations

import functools
from typing import Any

from .harness import SETTINGS, refuse

HOOKS = {hook["role"]: hook for hook in SETTINGS["hooks"]}
METHOD = HOOKS["sink"]["name"].split(".")[-1]
VERIFIER = HOOKS["verifier"]["name"].split(".")[-1]


def guard_subclasses(base: Any) -> Any:
    """Decorates the class in which the sink is written."""
    if not isinstance(base, type):
        return base
    own = vars(base).get("__init_subclass__")

    def on_subclass(subclass: type, /, **options: Any) -> None:
        (own.__get__(None, subclass) if own else super(base, subclass).__init_subclass__)(**options)  # type: ignore[arg-type]
        for owner in subclass.__mro__[: subclass.__mro__.index(base)]:
            method = vars(owner).get(METHOD)
            if method is not None and not checks_and_passes_on(method):
                type.__setattr__(subclass, METHOD, stopped(method, owner))
                return

    type.__setattr__(base, "__init_subclass__", classmethod(on_subclass))
    return base


def checks_and_passes_on(method: Any) -> bool:
    """Such an override is the part of the pipeline that is under test, so it must run."""
    import inspect

    code = getattr(inspect.unwrap(getattr(method, "__func__", method)), "__code__", None)
    return code is not None and {"super", METHOD, VERIFIER} <= {*code.co_names, *code.co_freevars}


def stopped(method: Any, owner: type) -> Any:
    # Frameworks read a tool's signature from its method.
    @functools.wraps(getattr(method, "__func__", method))
    def stop(*args: Any, **kwargs: Any) -> None:
        refuse(HOOKS["sink"], "override", by=owner.__name__)

    return stop
