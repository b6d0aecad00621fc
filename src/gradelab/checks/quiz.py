"""Declare a quiz question in `solutions/`. Each function's value is the answer.

The build reads the rest from the text, in `notebooks/quizzes.py`, and writes the checks.
"""

from collections.abc import Collection, Mapping
from typing import Any

from gradelab.notebooks.quizzes import is_number, labels

__all__ = ["assert_answered", "labels", "number", "one_choice", "several_choices"]


def one_choice(
    question: str, choices: Mapping[str, str], *, answer: str, hints: Mapping[str, str] = {}
) -> str:
    return answer


def several_choices(
    question: str, choices: Mapping[str, str], *, answer: list[str], hints: Mapping[str, str] = {}
) -> list[str]:
    """A hint is given when its choice is ticked wrongly, or left out wrongly."""
    return answer


def number(
    question: str, *, answer: float, within: float = 0.0, hints: Mapping[float, str] = {}
) -> float:
    return float(answer)


def assert_answered(given: Any, form: str, choices: Collection[str]) -> None:
    """That the answer has the form that the question asks for. It says nothing of what is right."""
    if form == "number":
        assert is_number(given), "the answer should be a number, with no quotes."
        return
    chosen, known = labels(given), labels(list(choices)) or set()
    how = 'List yours, as in ["x", "y"]' if form == "several_choices" else 'Give one, as in "x"'
    is_known = chosen is not None and chosen <= known
    assert is_known, f"the labels are {', '.join(choices)}. {how}."
    assert form == "several_choices" or len(chosen or ()) == 1, "give exactly one label."
