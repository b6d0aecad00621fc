"""Read deadlines.toml, which holds the rules of lateness and of the term's totals."""

import functools
import tomllib
from datetime import UTC, date, datetime, time
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta

from gradelab.course.layout import Course
from gradelab.course.settings import fits
from gradelab.errors import GradelabError, did_you_mean

DEADLINES_FILE = "deadlines.toml"
_AT_THE_TOP = "at the top, above the first [name]"


def _up_to(most: int, kind: type = float) -> tuple[Any, str]:
    noun = "a whole number" if kind is int else "a number"
    return Annotated[kind, Meta(ge=0, le=most)], f"{noun} from 0 to {most}, without quotes"


_KINDS = {
    "grace_minutes": _up_to(1_000_000),
    "percent_per_day": _up_to(100),
    "max_percent": _up_to(100),
    "slip_days": _up_to(365, int),
    "max_slip_days": _up_to(365, int),
    "drop_lowest": _up_to(1000, int),
    "weight": _up_to(1_000_000),
    "weigh_by_points": (bool, "true or false"),
    "never_drop": (bool, "true or false"),
    "excused": (list[str], 'a list of ids in quotes, such as ["ada", "0042"]'),
    "column": (str, "a column's title in quotes"),
}
_OF_THE_TERM = ["slip_days", "extra_slip_days", "drop_lowest", "weigh_by_points"]
_OF_AN_ASSIGNMENT = ["due", "extensions", "excused", "never_drop", "column"]
LATE_SETTINGS = ["timezone", "grace_minutes", "percent_per_day", "max_percent", "max_slip_days"]
_OF_EITHER = [*LATE_SETTINGS, "weight"]


def read_rules(course: Course, assignment: str = "") -> dict[str, Any]:
    """The settings at the top of the file, and over them the assignment's own."""
    try:
        data = _parsed((course.root / DEADLINES_FILE).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeError as error:
        raise GradelabError(f"{DEADLINES_FILE} is not UTF-8. Save it as that.") from error
    except ValueError as error:
        example = 'A time looks like due = "2027-02-01 23:59".'
        raise GradelabError(f"{DEADLINES_FILE}: {error}. {example}") from error
    shared = [*_OF_THE_TERM, *_OF_EITHER]
    _check_keys(data, [*shared, *course.assignment_folders()], "under an assignment's [name]")
    own = table(data, assignment) if assignment else {}
    _check_keys(own, [*_OF_AN_ASSIGNMENT, *_OF_EITHER], _AT_THE_TOP)
    rules = {key: data[key] for key in shared if key in data} | own
    for key in _KINDS.keys() & rules.keys():
        _check_value(key, rules[key], *_KINDS[key])
    for student, days in table(rules, "extra_slip_days").items():
        if student in shared:
            raise GradelabError(f"{DEADLINES_FILE}: {student} belongs {_AT_THE_TOP}.")
        _check_value(f"{student}, under [extra_slip_days],", days, *_KINDS["slip_days"])
    return rules


@functools.lru_cache(maxsize=1)
def _parsed(text: str) -> dict[str, Any]:
    """A term's commands ask for each assignment, several times."""
    return tomllib.loads(text)


def _check_keys(given: dict[str, Any], known: list[str], other_place: str) -> None:
    if not (key := next((key for key in given if key not in known), None)):
        return
    if key in (*_OF_THE_TERM, *_OF_AN_ASSIGNMENT):
        raise GradelabError(f"{DEADLINES_FILE}: {key} belongs {other_place}.")
    hint = did_you_mean(key, known)
    raise GradelabError(f"{DEADLINES_FILE}: {key} is not a setting or an assignment.{hint}")


def _check_value(key: str, value: object, kind: Any, wanted: str) -> None:
    if not fits(value, kind):
        raise GradelabError(
            f"{DEADLINES_FILE}: {key} must be {wanted}, not {value!r}.{_about_dots(value)}"
        )


def _about_dots(value: object) -> str:
    return " Put quotes around a student id that has a dot in it." if type(value) is dict else ""


def table(data: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(found := data.get(name, {}), dict):
        raise GradelabError(f"{DEADLINES_FILE}: {name} must be a table, under a line [{name}].")
    return found


def moment(value: Any, zone: ZoneInfo | None, key: str) -> datetime:
    """In UTC, without a zone. A day without a time means the end of that day."""
    try:
        if isinstance(value, str):
            kind = datetime if ":" in value else date
            value = kind.fromisoformat(value.strip())
        local = value if isinstance(value, datetime) else datetime.combine(value, time.max)
        if local.tzinfo or zone:
            return local.replace(tzinfo=local.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, TypeError, OverflowError) as error:
        hint = " If that is a setting, move it above the extensions." if key in _KINDS else ""
        raise GradelabError(
            f'{DEADLINES_FILE}: {key} must be a time such as "2027-02-01 23:59", not {value!r}.'
            + (hint or _about_dots(value))
        ) from error
    raise GradelabError(f'{DEADLINES_FILE} needs a timezone, such as timezone = "Europe/Paris".')
