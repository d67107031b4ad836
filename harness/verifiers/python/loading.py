"""Loads the object that a user names as FILE.py#name. It needs Python 3.9 and the standard library."""

from __future__ import annotations

import difflib
import importlib
import inspect
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

TRACEBACK_LINES = 8


class LoadError(Exception):
    """Its message is a whole sentence for the user."""


def load(file: str, name: str) -> tuple[ModuleType, str, object]:
    """Gives the module, the name and the object. With no name, the file must define one public function."""
    module = import_file(file)
    if name == "":
        name = only_function(module, file)
    found: object = module
    for part in name.split("."):
        if not hasattr(found, part):
            names = [each for each in dir(found) if not each.startswith("__")]
            nearest = difflib.get_close_matches(part, names, n=1, cutoff=0)
            mend = f'Did you mean "{nearest[0]}"?' if nearest else "It defines nothing."
            raise LoadError(f'{file}: Unknown name "{part}". {mend}')
        found = getattr(found, part)
    return module, name, found


def place_of(file: str) -> tuple[Path, list[str]]:
    """The folder from which the file is imported, and the parts of its name there."""
    path = Path(os.path.abspath(file))
    root, parts = path.parent, [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    return root, parts


def import_file(file: str) -> ModuleType:
    path = Path(file).absolute()
    root, parts = place_of(file)
    sys.path.insert(0, str(root))
    sys.path.extend([str(Path.cwd()), str(path.parent)])
    sys.argv = [file]
    try:
        if len(parts) > 1:
            try:
                return importlib.import_module(".".join(parts))
            except ModuleNotFoundError:
                # A grader often needs none of the heavy packages that the rest of its package imports.
                pass
        return run_file(path, ".".join(parts))
    except BaseException as error:
        raise LoadError(f"{file} did not load in {this_python()}:\n{end_of_traceback(error)}") from error


def run_file(path: Path, name: str) -> ModuleType:
    """Compiles the source itself, because cached bytecode can outlive an edit made in the same second."""
    module = ModuleType(name)
    module.__file__ = str(path)
    module.__package__ = name.rpartition(".")[0]
    sys.modules.setdefault(name, module)
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    return module


def only_function(module: ModuleType, file: str) -> str:
    names = [
        name
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__ and not name.startswith("_")
    ]
    if len(names) == 1:
        return names[0]
    if not names:
        raise LoadError(f"{file} defines no function. Name the verifier, as in {file}#name.")
    raise LoadError(f"{file} defines {', '.join(names)}. Name the verifier, as in {file}#{names[0]}.")


def this_python() -> str:
    return f"Python {sys.version.split()[0]} ({sys.executable})"


def end_of_traceback(error: BaseException) -> str:
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename not in (__file__, importlib.__file__) and not frame.filename.startswith("<frozen")
    ]
    text = "".join([*traceback.format_list(frames), *traceback.format_exception_only(type(error), error)])
    return "\n".join(text.splitlines()[-TRACEBACK_LINES:])
