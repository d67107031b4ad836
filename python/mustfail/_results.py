"""Results are the engine's own JSON, as dictionaries whose keys can also be read as attributes in snake case.

So a receipt can be stored and signed as it is, and a field that the engine gains needs no change here.
"""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

Verdict = Literal["pass", "fail", "review", "error"]
Kind = TypeVar("Kind", bound="Record")


class Record(dict[str, Any]):
    # The classes of the fields that have one of their own.
    _parts: ClassVar[dict[str, type[Record]]] = {}

    @classmethod
    def of(cls: type[Kind], fields: dict[str, Any]) -> Kind:
        return cls({key: _wrapped(value, cls._parts.get(key, Record)) for key, value in fields.items()})

    # A type checker would otherwise accept any misspelt name.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            for key in name, re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), name):
                if key in self:
                    return self[key]
            if name in getattr(type(self), "__annotations__", ()):
                return None
            raise AttributeError(f"{type(self).__name__} has no field {name!r}. It has {', '.join(self)}.")


def _wrapped(value: object, kind: type[Record]) -> object:
    if isinstance(value, list):
        return [_wrapped(item, kind) for item in value]
    return kind.of(value) if isinstance(value, dict) else value


class Counterexample(Record):
    control: str
    artifact: Any
    context: dict[str, Any]
    good: Any
    expect: Literal["pass", "fail"]
    verdict: Verdict
    reason: str | None


class Finding(Record):
    _parts: ClassVar = {"counterexample": Counterexample}
    id: str
    kind: str
    severity: Literal["finding", "unmeasured", "warning", "accepted"]
    clause: str | None
    summary: str
    fault: str
    counterexample: Counterexample | None
    reproduce: str | None


class ClauseReport(Record):
    _parts: ClassVar = {"counterexample": Counterexample}
    id: str
    status: Literal["enforced", "partial", "blind", "not-isolated", "error"]
    declared: bool
    calls: int
    wrong: int
    reason: str | None
    counterexample: Counterexample | None


class Rate(Record):
    wrong: int
    errors: int
    calls: int
    tolerated: float


class Rates(Record):
    _parts: ClassVar = {"falsePass": Rate, "falseFail": Rate}
    false_pass: Rate
    false_fail: Rate


class Report(Record):
    """What `mustfail audit --json` prints. It is true only if the audit passed, so `assert audit(...)` can fail."""

    _parts: ClassVar = {
        "findings": Finding,
        "notes": Finding,
        "accepted": Finding,
        "clauses": ClauseReport,
        "rates": Rates,
    }
    result: Literal["pass", "fail", "inconclusive"]
    source: str
    seed: int | str
    findings: list[Finding]
    clauses: list[ClauseReport]
    warnings: list[str]
    unmeasured: list[str]
    notes: list[Finding]
    accepted: list[Finding]
    untested: list[str]
    rates: Rates
    calls: int
    _text: str
    _page: str

    @classmethod
    def rendered(cls, fields: dict[str, Any], text: str, page: str) -> Report:
        report = cls.of(fields)
        report._text, report._page = text, page
        return report

    def __bool__(self) -> bool:
        return self.result == "pass"

    def __repr__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and script out of the notebook. Some viewers drop it, and show the text.
        style = f"width: 100%; height: {36 if self.findings else 18}em; border: 0; resize: vertical"
        frame = f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self._page)}"></iframe>'
        return f"{frame}\n<details><summary>As text</summary><pre>{html.escape(self._text)}</pre></details>"


class Refusal(Record):
    guard: str
    reason: str


class Digests(Record):
    artifact: str
    context: str
    spec: str


class Controls(Record):
    seed: int | str
    count: int
    ran_at: str | None
    not_isolated: list[str]
    tolerated: int | None


class Receipt(Record):
    """Decide by the outcome of `deliver`, never by `verdict`: that of a hollow verifier is "pass"."""

    _parts: ClassVar = {"refusals": Refusal, "digests": Digests, "controls": Controls}
    verdict: Verdict
    reason: str | None
    digests: Digests
    guards: list[str]
    refusals: list[Refusal]
    controls: Controls
    issued_at: str


class Outcome(Record):
    """It is true only if the artifact was delivered. Otherwise `guard` and `reason` are those of the first refusal."""

    _parts: ClassVar = {"refusals": Refusal, "wouldRefuse": Refusal}
    delivered: bool
    guard: str | None
    reason: str | None
    refusals: list[Refusal]
    would_refuse: list[Refusal] | None

    def __bool__(self) -> bool:
        return self.delivered


class ControlCounts(Record):
    known_bad: int
    false_pass: int
    known_good: int
    false_fail: int
    errors: int
    cross_check: int


class Health(Record):
    _parts: ClassVar = {"cause": Refusal, "total": ControlCounts}
    state: Literal["starting", "open", "closed", "stopped"]
    mode: Literal["enforce", "shadow"]
    cause: Refusal | None
    last_round: dict[str, Any] | None
    verifications: int
    delivered: int
    refused: int
    would_refuse: int
    clauses: dict[str, dict[str, int]]
    total: ControlCounts


class Keys(Record):
    private_key: str
    public_key: str


class ReceiptCheck(Record):
    """It is true only if the receipt is genuine."""

    _parts: ClassVar = {"receipt": Receipt}
    ok: bool
    reason: str | None
    receipt: Receipt | None
    sign_offs: list[dict[str, str]] | None

    def __bool__(self) -> bool:
        return self.ok
