"""Compare a result with the expected one, and show either in a line."""

from typing import Any

from gradelab.values.kind import Mismatch, Tolerance
from gradelab.values.registry import owner

_LEVELS_SHOWN = 2


def difference(got: Any, expected: Any, tolerance: Tolerance) -> Mismatch | None:
    if got is None and expected is not None:
        return Mismatch.NO_RETURN
    return _compare(got, expected, tolerance)


def alike(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    return _compare(got, expected, tolerance) is None


def _compare(got: Any, expected: Any, tolerance: Tolerance) -> Mismatch | None:
    return owner(expected).compare(got, expected, tolerance, _compare)


def differing_part(got: Any, expected: Any, tolerance: Tolerance) -> tuple[str, Any, Any]:
    """The innermost part of a nested result that differs: its subscripts, and both values."""
    own, wanted = (owner(value).parts(value) for value in (got, expected))
    for key in wanted if own.keys() == wanted.keys() else ():
        if not alike(own[key], wanted[key], tolerance):
            path, found, right = differing_part(own[key], wanted[key], tolerance)
            return f"[{key!r}]{path}", found, right
    return "", got, expected


def show(value: Any, digits: int = 4, level: int = 0) -> str:
    """A value in a line, with the shape of any array too large to spell out."""
    kind = owner(value)
    if level >= _LEVELS_SHOWN and kind.parts(value):
        text = kind.show(value, digits, lambda inner: "")
        return f"{text[0]}…{text[-1]}"
    return kind.show(value, digits, lambda inner: show(inner, digits, level + 1))
