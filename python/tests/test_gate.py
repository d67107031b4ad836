import asyncio
import contextvars
import gc
import hashlib
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import MappingProxyType

import pytest
from conftest import BAD, FACTS, GOOD, SPEC, blind_mutant, check, engines, is_running, wait_until

from mustfail import AsyncGate, Gate, MustfailError, check_receipt, generate_keys, sign_off_receipt


def through(gate, draft=GOOD, send=len):
    return gate.deliver(draft, FACTS, gate.verify(draft, FACTS), send)


def kill_engine(gate, how=signal.SIGKILL):
    [engine] = engines()
    os.kill(engine, how)
    if how == signal.SIGKILL:
        wait_until(lambda: not is_running(engine) and not gate._connection._engine.alive)
    return engine


def test_send_gets_the_bytes_that_were_hashed_once():
    sent = []
    with Gate(spec="spec.yaml", verifier=check) as gate:
        for draft in f"{GOOD}\r\n\u2028 é😀\0", GOOD.encode():
            receipt = gate.verify(draft, FACTS)
            assert gate.deliver(draft, FACTS, json.loads(json.dumps(receipt)), sent.append)
            assert sent.pop() == draft
        assert receipt.digests.artifact.endswith(hashlib.sha256(draft).hexdigest())
        assert gate.deliver(f"{GOOD} ", FACTS, receipt, sent.append).guard == "hash"
        assert gate.deliver(GOOD, FACTS, None, sent.append).guard == "receipt"
        assert not through(gate, BAD, sent.append)
        assert (sent, gate.health().delivered, gate.health().refused) == ([], 2, 3)
    assert (gate.health().state, engines()) == ("stopped", [])
    with pytest.raises(MustfailError) as raised:
        gate.verify(GOOD, FACTS)
    assert raised.value.code == "interrupted"


def test_a_value_is_sent_as_it_was_when_the_call_began_with_every_digit():
    spec = {"id": "order", "clauses": [{"id": "id", "at": "/id", "equals": "{{id}}"}]}
    spec["examples"] = [{"artifact": {"id": 7}, "context": {"id": 7}}]
    order, facts, sent = {"z": 1, "id": 2**70 + 1}, {"id": 2**70 + 1}, []

    def on_event(event):
        order["z"] += event.type == "delivery"

    with Gate(spec=spec, verifier=lambda it, facts: it.get("id") == facts["id"], on_event=on_event) as gate:
        assert gate.deliver(order, facts, gate.verify(order, MappingProxyType(facts)), sent.append)
        assert sent == ['{"id":1180591620717411303425,"z":1}']
        with pytest.raises(MustfailError, match="context must be plain JSON"):
            gate.verify(order, {"id": float("nan")})


def test_what_send_or_a_listener_raises_reaches_the_caller_and_is_no_delivery():
    async def send_later(text):
        pass

    with Gate(spec="spec.yaml", verifier=check) as gate:
        with pytest.raises(ZeroDivisionError):
            through(gate, send=lambda text: 1 / 0)
        with pytest.raises(MustfailError, match="AsyncGate"):
            through(gate, send=send_later)
        assert gate.health().delivered == 0
    sent = []
    with Gate(spec="spec.yaml", verifier=check, on_event=lambda event: event.calls) as gate:
        receipt = gate.verify(GOOD, FACTS)
        with pytest.raises(AttributeError):
            gate.deliver(GOOD, FACTS, receipt, sent.append)
    assert sent == []


def test_a_slip_in_the_options_is_an_error_when_the_gate_is_made():
    with pytest.raises(MustfailError, match='Did you mean "timeout_ms"'):
        Gate(spec="spec.yaml", verifier=check, timeout_s=3)
    assert engines() == []


def test_shadow_mode_delivers_and_says_what_would_refuse():
    with Gate(spec="spec.yaml", verifier=blind_mutant, mode="shadow", tolerate={"false_fail": 0.1}) as gate:
        outcome = through(gate, BAD)
        assert outcome.delivered and "cross_check" in [refusal.guard for refusal in outcome.would_refuse]
        assert (gate.health().would_refuse, gate.health().state) == (1, "closed")


def test_a_score_in_a_file_is_a_verifier_with_a_pass_mark():
    Path("score.py").write_text("from conftest import check\ndef score(*given): return 0.9 * check(*given)")
    with Gate(spec="spec.yaml", verifier="score.py#score", pass_at=0.5) as gate:
        assert through(gate) and not through(gate, BAD)


def test_a_delivery_can_need_a_signature_and_a_sign_off():
    issuer, person = generate_keys(), generate_keys()
    with Gate(spec="spec.yaml", verifier=check, private_key=issuer.private_key.encode()) as gate:
        receipt = gate.verify(GOOD, FACTS)
    assert check_receipt(receipt, public_key=issuer.public_key)
    assert not check_receipt(receipt, public_key=person.public_key)
    approved = sign_off_receipt(receipt, name="support", decision="approve", private_key=person.private_key)
    with Gate(spec="spec.yaml", public_key=issuer.public_key, sign_off={"keys": [person.public_key]}) as gate:
        assert gate.deliver(GOOD, FACTS, receipt, len).guard == "signature"
        assert gate.deliver(GOOD, FACTS, approved, len)


@pytest.mark.parametrize("on_main_thread", [True, False])
def test_a_verifier_that_hangs_is_timed_out(on_main_thread):
    def hangs_on_ours(reply, facts):
        return time.sleep(600) if reply == GOOD else check(reply, facts)

    with Gate(spec="spec.yaml", verifier=hangs_on_ours, timeout_ms=500) as gate, ThreadPoolExecutor() as pool:
        outcome = through(gate) if on_main_thread else pool.submit(through, gate).result()
    assert outcome.guard == "verifier_error" and "timed out" in outcome.reason


def test_rounds_go_on_in_the_background_with_no_caller():
    verifiers = [check]
    every = {"ms": 50, "background": True}
    with Gate(spec="spec.yaml", verifier=lambda *given: verifiers[-1](*given), controls_every=every) as gate:
        assert (gate.health().state, gate.ready().state) == ("starting", "open")
        receipt = gate.verify(GOOD, FACTS)
        verifiers.append(blind_mutant)
        wait_until(lambda: gate.health().state == "closed")
        kill_engine(gate)
        assert gate.deliver(GOOD, FACTS, receipt, len).guard == "clause_control"


def test_an_engine_that_dies_delivers_nothing_and_is_replaced():
    sent, fatal = [], []
    with Gate(spec="spec.yaml", verifier=check, on_event=lambda _: fatal and kill_engine(fatal.pop())) as gate:
        receipt = gate.verify(GOOD, FACTS)
        fatal.append(gate)
        with pytest.raises(MustfailError) as raised:
            gate.deliver(GOOD, FACTS, receipt, sent.append)
        assert (raised.value.code, sent, gate.health().state) == ("environment", [], "starting")
        assert gate.deliver(GOOD, FACTS, receipt, sent.append)
        assert (sent, gate.health().verifications) == ([GOOD], 1)

        kill_engine(gate)
        Path("spec.yaml").write_text(SPEC.replace("version: 1", "version: 2"))
        with pytest.raises(MustfailError, match="has changed"):
            gate.verify(GOOD, FACTS)


def test_an_engine_that_hangs_delivers_nothing_and_is_replaced():
    sent = []
    with Gate(spec="spec.yaml", verifier=check, timeout_ms=5000) as gate:
        receipt = gate.verify(GOOD, FACTS)
        hung = kill_engine(gate, signal.SIGSTOP)
        with pytest.raises(MustfailError, match="hung"):
            # This is more than a pipe holds.
            gate.deliver(GOOD * 50_000, FACTS, receipt, sent.append)
        assert not is_running(hung) and sent == []
        assert gate.deliver(GOOD, FACTS, receipt, sent.append)


def test_a_gate_that_is_dropped_ends_its_engine():
    Gate(spec="spec.yaml", verifier=check).verify(GOOD, FACTS)
    gc.collect()
    assert engines() == []


def test_even_a_stuck_engine_does_not_outlive_a_killed_parent_whose_fork_lives_on():
    program = """
import os, sys, conftest, mustfail
gate = mustfail.Gate(spec="spec.yaml", verifier=conftest.check)
if os.fork() == 0: print(flush=True)
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [engine] = engines(parent.pid)
        os.kill(engine, signal.SIGSTOP)
        parent.kill()
        wait_until(lambda: not is_running(engine))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_each_forked_worker_has_an_engine_of_its_own():
    def work():
        with gate, ThreadPoolExecutor() as pool:
            assert pool.submit(through, gate).result() and not through(gate, BAD)
            assert (gate.health().verifications, len(engines())) == (2, 1)

    with Gate(spec="spec.yaml", verifier=check, concurrency=2) as gate:
        assert through(gate)
        before = engines()
        workers = [multiprocessing.get_context("fork").Process(target=work) for _ in range(2)]
        for worker in workers:
            worker.start()
        assert through(gate)
        for worker in workers:
            worker.join()
        assert [worker.exitcode for worker in workers] == [0, 0]
        assert through(gate) and engines() == before


def test_an_async_gate_runs_coroutines_on_the_callers_loop_with_its_context():
    customer, sent, cancelled = contextvars.ContextVar("customer"), [], []

    async def main():
        loop, hanging = asyncio.get_running_loop(), asyncio.Event()

        async def verifier(reply, facts):
            assert asyncio.get_running_loop() is loop
            if customer.get() == "hangs":
                hanging.set()
                try:
                    await asyncio.sleep(600)
                finally:
                    cancelled.append(reply)
            return check(reply, facts)

        async def send(text):
            sent.append((customer.get(), text))

        async def serve(name, draft):
            customer.set(name)
            return await gate.deliver(draft, FACTS, await gate.verify(draft, FACTS), send)

        async with AsyncGate(spec="spec.yaml", verifier=verifier) as gate:
            abandoned = asyncio.ensure_future(serve("hangs", GOOD))
            await hanging.wait()
            abandoned.cancel()
            await asyncio.gather(*(serve(n, BAD if n % 2 else f"{GOOD} {n}") for n in range(20)))
            await asyncio.to_thread(wait_until, lambda: cancelled)
            assert gate.health().total.errors == 0

    asyncio.run(main())
    assert sorted(sent) == [(n, f"{GOOD} {n}") for n in range(0, 20, 2)]


def test_many_threads_get_no_wrong_decision_while_the_engine_is_killed():
    count, kills = int(os.environ.get("MUSTFAIL_VERIFICATIONS", 400)), 4
    lost, killing = [], threading.Lock()

    def decide(n):
        facts = {"reference": f"REF-{n:05}A", "legacy": f"OLD-{n:05}B"}
        draft = f"Your refund is on its way. Please quote {facts['reference']}. {facts['legacy'] if n % 3 == 0 else ''}"
        if n % (count // kills) == count // kills // 2:
            with killing:
                wait_until(engines)
                os.kill(engines()[0], signal.SIGKILL)
        sent = []
        while True:
            try:
                outcome = gate.deliver(draft, facts, gate.verify(draft, facts), sent.append)
            except MustfailError as error:
                lost.append(error.code)
            else:
                return (outcome.guard, sent) == (("predicate", []) if n % 3 == 0 else (None, [draft]))

    with Gate(spec="spec.yaml", verifier=check) as gate, ThreadPoolExecutor(16) as pool:
        assert [n for n, is_right in enumerate(pool.map(decide, range(count))) if not is_right] == []
    assert len(lost) >= kills and set(lost) == {"environment"}
