"""Uses the Python package. With `gate` it prints the figures of a delivery, and with `audit FILE` it audits rows."""

import json
import statistics
import sys
import time
from importlib import import_module
from pathlib import Path

from mustfail import Gate, assert_enforces

WARM_UP, DELIVERIES = 200, 500
SPEC = Path(__file__).parents[3] / "examples/python-script/spec.yaml"


def check(reply: str, facts: dict[str, str]) -> bool:
    return facts["reference"] in reply and facts["legacy"] not in reply


def time_deliveries() -> dict[str, float]:
    seconds, calls = [], []
    with Gate(spec=SPEC, verifier=check) as gate:
        for number in range(WARM_UP + DELIVERIES):
            facts = {"reference": f"REF-{number:04}A", "legacy": f"OLD-{number:04}B"}
            draft = f"We have refunded your order. Please quote {facts['reference']} if you write again."
            started = time.perf_counter()
            receipt = gate.verify(draft, facts)
            outcome = gate.deliver(draft, facts, receipt, len)
            seconds.append(time.perf_counter() - started)
            calls.append(receipt.controls.count + 1)
            if not outcome.delivered:
                sys.exit(f"The gate refused a good draft: {outcome}")
    return {"ms": statistics.median(seconds[WARM_UP:]) * 1000, "calls": statistics.mean(calls)}


if sys.argv[1] == "gate":
    print(json.dumps(time_deliveries()))
else:
    rows = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
    assert_enforces(dataset=rows, gold="answer", verifier=import_module("graders").trivial)
