"""Single real numbers and truth values, Python's and NumPy's."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from gradelab.values.kind import Compare, Comparer, Convert, Kind, Mismatch, Tolerance
from gradelab.values.numeric import as_numbers, compare_numbers, explain_numbers

_TRUTH_VALUES = (bool, np.bool_)
_EXACT = (bool, int, float)


def is_vast(integer: int) -> bool:
    """Python refuses to write or read more than 4,300 decimal digits."""
    return integer.bit_length() > 14_000


class Numbers(Kind):
    tags = ("integer",)
    generality = 1

    def owns(self, cls: type) -> bool:
        return issubclass(cls, Real | np.bool_) and not issubclass(cls, np.timedelta64)

    def encode(self, value: Any, pack: Convert) -> Any:
        if isinstance(value, _TRUTH_VALUES):
            return bool(value)
        if isinstance(value, float) or not isinstance(value, Integral):  # The first is quicker.
            return float(value)
        return {"integer": hex(value)} if is_vast(int(value)) else int(value)

    def decode(self, tag: str, body: Any, unpack: Convert) -> int:
        return int(body, 16)

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        if type(got) in _EXACT and type(expected) is type(got) and got == expected:
            return None
        wanted = as_numbers(expected)
        if wanted is None:  # An integer too large for NumPy, or a fraction.
            return super().compare(got, expected, tolerance, compare)
        return compare_numbers(got, wanted, tolerance)

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        return explain_numbers(got, expected, comparer)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        number = self.encode(value, show)
        if isinstance(number, dict):
            return f"an integer of {value.bit_length()} bits"
        if isinstance(number, float) and (not number.is_integer() or abs(number) > 1e9):
            return f"{number:.{digits}g}"
        return super().show(number, digits, show)
