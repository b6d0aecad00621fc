"""Make the marks in the gradebook follow the attempt that counts, as `coming_back` rules."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from sqlalchemy import select

from gradelab.course.layout import Course
from gradelab.gradebook.coming_back import OtherWork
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
            _switch(marking, update, _notebooks(db, assignment, student))
            _switch_items(Facts(db, assignment.name, GivenMarks), student, before, marking.digest)
        if marking != known.get(student):
            changed[student] = marking
    facts.write_all(changed)
    db.flush()


def _notebooks(db: Any, assignment: Any, student: str) -> list[Any]:
    query = select(SubmittedAssignment).filter_by(assignment_id=assignment.id, student_id=student)
    submission = db.scalar(query)
    return submission.notebooks if submission else []


def _switch(marking: Marking, update: GradebookUpdate, notebooks: Sequence[Any]) -> None:
    if by_hand := _confirmed(notebooks, marking.to_recheck):
        marking.earlier[marking.digest] = by_hand
    digest = update.result.inputs["submission"]
    other = OtherWork(marking, digest)
    for notebook in notebooks:
        for row in notebook.grades:
            row.set_columns(other.grade(notebook.name, row.name))
        for row in notebook.comments:
            row.set_columns(other.comment(notebook.name, row.name))
    marking.digest, marking.to_recheck = digest, True
    marking.earlier.pop(digest, None)
    update.resubmitted = not other.was_marked
    if other.was_marked:
        student = update.result.student
        notices.warning(f"{student} has the marks back that were given to this attempt.")


def _switch_items(facts: Facts[GivenMarks], student: str, before: str, now: str) -> None:
    """Rubric items go where the marks go."""
    if marks := facts.read([student]).get(student):
        marks.earlier[before] = deepcopy(marks.given)
        for notebook, given in marks.earlier.pop(now, {}).items():
            marks.given.setdefault(notebook, {}).update(given)
        facts.write(marks, student)


def _confirmed(notebooks: Sequence[Any], to_recheck: bool) -> dict[str, Columns]:
    found: dict[str, Columns] = {}
    for notebook in notebooks:
        for row in notebook.grades:
            if columns := _confirmed_mark(row, to_recheck):
                found[row_name("grade", notebook.name, row.name)] = columns
        for row in notebook.comments:
            if (text := row.manual_comment) is not None:
                found[row_name("comment", notebook.name, row.name)] = {"manual_comment": text}
    return found


def _confirmed_mark(grade: Any, to_recheck: bool) -> Columns:
    if grade.manual_score is None:
        return {} if grade.extra_credit is None else {"extra_credit": grade.extra_credit}
    if to_recheck and grade.needs_manual_grade:
        return {}
    marks = {"manual_score": grade.manual_score, "extra_credit": grade.extra_credit}
    return marks | {"needs_manual_grade": False}
