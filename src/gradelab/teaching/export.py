"""Grades as tables."""

from collections.abc import Sequence

from gradelab.gradebook.rules_file import read_rules
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.platforms.columns import choose_column
from gradelab.platforms.people import MOODLE
from gradelab.platforms.sheets import Grade, GradeSheet
from gradelab.platforms.table import csv_text
from gradelab.teaching.assignment import LoadedAssignment


def grade_table(assignment: LoadedAssignment, grades: Sequence[StudentGrade]) -> str:
    spec = assignment.spec
    header = ["student", "name", "status", "score", "max_score", "late_penalty"]
    header += [*spec.titles.values(), "submitted_utc", "notes"]
    rows: list[Sequence[str | float | None]] = [header]
    for grade in grades:
        notes = [
            *_allowances(grade),
            grade.reason,
            *(map(str, grade.result.notes) if grade.result and grade.has_scores else ()),
        ]
        rows.append(
            [
                grade.student,
                grade.name,
                grade.status,
                grade.total,
                spec.points,
                None if grade.total is None else grade.penalty,
                *(grade.scores.get(key) for key in spec.titles),
                grade.submitted.isoformat(" ", "seconds") if grade.submitted else None,
                " ".join(filter(None, notes)),
            ]
        )
    return csv_text(rows)


def platform_sheet(
    assignment: LoadedAssignment, grades: Sequence[StudentGrade], sheet: bytes, column: str | None
) -> GradeSheet:
    course, spec, known = assignment.course, assignment.spec, assignment.store.history.persons()
    ids = course.people.ids
    in_sheet = [
        Grade(
            grade.student,
            known.get(grade.student),
            None if grade.total is None else grade.total / (spec.points or 1),
            spec.points,
            grade.status,
            grade.reason,
            ids(grade.student, spec.assignment),
            excused=grade.excused,
        )
        for grade in grades
        # Someone known only from another assignment is in the sheet anyway, or has left.
        if grade.grading is not GradingState.MISSING or grade.excused or not known
    ]
    filled = GradeSheet(sheet, in_sheet)
    # The file names the assignment's column among others; a worksheet has just its own.
    if not column and filled.platform != MOODLE:
        column = read_rules(course, spec.assignment).get("column")
    filled.fill(choose_column(filled.sheet, spec.assignment, column), in_sheet)
    return filled


def _allowances(grade: StudentGrade) -> list[str]:
    notes = ["Excused."] if grade.excused else []
    return [*notes, f"Slip days spent: {grade.slip_days}."] if grade.slip_days else notes
