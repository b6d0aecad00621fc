"""The table of `nbgrader export`, with no number where the score is not known."""

from collections.abc import Sequence
from typing import Any

from nbgrader.api import MissingEntry

from gradelab.course.layout import Course
from gradelab.gradebook.store import Store
from gradelab.platforms.table import csv_text
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grades import read_grades, update_gradebook

_NBGRADER_COLUMNS = """
    assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score
"""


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
    loaded = LoadedAssignment.for_grading(course, assignment)
    update_gradebook(loaded)
    return {grade.student for grade in read_grades(loaded) if grade.needs_attention}
