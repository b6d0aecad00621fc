"""How near to right an answer is. With two slips no edit mends it, but the right ones come near."""

import reprlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from gradelab.suspects.digests import digest, is_small
from gradelab.suspects.trials import FAILED, Trials, as_compared, is_right, is_same
from gradelab.values.numeric import as_numbers

_WORK_OF_MEASURING, _LONGEST = 50, 120


@dataclass(frozen=True)
class Progress:
    likeness: float
    """Of the first case's result to the expected one, from 0 to 1."""
    parts: set[int]
    """Those of a tuple that are right. One as plain as 0 could be right by chance."""
    values: set[str]
    """The function's own variables that hold what right answers meet, as digests."""
    cases: set[int]
    """Those that are right, if they were tried."""

    def gain_over(self, other: "Progress") -> float:
        gain = (
            4 * (self.likeness - other.likeness)
            + 2 * (len(self.parts) - len(other.parts))
            + len(self.values - other.values)
            - len(other.values - self.values)
        )
        if self.cases - other.cases:
            gain += 2
        if other.cases - self.cases:
            gain -= 2
        return gain


def progress(trials: Trials, right_values: Collection[str], *, in_all_cases: bool) -> Progress:
    """Of what is defined just now."""
    trials.work_left -= _WORK_OF_MEASURING
    first = trials.cases[0]
    result, expected = as_compared(trials.result(first), first), first["expected"]
    values = {d for value in trials.steps.variables() if (d := digest(value)) in right_values}
    parts = set()
    if isinstance(result, tuple) and isinstance(expected, tuple):
        pairs = enumerate(zip(result, expected, strict=False))
        parts = {i for i, (own, due) in pairs if is_same(own, due) and digest(due)}
    compared = ((i, c) for i, c in enumerate(trials.cases) if in_all_cases and "expected" in c)
    cases = {i for i, case in compared if is_right(trials.result(case), case)}
    likeness = _likeness(result, expected) if result is not FAILED and is_small(result) else 0
    return Progress(likeness, parts, values, cases)


def _likeness(own: Any, due: Any) -> float:
    mine, theirs = as_numbers(own), as_numbers(due)
    has_parts = isinstance(due, tuple) or (isinstance(due, list) and theirs is None)
    if has_parts and isinstance(own, list | tuple) and 0 < len(own) == len(due) <= _LONGEST:
        return 0.2 + 0.8 * sum(map(_likeness, own, due)) / len(due)
    if mine is not None and theirs is not None and mine.shape == theirs.shape and mine.size:
        return 0.4 + 0.6 * _closeness(mine.real.astype(float), theirs.real.astype(float))
    if type(own) is type(due) and isinstance(due, str | list | tuple | dict | set):
        held, wanted = _items(own), _items(due)
        return 0.1 + 0.7 * (held & wanted).total() / max((held | wanted).total(), 1)
    return 0.1


def _items(container: Any) -> Counter[str]:
    items = container.items() if isinstance(container, dict) else container
    return Counter(map(reprlib.repr, islice(items, _LONGEST)))


def _closeness(own: np.ndarray, due: np.ndarray) -> float:
    if not np.isfinite(own).all():
        return 0
    equal = np.isclose(own, due)
    if equal.all():
        return 1
    # A factor or a term that is still missing leaves the rest of the work visibly right.
    if own.size > 2 and any(np.allclose(d, d.flat[0]) for d in (own - due, own / due)):
        return 0.9
    distance = abs(own - due).sum() / (abs(own) + abs(due)).sum()
    return float(0.4 * equal.mean() + 0.5 - distance / 2)
