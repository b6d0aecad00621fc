"""Which of the arrays that code was given it has changed in place, in this call or a later one.

An optimiser is given its parameters when it is made, and changes them in each step.
"""

import weakref
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradelab.values.packing import pack


def arrays_in(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Tensors too, each with its place among the lists, tuples and dicts around it."""
    if isinstance(value, np.ndarray) or hasattr(type(value), "detach"):
        yield path, value
    elif isinstance(value, list | tuple | dict):
        for position, item in enumerate(value.values() if isinstance(value, dict) else value):
            yield from arrays_in(item, f"{path}/{position}")


@dataclass
class _Given:
    function: str
    call: int
    path: str
    array: weakref.ref[Any]
    packed: Any


class GivenArrays:
    def __init__(self) -> None:
        self._calls: Counter[str] = Counter()
        self._given: list[_Given] = []

    def note(self, function: str, arguments: list[Any]) -> None:
        self._calls[function] += 1
        self._given += [
            _Given(function, self._calls[function], path, weakref.ref(array), pack(array))
            for path, array in arrays_in(arguments)
        ]

    def changes(self) -> Iterator[list[Any]]:
        """For each: the function, how many of its calls ago, the path, and its new content."""
        alive = [(each, array) for each in self._given if (array := each.array()) is not None]
        self._given = [each for each, _ in alive]
        for each, array in alive:
            if (now := pack(array)) != each.packed:
                each.packed = now
                yield [each.function, self._calls[each.function] - each.call, each.path, now]
