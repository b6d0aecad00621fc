"""Facts that gradelab 0.1 kept among its caches, and that now lie with the records."""

import contextlib
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gradelab.course.layout import Course
from gradelab.course.stored import make_private, read_record, records_folder
from gradelab.gradebook.attempts import Attempt, Origin
from gradelab.platforms.people import CANVAS, Person

_PEOPLE, _REGISTER = "people.json", "register.json"


@dataclass(frozen=True)
class Marked:
    """Which work the gradebook's marks belong to."""

    digest: str
    to_recheck: bool


def move_to_records(course: Course) -> None:
    """For every assignment at once, since .gradelab/ may be deleted from now on."""
    for name in (_PEOPLE, _REGISTER):
        for old in course.state("").glob(f"*/{name}"):
            if not (new := _new_path(course, old.parent.name, name)).exists():
                make_private(records_folder(course))
                new.parent.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileNotFoundError):  # Another command was quicker.
                    old.rename(new)


def was_graded(course: Course, assignment: str) -> bool:
    return _path(course, assignment, _REGISTER).exists()


def handins(course: Course, assignment: str) -> dict[str, Attempt]:
    """What the platform said of each student's last download."""

    def parse(people: dict[str, Any]) -> dict[str, Attempt]:
        return {student: _handin(**entry) for student, entry in people.items()}

    remedy = f"delete it and collect {assignment}'s download again, which says who was late"
    return read_record(_path(course, assignment, _PEOPLE), parse, remedy) or {}


def marked(course: Course, assignment: str) -> dict[str, Marked]:
    def parse(register: dict[str, Any]) -> dict[str, Marked]:
        return {
            student: Marked(digest, student in register["to_recheck"])
            for student, digest in register["submissions"].items()
        }

    remedy = "delete it and look again at the marks of those who handed in twice"
    return read_record(_path(course, assignment, _REGISTER), parse, remedy) or {}


def _handin(person: dict[str, str], late: bool, time: str, files: str) -> Attempt:
    who = Person(**person)
    serial = re.search(r"_(\d+)_$", who.upload_prefix) if who.platform == CANVAS else None
    return Attempt(
        Origin.FOUND,
        identity=files,
        person=who,
        late=late,
        time=datetime.fromisoformat(time) if time else None,
        serial=int(serial[1]) if serial else 0,
    )


def _new_path(course: Course, assignment: str, name: str) -> Path:
    return records_folder(course) / "from-0.1" / assignment / name


def _path(course: Course, assignment: str, name: str) -> Path:
    new = _new_path(course, assignment, name)
    return new if new.exists() else course.state(assignment) / name
