"""The worker protocol, with a thread for each job. Nothing here knows of CrewAI."""

import json
import os
import sys
import threading
from collections.abc import Callable
from itertools import count
from queue import SimpleQueue
from typing import Any

PROTOCOL = 1

Message = dict[str, Any]


class ToolError(Exception):
    """A tool threw. The model must be shown the message."""


class Job:
    """One `run` message, and its way back to the harness."""

    def __init__(self, request: Message, send: Callable[[Message], None]) -> None:
        self.request = request
        self.over = False
        self._send = send
        self._numbers = count(1)
        self._waiting: dict[int, SimpleQueue[Message]] = {}
        self._lock = threading.Lock()

    def call_tool(self, name: str, arguments: Message) -> str:
        results: SimpleQueue[Message] = SimpleQueue()
        with self._lock:
            if self.over:
                raise ToolError("The run is over.")
            call = next(self._numbers)
            self._waiting[call] = results
        self._send(
            {"type": "tool_call", "job": self.request["job"], "call": call, "name": name, "arguments": arguments}
        )
        result = results.get()
        if "error" in result:
            raise ToolError(result["error"])
        return str(result["text"])

    def receive(self, result: Message) -> None:
        with self._lock:
            if results := self._waiting.pop(result["call"], None):
                results.put(result)

    def end(self, ending: Message) -> None:
        """Only the first ending counts."""
        with self._lock:
            if self.over:
                return
            self.over = True
            for results in self._waiting.values():
                results.put({"error": "The run is over."})
        self._send({"type": "done", "job": self.request["job"], **ending})


Adapter = Callable[[Job], Message]


class Host:
    """Make one before importing a framework: from then on, whatever is printed goes to standard error."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._writing = threading.Lock()
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._jobs: dict[int, Job] = {}
        threading.Thread(target=self._read, daemon=True).start()

    def serve(self, adapter: Adapter) -> None:
        self._send({"type": "ready", "protocol": PROTOCOL})
        while True:
            message = self._inbox.get()
            if message["type"] == "run":
                started = self._jobs[message["job"]] = Job(message, self._send)
                threading.Thread(target=self._run, args=(adapter, started), daemon=True).start()
            elif job := self._jobs.get(message["job"]):
                if message["type"] == "cancel":
                    job.end({"ending": "cancelled"})
                elif message["type"] == "tool_result":
                    job.receive(message)

    def _read(self) -> None:
        """Runs from the start, so that the worker ends with its parent even while the framework is loading."""
        try:
            with open(sys.stdin.fileno(), "rb", closefd=False) as lines:
                for line in lines:
                    self._inbox.put(json.loads(line))
        finally:
            os._exit(0)

    def _run(self, adapter: Adapter, job: Job) -> None:
        try:
            job.end(adapter(job))
        except BaseException as error:  # A framework may go as far as SystemExit.
            job.end({"ending": "error", "message": str(error) or type(error).__name__})
        finally:
            del self._jobs[job.request["job"]]

    def _send(self, message: Message) -> None:
        line = json.dumps(message, allow_nan=False).encode() + b"\n"
        with self._writing:
            self._output.write(line)
            self._output.flush()
