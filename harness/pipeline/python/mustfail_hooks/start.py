"""Importing this puts the hooks in the way of every means by which Python runs a file."""

from __future__ import annotations

import ast
import builtins
import importlib.machinery
import importlib.util
import os
import sys
from contextlib import suppress
from types import CodeType
from typing import Any

from . import children, sockets
from .calls import hooked, report_unawaited
from .harness import SETTINGS, Message, ask, refuse
from .overrides import guarding
from .rewrite import CLASS_DECORATOR, DECORATOR, copies, rewrite
from .work import report_work

HOOKS: list[Message] = [hook for hook in SETTINGS["hooks"] if hook["language"] == "python"]
SINKS = [hook for hook in HOOKS if hook["blocked"]]
FOLDER = os.path.dirname(os.path.dirname(__file__))

plain_compile = builtins.compile
plain_get_code = importlib.machinery.SourceFileLoader.get_code


def hooks_in(file: object) -> list[Message]:
    if not isinstance(file, (str, bytes, os.PathLike)):
        return []
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return []
    return [hook for hook in HOOKS if os.path.samestat(status, STATUS[hook["file"]])]


def read(file: str) -> bytes:
    with open(file, "rb") as stream:
        return stream.read()


def compile_hooked(source: Any, filename: Any, mode: str, flags: int = 0, *rest: Any, **named: Any) -> Any:
    """Takes the place of `compile`, through which imports, `runpy` and test runners all go."""
    hooks = hooks_in(filename) if mode == "exec" and not flags & ast.PyCF_ONLY_AST else []
    if hooks:
        source = rewrite(source if isinstance(source, ast.Module) else ast.parse(source, filename), hooks)
    elif not rest and not named.get("dont_inherit"):
        # `compile` inherits its caller's `__future__` imports, and its caller would now be this file.
        flags |= sys._getframe(1).f_code.co_flags & annotations.compiler_flag
    named.pop("dont_inherit", None)
    return plain_compile(source, filename, mode, flags, True, *rest[1:], **named)


def get_code(self: importlib.machinery.SourceFileLoader, fullname: str) -> CodeType | None:
    """A hooked file is never taken from `__pycache__`, and never put there."""
    file = self.get_filename(fullname)
    if not hooks_in(file):
        return plain_get_code(self, fullname)
    code: CodeType = compile_hooked(read(file), file, "exec", dont_inherit=True)
    return code


def run_main(file: str) -> None:
    """Python compiles the main script where no hook reaches, so this runs it first and ends the process."""
    main = sys.modules["__main__"]
    main.__file__ = file
    main.__loader__ = importlib.machinery.SourceFileLoader("__main__", file)
    exec(compile_hooked(read(file), file, "exec", dont_inherit=True), vars(main))
    sys.exit()


def check_exec(code: CodeType) -> None:
    """The last defence: no module runs that holds the sink unhooked, such as an installed copy of its file."""
    if code.co_name != "<module>":
        return
    name = os.path.basename(code.co_filename)
    for sink in SINKS:
        suspect = name.startswith("<") or name == os.path.basename(sink["file"])
        if suspect and copies(code, sink):
            refuse(sink, "copy", file=code.co_filename)


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in WATCHED:
        return
    if event == "exec":
        check_exec(args[0])
    elif event in sockets.EVENTS:
        sockets.check(*args)
    elif event != "cpython.run_file":
        children.check(event, args)
    elif hooks_in(args[0]):
        run_main(args[0])


def import_own_sitecustomize() -> None:
    """Runs the `sitecustomize` that ours hides, if the user or their system has one."""
    sys.path[:] = [entry for entry in sys.path if os.path.normpath(entry) != FOLDER]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


STATUS = {hook["file"]: os.stat(hook["file"]) for hook in HOOKS}
WATCHED = {"exec", "cpython.run_file", *children.EVENTS, *sockets.EVENTS}

# A wrong name stops the program before its first line, however late it imports the file.
for each in HOOKS:
    # A launcher's older Python may not know the file's syntax. Then it cannot run the file either.
    with suppress(SyntaxError):
        rewrite(ast.parse(read(each["file"])), [each])
    if any(each in hooks_in(getattr(module, "__file__", None)) for module in list(sys.modules.values())):
        refuse(each, "loaded")

if HOOKS:
    setattr(builtins, DECORATOR, hooked)
    setattr(builtins, CLASS_DECORATOR, guarding)
    report_unawaited()
    builtins.compile = compile_hooked
    importlib.machinery.SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]
children.keep_environment()
sockets.lead_to_boundary()
sys.addaudithook(audit)
if "service" in SETTINGS:
    report_work()
ask({"type": "started"})
