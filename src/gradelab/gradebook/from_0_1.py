"""Read what gradelab 0.1 stored. The facts that it kept among its caches move to the records."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from gradelab.course.from_0_1 import VERSION, inputs
from gradelab.course.layout import Course
from gradelab.course.stored import (
    can_keep_records,
    make_private,
    read_record,
    records_folder,
    write_stored,
)
from gradelab.gradebook.attempts import Attempt, Origin
from gradelab.gradebook.facts import Marking
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Wording
from gradelab.platforms.people import CANVAS, Person

_PEOPLE, _REGISTER = "people.json", "register.json"


@dataclass(frozen=True)
class _Handin:
    person: Person
    late: bool
    time: str
    files: str


@dataclass(frozen=True)
class _Register:
    submissions: dict[str, str]
    """The digest of the work that each student's marks belong to."""
    to_recheck: list[str]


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
    remedy = f"delete it and collect {assignment}'s download again, which says who was late"
    people = read_record(_path(course, assignment, _PEOPLE), dict[str, _Handin], remedy) or {}
    return {student: _attempt(handin) for student, handin in people.items()}


def markings(course: Course, assignment: str) -> dict[str, Marking]:
    remedy = "delete it and look again at the marks of those who handed in twice"
    if not (kept := read_record(_path(course, assignment, _REGISTER), _Register, remedy)):
        return {}
    return {s: Marking(digest, s in kept.to_recheck) for s, digest in kept.submissions.items()}


def upgraded_result(data: Any) -> dict[str, Any]:
    """Its hints and notes were stored in words."""

    def feedback(texts: Any) -> Any:
        found = [Wording.VERBATIM.filled(text=text) for text in msgspec.convert(texts, list[str])]
        return msgspec.to_builtins(found)

    result = msgspec.convert(data, dict[str, Any])
    cells = msgspec.convert(result.get("marks"), list[dict[str, Any]])
    return result | {
        "notes": feedback(result.get("notes")),
        "review_flags": feedback(result.get("doubts")),
        "cell_scores": [
            cell | {"feedback": feedback([cell["hint"]] if cell.get("hint") else [])}
            for cell in cells
        ],
        "version": VERSION,
    }


def translations(
    course: Course, spec: GradingSpec, today: Mapping[str, str], *, keep: bool
) -> dict[str, str]:
    """For each of its digests that can be checked, the one that says the same today.

    It took them of whole files, and they can be checked only until a comment or a hint in those
    is edited. So what has been found once is kept.
    """
    path = _new_path(course, spec.assignment, "digests.json")
    known = read_record(path, dict[str, str], "delete it") or {}
    found = {f"{part} {old}": today[part] for part, old in inputs(course, spec).items()} | known
    if keep and found != known and can_keep_records(course):
        with contextlib.suppress(OSError):
            make_private(records_folder(course))
            write_stored(path, found)
    return found


def _attempt(handin: _Handin) -> Attempt:
    who = handin.person
    serial = re.search(r"_(\d+)_$", who.upload_prefix) if who.platform == CANVAS else None
    return Attempt(
        Origin.FOUND,
        identity=handin.files,
        person=who,
        late=handin.late,
        time=datetime.fromisoformat(handin.time) if handin.time else None,
        serial=int(serial[1]) if serial else 0,
    )


def _new_path(course: Course, assignment: str, name: str) -> Path:
    return records_folder(course) / "from-0.1" / assignment / name


def _path(course: Course, assignment: str, name: str) -> Path:
    new = _new_path(course, assignment, name)
    return new if new.exists() else course.state(assignment) / name
