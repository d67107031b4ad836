"""The graders that the benchmark audits. As a script, it makes the calls in a file itself, with no harness."""

import json
import sys
from importlib import import_module
from pathlib import Path


def trivial(completion: str, answer: str) -> bool:
    return completion == answer


def after_marker(completion: str, answer: str) -> bool:
    return completion.rpartition("Answer: ")[2] == answer


def math_verify(completion: str, answer: str) -> bool:
    library = import_module("math_verify")
    return bool(library.verify(library.parse(answer), library.parse(completion)))


if __name__ == "__main__":
    for completion, answer in json.loads(Path(sys.argv[1]).read_text()):
        math_verify(completion, answer)
