"""Runs falsepass on graders, one folder each. Usage: peer.py FOLDER...

Each folder has rows.jsonl and job.json. falsepass then imports this file for `reward`, which calls the grader through
mustfail's own host, so that both tools see the same function.
"""

import asyncio
import json
import os
import resource
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

# Some graders take minutes over falsepass's replies of 2 MB.
CPU_SECONDS = 20


def reward(completions: list[str], answer: list[str], row: list[str], **_: object) -> list[float]:
    return [score(*each) for each in zip(completions, answer, row, strict=True)]


def score(completion: str | list[dict[str, str]], answer: str, row: str) -> float:
    text = completion if isinstance(completion, str) else completion[-1]["content"]
    calling, grade = loaded()
    outcome = calling.outcome_of(lambda: finished(grade(text, answer, row)))
    if "raised" in outcome:
        raise RuntimeError(outcome["raised"])
    value = outcome["value"][0] if isinstance(outcome["value"], list) else outcome["value"]
    return float((value["score"] if isinstance(value, dict) else value) or 0)


def finished(value: object) -> object:
    """falsepass calls a reward from inside its event loop, so a coroutine needs a thread of its own."""
    if not asyncio.iscoroutine(value):
        return value
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, value).result()


@cache
def loaded() -> tuple[Any, Any]:
    job = json.loads(Path(os.environ["PEER_JOB"]).read_text())
    sys.path.insert(0, job["host"])
    host = import_module("host")
    module, _, found = host.loading.load(job["file"], job["name"])
    return host.calling, partial(host.calling.grade, host.calling.made_from(found, job["name"]), module, job["binding"])


def in_child(module: str, *arguments: str) -> None:
    """As `python -m`, in a fork, so that a grader's package is imported once for all its data sets."""
    if os.fork() == 0:
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__")
        finally:
            os._exit(0)
    os.wait()


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        os.chdir(folder)
        os.environ["PEER_JOB"] = str(Path("job.json").absolute())
        if json.loads(Path("job.json").read_text())["name"] == "reasoning_gym":
            import_module("reasoning_gym")
        columns = ["--prompt-column", "question", "--answer-column", "answer"]
        in_child("falsepass.cli", "init", __file__, "--dataset", "rows.jsonl", "--func", "reward", "--force", *columns)
        in_child("falsepass.runner", "audits/peer")
