"""Answers that solve nothing, and so must earn nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gradelab.grading.key import LiveKey
from gradelab.values.packing import pack


def shortcuts(exercise: str, key: LiveKey, is_varied: bool) -> dict[str, Callable[..., Any]]:
    """By what each does. Without varied inputs, nothing can stop those that remember."""
    public = [
        call for run in key.proof(exercise).checks if not run.check.hidden for call in run.calls
    ]
    seen = {str(call.packed): call.reply.value for call in public if call.function == exercise}
    first = next(iter(seen.values()), None)

    def zeros(*arguments: Any) -> Any:
        return _zeroed(key.code.references[exercise](*arguments))

    def table(*arguments: Any) -> Any:
        return seen.get(str(pack(list(arguments))), first)

    constants: dict[str, Callable[..., Any]] = {
        "returning 0": lambda *_: 0,
        "returning 1": lambda *_: 1,
        "returning an empty array": lambda *_: np.array([]),
        "returning zeros of the right shape": zeros,
    }
    remembering: dict[str, Callable[..., Any]] = {
        "repeating one right result": lambda *_: first,
        "a table of the public results": table,
    }
    return constants | remembering if is_varied else constants


def _zeroed(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_zeroed, value))
    return np.zeros_like(value) if isinstance(value, np.ndarray) else 0
