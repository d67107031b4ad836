"""Runs programs in forks of this process.

A program is limited by the turns of its loops and its calls, which are the same on every machine and under any load.
Processor time stops only what those do not see, such as an enormous power.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import importlib
import inspect
import json
import os
import random
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from .values import MAX_TEXT, encoded

if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType

    Tell = Callable[[object], None]

MAX_BYTES = 768 * 1024 * 1024
LOAD_SECONDS = 5
SECONDS_A_STEP = 2e-6
LEAST_SECONDS = 0.25
MAX_TRACED = 200
STEP = "_mustfail_step"
NEXT_PROGRAM = "next"


class OutOfSteps(BaseException):
    pass


class Meter:
    left = 0

    def step(self) -> bool:
        self.left -= 1
        if self.left < 0:
            raise OutOfSteps
        return True

    def allow(self, steps: int, seconds: float) -> None:
        self.left = steps
        signal.setitimer(signal.ITIMER_PROF, seconds)
        # A program that sleeps takes no processor time.
        signal.setitimer(signal.ITIMER_REAL, 10 + 10 * seconds)


def metered(source: str) -> CodeType:
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
            node.body.insert(0, ast.Expr(ast.Call(ast.Name(STEP, ast.Load()), [], [])))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.Call(ast.Name(STEP, ast.Load()), [], []))
    return compile(ast.fix_missing_locations(tree), "program", "exec", dont_inherit=True)


@cache
def usual_names() -> dict[str, object]:
    """Many graders import these for an answer, so many references leave them out."""
    names: dict[str, object] = {}
    for name in ["typing", "collections", "itertools", "functools", "heapq", "bisect", "math"]:
        names.update((key, value) for key, value in vars(importlib.import_module(name)).items() if key[0] != "_")
    for name in ["collections", "itertools", "functools", "heapq", "bisect", "math", "re", "string", "sys"]:
        names.setdefault(name, importlib.import_module(name))
    return {key: value for key, value in names.items() if not hasattr(builtins, key)}


def import_ahead(source: str) -> None:
    """Each fork would otherwise import the same libraries again."""
    usual_names()
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            for name in [node.module or ""] if isinstance(node, ast.ImportFrom) else names:
                with suppress(Exception):
                    importlib.import_module(name)


def forked(work: Callable[[Tell], None]) -> list[object]:
    """All that `work` told before it ended or was stopped."""
    import resource

    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(1, 2)
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
            with os.fdopen(writing, "w", buffering=1) as pipe:
                work(lambda told: print(json.dumps(told), file=pipe))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as lines:
        told = [json.loads(line) for line in lines if line.endswith("\n")]
    os.waitpid(child, 0)
    return told


def loaded(code: CodeType, meter: Meter, name: str = "program") -> dict[str, Any]:
    scope: dict[str, Any] = {**usual_names(), "__name__": name, STEP: meter.step}
    exec(code, scope)
    return scope


def function_in(scope: dict[str, Any], entry: dict[str, Any]) -> Any:
    return getattr(scope[entry["owner"]](), entry["name"]) if entry["owner"] else scope[entry["name"]]


def printed_by(code: CodeType, meter: Meter, text: str) -> str:
    """Real files stand behind both streams, since programs also read them by number."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(text.encode())
        given.seek(0)
        os.dup2(given.fileno(), 0)
        os.dup2(printed.fileno(), 1)
        sys.stdin = os.fdopen(0, closefd=False)
        sys.stdout = stream = os.fdopen(1, "w", closefd=False)
        atexit._clear()
        try:
            loaded(code, meter, "__main__")
        except SystemExit as end:
            if end.code:
                raise
        finally:
            for thread in set(threading.enumerate()) - {threading.current_thread()}:
                thread.join()
            atexit._run_exitfuncs()
            sys.stdout.flush()
            stream.flush()
        printed.seek(0)
        return printed.read(MAX_TEXT + 1).decode()


def run(
    programs: list[str], entry: dict[str, Any] | None, inputs: list[str], steps: list[int], seed: int, together: bool
) -> object:
    """For each program its outcomes, in order. They end early if it does not load or has to be stopped."""
    for source in programs[:1]:
        import_ahead(source)
    arguments = [compile(f"[{text}]", "input", "eval") for text in inputs] if entry else []

    def run_one(source: str, tell: Tell) -> None:
        meter = Meter()
        meter.allow(max(steps, default=0) + 10**6, LOAD_SECONDS)
        code = metered(source)
        scope = loaded(code, meter) if entry else {}
        for place, most in enumerate(steps):
            random.seed(seed)
            meter.allow(most, LEAST_SECONDS + most * SECONDS_A_STEP)
            outcome: dict[str, object] = {}
            try:
                if entry:
                    result = function_in(scope, entry)(*eval(arguments[place]))
                else:
                    result = printed_by(code, meter, inputs[place])
                outcome = {"value": encoded(result), "steps": most - meter.left}
            except (OutOfSteps, RecursionError, MemoryError):
                meter.left = -1
            except BaseException as error:
                outcome = {"raised": type(error).__name__}
            tell(outcome if meter.left >= 0 else {})

    def run_next(tell: Tell) -> None:
        for place, source in enumerate(programs[len(runs) :] if together else [programs[len(runs)]]):
            if place > 0:
                tell(NEXT_PROGRAM)
            with suppress(BaseException):
                run_one(source, tell)

    # When a program ends its fork, those after it get a new one.
    runs: list[list[object]] = []
    while len(runs) < len(programs):
        all_told = forked(run_next)
        runs.append([])
        for told in all_told:
            if told == NEXT_PROGRAM:
                runs.append([])
            else:
                runs[-1].append(told)
    return runs


def trace(program: str, entry: dict[str, Any], tests: list[str]) -> object:
    """The arguments with which the tests call the function."""
    import_ahead(program)

    def work(tell: Tell) -> None:
        meter = Meter()
        meter.allow(10**9, LOAD_SECONDS)
        random.seed(0)
        scope = loaded(compile(program, "program", "exec", dont_inherit=True), meter)
        own = function_in(scope, entry)
        signature, depth, told = inspect.signature(own), 0, 0

        def watched(*given: object, **named: object) -> object:
            nonlocal depth, told
            bound = signature.bind(*given, **named)
            if depth == 0 and not bound.kwargs:
                tell(encoded(list(bound.args)))
                told += 1
            if told >= MAX_TRACED:
                os._exit(0)
            depth += 1
            try:
                return own(*given, **named)
            finally:
                depth -= 1

        if entry["owner"]:
            setattr(scope[entry["owner"]], entry["name"], staticmethod(watched))
        scope[entry["name"]] = scope["candidate"] = watched
        run_tests(tests, scope, watched)

    return forked(work)


def run_tests(tests: list[str], scope: dict[str, Any], function: object) -> None:
    """Runs each statement alone, so that a failed import or assertion hides none of the calls after it."""
    known = set(scope)
    for test in tests:
        with suppress(SyntaxError, ValueError):
            for statement in ast.parse(test).body:
                with suppress(BaseException):
                    run_statement(statement, scope)
    for name, defined in [(name, each) for name, each in scope.items() if name not in known]:
        with suppress(BaseException):
            if inspect.isfunction(defined) and name.startswith(("check", "test")):
                defined(*[function][: defined.__code__.co_argcount])
            elif inspect.isclass(defined) and hasattr(defined, "defaultTestResult"):
                unittest = importlib.import_module("unittest")
                unittest.defaultTestLoader.loadTestsFromTestCase(defined).run(unittest.TestResult())


def run_statement(statement: ast.stmt, scope: dict[str, Any]) -> None:
    """A test under pytest's `parametrize` is called on each line of its table, whether pytest is there or not."""
    marks = [each for each in getattr(statement, "decorator_list", []) if isinstance(each, ast.Call)]
    table = next((mark for mark in marks if getattr(mark.func, "attr", "") == "parametrize"), None)
    if table is None or not isinstance(statement, ast.FunctionDef):
        exec(compile(ast.Module([statement], []), "test", "exec"), scope)
        return
    statement.decorator_list = []
    run_statement(statement, scope)
    test = scope.pop(statement.name)
    names, lines = (eval(compile(ast.Expression(each), "test", "eval"), scope) for each in table.args[:2])
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    for line in lines:
        with suppress(BaseException):
            test(**dict(zip(names, line if len(names) > 1 else [line])))
