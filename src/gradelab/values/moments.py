"""Dates, times and durations, whichever library holds them, and their time zones."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import Mismatch

_MICROSECOND = timedelta(microseconds=1)
_EPOCH = datetime(1970, 1, 1)
_NANOSECONDS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}
_NANOSECONDS |= {"D": 24 * _NANOSECONDS["h"], "W": 168 * _NANOSECONDS["h"]}


class Sort(Enum):
    DATE = auto()
    TIME_OF_DAY = auto()
    DURATION = auto()
    MONTHS = auto()


class Moment(NamedTuple):
    sort: Sort
    nanoseconds: int
    """By the local clock."""
    offset: timedelta | None = None


def as_moment(value: Any) -> Moment | None:
    """None for any other value, and for a missing one."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return None if np.isnat(value) else _numpy_moment(value)
    if not isinstance(value, date | time | timedelta) or value != value:
        return None
    if to_numpy := getattr(value, "to_numpy", None):  # pandas' have a wider range and nanoseconds.
        sort, count, _ = _numpy_moment(to_numpy())
        offset = value.utcoffset() if isinstance(value, datetime) else None
        return Moment(sort, count + _nanoseconds(offset or timedelta()), offset)
    if isinstance(value, timedelta):
        return Moment(Sort.DURATION, _nanoseconds(value))
    sort = Sort.DATE
    if isinstance(value, time):
        sort, value = Sort.TIME_OF_DAY, datetime.combine(_EPOCH, value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    return Moment(sort, _nanoseconds(value.replace(tzinfo=None) - _EPOCH), value.utcoffset())


def _nanoseconds(duration: timedelta) -> int:
    return duration // _MICROSECOND * 1000


def _numpy_moment(value: Any) -> Moment:
    is_date = isinstance(value, np.datetime64)
    unit, step = np.datetime_data(value.dtype)
    count = int(value.astype("i8")) * step
    if unit in ("Y", "M") and is_date:
        unit, count = "D", int(value.astype("M8[D]").astype("i8"))
    elif unit in ("Y", "M"):
        return Moment(Sort.MONTHS, count * (12 if unit == "Y" else 1) * _NANOSECONDS["s"])
    return Moment(Sort.DATE if is_date else Sort.DURATION, count * _NANOSECONDS.get(unit, 1))


def is_missing(value: Any) -> bool:
    """None, NaN, NaT or pandas' NA."""
    if isinstance(value, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def compare_moments(got: Any, expected: Any) -> Mismatch | None:
    """Both must show the same clock at the same offset, to within a microsecond."""
    own, wanted = as_moment(got), as_moment(expected)
    if wanted is None or is_missing(got):
        return None if wanted is None and is_missing(got) else Mismatch.VALUES
    if own is None or own.sort is not wanted.sort:
        return Mismatch.WRONG_TYPE
    is_same = own.offset == wanted.offset and abs(own.nanoseconds - wanted.nanoseconds) < 1000
    return None if is_same else Mismatch.VALUES


def pack_zone(zone: tzinfo | None, moment: datetime | None = None) -> str | float | None:
    """Its name or, failing that, its offset in seconds."""
    if zone is None:
        return None
    # zoneinfo, pytz and dateutil, in this order.
    file = str(getattr(zone, "_filename", "")).partition("zoneinfo/")[2]
    name = getattr(zone, "key", None) or getattr(zone, "zone", None) or file
    return str(name) if name else (zone.utcoffset(moment) or timedelta()).total_seconds()


def unpack_zone(packed: Any) -> tzinfo | None:
    if isinstance(packed, str):
        return _named_zone(packed)
    return None if packed is None else timezone(timedelta(seconds=packed))


def zone_for_pandas(packed: Any) -> str | tzinfo | None:
    """A name stays a name, since each version of pandas has its own class for it."""
    zone = unpack_zone(packed)
    return packed if isinstance(packed, str) else zone


@lru_cache(maxsize=1024)
def _named_zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    spend(LIBRARY_OBJECT)
    if not re.fullmatch(r"[\w+-]{1,30}(/[\w+-]{1,30}){0,2}", name):
        raise ValueError("not a time zone")
    return ZoneInfo(name)
