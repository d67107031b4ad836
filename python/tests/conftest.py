"""python/package.python.test.ts runs these tests, after it has built the engine."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

SPEC = """
id: refund-reply
version: 1
clauses:
  - { id: has-reference, contains: "{{reference}}" }
  - { id: no-legacy-value, excludes: "{{legacy}}" }
vary: [reference, legacy]
variations: { zero-width: false, full-width: false }
examples:
  - artifact: "We have refunded your order. Please quote REF-3318K if you write again."
    context: { reference: REF-3318K, legacy: REF-8052M }
"""
ROOTS = [Path(__file__).parent, Path(__file__).parent.parent]
FACTS = {"reference": "REF-1204A", "legacy": "REF-7781B"}
GOOD = "Your refund is on its way. Please quote REF-1204A."
BAD = "Your refund is on its way. Please quote REF-1204A or REF-7781B."


def check(reply, facts):
    return facts["reference"] in reply and facts["legacy"] not in reply


def blind_mutant(reply, facts):
    return facts["reference"] in reply


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "spec.yaml").write_text(SPEC)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, ROOTS)))


def engines(parent=None):
    """The ids of the living engines that a process has started."""
    listed = subprocess.run(["ps", "-wwo", "pid=,args=", "--ppid", str(parent or os.getpid())], capture_output=True)
    return [int(line.split()[0]) for line in listed.stdout.splitlines() if b"bridge/main.js" in line]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state[:1] not in ("", "Z")


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It did not happen within a minute.")


def command(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "mustfail", *arguments], capture_output=True, text=True, **options)
