"""Bring the gradebook's rows and facts under a student's one id, in one transaction."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.submissions import RECEIPTS
from gradelab.errors import Unreadable
from gradelab.folders import digest
from gradelab.gradebook import from_0_1
from gradelab.gradebook.attempts import Origin
from gradelab.gradebook.changes import Changes
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import AppliedDeadline, GivenMarks, Marking, RemovedSubmission
from gradelab.gradebook.history import History
from gradelab.gradebook.joined_marks import Held, take_marks
from gradelab.gradebook.removed import delete_rows
from gradelab.gradebook.shares import withdraw_shares
from gradelab.gradebook.students import write_students
from gradelab.gradebook.tables import Assignment, Student


def merge_rows(course: Course, name: str, merges: Sequence[tuple[str, str, bool]]) -> None:
    """Each is the old id, the new one, and whether the work under the old one counts."""
    with open_gradebook(course) as gradebook:
        db = gradebook.db
        if not (assignment := db.scalar(select(Assignment).filter_by(name=name))):
            return
        withdraw_shares(course, db, assignment, [each for merge in merges for each in merge[:2]])
        of_0_1 = from_0_1.markings(course, name)
        for old, new, old_counts in merges:
            sides = [
                Held.read(db, assignment, s) for s in ((old, new) if old_counts else (new, old))
            ]
            for side in (side for side in sides if side.entered and not side.marking):
                found = of_0_1.get(side.student)
                side.marking = found or Marking(_digest(course, name, side.student))
            kept, other = sorted(sides, key=lambda side: (not side.row, not side.entered))
            take_marks(kept, other)
            _take_the_rest(db, kept, other)
            if kept.row:
                kept.row.student = db.get(Student, new) or Student(id=new)
            for kind in (Marking, GivenMarks, RemovedSubmission):
                facts: Facts[Any] = Facts(db, name, kind)
                for student in facts.read([old, new]):
                    facts.forget(student)
            kept.write_facts(db, name, new)
            Changes(db, name).rename(old, new)
            db.flush()
        _rename_extended(db, name, {old: new for old, new, _ in merges})
        write_students(course, db)


def _digest(course: Course, assignment: str, student: str) -> str:
    """Marks given under plain nbgrader are about what lay in submitted/ before any collect."""
    history = History(course, assignment)
    first = next((a for a in history.attempts(student) if a.origin is Origin.FOUND), None)
    counting = history.counting(student)
    if first and counting and first.number < counting.number and first.digest != counting.digest:
        return f"of {student}"
    try:
        folder = course.path("submitted", assignment, student)
        return digest(
            read_folder(folder, course.ignored, course.limits(), lambda n: n not in RECEIPTS)
        )
    except (OSError, Unreadable):
        return f"of {student}"


def _take_the_rest(db: Any, kept: Held, other: Held) -> None:
    if kept.row and other.row:
        extensions = [row.extension for row in (kept.row, other.row) if row.extension]
        kept.row.extension = max(extensions, default=None)
        flagged = {notebook.name for notebook in other.row.notebooks if notebook.flagged}
        for notebook in kept.row.notebooks:
            notebook.flagged = notebook.flagged or notebook.name in flagged
        delete_rows(db, other.row)
        db.flush()


def _rename_extended(db: Any, assignment: str, renamed: dict[str, str]) -> None:
    facts = Facts(db, assignment, AppliedDeadline)
    if (applied := facts.read([""]).get("")) and renamed.keys() & applied.extended:
        applied.extended = sorted({renamed.get(each, each) for each in applied.extended})
        facts.write(applied)
