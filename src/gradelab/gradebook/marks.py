"""Marks given by hand belong to the attempt that the person saw.

When other work takes its place, they stay in the gradebook but wait to be confirmed. When that
attempt counts again, they come back as they were.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from nbgrader.api import SubmittedAssignment
from sqlalchemy import select

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook import first_release
from gradelab.gradebook.attempts import Origin
from gradelab.gradebook.facts import FactKind, Facts
from gradelab.gradebook.history import History
from gradelab.gradebook.sync import GradebookUpdate
from gradelab.notices import notices

_ByHand = dict[str, dict[str, Any]]
"""The columns of each grade and comment that a person filled in, by the row's name."""


@dataclass
class _Marking:
    digest: str
    """Of the work that the gradebook's rows are about."""
    to_recheck: bool = False
    earlier: dict[str, _ByHand] = field(default_factory=dict)
    """By the digest of other work."""
    has_record: bool = False


def follow_attempts(
    course: Course, db: Any, assignment: Any, updates: Sequence[GradebookUpdate]
) -> None:
    """Comes before the automatic scores are written, and in the same transaction."""
    facts = Facts(db, assignment.name, FactKind.MARKED_ATTEMPT)
    known, changed = facts.read(), {}
    unknown = [update for update in updates if update.result.student not in known]
    first = _first_markings(course, assignment.name, unknown) if unknown else {}
    for update in updates:
        student = update.result.student
        marking = first[student] if student in first else _Marking(**known[student])
        if marking.has_record and not update.has_record:
            _refuse_lost_record(History(course, assignment.name), student)
        marking.has_record = update.has_record
        if marking.digest != update.result.inputs["submission"]:
            _switch(marking, update, _rows(db, assignment, student))
        update.to_recheck = marking.to_recheck
        if (data := asdict(marking)) != known.get(student):
            changed[student] = data
    facts.write_all(changed)
    db.flush()


def _refuse_lost_record(history: History, student: str) -> None:
    if not history.attempts(student):
        raise GradelabError(
            f"{history.folder / student} is gone, and with it who was late. Restore it from a "
            f"backup, or collect {history.assignment} again. To do without: "
            f"gradelab attempts {history.assignment} {student} --latest"
        )


def _first_markings(
    course: Course, assignment: str, updates: Sequence[GradebookUpdate]
) -> dict[str, _Marking]:
    """Any marks were given under plain nbgrader, or before this table existed."""
    history, marked = History(course, assignment), first_release.marked(course, assignment)
    markings = {}
    for update in updates:
        student = update.result.student
        if student in marked:
            markings[student] = _Marking(marked[student].digest, marked[student].to_recheck)
            continue
        counting = history.counting(student)
        found = [a for a in history.attempts(student) if a.origin == Origin.FOUND]
        replaced = found and counting and found[0].digest != counting.digest
        markings[student] = _Marking("" if replaced else update.result.inputs["submission"])
    return markings


def _rows(db: Any, assignment: Any, student: str) -> dict[str, Any]:
    query = select(SubmittedAssignment).filter_by(assignment_id=assignment.id, student_id=student)
    submission = db.scalar(query)
    return {
        f"{row.__tablename__} {notebook.name} {row.name}": row
        for notebook in (submission.notebooks if submission else ())
        for row in (*notebook.grades, *notebook.comments)
    }


def _switch(marking: _Marking, update: GradebookUpdate, rows: Mapping[str, Any]) -> None:
    if by_hand := _confirmed(rows, marking.to_recheck):
        marking.earlier[marking.digest] = by_hand
    marking.digest, marking.to_recheck = update.result.inputs["submission"], True
    returning = marking.earlier.pop(marking.digest, {})
    update.resubmitted = not returning
    if not returning:
        return
    for name, row in rows.items():
        if hasattr(row, "manual_score") and row.manual_score is not None:
            row.needs_manual_grade = True
        for column, value in returning.get(name, {}).items():
            setattr(row, column, value)
    notices.warning(f"{update.result.student} has the marks back that were given to this attempt.")


def _confirmed(rows: Mapping[str, Any], to_recheck: bool) -> _ByHand:
    found: _ByHand = {}
    for name, row in rows.items():
        if hasattr(row, "manual_comment"):
            columns = {"manual_comment": row.manual_comment}
        elif row.manual_score is None:
            columns = {"extra_credit": row.extra_credit}
        elif to_recheck and row.needs_manual_grade:
            continue
        else:
            marks = {"manual_score": row.manual_score, "extra_credit": row.extra_credit}
            columns = marks | {"needs_manual_grade": False}
        if any(value is not None for value in columns.values()):
            found[name] = columns
    return found
