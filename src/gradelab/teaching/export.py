"""Grades as tables."""

from collections.abc import Sequence
from typing import Any

from nbgrader.api import MissingEntry

from gradelab.course.layout import Course
from gradelab.gradebook.store import Store
from gradelab.model.grades import StudentGrade
from gradelab.platforms.sheets import Filled, Grade, fill_sheet
from gradelab.platforms.table import csv_text
from gradelab.teaching.collect import people
from gradelab.teaching.grade import AssignmentGrader
from gradelab.teaching.grades import current_grades

_NBGRADER_COLUMNS = """
    assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score
"""


def grade_table(grader: AssignmentGrader, grades: Sequence[StudentGrade]) -> str:
    spec = grader.spec
    rows: list[Sequence[str | float | None]] = [
        [
            *("student", "name", "status", "score", "max_score", "late_penalty"),
            *spec.titles.values(),
            *("submitted_utc", "notes"),
        ]
    ]
    for grade in grades:
        notes = [
            grade.reason,
            *(map(str, grade.result.notes) if grade.result and grade.has_scores else ()),
        ]
        rows.append(
            [
                *(grade.student, grade.name, grade.status, grade.total, spec.points),
                grade.penalty if grade.status == "graded" else None,
                *(grade.scores.get(key) for key in spec.titles),
                grade.submitted.isoformat(" ", "seconds") if grade.submitted else None,
                " ".join(notes).strip(),
            ]
        )
    return csv_text(rows)


def platform_sheet(
    grader: AssignmentGrader, grades: Sequence[StudentGrade], sheet: bytes, column: str | None
) -> Filled:
    spec, known = grader.spec, people(grader.store)
    in_sheet = []
    for grade in grades:
        share = None if grade.total is None else grade.total / (spec.points or 1)
        reason = f"{grade.status}. {grade.reason}"
        # Someone known only from another assignment is in the sheet anyway, or has left.
        if grade.status != "missing" or not known:
            in_sheet.append(
                Grade(grade.student, known.get(grade.student), share, spec.points, reason)
            )
    return fill_sheet(sheet, spec.assignment, in_sheet, column)


def nbgrader_table(
    course: Course, gradebook: Any, assignments: Sequence[str], students: Sequence[str]
) -> str:
    """As in nbgrader, missing work counts 0 and a mark still to be given counts as none."""
    rows: list[Sequence[str | float | None]] = [_NBGRADER_COLUMNS.split()]
    for assignment in gradebook.assignments:
        if assignments and assignment.name not in assignments:
            continue
        withheld = _withheld(course, assignment.name)
        gradebook.db.expire_all()
        for student in (s for s in gradebook.students if not students or s.id in students):
            time, raw, penalty = None, 0.0, 0.0
            try:
                work = gradebook.find_submission(assignment.name, student.id)
                time, raw, penalty = work.timestamp, work.score, work.late_submission_penalty
            except MissingEntry:
                pass
            scores = (
                [None] * 3 if student.id in withheld else [raw, penalty, max(0.0, raw - penalty)]
            )
            times = [moment and str(moment) for moment in (assignment.duedate, time)]
            person = [student.id, student.last_name, student.first_name, student.email]
            rows.append([assignment.name, *times, *person, *scores, assignment.max_score])
    return csv_text(rows)


def _withheld(course: Course, assignment: str) -> set[str]:
    if not course.notebooks(assignment) or not Store(course, assignment).was_graded:
        return set()  # Graded by nbgrader alone, so its gradebook is all there is to go by.
    grades = current_grades(AssignmentGrader(course, assignment))
    return {r.student for r in grades if r.status not in ("graded", "unmarked", "missing")}
