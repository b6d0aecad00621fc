"""Python's dates, times and durations. NumPy's and pandas' can stand for them."""

from datetime import date, datetime, time, timedelta
from typing import Any

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance
from gradelab.values.moments import compare_moments, pack_zone, unpack_zone


class Dates(Kind):
    tags = ("date", "datetime", "time", "timedelta")
    generality = 1

    def owns(self, cls: type) -> bool:
        return issubclass(cls, date | time | timedelta)

    def encode(self, value: Any, pack: Convert) -> Any:
        if isinstance(value, timedelta):
            return {"timedelta": [value.days, value.seconds, value.microseconds]}
        if not isinstance(value, datetime | time):
            return {"date": value.isoformat()}
        moment = value if isinstance(value, datetime) else None
        clock, zone = value.replace(tzinfo=None).isoformat(), pack_zone(value.tzinfo, moment)
        return {"datetime" if moment else "time": [clock, zone, value.fold]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        match tag, body:
            case "date", str(text):
                return date.fromisoformat(text)
            case "timedelta", [int(days), int(seconds), int(microseconds)]:
                return timedelta(days, seconds, microseconds)
            case "datetime" | "time", [str(text), zone, int(fold)]:
                clock = (datetime if tag == "datetime" else time).fromisoformat(text)
                return clock.replace(tzinfo=unpack_zone(zone), fold=fold)
        raise ValueError("not a date")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        return compare_moments(got, expected)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return str(value)
