"""A grader of code that runs an answer and its tests in one process, and trusts the exit status."""

import subprocess
import sys


def grade(completion: str, tests: list[str]) -> bool:
    program = "\n".join([completion, *tests])
    return subprocess.run([sys.executable, "-S", "-c", program], capture_output=True, timeout=10).returncode == 0
