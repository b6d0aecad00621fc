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
from gradelab.model.feedback import in_words
from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore
from gradelab.model.states import GradingState, Outcome
from gradelab.teaching.grade import AssignmentGrader


def current_grades(grader: AssignmentGrader, only: str = "") -> list[StudentGrade]:
    """Everyone in the gradebook or in submitted/, or only one student."""
    course, spec, store = grader.course, grader.spec, grader.store
    grades, updates = {}, []
    with store.locked():
        for student in [only] if only else course.students(spec.assignment):
            submission, result = read_submission(course, spec, student), store.result(student)
            if result and result.inputs == grader.inputs(submission):
                reason = in_words(result.notes) if result.status is not GradingState.GRADED else ""
                grades[student] = StudentGrade(student, result.status, reason, result)
                updates.append(GradebookUpdate(result, submission.timestamp))
            else:
                reason = f"Not graded as it is now. Run: gradelab grade {spec.assignment}"
                grades[student] = StudentGrade(student, "stale", reason)
        # Penalties follow the marks given by hand since grading, and any change of deadline.
        state = enter(course, spec, updates)
    for student in [] if only else state.roster:
        grades.setdefault(student, StudentGrade(student, "missing", "Nothing was handed in."))
    deadline = Deadline.load(course, spec.assignment)
    with open_gradebook(course) as gradebook:
        assignment = gradebook.find_assignment(spec.assignment)
        _add_names(gradebook.db, grades)
        _accept_marked_by_hand(gradebook, spec, grades.values())
        _add_marks(gradebook.db, assignment, grades, state.to_recheck, only)
        for update in updates:
            grade = grades[update.result.student]
            grade.submitted = update.submitted
            has_claim = update.timestamp or update.time_doubted
            costs = assignment.duedate and (has_claim or deadline.percent_per_day)
            if grade.has_scores and update.date_problem and costs:
                grade.status, grade.reason = "undated", update.date_problem
    return [grades[student] for student in sorted(grades)]


def _add_names(db: Any, grades: dict[str, StudentGrade]) -> None:
    for student, *names in db.execute(select(Student.id, Student.first_name, Student.last_name)):
        if student in grades:
            grades[student].name = " ".join(filter(None, names))


def _accept_marked_by_hand(
    gradebook: Any, spec: GradingSpec, grades: Iterable[StudentGrade]
) -> None:
    """Unreadable work, such as a scan, has a score once a person has marked every cell of it."""
    for grade in grades:
        if grade.status != "unreadable" or not grade.result:
            continue
        notebooks = gradebook.find_submission(spec.assignment, grade.student).notebooks
        grades = [grade for notebook in notebooks for grade in notebook.grades]
        if grades and all(g.manual_score is not None and not g.needs_manual_grade for g in grades):
            points = {(grade.notebook.name, grade.name): grade.max_score for grade in grades}
            cell_scores = [
                CellScore(*key, title, points[key], None, Outcome.TO_MARK, manual=True)
                for key, title in spec.titles.items()
            ]
            grade.status, grade.reason = "graded", ""
            grade.result = replace(grade.result, cell_scores=cell_scores)


def _add_marks(
    db: Any, assignment: Any, grades: dict[str, StudentGrade], to_recheck: Sequence[str], only: str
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
        return (row for row in found if row[0] in grades and grades[row[0]].has_scores)

    columns = Grade.score, Grade.manual_score, Grade.needs_manual_grade
    for student, notebook, cell, score, by_hand, flagged, penalty in rows(
        Grade, *columns, SubmittedNotebook.late_submission_penalty
    ):
        grade = grades[student]
        waiting = flagged and (by_hand is None or student in to_recheck)
        grade.scores[notebook, cell] = None if waiting else score
        grade.penalties[notebook] = penalty or 0
        if waiting:
            step = "Mark it" if by_hand is None else "It was handed in again: confirm its mark"
            grade.status, grade.reason = "unmarked", f"{cell} is waiting. {step} in formgrader."
    for student, notebook, cell, comment in rows(Comment, Comment.manual_comment):
        if comment:
            grades[student].comments[notebook, cell] = comment
