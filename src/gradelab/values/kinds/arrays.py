"""NumPy arrays and times, complex numbers, and whatever turns into an array with no loss."""

import re
from typing import Any

import numpy as np

from gradelab.values.blobs import pack_bytes, unpack_bytes
from gradelab.values.budget import spend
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
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.moments import compare_moments
from gradelab.values.numeric import as_numbers, compare_numbers, explain_numbers
from gradelab.values.plots.artists import gathered

_DTYPE = re.compile(r"[<>|]([biu][1248]|f[248]|c8|c16|[mM]8(\[([YMWDhms]|[mun]s)\])?)")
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
        if _DTYPE.fullmatch(dtype := array.dtype.str) and (array.ndim or kind in "cmM"):
            return {"array": [dtype, list(array.shape), pack_bytes(array.tobytes())]}
        if kind == "O" and (artists := gathered(array.ravel())):
            return pack(artists)
        if kind == "U" and array.ndim:
            return {"strings": [list(array.shape), array.ravel().tolist()]}
        return pack(Opaque(array.dtype.name) if kind in "cmM" else array.tolist())

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        match tag, body:
            case "array", [dtype, shape, data] if _DTYPE.fullmatch(dtype):
                array = np.frombuffer(unpack_bytes(data), dtype).reshape(_bounded(shape))
                if array.dtype.kind not in "mM":
                    return array.copy()
                if "[" not in dtype and not np.isnat(array).all():
                    raise ValueError("a time without a unit")
                return array.astype(array.dtype.newbyteorder("="))[()]
            case "strings", [shape, list(items)] if all(type(item) is str for item in items):
                _bounded([len(items), max(map(len, items), default=0)])
                return np.array(items, dtype=str).reshape(_bounded(shape))
        raise ValueError("not an array")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        array = np.asarray(expected)
        if array.dtype.kind in "mM":
            return _compare_times(got, array)
        wanted = as_numbers(array)
        if wanted is None:
            return compare(got, array.tolist(), tolerance)
        return compare_numbers(got, wanted, tolerance)

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        return explain_numbers(got, expected, comparer)

    def outline(self, value: Any) -> str | None:
        return str(value.shape) if isinstance(value, np.ndarray) else None

    def picture(self, value: Any) -> bytes | None:
        is_objects = type(value) is np.ndarray and value.dtype == object
        artists = gathered(value.ravel()) if is_objects else None
        return artists.picture() if artists else None

    def show(self, value: Any, digits: int, show: Convert) -> str:
        array = np.asarray(value)
        if array.dtype.kind in "mM":
            show = str
            if array.ndim == 0:
                return str(array[()])
        if array.ndim == 0:
            return repr(array.item()) if array.dtype.kind == "c" else str(show(array.item()))
        items = [show(item) for item in array.ravel()[:ITEMS_SHOWN]]
        text = listing("[]", items, array.size)
        is_short = array.ndim == 1 and array.size <= ITEMS_SHOWN
        return text if is_short else f"shape {array.shape}: {text[1:-1]}"


def _compare_times(got: Any, expected: np.ndarray) -> Mismatch | None:
    if not expected.ndim:
        return compare_moments(got, expected[()])
    if not isinstance(got, list | tuple | np.ndarray):
        return Mismatch.WRONG_TYPE
    if isinstance(got, np.ndarray):
        if got.shape != expected.shape:
            return Mismatch.WRONG_SHAPE
        if got.dtype == expected.dtype:
            differs = got.view("i8") != expected.view("i8")
            pairs = zip(got[differs], expected[differs], strict=True)
            return next(filter(None, (compare_moments(*pair) for pair in pairs)), None)
    if len(got) != len(expected):
        return Mismatch.WRONG_SHAPE
    return gravest(set(map(_compare_times, got, map(np.asarray, expected))))


def _bounded(shape: Any) -> list[int]:
    if type(shape) is not list or len(shape) > 32:
        raise ValueError("not a shape")
    elements = 1
    for side in shape:
        if type(side) is not int or side < 0:
            raise ValueError("not a shape")
        # An empty array costs nothing to send, whatever its other sides, but a lot to loop over.
        elements *= side or 1
    spend(elements)
    return shape
