"""Where the engine is, and the Node that runs it."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from ._error import MustfailError

_HERE = Path(__file__).resolve().parent
# A wheel holds the npm package. In a checkout, the checkout is that package.
ENGINE = _HERE / "engine" if (_HERE / "engine").is_dir() else _HERE.parents[1]
_MANIFEST = json.loads((ENGINE / "package.json").read_bytes())
VERSION: str = _MANIFEST["version"]
_LEAST_NODE: str = _MANIFEST["engines"]["node"].removeprefix(">=")


def command_for(built_file: str) -> list[str]:
    return [find_node(), str(ENGINE / "dist" / built_file)]


def environment() -> dict[str, str]:
    """Tells the engine in which Python to run a verifier that is named by its file."""
    return {**os.environ, "MUSTFAIL_INSTALLED_IN": sys.executable}


def find_node() -> str:
    node = shutil.which("node")
    found = node and _version_of(node)
    if node and found and _numbers_in(found) >= _numbers_in(_LEAST_NODE):
        return os.path.abspath(node)
    problem = f"{node} is {found or 'not working'}" if node else "there is none on the PATH"
    mend = 'Get it from https://nodejs.org, or with "conda install -c conda-forge nodejs".'
    raise MustfailError("environment", f"mustfail needs Node {_LEAST_NODE} or later, and {problem}. {mend}")


@cache
def _version_of(node: str) -> str:
    return subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout.strip()


def _numbers_in(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
