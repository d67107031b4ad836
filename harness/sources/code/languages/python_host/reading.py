"""What can be known of a program without running it. Every place is an offset as JavaScript counts it."""

from __future__ import annotations

import ast
import warnings
from itertools import accumulate
from typing import Any, Union

from .changes import changes_of
from .values import encoded

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError, OverflowError)

warnings.simplefilter("ignore")


class Text:
    """The parser counts lines and bytes."""

    def __init__(self, source: str) -> None:
        self.lines = source.encode().splitlines(keepends=True)
        self.units = source.encode("utf-16-le")
        self.starts = [0, *accumulate(self.length(line) for line in self.lines)]

    @staticmethod
    def length(line: bytes) -> int:
        return len(line.decode().encode("utf-16-le")) // 2

    def span(self, node: Any) -> tuple[int, int]:
        first, last = node.lineno - 1, node.end_lineno - 1
        return (
            self.starts[first] + self.length(self.lines[first][: node.col_offset]),
            self.starts[last] + self.length(self.lines[last][: node.end_col_offset]),
        )

    def between(self, start: int, end: int) -> str:
        return self.units[2 * start : 2 * end].decode("utf-16-le")

    def indentation(self, line: int) -> str:
        text = self.lines[line - 1].decode()
        return text[: len(text) - len(text.lstrip())]


def read(source: str) -> dict[str, object]:
    try:
        # Only the compiler refuses a `return` that has no function around it.
        compile(source, "the reference", "exec", dont_inherit=True)
        tree, text = ast.parse(source), Text(source)
        return {
            "functions": [described(function, owner, text) for owner, function in functions_in(tree)],
            "changes": list(changes_of(tree, text)),
            "constants": [encoded(each) for each in constants_in(tree)],
        }
    except UNREADABLE as error:
        return {"unread": f"{type(error).__name__}: {error}"}


def functions_in(tree: ast.Module) -> list[tuple[str | None, Function]]:
    return [
        (top.name if isinstance(top, ast.ClassDef) else None, node)
        for top in tree.body
        for node in (top.body if isinstance(top, ast.ClassDef) else [top])
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
    ]


def described(function: Function, owner: str | None, text: Text) -> dict[str, object]:
    first = function.body[1 if ast.get_docstring(function) is not None and len(function.body) > 1 else 0]
    line = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
    begins_line = len(text.indentation(first.lineno)) == first.col_offset
    arguments = function.args
    names = [each.arg for each in [*arguments.posonlyargs, *arguments.args]]
    return {
        "name": function.name,
        "owner": owner,
        "parameters": [
            *(names[1:] if owner and names[:1] in (["self"], ["cls"]) else names),
            *([f"*{arguments.vararg.arg}"] if arguments.vararg else []),
        ],
        "start": text.starts[line - 1] if begins_line else text.span(first)[0],
        "end": text.span(function)[1],
        "indent": text.indentation(line) if begins_line else text.indentation(function.lineno) + "    ",
    }


def constants_in(tree: ast.Module) -> list[object]:
    remarks = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in remarks]


class JsonWords(ast.NodeTransformer):
    """Prompts often spell these as JSON does."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        words = {"true": True, "false": False, "null": None}
        return ast.Constant(words[node.id]) if node.id in words else node


def literals(texts: list[str]) -> list[object]:
    def value_of(text: str) -> object:
        try:
            return encoded(ast.literal_eval(JsonWords().visit(ast.parse(text.strip(), mode="eval"))))
        except UNREADABLE:
            return {"type": "opaque"}

    return [value_of(text) for text in texts]
