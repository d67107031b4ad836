"""Audits check.py from pytest. When the test fails, its message holds the counterexamples."""

import shlex
import sys
from pathlib import Path

from mustfail import assert_enforces

HERE = Path(__file__).parent


def test_check_enforces_its_spec() -> None:
    script = shlex.join([sys.executable, str(HERE / "check.py")])
    assert_enforces(command=f"{script} {{}} {{context}}", spec=HERE / "spec.yaml")
