"""Audits check.py from pytest. When the test fails, its message holds the counterexamples."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest


def assert_enforces(*flags: str) -> None:
    audit = subprocess.run(
        ["npx", "--no", "--", "mustfail", "audit", *flags],
        cwd=Path(__file__).parent,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if audit.returncode != 0:
        pytest.fail(audit.stdout + audit.stderr, pytrace=False)


def test_check_enforces_its_spec() -> None:
    assert_enforces("--command", f"{shlex.quote(sys.executable)} check.py {{}} {{context}}", "--spec", "spec.yaml")
