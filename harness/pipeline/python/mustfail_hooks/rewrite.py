"""Finds a hook's function in a file's syntax tree, and hooks it where it is defined."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import CodeType
from typing import Union

from .harness import Message, refuse

DECORATOR = "__mustfail__"
CLASS_DECORATOR = "__mustfail_class__"
NO_BODY = "__mustfail_never_runs_the_sink__"

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


def rewrite(tree: ast.Module, hooks: list[Message]) -> ast.Module:
    """Each function gets our decorator beneath its own, so that no alias or registry can hold the bare function."""
    found = [(hook, definition) for hook in hooks for definition in definitions(tree, hook)]
    for hook, (node, function, is_method) in found:
        check(hook, function, is_method)
        decorator = expression(f"{DECORATOR}({hook['id']!r}, {is_method})", function)
        if isinstance(function, ast.Lambda):
            assert isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value
            node.value = ast.Call(decorator, [node.value], [])
        else:
            function.decorator_list.append(decorator)
        if hook["blocked"]:
            drop_body(function)
            for scope in ast.walk(tree):
                if isinstance(scope, ast.ClassDef) and node in nodes_of(scope):
                    first = [*scope.decorator_list, scope][0]
                    scope.decorator_list.insert(0, expression(f"{CLASS_DECORATOR}({hook['id']!r})", first))
    return ast.fix_missing_locations(tree)


def expression(source: str, place: ast.AST) -> ast.expr:
    parsed = ast.parse(source, mode="eval").body
    for part in ast.walk(parsed):
        ast.copy_location(part, place)
    return parsed


def drop_body(function: Function) -> None:
    """The sink's body is never compiled, so that not even `__wrapped__` leads to it."""
    failure = ast.copy_location(ast.Name(NO_BODY, ast.Load()), function)
    if isinstance(function, ast.Lambda):
        function.body = failure
        return
    # Frameworks describe a tool by its docstring.
    docstring = function.body[:1] if ast.get_docstring(function) is not None else []
    function.body = [*docstring, ast.copy_location(ast.Expr(failure), function)]


def definitions(tree: ast.Module, hook: Message) -> list[tuple[ast.AST, Function, bool]]:
    """Every definition of the name, as in the two branches of an `if`. A name may leave out the scopes around it."""
    bindings = list(bindings_in(tree, ""))
    functions = list(dict.fromkeys(name for name, node, _ in bindings if function_of(node)))
    wanted = hook["name"]
    longer = [name for name in functions if name.endswith(f".{wanted}")]
    if len(longer) == 1 and all(name != wanted for name, _, _ in bindings):
        wanted = longer[0]
    found = []
    for name, node, in_class in bindings:
        function = function_of(node) if name == wanted else None
        if function:
            static = any(ast.unparse(each) == "staticmethod" for each in getattr(function, "decorator_list", []))
            found.append((node, function, in_class and not static))
        elif name == wanted and not (wanted in functions and wraps(node, wanted.split(".")[-1])):
            refuse(hook, "alias", line=getattr(node, "lineno", 0))
    if not found:
        refuse(hook, "name", known=longer or functions)
    return found


def bindings_in(scope: ast.AST, prefix: str) -> Iterator[tuple[str, ast.AST, bool]]:
    """Each statement that gives a name a value, with the name in full and whether it is a class's."""
    in_class = isinstance(scope, ast.ClassDef)
    for node in nodes_of(scope):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield prefix + node.name, node, in_class
            yield from bindings_in(node, f"{prefix}{node.name}.")
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from ((prefix + (alias.asname or alias.name), node, in_class) for alias in node.names)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((prefix + target.id, node, in_class) for target in targets if isinstance(target, ast.Name))


def nodes_of(scope: ast.AST) -> Iterator[ast.AST]:
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, SCOPES):
            pending.extend(list(ast.iter_child_nodes(node))[::-1])


def function_of(node: ast.AST) -> Function | None:
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return node
    value = getattr(node, "value", None)
    return value if isinstance(value, ast.Lambda) else None


def wraps(node: ast.AST, name: str) -> bool:
    """Whether this is a decorator written out, as in `send = retry(send)`."""
    value = getattr(node, "value", None)
    return isinstance(value, ast.Call) and any(
        isinstance(part, ast.Name) and part.id == name for part in ast.walk(value)
    )


def check(hook: Message, function: Function, is_method: bool) -> None:
    if not hook["answers"] and any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in nodes_of(function)):
        refuse(hook, "generator")
    given = function.args
    positional = [each.arg for each in given.posonlyargs + given.args]
    names = positional + [each.arg for each in [*given.kwonlyargs, given.vararg, given.kwarg] if each]
    if hook["takesOne"] and len(names) - is_method > 1:
        refuse(hook, "several", known=names[is_method:])
    if is_method and not isinstance(function, ast.Lambda) and is_abstract(function):
        refuse(hook, "abstract")
    for first, *_ in hook["reads"]:
        if isinstance(first, int) and not given.vararg and first >= len(positional) - is_method:
            refuse(hook, "parameter", name=first, known=names[is_method:])
        if isinstance(first, str) and not given.kwarg and first not in [*names, "return"]:
            refuse(hook, "parameter", name=first, known=names)


def is_abstract(method: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    decorators = {ast.unparse(each).split(".")[-1] for each in method.decorator_list}
    body = method.body[1:] if ast.get_docstring(method) is not None else method.body
    is_stub = all(ast.unparse(each).startswith(("...", "raise NotImplementedError")) for each in body)
    return "abstractmethod" in decorators or (is_stub and "overload" not in decorators)


def copies(code: CodeType, sink: Message) -> bool:
    """Whether the code lacks the sink's hook, and defines a function with the name and the parameters of the sink."""
    namesakes = [inner for inner in codes_in(code) if inner.co_name == sink["name"].split(".")[-1]]
    if any(NO_BODY in inner.co_names for inner in namesakes):
        return False
    return any(looks_like(inner, function) for inner in namesakes for function in functions_of(sink))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from codes_in(inner)


def functions_of(hook: Message) -> list[Function]:
    with open(hook["file"], "rb") as stream:
        return [function for _, function, _ in definitions(ast.parse(stream.read()), hook)]


def looks_like(code: CodeType, function: Function) -> bool:
    names = [each.arg for each in function.args.posonlyargs + function.args.args]
    return list(code.co_varnames[: code.co_argcount]) == names
