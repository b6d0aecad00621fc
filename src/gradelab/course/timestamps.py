"""Read a submission's timestamp. nbgrader misreads offsets and zone names."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_ZONE_NAME = re.compile(r"(.*\d)\s+([A-Za-z][\w/+-]*)")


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
