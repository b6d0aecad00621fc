"""None."""

from types import NoneType
from typing import Any

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance


class Nothing(Kind):
    def owns(self, cls: type) -> bool:
        return cls is NoneType

    def encode(self, value: None, pack: Convert) -> None:
        return None

    def compare(
        self, got: Any, expected: None, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        return None if got is None else Mismatch.VALUES
