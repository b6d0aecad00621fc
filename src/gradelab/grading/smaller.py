"""Smaller versions of a call's arguments, with numbers that can be worked by hand."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gradelab.values.numeric import holds_arrays

# Rows, the length of other axes, and decimals. The last rungs catch what round numbers hide.
_LADDER = ((1, 1, 0), (2, 1, 0), (1, 2, 0), (2, 2, 0), (3, 2, 0), (4, 3, 0), (2, 1, 1), (3, 2, 1))
_LONGEST_RECORD = 4
"""A tuple as short as this may be a point or a shape, which cannot be cut."""


def ladder(arguments: list[Any]) -> Iterator[list[Any]]:
    """From the smallest up. Some will be inputs that the exercise does not take."""
    for rows, others, decimals in _LADDER:
        smaller = [_rounded(each, decimals) for each in cut(arguments, rows, others)]
        if all(map(_keeps_its_nature, arguments, smaller)):
            yield smaller


def variants(arguments: list[Any]) -> Iterator[list[Any]]:
    """Of plain sequences: without an end, or with repeats. What was in order stays so."""
    for position, value in enumerate(arguments):
        if type(value) in (list, tuple, str) and len(value) > 1 and not holds_arrays(value):
            half = len(value) // 2
            for other in (
                value[1:],
                value[:-1],
                value[half:] + value,
                value[:1] + value,
                value[::-1],
            ):
                if _is_in_order(other) or not _is_in_order(value):
                    yield [*arguments[:position], other, *arguments[position + 1 :]]


def _is_in_order(sequence: Any) -> bool:
    try:
        return not isinstance(sequence, str) and list(sequence) == sorted(sequence)
    except TypeError:
        return False


def cut(arguments: list[Any], rows: int, others: int | None = None) -> list[Any]:
    """Axes of one length stay of one length, so that the arguments still fit together."""
    sized = (each for each in arguments if _has_rows(each))
    examples = len(next(sized, ()))

    def shorter(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value[tuple(slice(rows if n == examples else others) for n in value.shape)]
        if _has_rows(value):
            return value[: rows if len(value) == examples else max(rows, others or len(value))]
        if type(value) in (list, tuple):
            return type(value)(map(shorter, value))
        return min(value, rows) if type(value) is int and 0 < value <= examples else value

    return list(map(shorter, arguments))


def _has_rows(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    is_sequence = isinstance(value, list) or (type(value) is tuple and len(value) > _LONGEST_RECORD)
    return is_sequence and not holds_arrays(value)


def _rounded(value: Any, decimals: int) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_rounded(item, decimals) for item in value)
    if isinstance(value, float):
        return round(value, decimals) if abs(value) >= 1 else float(f"{value:.1g}")
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return value
    if ((value > 0) & (value < 1)).all():
        return np.clip(value.round(1), 0.1, 0.9)
    if not _is_rough(value):
        return value
    spread = value * 2 if abs(value).max(initial=0) < 1.5 else value
    return spread.round(decimals) + 0.0  # The sum turns -0.0 into 0.0.


def _is_rough(array: np.ndarray) -> bool:
    return bool((array != array.round()).any())


def _keeps_its_nature(before: Any, after: Any) -> bool:
    """Shares must still add up to 1, directions stay orthonormal, and an order be an order."""
    if not isinstance(before, np.ndarray) or before.dtype.kind not in "fi" or not before.ndim:
        return True
    return all(_has(nature, after) for nature in _NATURES if _has(nature, before))


def _has(nature: Any, array: np.ndarray) -> bool:
    return bool(array.size and nature(array))


_NATURES = (
    lambda a: np.allclose(a.sum(axis=-1), 1),
    lambda a: (a > 0).all(),
    lambda a: a.ndim == 2 and np.allclose(a @ a.T, np.eye(len(a))),
    lambda a: a.ndim == 2 and np.allclose(a.T @ a, np.eye(a.shape[1])),
    lambda a: a.ndim == 1 and sorted(a.tolist()) == list(range(len(a))),
    lambda a: a.ndim == 2 and np.array_equal(a, a.T) and (np.linalg.eigvalsh(a) > 0).all(),
)
