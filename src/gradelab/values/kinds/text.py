"""Strings."""

from typing import Any

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance


class Text(Kind):
    generality = 1

    def owns(self, cls: type) -> bool:
        return issubclass(cls, str)

    def encode(self, value: str, pack: Convert) -> Any:
        return "".join(value)  # A plain str, whatever a subclass's __str__ gives.

    def compare(
        self, got: Any, expected: str, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        if got is None:
            return Mismatch.VALUES
        return super().compare(got, expected, tolerance, compare)

    def show(self, value: str, digits: int, show: Convert) -> str:
        return super().show(str(value), digits, show)
