"""The process in which a user's Python verifier runs. Its arguments are the file and the name.

It reads a job a line, makes the job's calls in order on the main thread, and writes a line for each.
"""

from __future__ import annotations

import json
import os
import sys
import time
from types import ModuleType
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from . import calling, loading
else:
    # The user's project may have modules with the names of ours, so this folder leaves the path and becomes a package.
    FOLDER = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
    sys.modules.setdefault("mustfail_host", ModuleType("mustfail_host")).__path__ = [FOLDER]
    sys.dont_write_bytecode, WRITES_BYTECODE = True, not sys.dont_write_bytecode
    from mustfail_host import calling, loading

    sys.dont_write_bytecode = not WRITES_BYTECODE

# Waking the reader for each reply costs a quick grader a tenth of its time.
SECONDS_HELD = 0.05


def main(file: str, name: str) -> None:
    jobs, replies = take_standard_streams()

    def send(*messages: dict[str, object]) -> None:
        replies.write("".join(f"{json.dumps(message)}\n" for message in messages).encode())
        replies.flush()

    try:
        module, name, found = loading.load(file, name)
        verifier = calling.made_from(found, f"{file}#{name}")
    except loading.LoadError as error:
        send({"type": "broken", "reason": str(error)})
        return
    place = {"folder": str(loading.place_of(file)[0]), "module": module.__name__, "name": name}
    send({"type": "ready", **place, "made": verifier is not found, **calling.signature_of(verifier, module)})
    for line in jobs:
        job = json.loads(line)
        held: list[dict[str, object]] = []
        sent_at = time.monotonic()
        for call in calling.calls_of(job, verifier, module):
            held.append({"job": job["job"], **calling.outcome_of(call)})
            if not job.get("together") or time.monotonic() - sent_at > SECONDS_HELD:
                send(*held)
                held, sent_at = [], time.monotonic()
        send(*held)


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the two pipes for the protocol, so that nothing which the verifier prints or reads can touch them."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return jobs, replies


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
