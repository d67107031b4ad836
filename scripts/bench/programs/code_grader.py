"""Runs a task of HumanEval in a fork, which costs little, so that the benchmark measures mostly mustfail."""

import os
import signal


def grade(completion: str, prompt: str, test: str, entry_point: str) -> bool:
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.setitimer(signal.ITIMER_PROF, 3)
            exec(f"{prompt}{completion}\n{test}\ncheck({entry_point})", {})
            os.write(writing, b"passed")
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)
    with open(reading) as pipe:
        return pipe.read() == "passed"
