"""Marks given by hand belong to the attempt that the person saw.

When other work takes its place, they stay in the gradebook but wait to be confirmed. When that
attempt counts again, they come back as they were.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from sqlalchemy import select

from gradelab.course.layout import Course
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import Columns, GivenMarks, Marking, row_name
from gradelab.gradebook.marked_attempts import markings_of
from gradelab.gradebook.tables import SubmittedAssignment
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.notices import notices


def follow_attempts(
    course: Course, db: Any, assignment: Any, updates: Sequence[GradebookUpdate]
) -> None:
    """Comes before the automatic scores are written, and in the same transaction."""
    facts = Facts(db, assignment.name, Marking)
    known, changed = facts.read(), {}
    markings = markings_of(course, assignment.name, updates, known)
    for update in updates:
        student = update.result.student
        marking = replace(markings[student], has_record=update.has_record)
        if marking.digest != update.result.inputs["submission"]:
            before = marking.digest
            _switch(marking, update, _rows(db, assignment, student))
            _switch_items(Facts(db, assignment.name, GivenMarks), student, before, marking.digest)
        if marking != known.get(student):
            changed[student] = marking
    facts.write_all(changed)
    db.flush()


def _rows(db: Any, assignment: Any, student: str) -> dict[str, Any]:
    query = select(SubmittedAssignment).filter_by(assignment_id=assignment.id, student_id=student)
    submission = db.scalar(query)
    return {
        row_name(row.__tablename__, notebook.name, row.name): row
        for notebook in (submission.notebooks if submission else ())
        for row in (*notebook.grades, *notebook.comments)
    }


def _switch(marking: Marking, update: GradebookUpdate, rows: Mapping[str, Any]) -> None:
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


def _switch_items(facts: Facts[GivenMarks], student: str, before: str, now: str) -> None:
    """Rubric items go where the marks go."""
    if marks := facts.read([student]).get(student):
        marks.earlier[before] = deepcopy(marks.given)
        for notebook, given in marks.earlier.pop(now, {}).items():
            marks.given.setdefault(notebook, {}).update(given)
        facts.write(marks, student)


def _confirmed(rows: Mapping[str, Any], to_recheck: bool) -> dict[str, Columns]:
    found: dict[str, Columns] = {}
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
