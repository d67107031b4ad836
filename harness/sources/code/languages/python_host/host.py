"""The process that reads and runs Python for an audit of code. It takes a job a line, and answers each with a line.

`read` and `literals` only parse. The other jobs run code, and are sent only to a process in a sandbox.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

from .queries import query
from .reading import literals, read
from .running import run, trace

JOBS: dict[str, Callable[..., object]] = {each.__name__: each for each in (read, literals, trace, run, query)}


def main() -> None:
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    print(json.dumps({"type": "ready"}), file=replies, flush=True)
    for line in jobs:
        job: dict[str, Any] = json.loads(line)
        reply = {"job": job["job"], "result": JOBS[job["ask"]](**job["given"])}
        print(json.dumps(reply), file=replies, flush=True)
