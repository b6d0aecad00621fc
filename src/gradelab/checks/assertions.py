"""Assertions for checks of a property."""

import hashlib
import re
import traceback
from typing import Any

from gradelab.values.compare import difference, show
from gradelab.values.kind import Mismatch, Tolerance

_FIGURES = re.compile(r"-?\b(0x\w+|\d[\d.]*(e[-+]?\d+)?)")


class NotClose(AssertionError):
    def __init__(self, claim: str, finding: str, mismatch: Mismatch) -> None:
        super().__init__(f"{claim} {finding}")
        self.claim, self.mismatch = claim, mismatch


def identity_of(failure: BaseException) -> str:
    """The same whenever one assertion fails, whatever the figures: its message, or its line."""
    claim = failure.claim if isinstance(failure, NotClose) else str(failure)
    text = _FIGURES.sub("", claim) or traceback.extract_tb(failure.__traceback__)[-1].line or ""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def assert_close(
    got: Any,
    expected: Any,
    message: str,
    *,
    rtol: float | None = Tolerance.rtol,
    atol: float = Tolerance.atol,
) -> None:
    """Fail with `message` unless the two agree in structure, shape and value."""
    if mismatch := difference(got, expected, Tolerance(rtol, atol)):
        raise NotClose(message, f"Found {show(got)} where {show(expected)} was expected.", mismatch)
