"""Lists and tuples. Either, or an array, can stand for the other."""

from collections.abc import KeysView, Mapping, ValuesView
from typing import Any

import numpy as np

from gradelab.values.kind import (
    ITEMS_SHOWN,
    Compare,
    Comparer,
    Convert,
    Kind,
    Mismatch,
    Tolerance,
    gravest,
    listing,
)
from gradelab.values.numeric import as_numbers, compare_numbers, explain_numbers
from gradelab.values.plots.artists import gathered


class Sequences(Kind):
    tags = ("list", "tuple")
    generality = 1

    def owns(self, cls: type) -> bool:
        return issubclass(cls, list | tuple | range | KeysView | ValuesView)

    def encode(self, value: Any, pack: Convert) -> Any:
        if type(value) is list and (artists := gathered(value)):
            return pack(artists)
        items = [pack(item) for item in value]
        return {"tuple": items} if isinstance(value, tuple) else items

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        if not isinstance(body, list):
            raise ValueError("not a sequence")
        items = [unpack(item) for item in body]
        return tuple(items) if tag == "tuple" else items

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        # In one array, the integers among floats would no longer be compared exactly.
        is_uniform = isinstance(expected, list) and set(map(type, expected)) in ({int}, {float})
        if is_uniform and (wanted := as_numbers(expected)) is not None:
            return compare_numbers(got, wanted, tolerance)
        if not isinstance(got, list | tuple | np.ndarray) or getattr(got, "ndim", 1) == 0:
            is_number = as_numbers(got) is not None and as_numbers(expected) is not None
            is_misshapen = is_number and isinstance(expected, list)
            return Mismatch.WRONG_SHAPE if is_misshapen else Mismatch.WRONG_TYPE
        if len(got) != len(expected):
            return Mismatch.WRONG_SHAPE
        return gravest({compare(*pair, tolerance) for pair in zip(got, expected, strict=True)})

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        if isinstance(got, list | tuple) and len(got) != len(expected):
            return [f" has length {len(got)}, not {len(expected)}"]
        return [] if isinstance(got, int | float) else explain_numbers(got, expected, comparer)

    def counts(self, value: Any) -> Mapping[str, int]:
        return {"items": len(value)}

    def show(self, value: Any, digits: int, show: Convert) -> str:
        items = [show(item) for item in list(value)[:ITEMS_SHOWN]]
        return listing("()" if isinstance(value, tuple) else "[]", items, len(value))

    def parts(self, value: Any) -> Mapping[Any, Any]:
        return dict(enumerate(value))
