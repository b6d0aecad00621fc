"""When an assignment was last collected: work that could still come then is not yet missing."""

from datetime import datetime

from gradelab.course.layout import Course
from gradelab.gradebook.attempts import now
from gradelab.gradebook.store import Store

_CACHE = "collected"


def note_collected(course: Course, assignment: str) -> None:
    Store(course, assignment).cache(_CACHE, now())


def last_collected(course: Course, assignment: str) -> datetime | None:
    return Store(course, assignment).cached(_CACHE, datetime)
