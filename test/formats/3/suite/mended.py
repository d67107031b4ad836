"""The reward of rewards.py, which now reads the sign too."""

import re


def accuracy(completion: str, answer: str) -> float:
    numbers = re.findall(r"-?\d+(?:\.\d+)?", completion.replace(",", ""))
    return float(bool(numbers) and float(numbers[-1]) == float(answer))
