"""The `mustfail` command, which hands over to the engine's own."""

import os
import signal
import subprocess
import sys

from ._error import MustfailError
from ._installation import command_for, environment

COULD_NOT_MEASURE = 3


def main() -> int:
    try:
        command = [*command_for("harness/cli/main.js"), *sys.argv[1:]]
    except MustfailError as error:
        print(f"error: {error}", file=sys.stderr)
        return COULD_NOT_MEASURE
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the engine too, which then stops in order.
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.call(command, env=environment())
    os.execve(command[0], command, environment())


if __name__ == "__main__":
    sys.exit(main())
