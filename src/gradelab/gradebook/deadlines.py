"""deadlines.toml: due dates, grace, penalties and extensions."""

import math
import tomllib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

import msgspec

from gradelab.course.layout import Course
from gradelab.course.settings import fits
from gradelab.course.timestamps import zone_named
from gradelab.errors import GradelabError, did_you_mean
from gradelab.folders import digest

DEADLINES_FILE = "deadlines.toml"
_NUMBERS = {"grace_minutes": 1e6, "percent_per_day": 100, "max_percent": 100}
_SHARED = ["timezone", *_NUMBERS]
_SECONDS_A_DAY = 86400


@dataclass(frozen=True)
class Deadline:
    """One assignment's rules. Times are in UTC, without a zone, as in the gradebook."""

    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    timezone: str = ""
    grace_minutes: float = 0
    percent_per_day: float = 0
    max_percent: float = 100
    plugin_digest: str = ""
    """Changes with the code of a late plugin that lies in the course."""

    @classmethod
    def load(cls, course: Course, assignment: str) -> Self:
        try:
            data = tomllib.loads((course.root / DEADLINES_FILE).read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            data = {}
        except UnicodeError as error:
            raise GradelabError(f"{DEADLINES_FILE} is not UTF-8. Save it as that.") from error
        except ValueError as error:
            example = 'A time looks like due = "2027-02-01 23:59".'
            raise GradelabError(f"{DEADLINES_FILE}: {error}. {example}") from error
        _known_keys(data, [*_SHARED, *course.assignment_folders()])
        own = _table(data, assignment)
        _known_keys(own, [*_SHARED, "due", "extensions"])
        rules = {key: data[key] for key in _SHARED if key in data} | own
        for key, most in _NUMBERS.items():
            if not fits(value := rules.get(key, 0), Annotated[float, msgspec.Meta(ge=0, le=most)]):
                raise GradelabError(
                    f"{DEADLINES_FILE}: {key} must be a number from 0 to {most:.0f}, "
                    f"without quotes, not {value!r}."
                )
        zone = zone_named(str(rules.get("timezone", "")))
        if "timezone" in rules and not zone:
            raise GradelabError(
                f'{DEADLINES_FILE}: timezone must be a name such as "Europe/Paris".'
            )
        extensions = {s: _moment(v, zone, s) for s, v in _table(own, "extensions").items()}
        due = _moment(own["due"], zone, "due") if "due" in own else None
        shared = {key: rules[key] for key in _SHARED if key in rules}
        return cls(due, extensions, plugin_digest=_plugin_digest(course), **shared)

    def extension(self, student: str, due: datetime | None) -> timedelta | None:
        """None too where the due date has since been moved past the extension."""
        extended = self.extensions.get(student)
        return extended - due if extended and due and extended > due else None

    def unknown_students(self, students: list[str]) -> list[str]:
        """A notice for each extension that may be misspelt, or may only be early."""
        return [
            f"{DEADLINES_FILE} has an extension for {student}, who is not in the gradebook yet."
            + did_you_mean(student, students)
            for student in sorted(self.extensions.keys() - students)
        ]

    def share_lost(self, seconds_late: float) -> float:
        """Past the grace period, every day that has begun since the due time counts."""
        if seconds_late <= self.grace_minutes * 60:
            return 0
        days = math.ceil(seconds_late / _SECONDS_A_DAY)
        return min(days * self.percent_per_day, self.max_percent) / 100


def _plugin_digest(course: Course) -> str:
    if not (plugin := course.settings.late_plugin):
        return ""
    package = (plugin if isinstance(plugin, str) else plugin.__module__).partition(".")[0]
    paths = [*course.root.glob("*.py"), *(course.root / package).rglob("*.py")]
    return digest({str(path.relative_to(course.root)): path.read_bytes() for path in paths})


def _known_keys(table: dict[str, Any], known: list[str]) -> None:
    if key := next((key for key in table if key not in known), None):
        hint = did_you_mean(key, known)
        raise GradelabError(f"{DEADLINES_FILE}: {key} is not a setting or an assignment.{hint}")


def _table(data: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(table := data.get(name, {}), dict):
        raise GradelabError(f"{DEADLINES_FILE}: {name} must be a table, under a line [{name}].")
    return table


def _moment(value: Any, zone: ZoneInfo | None, key: str) -> datetime:
    """A day without a time means the end of that day."""
    try:
        if isinstance(value, str):
            kind = datetime if ":" in value else date
            value = kind.fromisoformat(value.strip())
        moment = value if isinstance(value, datetime) else datetime.combine(value, time.max)
    except (ValueError, TypeError) as error:
        message = (
            f'{DEADLINES_FILE}: {key} must be a time such as "2027-02-01 23:59", not {value!r}.'
        )
        if isinstance(value, dict):
            message += " Put quotes around a student id that has a dot in it."
        raise GradelabError(message) from error
    if not moment.tzinfo and not zone:
        raise GradelabError(
            f'{DEADLINES_FILE} needs a timezone, such as timezone = "Europe/Paris".'
        )
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)
