"""`python one_port.py PORT LOG SCRIPT`: refuses every connection but to one loopback port, and logs them all."""

import runpy
import sys
from pathlib import Path
from typing import Any

allowed, log, script = sys.argv[1:]


def check(event: str, args: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto"):
        address = args[1]
    elif event == "socket.getaddrinfo":
        address = args
    else:
        return
    target = f"{address[0]}:{address[1]}" if isinstance(address, tuple) else str(address)
    with open(log, "a") as lines:
        lines.write(f"{target}\n")
    if target != f"127.0.0.1:{allowed}":
        raise ConnectionRefusedError(f"Refused a connection to {target}.")


sys.addaudithook(check)
sys.path[0] = str(Path(script).parent)
runpy.run_path(script, run_name="__main__")
