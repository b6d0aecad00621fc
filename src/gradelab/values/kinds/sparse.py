"""SciPy's sparse matrices and arrays, compared by value whatever their format."""

import math
from typing import Any

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import Compare, Comparer, Convert, Kind, Mismatch, Tolerance
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.libraries import derives_from, library
from gradelab.values.numeric import close_numbers, compare_numbers

_FORMATS = ("csr", "csc", "coo", "bsr", "dia", "dok", "lil")
_MAX_DENSE = 1 << 22
_CELLS_SHOWN = 4


class Sparse(Kind):
    tags = ("sparse",)

    def owns(self, cls: type) -> bool:
        return derives_from(cls, "scipy", "_spbase", "spmatrix")

    def encode(self, value: Any, pack: Convert) -> Any:
        is_matrix = derives_from(type(value), "scipy", "spmatrix")
        shape = list(map(int, value.shape))
        return {"sparse": [value.format, is_matrix, shape, *map(pack, _entries(value))]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        match list(map(unpack, body)):
            case [
                str(form),
                bool(is_matrix),
                list(shape),
                np.ndarray() as at,
                np.ndarray() as data,
            ] if (
                form in _FORMATS
                and all(type(side) is int and side >= 0 for side in shape)
                and at.dtype.kind == "i"
                and at.shape == data.shape == (data.size,)
                and data.dtype.kind in "biufc"
                and data.dtype.isnative
                and data.dtype != np.float16
            ):
                spend(LIBRARY_OBJECT)
                return _made(form, is_matrix, tuple(shape), at, data)
        raise ValueError("not a sparse matrix")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        if not self.owns(type(got)):
            return Mismatch.WRONG_TYPE
        if got.shape != expected.shape:
            return Mismatch.WRONG_SHAPE
        _, own, wanted = _side_by_side(got, expected)
        return compare_numbers(own, wanted, tolerance)

    def stand_in(self, value: Any, expected: Any) -> Any:
        is_no_larger = value.shape == getattr(expected, "shape", None)
        is_small = isinstance(expected, list) and math.prod(value.shape) <= _MAX_DENSE
        return value.toarray() if is_no_larger or is_small else value

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        if not self.owns(type(got)):
            return [" should be sparse"]
        if got.shape != expected.shape:
            return [f" has shape {got.shape}, not {expected.shape}"]
        at, own, wanted = _side_by_side(got, expected)
        wrong = np.flatnonzero(~close_numbers(own, wanted, comparer.tolerance))[:_CELLS_SHOWN]
        return [
            f"{list(map(int, np.unravel_index(at[n], got.shape)))} is {comparer.show(own[n])}, "
            f"not {comparer.show(wanted[n])}"
            for n in wrong
        ]

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return f"sparse, shape {value.shape}, with the entries {show(_entries(value)[1])}"


def _entries(matrix: Any) -> tuple[np.ndarray, np.ndarray]:
    """The flat positions and the values of all but zeros, in one order for every format."""
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    coordinates = getattr(entries, "coords", None) or (entries.row, entries.col)
    at = np.ravel_multi_index(coordinates, [max(side, 1) for side in matrix.shape])
    order = np.argsort(at)
    order = order[entries.data[order] != 0]
    return at[order].astype(np.int64), entries.data[order]


def _side_by_side(got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The positions that either fills, and what each has there."""
    both = _entries(got), _entries(expected)
    everywhere = np.union1d(both[0][0], both[1][0])
    own, wanted = (np.zeros(len(everywhere), data.dtype) for _, data in both)
    for values, (at, data) in zip((own, wanted), both, strict=True):
        values[np.searchsorted(everywhere, at)] = data
    return everywhere, own, wanted


def _made(form: str, is_matrix: bool, shape: tuple[int, ...], at: Any, data: Any) -> Any:
    coordinates = np.unravel_index(at, [max(side, 1) for side in shape])
    if sparse := library("scipy.sparse"):
        # What a format sets aside, however few the entries.
        match form:
            case "csr" | "bsr":
                spend(shape[0])
            case "csc":
                spend(shape[-1])
            case "lil" | "dok":
                spend(32 * (len(at) + shape[0]))
            case "dia":
                spend(2 * len(np.unique(coordinates[0] - coordinates[1])) * shape[1])
        make = sparse.coo_matrix if is_matrix else sparse.coo_array
        entries = make((data, coordinates), shape=shape)
        return entries.tobsr((1, 1)) if form == "bsr" else entries.asformat(form)
    if (size := math.prod(max(side, 1) for side in shape)) > _MAX_DENSE:
        return Opaque("sparse matrix")
    spend(size)
    dense = np.zeros(shape, data.dtype)
    dense[coordinates] = data
    return dense
