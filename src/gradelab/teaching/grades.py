"""Read where each student stands. Only results that match today's files have marks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    Notebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import select

from gradelab.course.submissions import read_submission
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.sync import GradebookUpdate, enter
from gradelab.grading.spec import GradingSpec
from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.teaching.grade import AssignmentGrader


def current_records(grader: AssignmentGrader, only: str = "") -> list[StudentGrade]:
    """Everyone in the gradebook or in submitted/, or only one student."""
    course, spec, store = grader.course, grader.spec, grader.store
    records, entries = {}, []
    with store.locked():
        for student in [only] if only else course.students(spec.assignment):
            submission, result = read_submission(course, spec, student), store.result(student)
            if result and result.inputs == grader.inputs(submission):
                reason = " ".join(result.notes) if result.status != "graded" else ""
                records[student] = StudentGrade(student, result.status, reason, result)
                entries.append(GradebookUpdate(result, submission.timestamp))
            else:
                reason = f"Not graded as it is now. Run: gradelab grade {spec.assignment}"
                records[student] = StudentGrade(student, "stale", reason)
        # Penalties follow the marks given by hand since grading, and any change of deadline.
        register = enter(course, spec, entries)
    for student in [] if only else register.roster:
        records.setdefault(student, StudentGrade(student, "missing", "Nothing was handed in."))
    deadline = Deadline.load(course, spec.assignment)
    with open_gradebook(course) as gradebook:
        assignment = gradebook.find_assignment(spec.assignment)
        _add_names(gradebook.db, records)
        _accept_marked_by_hand(gradebook, spec, records.values())
        _add_marks(gradebook.db, assignment, records, register.to_recheck, only)
        for entry in entries:
            record = records[entry.result.student]
            record.submitted = entry.submitted
            has_claim = entry.timestamp or entry.time_doubted
            costs = assignment.duedate and (has_claim or deadline.percent_per_day)
            if record.has_marks and entry.date_problem and costs:
                record.status, record.reason = "undated", entry.date_problem
    return [records[student] for student in sorted(records)]


def _add_names(db: Any, records: dict[str, StudentGrade]) -> None:
    for student, *names in db.execute(select(Student.id, Student.first_name, Student.last_name)):
        if student in records:
            records[student].name = " ".join(filter(None, names))


def _accept_marked_by_hand(
    gradebook: Any, spec: GradingSpec, records: Iterable[StudentGrade]
) -> None:
    """Unreadable work, such as a scan, has a score once a person has marked every cell of it."""
    for record in records:
        if record.status != "unreadable" or not record.result:
            continue
        notebooks = gradebook.find_submission(spec.assignment, record.student).notebooks
        grades = [grade for notebook in notebooks for grade in notebook.grades]
        if grades and all(g.manual_score is not None and not g.needs_manual_grade for g in grades):
            points = {(grade.notebook.name, grade.name): grade.max_score for grade in grades}
            marks = [
                CellScore(*key, title, points[key], None, Outcome.TO_MARK, manual=True)
                for key, title in spec.titles.items()
            ]
            record.status, record.reason = "graded", ""
            record.result = replace(record.result, marks=marks)


def _add_marks(
    db: Any, assignment: Any, records: dict[str, StudentGrade], to_recheck: Sequence[str], only: str
) -> None:
    def rows(table: Any, *columns: Any) -> Any:
        query = (
            select(SubmittedAssignment.student_id, Notebook.name, BaseCell.name, *columns)
            .select_from(table)
            .join(BaseCell, table.cell_id == BaseCell.id)
            .join(SubmittedNotebook, table.notebook_id == SubmittedNotebook.id)
            .join(Notebook, SubmittedNotebook.notebook_id == Notebook.id)
            .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
            .where(SubmittedAssignment.assignment_id == assignment.id)
        )
        found = db.execute(query.where(SubmittedAssignment.student_id == only) if only else query)
        return (row for row in found if row[0] in records and records[row[0]].has_marks)

    columns = Grade.score, Grade.manual_score, Grade.needs_manual_grade
    for student, notebook, cell, score, by_hand, flagged, penalty in rows(
        Grade, *columns, SubmittedNotebook.late_submission_penalty
    ):
        record = records[student]
        waiting = flagged and (by_hand is None or student in to_recheck)
        record.scores[notebook, cell] = None if waiting else score
        record.penalties[notebook] = penalty or 0
        if waiting:
            step = "Mark it" if by_hand is None else "It was handed in again: confirm its mark"
            record.status, record.reason = "unmarked", f"{cell} is waiting. {step} in formgrader."
    for student, notebook, cell, comment in rows(Comment, Comment.manual_comment):
        if comment:
            records[student].comments[notebook, cell] = comment
