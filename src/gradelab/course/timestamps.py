"""Read a submission's timestamp. nbgrader misreads offsets and zone names."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_ZONE_NAME = re.compile(r"(.*\d)\s+([A-Za-z][\w/+-]*)")
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%R": "%H:%M", "%e": "%d"}


def zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def instant(text: str, course_zones: Sequence[str] = ()) -> datetime:
    """The time in UTC, without a zone, as the gradebook stores it. No zone in the text means UTC.

    An abbreviation such as CST is shared by several zones, so it must be one of the course's.
    """
    text = text.strip()
    named = _ZONE_NAME.fullmatch(text)
    try:
        time = datetime.fromisoformat(re.sub(r"\s+(?=[+-]\d)", "", named[1] if named else text))
    except ValueError:
        raise ValueError(f"{text[:60]!r} is not a time such as 2027-02-01 18:30:00 UTC") from None
    if named and not time.tzinfo and named[2].upper() not in ("UTC", "GMT", "Z"):
        time = _in_zone(time, named[2], course_zones)
    return _in_utc(time, text)


def _in_utc(time: datetime, text: str) -> datetime:
    try:
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    except OverflowError:
        raise ValueError(f"{text[:60]!r} is out of range") from None


def _in_zone(time: datetime, name: str, course_zones: Sequence[str]) -> datetime:
    if "/" in name and (zone := zone_named(name)):
        return time.replace(tzinfo=zone)
    for zone in filter(None, map(zone_named, course_zones)):
        for fold in (0, 1):
            if (local := time.replace(tzinfo=zone, fold=fold)).tzname() == name:
                return local
    raise ValueError(
        f"the zone {name} is ambiguous: write an offset such as -0800, or a "
        "name such as America/Chicago"
    )


def spelt(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC"


@dataclass(frozen=True)
class Clock:
    """How a course's timestamps are written."""

    exchange_format: str
    """Empty for nbgrader's default."""
    exchange_zone: str
    deadline_zone: str

    def instant(self, text: str) -> datetime:
        if self.exchange_format and (time := self._as_the_exchange_writes(text.strip())):
            return _in_utc(time, text)
        return instant(text, [self.deadline_zone, self.exchange_zone])

    def instant_or_none(self, text: str) -> datetime | None:
        try:
            return self.instant(text)
        except ValueError:
            return None

    def agree(self, first: str, second: str) -> bool:
        time = self.instant_or_none(first)
        return first == second or (time is not None and time == self.instant_or_none(second))

    def _as_the_exchange_writes(self, text: str) -> datetime | None:
        # strptime knows neither strftime's shorthands nor the names of other zones than this one.
        layout = self.exchange_format.replace("%-", "%")
        for short, long in _SHORTHANDS.items():
            layout = layout.replace(short, long)
        for name in ["", *re.findall(r"[A-Z]+|[+-]\d+", text)]:
            with contextlib.suppress(ValueError, OverflowError):
                time = datetime.strptime(text, layout.replace("%Z", name))
                if time.tzinfo:
                    return time
                if name and name != "UTC":
                    return _in_zone(time, name, [self.exchange_zone, self.deadline_zone])
                return time.replace(tzinfo=UTC if name else zone_named(self.exchange_zone) or UTC)
        return None
