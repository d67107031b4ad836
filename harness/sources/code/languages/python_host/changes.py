"""The small changes that make mutants of a Python program. Each replaces a span of its text, and keeps the rest."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .reading import Text

    Change = tuple[str, tuple[int, int], str]

OPERATORS = {
    "<": ["<=", ">="],
    "<=": ["<", "=="],
    ">": [">=", "<="],
    ">=": [">", "=="],
    "==": ["!=", "<=", ">="],
    "!=": ["==", "<", ">"],
    "in": ["not in"],
    "not in": ["in"],
    "is": ["is not"],
    "is not": ["is"],
    "+": ["-"],
    "-": ["+"],
    "*": ["+", "//"],
    "/": ["//", "*"],
    "//": ["*", "%"],
    "%": ["//"],
    "**": ["*"],
    "&": ["|"],
    "|": ["&", "^"],
    "^": ["|"],
    "<<": [">>"],
    ">>": ["<<"],
    "and": ["or"],
    "or": ["and"],
    "+=": ["-=", "="],
    "-=": ["+="],
    "*=": ["+=", "="],
    "//=": ["-="],
}
PAIRS = [("min", "max"), ("any", "all"), ("floor", "ceil"), ("lower", "upper"), ("startswith", "endswith")]
OPPOSITES = {
    **dict(PAIRS),
    **{second: first for first, second in PAIRS},
    **{"round": "int", "strip": "lstrip", "find": "rfind", "index": "rindex", "isalpha": "isalnum"},
}
# These give something of the same sort as they are given, so the code may still run without them.
FUNCTIONS_LEFT_OUT = {"abs", "sorted", "reversed", "set", "round", "int", "min", "max"}
METHODS_LEFT_OUT = {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "replace", "copy"}


def changes_of(tree: ast.Module, text: Text) -> Iterator[dict[str, object]]:
    # Before Python 3.12 the places inside an f-string are wrong. Annotations and remarks do nothing.
    idle = [
        part
        for node in ast.walk(tree)
        for part in [getattr(node, "annotation", None), getattr(node, "returns", None), node]
        if part and (part is not node or isinstance(node, (ast.JoinedStr, ast.Raise, ast.Assert)) or is_remark(node))
    ]
    skipped = {id(node) for part in idle for node in ast.walk(part)}
    for node in ast.walk(tree):
        for make in () if id(node) in skipped else (operators, conditions, constants, calls, steps):
            for kind, (start, end), replacement in make(node, text):
                yield {"kind": kind, "start": start, "end": end, "text": replacement}


def is_remark(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def source_of(node: ast.AST, text: Text) -> str:
    source = text.between(*text.span(node))
    is_whole = isinstance(
        node, (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp)
    )
    return source if is_whole else f"({source})"


def operators(node: ast.AST, text: Text) -> Iterator[Change]:
    operands: list[ast.expr] = []
    if isinstance(node, ast.Compare):
        operands = [node.left, *node.comparators]
    elif isinstance(node, ast.BoolOp):
        operands = node.values
    elif isinstance(node, ast.BinOp):
        operands = [node.left, node.right]
    elif isinstance(node, ast.AugAssign):
        operands = [node.target, node.value]
    elif isinstance(node, ast.UnaryOp):
        yield "operator", text.span(node), source_of(node.operand, text)
    for left, right in zip(operands, operands[1:]):
        start = text.span(left)[1]
        found = re.fullmatch(r"[\s)\\]*(.+?)[\s(\\]*", text.between(start, text.span(right)[0]))
        if found:
            for other in OPERATORS.get(found[1], []):
                yield "operator", (start + found.start(1), start + found.end(1)), other


def conditions(node: ast.AST, text: Text) -> Iterator[Change]:
    tests = [node.test] if isinstance(node, (ast.If, ast.IfExp)) else getattr(node, "ifs", [])
    if isinstance(node, ast.Return) and isinstance(node.value, (ast.Compare, ast.BoolOp)):
        tests = [node.value]
    for test in tests:
        for fixed in ("True", "False"):
            yield "condition", text.span(test), fixed
    if isinstance(node, ast.BoolOp):
        word = " and " if isinstance(node.op, ast.And) else " or "
        for left_out in node.values:
            rest = [source_of(each, text) for each in node.values if each is not left_out]
            yield "condition", text.span(node), word.join(rest)


def constants(node: ast.AST, text: Text) -> Iterator[Change]:
    if isinstance(node, ast.Constant):
        value, others = node.value, list[object]()
        if isinstance(value, bool):
            others = [not value]
        elif isinstance(value, (int, float)):
            others = [value + 1, value - 1]
        elif isinstance(value, str) and value:
            others = [value[:-1], value[1:]]
        for other in others:
            yield "constant", text.span(node), repr(other)
    elif isinstance(node, (ast.List, ast.Set, ast.Tuple)) and len(node.elts) > 2:
        yield "constant", (text.span(node.elts[-2])[1], text.span(node.elts[-1])[1]), ""


def calls(node: ast.AST, text: Text) -> Iterator[Change]:
    if not isinstance(node, ast.Call):
        return
    name, end = getattr(node.func, "id", getattr(node.func, "attr", "")), text.span(node.func)[1]
    if name in OPPOSITES:
        yield "call", (end - len(name), end), OPPOSITES[name]
    if isinstance(node.func, ast.Attribute) and name in METHODS_LEFT_OUT:
        yield "call", text.span(node), source_of(node.func.value, text)
    elif isinstance(node.func, ast.Name) and name in FUNCTIONS_LEFT_OUT and node.args:
        picks = name in ("min", "max")
        for kept in node.args if picks else node.args[:1]:
            yield "call", text.span(node), source_of(kept, text) + ("[0]" if picks and len(node.args) == 1 else "")


def steps(node: ast.AST, text: Text) -> Iterator[Change]:
    if isinstance(node, (ast.For, ast.comprehension)):
        for cut in ("[1:]", "[:-1]"):
            yield "loop", text.span(node.iter), f"list({source_of(node.iter, text)}){cut}"
    elif isinstance(node, (ast.Break, ast.Continue)):
        yield "loop", text.span(node), "continue" if isinstance(node, ast.Break) else "break"
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice) and isinstance(node.ctx, ast.Load):
        yield "call", text.span(node), source_of(node.value, text)
    if isinstance(node, (ast.Expr, ast.AugAssign, ast.Assign, ast.Continue)):
        yield "statement", text.span(node), "pass"
