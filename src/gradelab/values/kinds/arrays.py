"""NumPy arrays, complex numbers, and whatever else turns into an array and loses nothing."""

import math
import re
from binascii import a2b_base64, b2a_base64
from typing import Any

import numpy as np

from gradelab.values.kind import ITEMS_SHOWN, Compare, Convert, Kind, Mismatch, Tolerance, listing
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.numeric import as_numbers, compare_numbers

_MAX_ELEMENTS = 1 << 26
_NUMERIC_DTYPE = re.compile(r"[<>|][biufc]\d\d?")
# A labelled array, or one with units, means more than its numbers.
_LOST_IN_AN_ARRAY = ("coords", "columns", "units", "unit")


class Arrays(Kind):
    tags = ("array", "strings")
    generality = 2

    def owns(self, cls: type) -> bool:
        is_array = issubclass(cls, complex) or hasattr(cls, "__array__")
        return is_array and not any(hasattr(cls, name) for name in _LOST_IN_AN_ARRAY)

    def encode(self, value: Any, pack: Convert) -> Any:
        if type(value) is not np.ndarray and np.any(getattr(value, "_mask", False)):
            return pack(Opaque("masked array"))
        array = np.asarray(value)
        kind = array.dtype.kind
        if kind == "f" and array.itemsize > 8:
            array = array.astype(float)
        if kind in "biufc" and (array.ndim or kind == "c"):
            data = b2a_base64(array.tobytes(), newline=False).decode()
            return {"array": [array.dtype.str, list(array.shape), data]}
        if kind == "U" and array.ndim:
            return {"strings": [list(array.shape), array.ravel().tolist()]}
        return pack(Opaque(array.dtype.name) if kind in "mM" else array.tolist())

    def decode(self, tag: str, body: Any, unpack: Convert) -> np.ndarray:
        match tag, body:
            case "array", [str(dtype), list(shape), str(data)] if _NUMERIC_DTYPE.fullmatch(dtype):
                return np.frombuffer(a2b_base64(data), dtype).reshape(_bounded(shape)).copy()
            case "strings", [list(shape), list(items)] if all(type(item) is str for item in items):
                _bounded([len(items), max(map(len, items), default=0)])
                return np.array(items, dtype=str).reshape(_bounded(shape))
        raise ValueError("not an array")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        array = np.asarray(expected)
        wanted = as_numbers(array)
        if wanted is None:
            return compare(got, array.tolist(), tolerance)
        return compare_numbers(got, wanted, tolerance)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        array = np.asarray(value)
        if array.ndim == 0:
            return repr(array.item()) if array.dtype.kind == "c" else str(show(array.item()))
        items = [show(item) for item in array.ravel()[:ITEMS_SHOWN].tolist()]
        text = listing("[]", items, array.size)
        is_short = array.ndim == 1 and array.size <= ITEMS_SHOWN
        return text if is_short else f"shape {array.shape}: {text[1:-1]}"


def _bounded(shape: list[Any]) -> list[int]:
    # An empty array costs nothing to send, whatever its other sides, but a lot to loop over.
    if len(shape) > 32 or not all(type(side) is int and side >= 0 for side in shape):
        raise ValueError("not a shape")
    if math.prod(max(side, 1) for side in shape) > _MAX_ELEMENTS:
        raise ValueError("array too large")
    return shape
