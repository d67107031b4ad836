"""Runs a job through CrewAI's own agent loop."""

import sys
from typing import Any

import httpx
from crewai import Agent
from crewai.llms.providers.openai.completion import OpenAICompletion
from crewai.tools import BaseTool
from crewai.utilities import agent_utils
from crewai.utilities.pydantic_schema_utils import create_model_from_schema
from host import Job, Message
from openai import OpenAI
from pydantic import PrivateAttr

# CrewAI adds advice to the result of a repeated tool call, then stops the loop short of the turn limit.
agent_utils.MAX_REPEATED_TOOL_CALLS = sys.maxsize

# A client of its own would cost each job two loads of the certificate store.
CONNECTIONS = httpx.Client(trust_env=False, timeout=None, limits=httpx.Limits(max_connections=None))


class Stop(BaseException):
    """Leaves CrewAI's loop, which would retry after an `Exception`."""

    def __init__(self, ending: Message) -> None:
        self.ending = ending


class Turns:
    """A job's model calls."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.taken = 0
        self.last_reply: object = ""


class Model(OpenAICompletion):
    """Holds the turn limit, because CrewAI answers its own `max_iter` with one more model call."""

    _turns: Turns = PrivateAttr()

    def call(self, *args: Any, **kwargs: Any) -> Any:
        turns = self._turns
        if turns.job.over or turns.taken >= turns.job.request["maxTurns"]:
            raise Stop({"ending": "turn_limit"})
        turns.taken += 1
        try:
            turns.last_reply = super().call(*args, **kwargs)
        except Exception as error:
            raise Stop({"ending": "error", "message": str(error)}) from error
        return turns.last_reply

    def supports_stop_words(self) -> bool:
        return False

    def _apply_stop_words(self, content: str) -> str:
        """CrewAI would cut a reply at the word "Observation"."""
        return content

    def _build_sync_client(self) -> OpenAI:
        return OpenAI(base_url=self.base_url, api_key=self.api_key, max_retries=0, http_client=CONNECTIONS)

    def _build_async_client(self) -> None:
        return None


class HarnessTool(BaseTool):
    _job: Job = PrivateAttr()

    def run(self, /, *args: Any, **kwargs: Any) -> str:
        """Skips CrewAI's validation, which would fill in and convert what the model sent."""
        return self._run(**kwargs)

    def _run(self, /, *args: Any, **kwargs: Any) -> str:
        return self._job.call_tool(self.name, kwargs)


def tool_of(job: Job, description: Message) -> HarnessTool:
    tool = HarnessTool(
        name=description["name"],
        description=description["description"],
        args_schema=create_model_from_schema(description["parameters"], model_name="Arguments"),
        # With any limit, CrewAI runs a turn's tools in order rather than on racing threads.
        max_usage_count=sys.maxsize,
    )
    tool._job = job
    return tool


def run(job: Job) -> Message:
    request = job.request
    model = Model(
        model=request["model"],
        base_url=request["baseUrl"],
        api_key=request["token"],
        api="responses" if request.get("wire") == "responses" else "completions",
        custom_openai=True,
    )
    model._turns = turns = Turns(job)
    agent = Agent(
        role="an assistant",
        goal="Do the task.",
        backstory="",
        llm=model,
        tools=[tool_of(job, description) for description in request["tools"]],
        max_iter=request["maxTurns"],
        max_retry_limit=0,
        cache=False,
        # These would summarise long histories, and put long tool results in files with random names.
        respect_context_window=False,
        use_better_compaction=False,
    )
    try:
        agent.kickoff(request["prompt"])
    except Stop as stop:
        return stop.ending
    # CrewAI's own output is this reply too, but may have lost what came before the words "Final Answer".
    return {"ending": "answered", "answer": str(turns.last_reply)}
