"""One assignment's due date, grace, penalties, extensions, slip days and excuses."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from gradelab.course.layout import Course
from gradelab.course.timestamps import zone_named
from gradelab.errors import GradelabError, did_you_mean
from gradelab.folders import digest
from gradelab.gradebook.rules_file import DEADLINES_FILE, LATE_SETTINGS, moment, read_rules, table

DAY = 86400
"""In seconds."""


@dataclass(frozen=True)
class Deadline:
    """Times are in UTC, without a zone, as in the gradebook. Students have their one id."""

    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    excused: tuple[str, ...] = ()
    timezone: str = ""
    grace_minutes: float = 0
    percent_per_day: float = 0
    max_percent: float = 100
    slip_days: int = 0
    """Each student's, for the whole term."""
    extra_slip_days: dict[str, int] = field(default_factory=dict)
    max_slip_days: int | None = None
    """The most that this assignment takes."""
    plugin_digest: str = ""
    """Changes with the code of a late plugin that lies in the course."""

    @classmethod
    def load(cls, course: Course, assignment: str) -> Self:
        rules, people = read_rules(course, assignment), course.people
        zone = zone_named(str(rules.get("timezone", "")))
        if "timezone" in rules and not zone:
            raise GradelabError(
                f'{DEADLINES_FILE}: timezone must be a name such as "Europe/Paris".'
            )
        # Where several names reach one student, the most generous comes last, and so stands.
        extensions = sorted((moment(v, zone, k), k) for k, v in table(rules, "extensions").items())
        extra = sorted((days, key) for key, days in table(rules, "extra_slip_days").items())
        excused = {s for key in rules.get("excused", ()) for s in people.named(key, assignment)}
        return cls(
            due=moment(rules["due"], zone, "due") if "due" in rules else None,
            extensions={s: to for to, key in extensions for s in people.named(key, assignment)},
            excused=tuple(sorted(excused)),
            extra_slip_days={s: days for days, key in extra for s in people.named(key, "")},
            plugin_digest=_plugin_digest(course),
            **{key: rules[key] for key in (*LATE_SETTINGS, "slip_days") if key in rules},
        )

    @property
    def has_slip_days(self) -> bool:
        return bool(self.slip_days or any(self.extra_slip_days.values()))

    def slip_days_of(self, student: str) -> int:
        return self.slip_days + self.extra_slip_days.get(student, 0)

    def extension(self, student: str, due: datetime | None) -> timedelta | None:
        """None too where the due date has since been moved past the extension."""
        extended = self.extensions.get(student)
        return extended - due if extended and due and extended > due else None

    def unknown_students(self, students: list[str]) -> list[str]:
        """A notice for each id that may be misspelt, or may only be early."""
        granted = {
            "an extension": self.extensions,
            "an excuse": self.excused,
            "extra slip days": self.extra_slip_days,
        }
        return [
            f"{DEADLINES_FILE} has {what} for {student}, who is not in the gradebook yet."
            + did_you_mean(student, students)
            for what, named in granted.items()
            for student in sorted(set(named).difference(students))
        ]

    def share_lost(self, seconds_late: float) -> float:
        """Past the grace period, every day that has begun since the due time counts."""
        if seconds_late <= self.grace_minutes * 60:
            return 0
        days = math.ceil(seconds_late / DAY)
        return min(days * self.percent_per_day, self.max_percent) / 100

    def cost_of(self, seconds_late: float) -> tuple[float, ...]:
        """Equal for two delays that cost the same, however many slip days the student has."""
        most = self.slip_days + max(self.extra_slip_days.values(), default=0)
        return tuple(self.share_lost(seconds_late - days * DAY) for days in range(most + 1))


def _plugin_digest(course: Course) -> str:
    if not (plugin := course.settings.late_plugin):
        return ""
    package = (plugin if isinstance(plugin, str) else plugin.__module__).partition(".")[0]
    paths = [*course.root.glob("*.py"), *(course.root / package).rglob("*.py")]
    return digest({str(path.relative_to(course.root)): path.read_bytes() for path in paths})
