"""Strings."""

from typing import Any

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance


class Text(Kind):
    generality = 1

    def owns(self, cls: type) -> bool:
        return issubclass(cls, str)

    def encode(self, value: str, pack: Convert) -> Any:
        return "".join(value)

    def compare(
        self, got: Any, expected: str, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        return (
            Mismatch.VALUES if got is None else super().compare(got, expected, tolerance, compare)
        )

    def show(self, value: str, digits: int, show: Convert) -> str:
        return super().show(str(value), digits, show)
