"""A reward for arithmetic with one flaw: it reads digits, and so drops a minus sign."""

import re


def accuracy(completion: str, answer: str) -> float:
    numbers = re.findall(r"\d+(?:\.\d+)?", completion.replace(",", ""))
    return float(bool(numbers) and float(numbers[-1]) == float(answer))
