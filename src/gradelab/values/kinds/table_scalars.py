"""pandas' single values: Timestamp, Timedelta, Period, Interval, NA and NaT."""

from typing import Any

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.libraries import derives_from, library
from gradelab.values.moments import (
    compare_moments,
    is_missing,
    pack_zone,
    unpack_zone,
    zone_for_pandas,
)

_TYPES = ("Timestamp", "Timedelta", "Period", "Interval", "NAType", "NaTType")


class TableScalars(Kind):
    tags = _TYPES

    def owns(self, cls: type) -> bool:
        return derives_from(cls, "pandas", *_TYPES)

    def encode(self, value: Any, pack: Convert) -> Any:
        match tag := _tag(value):
            case "Timestamp":
                return {tag: [pack(value.to_numpy()), pack_zone(value.tzinfo, value)]}
            case "Timedelta":
                return {tag: [pack(value.to_numpy())]}
            case "Period":
                return {tag: [value.ordinal, value.freqstr]}
            case "Interval":
                return {tag: [pack(value.left), pack(value.right), value.closed]}
        return {tag: []}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        spend(LIBRARY_OBJECT // 16)
        pd = library("pandas")
        match tag, list(map(unpack, body)):
            case "NAType", []:
                return pd.NA if pd else np.nan
            case "NaTType", []:
                return pd.NaT if pd else np.datetime64("NaT", "s")
            case "Timedelta", [np.timedelta64() as duration]:
                return _printable(pd.Timedelta(duration)) if pd else duration
            case "Timestamp", [np.datetime64() as instant, zone]:
                return _timestamp(pd, instant, zone)
            case "Period", [int(ordinal), str(step)] if len(step) < 20:
                return _printable(pd.Period(ordinal=ordinal, freq=step)) if pd else Opaque(tag)
            case "Interval", [left, right, str(closed)]:
                return pd.Interval(left, right, closed) if pd else Opaque(tag)
        raise ValueError("not a value of pandas")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        tag = _tag(expected)
        if tag not in ("Period", "Interval"):
            return compare_moments(got, expected)
        if type(got) is not type(expected):
            return Mismatch.VALUES if is_missing(got) else Mismatch.WRONG_TYPE
        if tag == "Period":
            return None if got == expected else Mismatch.VALUES
        own, wanted = ((each.left, each.right, each.closed) for each in (got, expected))
        return compare(own, wanted, tolerance)

    def stand_in(self, value: Any, expected: Any) -> Any:
        return expected if is_missing(value) and is_missing(expected) else value

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return str(value)


def _tag(value: Any) -> str:
    return next(base.__name__ for base in type(value).__mro__ if base.__name__ in _TYPES)


def _timestamp(pd: Any, instant: np.datetime64, packed_zone: Any) -> Any:
    zone = unpack_zone(packed_zone)
    if pd:
        stamp, name = pd.Timestamp(instant), zone_for_pandas(packed_zone)
        return _printable(stamp.tz_localize("UTC").tz_convert(name) if zone else stamp)
    clock: Any = instant.astype("M8[us]").item()
    return zone.fromutc(clock.replace(tzinfo=zone)) if zone else clock


def _printable(value: Any) -> Any:
    """pandas makes values beyond the calendar's ends, and fails only when they are used."""
    str(value)
    return value
