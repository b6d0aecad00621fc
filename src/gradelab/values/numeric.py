"""Compare numbers, alone or in arrays. The kinds that hold numbers share this."""

from itertools import takewhile
from typing import Any

import numpy as np

from gradelab.values.kind import ITEMS_SHOWN, Comparer, Mismatch, Tolerance

_DEFAULT_RTOL = 1e-5
# Room for an integer that was computed in floating point.
_ROUNDING_OF_AN_INTEGER = 1e-3
_PLAIN_NUMBERS = {int, float, bool, np.float64, np.int64}
_SEQUENCES, _NUMERIC = (list, tuple), (np.ndarray, int, float, complex)
# Decimal inputs often lie just where rounding flips. After this factor they do not.
_OFF_THE_GRID = 1.0137035999


def as_array(value: Any) -> np.ndarray:
    """Also of a tensor, which may be part of a graph or have a precision that NumPy lacks."""
    if hasattr(type(value), "detach"):
        value = value.detach().cpu().to_dense()
        if value.is_floating_point() and value.element_size() < 4:
            value = value.float()
        value = value.numpy(force=True)
    return np.asarray(value)


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as one numeric array, if it is one."""
    if isinstance(value, _SEQUENCES):
        if not set(map(type, value)) <= _PLAIN_NUMBERS:
            parts = list(takewhile(lambda part: part is not None, map(as_numbers, value)))
            if len(parts) < len(value):
                return None
            value = parts
    elif not isinstance(value, _NUMERIC):
        if not hasattr(type(value), "__array__"):
            return None
        value = as_array(value)
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.size == 0:
        return np.zeros(array.shape)
    return array if array.dtype.kind in "biufc" else None


def holds_arrays(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(holds_arrays, value))
    return hasattr(type(value), "__array__") and not np.isscalar(value)


def flat_numbers(value: Any) -> np.ndarray | None:
    """All the numbers of a result in one row, if it holds nothing else."""
    if not isinstance(value, tuple | list):
        array = as_numbers(value)
        return None if array is None else array.real.astype(float).ravel()
    parts = [part for item in value if (part := flat_numbers(item)) is not None]
    return np.concatenate([np.zeros(0), *parts]) if len(parts) == len(value) else None


def leading_digits(flat: np.ndarray) -> bytes:
    """Mostly the same for finite numbers that differ only by rounding."""
    fraction, exponent = np.frexp(np.round(flat * _OFF_THE_GRID, 9) + 0.0)
    return bytes(np.round(fraction, 5).tobytes() + exponent.tobytes())


def compare_numbers(value: Any, expected: np.ndarray, tolerance: Tolerance) -> Mismatch | None:
    got = as_numbers(value)
    if got is None:
        return Mismatch.WRONG_TYPE
    if got.shape != expected.shape:
        return Mismatch.WRONG_SHAPE
    if close_numbers(got, expected, tolerance).all():
        return None
    is_lost = np.isfinite(expected) & ~np.isfinite(got)
    return Mismatch.NOT_FINITE if is_lost.any() else Mismatch.VALUES


def close_numbers(got: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> Any:
    """For each pair, whether they agree."""
    if got.dtype == expected.dtype and (equal := got == expected).all():
        return equal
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
            return close
        same = ~np.isfinite(wanted) & ((got == wanted) | (np.isnan(got) & np.isnan(wanted)))
    return close | same


def explain_numbers(value: Any, right: Any, comparer: Comparer) -> list[str]:
    """The shapes, or the first wrong number unless it is plain from those that are shown."""
    got, expected = as_numbers(value), as_numbers(right)
    if got is None or expected is None:
        return []
    if got.shape != expected.shape:
        return [f" has shape {got.shape}, not {expected.shape}"]
    wrong = np.flatnonzero(~close_numbers(got, expected, comparer.tolerance))
    if not wrong.size or not got.ndim:
        return []
    index = np.unravel_index(wrong[0], got.shape)
    if wrong[0] < ITEMS_SHOWN and f"{got[index].item():.4g}" != f"{expected[index].item():.4g}":
        return []
    own, wanted = comparer.show(got[index]), comparer.show(expected[index])
    return [f"{list(map(int, index))} is {own}, not {wanted}"]
