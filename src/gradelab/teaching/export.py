"""Grades as tables."""

from collections.abc import Sequence

from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.platforms.sheets import Filled, Grade, fill_sheet
from gradelab.platforms.table import csv_text
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.collect import people


def grade_table(assignment: LoadedAssignment, grades: Sequence[StudentGrade]) -> str:
    spec = assignment.spec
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
                None if grade.total is None else grade.penalty,
                *(grade.scores.get(key) for key in spec.titles),
                grade.submitted.isoformat(" ", "seconds") if grade.submitted else None,
                " ".join(notes).strip(),
            ]
        )
    return csv_text(rows)


def platform_sheet(
    assignment: LoadedAssignment, grades: Sequence[StudentGrade], sheet: bytes, column: str | None
) -> Filled:
    spec, known = assignment.spec, people(assignment.store)
    in_sheet = []
    for grade in grades:
        share = None if grade.total is None else grade.total / (spec.points or 1)
        reason = f"{grade.status}. {grade.reason}"
        # Someone known only from another assignment is in the sheet anyway, or has left.
        if grade.grading is not GradingState.MISSING or not known:
            in_sheet.append(
                Grade(grade.student, known.get(grade.student), share, spec.points, reason)
            )
    return fill_sheet(sheet, spec.assignment, in_sheet, column)
