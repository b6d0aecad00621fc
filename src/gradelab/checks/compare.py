"""Compare a result with the expected one: anything returned, structure, shape, finite, values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradelab.runner.wire import Opaque

_SEQUENCES = (list, tuple, np.ndarray)


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 1e-5
    atol: float = 1e-7


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as one numeric array, if it is one."""
    if not isinstance(value, (*_SEQUENCES, int, float, np.number, np.bool_)):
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


def difference(got: Any, expected: Any, tolerance: Tolerance) -> str | None:
    """The first difference: no_return, wrong_type, wrong_shape, not_finite, values."""
    if got is None and expected is not None:
        return "no_return"
    return _difference(got, expected, tolerance)


def alike(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    return _difference(got, expected, tolerance) is None


def _difference(got: Any, expected: Any, tolerance: Tolerance) -> str | None:
    wanted = None if isinstance(expected, tuple) else as_numbers(expected)
    if wanted is not None:
        return _numeric_difference(as_numbers(got), wanted, tolerance)
    if isinstance(expected, dict):
        if not isinstance(got, dict):
            return "wrong_type"
        if got.keys() != expected.keys():
            return "values"
        got, expected = [got[key] for key in expected], list(expected.values())
    if isinstance(expected, _SEQUENCES):
        if not isinstance(got, _SEQUENCES) or getattr(got, "ndim", 1) == 0:
            return "wrong_type"
        if len(got) != len(expected):
            return "wrong_shape"
        found = {_difference(*pair, tolerance) for pair in zip(got, expected, strict=True)}
        order = ("wrong_type", "wrong_shape", "not_finite", "values")
        return next((kind for kind in order if kind in found), None)
    if expected is not None and got is not None and not isinstance(got, _plain_type(expected)):
        return "wrong_type"
    return None if not isinstance(got, np.ndarray) and got == expected else "values"


def _plain_type(value: Any) -> type:
    return str if isinstance(value, str) else type(value)


def _numeric_difference(
    got: np.ndarray | None, wanted: np.ndarray, within: Tolerance
) -> str | None:
    if got is None:
        return "wrong_type"
    if got.shape != wanted.shape:
        return "wrong_shape"
    if wanted.dtype.kind in "biu":
        wanted = wanted.astype(float)
    with np.errstate(all="ignore"):
        gap = abs(got - wanted)
        if ((gap <= within.atol + within.rtol * abs(wanted)) & (gap < np.inf)).all():
            return None
        if (np.isfinite(wanted) & ~np.isfinite(got)).any():
            return "not_finite"
        close = np.allclose(got, wanted, within.rtol, within.atol, equal_nan=True)
    return None if close else "values"


def differing_part(got: Any, expected: Any, tolerance: Tolerance) -> tuple[str, Any, Any]:
    """The innermost part of a nested result that differs: its subscripts, and both values."""
    keys: Iterable[Any] = ()
    if isinstance(expected, dict) and isinstance(got, dict) and got.keys() == expected.keys():
        keys = expected
    elif (
        isinstance(expected, list | tuple)
        and isinstance(got, list | tuple)
        and len(got) == len(expected)
    ):
        keys = range(len(expected))
    for key in keys:
        if not alike(got[key], expected[key], tolerance):
            path, *values = differing_part(got[key], expected[key], tolerance)
            return f"[{key!r}]{path}", values[0], values[1]
    return "", got, expected


def assert_close(
    got: Any,
    expected: Any,
    message: str,
    *,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
) -> None:
    """Fail with `message` unless the two agree in structure, shape and value."""
    if difference(got, expected, Tolerance(rtol, atol)):
        raise AssertionError(f"{message} Found {show(got)} where {show(expected)} was expected.")


def show(value: Any, digits: int = 4, depth: int = 0) -> str:
    """A value in a line, with the shape of any array too large to spell out."""
    if isinstance(value, Opaque):
        return f"a {value.type_name} object"
    if isinstance(value, float):
        return f"{value:.{digits}g}" if not value.is_integer() or abs(value) > 1e9 else repr(value)
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.size <= 6:
        return show(value.tolist(), digits, depth)
    if isinstance(value, np.ndarray):
        numbers = ", ".join(show(item, digits) for item in value.ravel()[:6].tolist())
        return f"shape {value.shape}: {numbers}{', …' * (value.size > 6)}"
    if isinstance(value, dict | list | tuple | set):
        items = list(value.items() if isinstance(value, dict) else enumerate(value))
        texts = [
            f"{key!r}: " * isinstance(value, dict) + show(item, digits, depth + 1)
            for key, item in items[: 6 if depth < 2 else 0]
        ]
        brackets = {list: "[]", tuple: "()"}.get(type(value), "{}")
        return brackets[0] + ", ".join(texts + ["…"] * (len(items) > len(texts))) + brackets[1]
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 60 else f"{text[:60]}…"
