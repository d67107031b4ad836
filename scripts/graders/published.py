"""Published graders, called as their own frameworks call them. Each is imported only when it is asked for."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any


def reasoning_gym(completion: str, entry: dict[str, Any]) -> float:
    if entry["task"] in ("arc_agi", "rearc"):
        # These compare with tuples, which JSON has made lists of.
        entry["metadata"]["output"] = tuple(map(tuple, entry["metadata"]["output"]))
    return float(gym_dataset(entry["task"]).score_answer(completion, entry))


@cache
def gym_dataset(name: str) -> Any:
    return import_module("reasoning_gym").create_dataset(name, size=200, seed=1)


def math_verify(completion: str, answer: str) -> bool:
    library = import_module("math_verify")
    return bool(library.verify(library.parse(f"${answer.strip('$')}$"), library.parse(completion)))


def folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    return Path(spec.origin).parent


def verl(name: str) -> Any:
    """verl's own __init__ files import Ray and PyTorch, which its rewards do not need."""
    for package, path in {"verl": "", "verl.utils": "utils"}.items():
        stub = ModuleType(package)
        stub.__path__ = [str(folder_of("verl") / path)] if path == "" else [f"{sys.modules['verl'].__path__[0]}/{path}"]
        sys.modules[package] = stub
    return import_module(f"verl.utils.reward_score.{name}").compute_score


def lm_eval(task: str, pipeline: str) -> Callable[[str, str], float]:
    yaml = import_module("yaml")
    yaml.SafeLoader.add_constructor("!function", lambda *_: None)
    config = yaml.safe_load((folder_of("lm_eval") / "tasks" / task).read_text())
    steps = next(each["filter"] for each in config["filter_list"] if each["name"] == pipeline)
    get_filter = import_module("lm_eval.filters").get_filter
    filters = [get_filter(step.pop("function"))(**step) for step in steps]
    exact_match = import_module("lm_eval.api.metrics").exact_match_hf_evaluate
    options = {key: value for key, value in config["metric_list"][0].items() if "ignore" in key}

    def grade(completion: str, answer: str) -> float:
        responses: Any = [[completion]]
        for each in filters:
            responses = list(each.apply(responses, [{}]))
        return float(exact_match(predictions=responses, references=[answer], **options)["exact_match"])

    return grade


def inspect(name: str, *arguments: str, **options: object) -> Any:
    return getattr(import_module("inspect_ai.scorer"), name)(*arguments, **options)


GRADERS: dict[str, Callable[[], object]] = {
    "inspect_match_numeric": lambda: inspect("match", numeric=True),
    "inspect_match": lambda: inspect("match"),
    "inspect_exact": lambda: inspect("exact"),
    "inspect_includes": lambda: inspect("includes"),
    "inspect_f1": lambda: inspect("f1"),
    "inspect_choice": lambda: inspect("choice"),
    "inspect_answer_letter": lambda: inspect("answer", "letter"),
    "inspect_answer_line": lambda: inspect("answer", "line"),
    "lm_eval_mgsm": lambda: lm_eval("mgsm/direct/direct_yaml", "flexible-extract"),
    "lm_eval_gsm8k_strict": lambda: lm_eval("gsm8k/gsm8k.yaml", "strict-match"),
    "lm_eval_gsm8k_flexible": lambda: lm_eval("gsm8k/gsm8k.yaml", "flexible-extract"),
    "lm_eval_mmlu_pro": lambda: lm_eval("mmlu_pro/_default_template_yaml", "custom-extract"),
    "verl_gsm8k": lambda: verl("gsm8k"),
    "verl_math": lambda: verl("math_reward"),
    "verl_dapo": lambda: verl("math_dapo"),
    "trl_accuracy": lambda: import_module("trl.rewards").accuracy_reward,
    "trl_reasoning_accuracy": lambda: import_module("trl.rewards").reasoning_accuracy_reward,
    "verifiers_math": lambda: import_module("verifiers").MathRubric().correct_answer,
    "autoevals_exact": lambda: import_module("autoevals").ExactMatch(),
    "autoevals_levenshtein": lambda: import_module("autoevals").Levenshtein(),
}


@cache
def __getattr__(name: str) -> object:
    if name not in GRADERS:
        raise AttributeError(name)
    return GRADERS[name]()
