"""Compare a result with the expected one, and show either in a line."""

from collections.abc import Mapping
from typing import Any

from gradelab.values.kind import Comparer, Mismatch, Tolerance
from gradelab.values.registry import owner

_LEVELS_SHOWN = 2
_DIGITS_OF_A_DIFFERENCE = 10


def difference(got: Any, expected: Any, tolerance: Tolerance) -> Mismatch | None:
    if got is None and expected is not None:
        return Mismatch.NO_RETURN
    return _compare(got, expected, tolerance)


def alike(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    return _compare(got, expected, tolerance) is None


def _compare(got: Any, expected: Any, tolerance: Tolerance) -> Mismatch | None:
    kind = owner(expected)
    if type(got) is not type(expected) and (own := owner(got)) is not kind:
        got = own.stand_in(got, expected)
    return kind.compare(got, expected, tolerance, _compare)


def explain(got: Any, expected: Any, tolerance: Tolerance) -> list[str]:
    """Sentences on how two values differ, beyond what `show` makes plain."""
    path, found, wanted = differing_part(got, expected, tolerance)
    comparer = Comparer(
        lambda own, right: _compare(own, right, tolerance),
        lambda value: show(value, _DIGITS_OF_A_DIFFERENCE),
        tolerance,
    )
    texts = owner(wanted).explain(found, wanted, comparer)
    if not texts and show(got) == show(expected):
        texts = [f" is {comparer.show(found)}, not {comparer.show(wanted)}"]
    return [f"result{path}{text}" for text in texts]


def outline(value: Any) -> str | None:
    return owner(value).outline(value)


def laid_out(value: Any) -> str | None:
    return owner(value).laid_out(value, show)


def counts(value: Any) -> Mapping[str, int]:
    return owner(value).counts(value)


def differing_part(got: Any, expected: Any, tolerance: Tolerance) -> tuple[str, Any, Any]:
    """The innermost part of a nested result that differs: its subscripts, and both values."""
    own, wanted = (owner(value).parts(value) for value in (got, expected))
    if own.keys() != wanted.keys():
        return "", got, expected
    for key in wanted:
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
