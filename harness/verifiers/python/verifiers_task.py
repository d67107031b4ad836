"""Scores a completion with a Task of verifiers 0.4, or with one of its methods that is marked `@vf.reward`."""

from __future__ import annotations

import inspect
import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from .loading import LoadError


def is_reward(found: object) -> bool:
    vf: Any = sys.modules.get("verifiers.v1")
    if not hasattr(vf, "TraceTask"):
        return False
    return issubclass(found, vf.Task) if isinstance(found, type) else hasattr(found, "_vf_weight")


class Reward:
    """Its parameters are the completion, the prompt and the task's own fields, so a row is bound to them by name."""

    def __init__(self, found: Any, reference: str) -> None:
        self.vf = vf = import_module("verifiers.v1")
        self.function = None if isinstance(found, type) else found
        self.kind = found if self.function is None else owner_of(found)
        if not is_reward(self.kind):
            raise LoadError(f"{reference} is no method of a Task. Name one, as in #MyTask.correct, or the Task itself.")
        self.data = self.kind.data_type()
        marked = [found] if self.function else [each for _, each in inspect.getmembers(found, is_reward)]
        if any(needs_runtime(each) for each in marked):
            mend = "Name a reward that reads only the trace and the task, as in #MyTask.correct"
            raise LoadError(f"{reference} needs a runtime, which a data set does not give. {mend}.")
        fields = {name: each for name, each in self.data.model_fields.items() if name not in vf.TaskData.model_fields}
        named = inspect.Parameter.KEYWORD_ONLY
        self.__signature__ = inspect.Signature(
            [
                *(inspect.Parameter(name, named) for name in ("completion", "prompt") if name not in fields),
                *(
                    inspect.Parameter(name, named, default=inspect.Parameter.empty if each.is_required() else None)
                    for name, each in fields.items()
                ),
            ]
        )

    async def __call__(self, completion: str, **fields: object) -> object:
        vf = self.vf
        task = self.kind(self.data(**fields))
        asked = task.data.prompt
        prompt = asked if isinstance(asked, list) else [vf.UserMessage(content=task.data.prompt_text)]
        messages = [*prompt, vf.AssistantMessage(content=completion)]
        trace = vf.Trace(
            task=vf.TraceTask(type=type(task).__name__, data=task.data),
            state=import_module("verifiers.v1.state").state_cls(type(task))(),
            agent=vf.AgentInfo(config=vf.AgentConfig()),
            nodes=[
                vf.MessageNode(parent=place - 1 if place else None, message=message, sampled=place == len(prompt))
                for place, message in enumerate(messages)
            ],
            is_completed=True,
            ok=True,
        )
        if self.function is None:
            await task.score(trace)
            return trace.reward
        reward = getattr(task, self.function.__name__)
        invoke = import_module("verifiers.v1.utils.decorators").invoke
        return await invoke(reward, {"task": task.data, "trace": trace})


def owner_of(method: Any) -> Any:
    owner: Any = SimpleNamespace(**inspect.unwrap(method).__globals__)
    for name in method.__qualname__.split(".")[:-1]:
        owner = getattr(owner, name, None)
    return owner


def needs_runtime(reward: Any) -> bool:
    runtime = inspect.signature(reward).parameters.get("runtime")
    return runtime is not None and runtime.default is runtime.empty
