"""Keeps the hooks in the environment of every process that the program starts."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from typing import Any

from .harness import CHANNEL, SETTINGS, ask

EVENTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn")

FIXED: dict[str, str] = {
    "MUSTFAIL_HOOKS": os.environ["MUSTFAIL_HOOKS"],
    "MUSTFAIL_CHANNEL": CHANNEL,
    "PYTHONDONTWRITEBYTECODE": "1",
    **SETTINGS["proxy"],
}


def kept(name: str, value: str) -> str:
    """The value that a variable must have in a child, given the one that the program chose."""
    if name not in SETTINGS["prefixes"]:
        return FIXED.get(name, value)
    prefix, separator = SETTINGS["prefixes"][name]
    return value if value.startswith(prefix) else str(separator.join(filter(None, [prefix, value])))


def lacking(env: Mapping[Any, Any]) -> dict[str, str]:
    given = {os.fsdecode(name): os.fsdecode(value) for name, value in env.items()}
    wanted = {name: kept(name, given.get(name, "")) for name in [*FIXED, *SETTINGS["prefixes"]]}
    return {name: value for name, value in wanted.items() if given.get(name) != value}


def keep_environment() -> None:
    """`os.environ` shows the program what it set, while the process's own environment keeps the hooks."""
    putenv, unsetenv = os.putenv, os.unsetenv

    def put(name: Any, value: Any, /) -> None:
        putenv(name, kept(os.fsdecode(name), os.fsdecode(value)))

    def unset(name: Any, /) -> None:
        value = kept(os.fsdecode(name), "")
        putenv(name, value) if value else unsetenv(name)

    os.putenv, os.unsetenv = put, unset
    # The program's own clients reach the boundary by their sockets, and a proxy would change their errors.
    for name in SETTINGS["proxy"]:
        os.environ.pop(name, None)


def check(event: str, args: tuple[Any, ...]) -> None:
    """Tells mustfail of a process before it starts. It gives no answer if that process would lose the hooks."""
    if event == "os.system":
        ask({"type": "spawn", "command": os.fsdecode(args[0]), "cwd": os.getcwd()})
        return
    words, env = [os.fsdecode(word) for word in args[1]], args[-1]
    # Of these, only Popen has not read its environment yet.
    if env is not None and event == "subprocess.Popen":
        env.update(lacking(env))
    cleared = ["env", "-i"] if env is not None and lacking(env).keys() - SETTINGS["proxy"].keys() else []
    cwd = os.path.abspath(os.fsdecode(args[2] or ".")) if event == "subprocess.Popen" else os.getcwd()
    ask({"type": "spawn", "command": shlex.join(cleared + words), "cwd": cwd})
