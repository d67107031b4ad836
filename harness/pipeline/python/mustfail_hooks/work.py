"""Tells mustfail how much work a service has in hand, so that it is not stopped before its background work is done."""

from __future__ import annotations

import _thread
import os
import sys
import time
from types import FrameType

from .harness import SETTINGS, ask

EVERY_SECONDS = 0.05


def work_of(frame: FrameType | None) -> int:
    """The tasks of a thread that runs an event loop. Any other counts if it is a timer or runs the project's code."""
    count = 0
    while frame:
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if name == "run_forever" and file.endswith("base_events.py"):
            return len(sys.modules["asyncio"].all_tasks(frame.f_locals["self"]))
        is_timer = name == "run" and file.endswith("threading.py") and "finished" in frame.f_code.co_names
        if is_timer or (file.startswith(SETTINGS["service"]) and "-packages" not in file):
            count = 1
        frame = frame.f_back
    return count


def report() -> None:
    told = 0
    while True:
        count = sum(map(work_of, sys._current_frames().values()))
        if count != told:
            ask({"type": "work", "process": os.getpid(), "count": count})
        told = count
        time.sleep(EVERY_SECONDS)


def report_work() -> None:
    _thread.start_new_thread(report, ())
    os.register_at_fork(after_in_child=lambda: _thread.start_new_thread(report, ()))
