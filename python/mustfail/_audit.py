from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from ._engine import Engine, Request
from ._error import MustfailError
from ._options import Options
from ._results import Report
from ._rows import rows_in, write_rows

# Drawing the controls of a large schema keeps the engine from answering for a while.
PATIENCE_SECONDS = 600


def audit(**options: object) -> Report:
    """Finds what a verifier gets wrong. A finding is in the report; only bad input or a dead endpoint raises.

    The options are the flags of `mustfail audit` in snake case. A verifier may be any callable, and a file of rows a
    list of dictionaries, a pandas frame or a Hugging Face data set.
    """
    with TemporaryDirectory(prefix="mustfail-") as folder:
        for name, value in options.items():
            if (rows := rows_in(name, value)) is not None:
                options[name] = file = Path(folder, f"{name}.jsonl")
                write_rows(name, rows, file)
        given = Options(options)
        request = Request("audit", options=given.plain, callables=given.introductions, folder=folder)
        engine = Engine(given.callables, patience=PATIENCE_SECONDS)
        try:
            answer = engine.ask(request, inline=given.one_at_a_time, own_thread=True)
        except MustfailError as error:
            raise MustfailError(error.code, error.message.replace(folder + os.sep, "")) from None
        finally:
            engine.end()
    return Report.rendered(answer["report"], answer["text"], answer["html"])


def assert_enforces(**options: object) -> Report:
    """As `audit`, but an audit that does not pass raises an AssertionError with its counterexamples."""
    # pytest then shows the line of the test, and not this one.
    __tracebackhide__ = True
    report = audit(**options)
    if report.result != "pass":
        raise AssertionError(f"The audit did not pass.\n\n{report}")
    return report
