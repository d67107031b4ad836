import asyncio
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from conftest import blind_mutant, check, command, engines

import mustfail
from mustfail import MustfailError, assert_enforces, audit

ROWS = [{"question": f"Question {n}?", "answer": str(n)} for n in (18, 250, 7, 1400, 63, 92)]
GRADERS = """
import re

def substring_mutant(completion, answer):
    return answer in completion

def tagged(completions, answer, **kwargs):
    found = [re.findall(r"<verdict>(.*?)</verdict>", each[0]["content"]) for each in completions]
    return [float(each == [gold]) for each, gold in zip(found, answer)]
"""


def exact(completion, answer):
    return completion.strip() == answer


@pytest.mark.parametrize("name", ["substring_mutant", "tagged"])
def test_a_callable_gets_the_report_that_the_command_gives_for_its_file(name, monkeypatch):
    Path(f"graders_{name}.py").write_text(GRADERS)
    Path("dataset.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in ROWS))
    monkeypatch.syspath_prepend(os.getcwd())
    report = audit(dataset=ROWS, gold="answer", verifier=getattr(__import__(f"graders_{name}"), name))
    flags = ["--dataset", "dataset.jsonl", "--gold", "answer", "--verifier", f"graders_{name}.py#{name}", "--json"]
    printed = json.loads(command("audit", *flags).stdout)
    for finding in printed["findings"]:
        finding.pop("replay", None)
    assert {**report, "evidence": None} == {**printed, "evidence": None}
    assert report.result == ("pass" if name == "tagged" else "fail")


class Checker:
    def check(self, reply, facts):
        return check(reply, facts)

    __call__ = check


async def check_later(reply, facts):
    await asyncio.sleep(0)
    return check(reply, facts)


@pytest.mark.parametrize("verifier", [Checker().check, Checker, partial(check), check_later])
def test_any_callable_is_a_verifier(verifier):
    assert assert_enforces(spec=Path("spec.yaml"), verifier=verifier).result == "pass"


def test_a_closure_runs_in_this_process_on_the_main_thread():
    threads = []
    report = audit(
        spec="spec.yaml", verifier=lambda *given: threads.append(threading.current_thread()) or check(*given)
    )
    assert threads == [threading.main_thread()] * report.calls
    assert engines() == []


def test_a_coroutine_is_audited_while_a_loop_runs_as_in_a_notebook():
    async def cell():
        return audit(spec="spec.yaml", verifier=check_later)

    assert asyncio.run(cell())


def test_concurrency_makes_calls_at_the_same_time():
    under_way, most = [], []

    def slow(reply, facts):
        under_way.append(reply)
        time.sleep(0.02)
        most.append(len(under_way))
        under_way.pop()
        return check(reply, facts)

    assert audit(spec="spec.yaml", verifier=slow, concurrency=4)
    assert 1 < max(most) <= 4


def test_a_failed_audit_raises_its_counterexamples_and_options_that_replay_them():
    with pytest.raises(AssertionError, match=r"blind +no-legacy-value[\s\S]*REF-") as raised:
        assert_enforces(spec="spec.yaml", verifier=blind_mutant)
    control = str(raised.value).split('seed=1, control="')[1].split('"')[0]
    assert audit(spec="spec.yaml", verifier=blind_mutant, seed=1, control=control).result == "fail"


def test_an_audit_that_could_not_measure_does_not_enforce():
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        assert_enforces(spec="spec.yaml", verifier=lambda reply, facts: 1 / 0)


def test_a_report_is_typed_json_that_prints_and_shows_as_html():
    spec = {
        "id": "greeting",
        "clauses": [{"id": "greets", "contains": "Hello"}],
        "examples": [{"artifact": "Hello <img src=x>"}],
    }
    report = audit(spec=spec, verifier=lambda text, _: True)
    assert not report
    assert isinstance(report.findings[0], mustfail.Finding)
    assert report.findings[0].counterexample.expect == "fail"
    assert report.rates.false_pass.wrong == json.loads(json.dumps(report))["rates"]["falsePass"]["wrong"] > 0
    assert "blind" in str(report) == repr(pickle.loads(pickle.dumps(report)))
    page = report._repr_html_()
    assert "&lt;!doctype html&gt;" in page and "&lt;img" in page and "<img" not in page


def test_a_finding_of_a_closure_is_reproduced_by_its_code():
    report = audit(dataset=ROWS, gold="answer", verifier=lambda completion, answer: answer in completion)
    code = f"verifier = lambda completion, answer: answer in completion\n{report.findings[0].reproduce}"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.split()[-1] == b"True"


def test_options_are_read_as_their_flags_are():
    def raises(reply, facts):
        assert check(reply, facts)

    seen = []
    report = audit(spec="spec.yaml", verifier=raises, verdict="throws", max_false_pass="5%", on_progress=seen.append)
    assert (report.rates.false_pass.tolerated, report.rates.false_pass.errors, report.findings) == (0.05, 0, [])
    assert seen[-1].done > 0
    assert audit(dataset=ROWS, gold="answer", verifier=lambda a, b: exact(b, a), bind={"a": "gold"}, header=[])


def test_a_schema_and_its_documents_may_be_in_memory():
    schema = {"type": "object", "required": ["id"], "properties": {"id": {"maximum": 9}}}
    report = audit(schema=schema, good=[{"id": 1}, {"id": 9}], verifier=lambda it, _: type(it) is dict and "id" in it)
    assert [clause.id for clause in report.clauses if clause.status == "blind"] == ["#/properties/id/maximum"]


def test_cases_may_be_in_memory_too():
    cases = [{"artifact": "yes", "expect": "pass"}, {"artifact": "no", "expect": "fail"}]
    assert audit(cases=cases, verifier=lambda text, _: True).result == "fail"


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ({"spec": "spec.yaml", "max_cals": 3}, "usage", '"max_cals". Did you mean "max_calls"'),
        ({"spec": "spec.yaml", "strict": "no"}, "usage", '"strict" must be true or false'),
        ({"spec": "missing.yaml"}, "input", "missing.yaml"),
        ({"dataset": ROWS, "gold": "solution"}, "input", r"^dataset\.jsonl.*solution"),
        ({"dataset": {"question": ["a", "b"], "answer": ["1", "2"]}, "gold": "answer"}, "input", "each column"),
        ({"dataset": [], "gold": "answer"}, "usage", "dataset is empty"),
        ({"dataset": [{"answer": "1", "image": b"x"}], "gold": "answer"}, "input", 'Row 1 of dataset: "image"'),
    ],
)
def test_a_mistake_is_an_error_with_a_code(options, code, message):
    with pytest.raises(MustfailError, match=message) as raised:
        audit(verifier=exact, **options)
    assert pickle.loads(pickle.dumps(raised.value)).code == code


def test_a_call_that_hangs_is_stopped_and_fails_no_other():
    hung = []

    def hangs_once(reply, facts):
        if not hung and not check(reply, facts):
            hung.append(reply)
            try:
                time.sleep(600)
            except BaseException:
                while True:
                    pass
        return check(reply, facts)

    audit(spec="spec.yaml", verifier=hangs_once, timeout=2, out="evidence")
    assert Path("evidence/evidence.jsonl").read_text().count("timed out") == 1


def test_a_grader_that_hangs_on_one_answer_is_reported_as_its_file_would_be():
    def hangs_on_nothing(completion, answer):
        if completion == "" and answer == "18":
            time.sleep(600)
        return exact(completion, answer)

    assert "timed out after 2000 ms" in str(audit(dataset=ROWS, gold="answer", verifier=hangs_on_nothing, timeout=2))


def test_ctrl_c_stops_the_audit_and_is_not_resumed_for_another_closure():
    def verifier_that(passes_all, stop_after):
        calls = []

        def verifier(reply, facts):
            calls.append(reply)
            if len(calls) == stop_after:
                signal.raise_signal(signal.SIGINT)
            return passes_all or check(reply, facts)

        return verifier

    with pytest.raises(KeyboardInterrupt):
        audit(spec="spec.yaml", verifier=verifier_that(True, 20), out="evidence")
    assert engines() == []
    assert audit(spec="spec.yaml", verifier=verifier_that(False, None), out="evidence")
    assert command("verify", "evidence").returncode == 0


def test_a_file_runs_in_the_python_that_has_mustfail(monkeypatch):
    Path("which.py").write_text(f"import sys\ndef check(reply, facts): return sys.executable == {sys.executable!r}")
    Path("other/bin").mkdir(parents=True)
    Path("other/bin/python").touch()
    monkeypatch.setenv("VIRTUAL_ENV", "other")
    assert audit(spec="spec.yaml", verifier="which.py").rates.false_fail.wrong == 0


def test_without_node_one_line_says_how_to_get_it():
    done = command("--version", env={**os.environ, "PATH": "."})
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert "https://nodejs.org" in done.stderr
    assert command("--version").stdout.strip() == mustfail.__version__
