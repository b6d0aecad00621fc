"""Decimal numbers. Like integers, they are exact unless a check gives `rtol`."""

from typing import Any

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance
from gradelab.values.libraries import derives_from

_MAX_DIGITS = 4000


class Decimals(Kind):
    tags = ("decimal",)

    def owns(self, cls: type) -> bool:
        return derives_from(cls, "decimal", "Decimal")

    def encode(self, value: Any, pack: Convert) -> Any:
        return {"decimal": str(value)}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        from decimal import Decimal

        if isinstance(body, str) and len(body) <= _MAX_DIGITS:
            number = Decimal(body)
            if abs(number.adjusted()) <= _MAX_DIGITS and not number.is_snan():
                return number
        raise ValueError("not a decimal")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        from decimal import Decimal

        if not isinstance(got, Decimal | int):
            return Mismatch.WRONG_TYPE
        got = Decimal(got)
        if not expected.is_finite():
            return None if str(got) == str(expected) else Mismatch.VALUES
        if not got.is_finite():
            return Mismatch.NOT_FINITE
        room = Decimal(tolerance.atol) + Decimal(tolerance.rtol or 0) * abs(expected)
        return None if abs(got - expected) <= room else Mismatch.VALUES

    def stand_in(self, value: Any, expected: Any) -> Any:
        is_whole = value.is_finite() and value == value.to_integral_value()
        return int(value) if is_whole and isinstance(expected, int) else float(value)
