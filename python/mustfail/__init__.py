"""Make a verifier prove that it can fail. This package is a client of mustfail's engine, which runs on Node."""

from ._audit import assert_enforces, audit
from ._error import MustfailError
from ._gate import AsyncGate, Gate
from ._installation import VERSION
from ._results import (
    ClauseReport,
    Counterexample,
    Finding,
    Health,
    Keys,
    Outcome,
    Receipt,
    ReceiptCheck,
    Refusal,
    Report,
)
from ._signing import check_receipt, generate_keys, sign_off_receipt

__version__ = VERSION
__all__ = [
    "AsyncGate",
    "ClauseReport",
    "Counterexample",
    "Finding",
    "Gate",
    "Health",
    "Keys",
    "MustfailError",
    "Outcome",
    "Receipt",
    "ReceiptCheck",
    "Refusal",
    "Report",
    "assert_enforces",
    "audit",
    "check_receipt",
    "generate_keys",
    "sign_off_receipt",
]
