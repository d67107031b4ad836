"""Tells mustfail how much work a service has in hand, so that it is not stopped before its background work is done."""

from __future__ import annotations

import _thread
import os
import sys
import time
from types import FrameType
from typing import Any

from .harness import SETTINGS, ask

EVERY_SECONDS = 0.05
WAITING = ("threading.py", "queue.py", "queues.py", "locks.py", "selectors.py", "socket.py")


def weight_of(frame: FrameType | None) -> int:
    """A standing worker counts for more while it does anything but wait for its next job."""
    return 1 if frame and os.path.basename(frame.f_code.co_filename) in WAITING else 2


def innermost(task: Any) -> FrameType | None:
    frame, awaited = None, task.get_coro()
    while getattr(awaited, "cr_frame", None):
        frame, awaited = awaited.cr_frame, awaited.cr_await
    return frame


def work_of(top: FrameType) -> int:
    """An event loop has its tasks. Any other thread counts if it is a timer or runs the project's code."""
    frame: FrameType | None = top
    counts = False
    while frame:
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if name == "run_forever" and file.endswith("base_events.py"):
            return sum(weight_of(innermost(task)) for task in sys.modules["asyncio"].all_tasks(frame.f_locals["self"]))
        is_timer = name == "run" and file.endswith("threading.py") and "finished" in frame.f_code.co_names
        counts = counts or is_timer or (file.startswith(SETTINGS["service"]) and "-packages" not in file)
        frame = frame.f_back
    return weight_of(top) if counts else 0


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
