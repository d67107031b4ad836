"""Keys and sign-offs. Each call starts an engine, so a service leaves the checking of receipts to its gate."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from ._engine import Engine, Request
from ._options import plain
from ._results import Keys, Receipt, ReceiptCheck

if TYPE_CHECKING:
    from collections.abc import Mapping

PATIENCE_SECONDS = 30


def generate_keys() -> Keys:
    """A new pair of Ed25519 keys, in PEM."""
    return Keys.of(_ask("generateKeys"))


def check_receipt(
    receipt: Mapping[str, object], *, public_key: str | bytes, sign_off: Mapping[str, object] | None = None
) -> ReceiptCheck:
    """Whether a receipt is just as the key signed it. One that refuses delivery can be genuine too."""
    trust = {"publicKey": public_key} if sign_off is None else {"publicKey": public_key, "signOff": sign_off}
    return ReceiptCheck.of(_ask("checkReceipt", receipt=receipt, trust=plain(trust)))


def sign_off_receipt(
    receipt: Mapping[str, object],
    *,
    name: str,
    decision: Literal["approve", "reject"],
    private_key: str | bytes,
    note: str = "",
) -> Receipt:
    """The receipt with one more person's decision."""
    made = {"name": name, "decision": decision, "note": note}
    return Receipt.of(_ask("signOffReceipt", receipt=receipt, decision=made, key=plain(private_key)))


def _ask(method: str, **params: object) -> Any:
    request = Request(method, **params)
    engine = Engine({}, patience=PATIENCE_SECONDS)
    try:
        return engine.ask(request)
    finally:
        engine.end()
