"""The line to mustfail."""

from __future__ import annotations

import json
import os
import socket
from typing import Any, NoReturn

Message = dict[str, Any]

# Read once, because the program may change its own environment.
SETTINGS: Message = json.loads(os.environ["MUSTFAIL_HOOKS"])
CHANNEL = os.environ["MUSTFAIL_CHANNEL"]


def ask(message: Message) -> Message:
    """Waits for the answer. Each message has its own connection, so that threads and forks need no lock."""
    line = json.dumps(message).encode() + b"\n"
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(None)
            connection.connect(CHANNEL)
            connection.sendall(line)
            with connection.makefile("rb") as answers:
                answer: Message = json.loads(answers.readline())
                return answer
    except (OSError, ValueError):
        # Nobody watches the program any more, and it could catch an exception.
        os._exit(2)


def refuse(hook: Message, problem: str, **details: object) -> NoReturn:
    ask({"type": "refused", "hook": hook["id"], "problem": problem, **details})
    os._exit(2)
