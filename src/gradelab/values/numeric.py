"""Compare numbers, alone or in arrays. The kinds that hold numbers share this."""

from typing import Any

import numpy as np

from gradelab.values.kind import Mismatch, Tolerance

_DEFAULT_RTOL = 1e-5
# Room for an integer that was computed in floating point.
_ROUNDING_OF_AN_INTEGER = 1e-3


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as one numeric array, if it is one."""
    if not isinstance(value, list | tuple | np.ndarray | int | float | np.number | np.bool_):
        return None
    if isinstance(value, list | tuple) and any(isinstance(item, str) for item in value):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.size == 0:
        return np.zeros(array.shape)
    return array if array.dtype.kind in "biufc" else None


def flat_numbers(value: Any) -> np.ndarray | None:
    """All the numbers of a result in one row, if it holds nothing else."""
    if not isinstance(value, tuple | list):
        array = as_numbers(value)
        return None if array is None else array.real.astype(float).ravel()
    parts = [part for item in value if (part := flat_numbers(item)) is not None]
    return np.concatenate([np.zeros(0), *parts]) if len(parts) == len(value) else None


def compare_numbers(value: Any, expected: np.ndarray, tolerance: Tolerance) -> Mismatch | None:
    got = as_numbers(value)
    if got is None:
        return Mismatch.WRONG_TYPE
    if got.shape != expected.shape:
        return Mismatch.WRONG_SHAPE
    rtol = _DEFAULT_RTOL if tolerance.rtol is None else tolerance.rtol
    whole = expected.dtype.kind in "biu"
    wanted = expected.astype(float) if whole else expected
    with np.errstate(all="ignore"):
        gap, room = abs(got - wanted), rtol * abs(wanted)
        if whole and tolerance.rtol is None:
            room = np.minimum(room, _ROUNDING_OF_AN_INTEGER)
        if whole and got.dtype.kind in "biu":
            gap = np.maximum(gap, got != expected)  # Past 2**53, floats cannot tell them apart.
        close = (gap <= tolerance.atol + room) & (gap < np.inf)
        if close.all():
            return None
        if (np.isfinite(wanted) & ~np.isfinite(got)).any():
            return Mismatch.NOT_FINITE
        same = ~np.isfinite(wanted) & ((got == wanted) | (np.isnan(got) & np.isnan(wanted)))
    return None if (close | same).all() else Mismatch.VALUES
