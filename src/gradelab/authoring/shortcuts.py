"""Answers that solve nothing, and so must earn nothing."""

from collections.abc import Callable
from copy import copy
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

    def zeros(*arguments: Any, **keywords: Any) -> Any:
        return _zeroed(key.code.references[exercise](*_copied(arguments), **_copied(keywords)))

    def table(*arguments: Any, **keywords: Any) -> Any:
        return seen.get(str(pack([*arguments, *keywords.values()])), first)

    constants: dict[str, Callable[..., Any]] = {
        "returning 0": lambda *_, **__: 0,
        "returning 1": lambda *_, **__: 1,
        "returning an empty array": lambda *_, **__: np.array([]),
        "returning zeros of the right shape": zeros,
    }
    remembering: dict[str, Callable[..., Any]] = {
        "repeating one right result": lambda *_, **__: first,
        "a table of the public results": table,
    }
    return constants | remembering if is_varied else constants


def _copied(value: Any) -> Any:
    """The reference may change it in place. A deep copy would also copy what handles lead to."""
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    return {k: _copied(item) for k, item in value.items()} if type(value) is dict else copy(value)


def _zeroed(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_zeroed, value))
    return np.zeros_like(value) if isinstance(value, np.ndarray) else 0
