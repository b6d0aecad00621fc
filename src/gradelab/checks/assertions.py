"""Assertions for checks of a property."""

from typing import Any

from gradelab.values.compare import difference, show
from gradelab.values.kind import Tolerance


def assert_close(
    got: Any,
    expected: Any,
    message: str,
    *,
    rtol: float | None = Tolerance.rtol,
    atol: float = Tolerance.atol,
) -> None:
    """Fail with `message` unless the two agree in structure, shape and value."""
    if difference(got, expected, Tolerance(rtol, atol)):
        raise AssertionError(f"{message} Found {show(got)} where {show(expected)} was expected.")
