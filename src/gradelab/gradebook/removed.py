"""Take a removed submission out of the gradebook, and put back what people entered if it returns.

nbgrader and formgrader show a score for as long as its rows exist, whatever lies in submitted/.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from gradelab.course.layout import Course
from gradelab.folders import may_be_a_folder
from gradelab.gradebook.coming_back import takes_back
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import RemovedNotebook, RemovedSubmission
from gradelab.gradebook.tables import Comment, Grade, SubmittedAssignment, SubmittedNotebook
from gradelab.notices import notices

_GRADE_COLUMNS = ("manual_score", "extra_credit", "needs_manual_grade")


def set_aside_removed(course: Course, db: Any, assignment: Any) -> None:
    query = select(SubmittedAssignment.student_id, SubmittedAssignment.id)
    for student, row_id in db.execute(query.filter_by(assignment_id=assignment.id)).all():
        if may_be_a_folder(course.path("submitted", assignment.name, student)):
            continue
        submission = db.get(SubmittedAssignment, row_id)
        if _never_had_files(course, submission):
            continue
        set_aside(db, submission)
        notices.warning(
            f"{student} no longer has a submission for {assignment.name}, and is missing. "
            "Marks given by hand come back if it does."
        )
    db.flush()


def set_aside(db: Any, submission: Any) -> None:
    facts = Facts(db, submission.name, RemovedSubmission)
    facts.write(entered_by_hand(submission), submission.student_id)
    delete_rows(db, submission)


def delete_rows(db: Any, submission: Any) -> None:
    for notebook in submission.notebooks:
        for row in (*notebook.grades, *notebook.comments, notebook):
            db.delete(row)
    db.delete(submission)


def restore_returned(db: Any, assignment: Any, students: Collection[str]) -> None:
    facts = Facts(db, assignment.name, RemovedSubmission)
    for student, entered in facts.read().items():
        if student in students:
            _restore(db, assignment, student, entered)
            facts.forget(student)
    db.flush()


def _never_had_files(course: Course, submission: Any) -> bool:
    """Such as work on paper, entered through nbgrader's API."""
    grades = [grade for notebook in submission.notebooks for grade in notebook.grades]
    graded_copy = course.path("autograded", submission.name, submission.student_id)
    return not graded_copy.exists() and all(grade.auto_score is None for grade in grades)


def entered_by_hand(submission: Any) -> RemovedSubmission:
    notebooks = {
        notebook.name: RemovedNotebook(
            flagged=notebook.flagged,
            grades={
                grade.name: {column: getattr(grade, column) for column in _GRADE_COLUMNS}
                for grade in notebook.grades
                if grade.manual_score is not None or grade.extra_credit is not None
            },
            comments={
                comment.name: {"manual_comment": comment.manual_comment}
                for comment in notebook.comments
                if comment.manual_comment
            },
        )
        for notebook in submission.notebooks
    }
    extension = submission.extension.total_seconds() if submission.extension else None
    return RemovedSubmission(submission.timestamp, extension, notebooks)


def _restore(db: Any, assignment: Any, student: str, entered: RemovedSubmission) -> None:
    submission = _row(db, SubmittedAssignment, assignment_id=assignment.id, student_id=student)
    if entered.timestamp and not submission.timestamp:
        submission.timestamp = entered.timestamp
    if entered.extension and not submission.extension:
        submission.extension = timedelta(seconds=entered.extension)
    for notebook in assignment.notebooks:
        if not (kept := entered.notebooks.get(notebook.name)):
            continue
        work = _row(db, SubmittedNotebook, assignment_id=submission.id, notebook_id=notebook.id)
        work.flagged = work.flagged or kept.flagged
        for table, cells, rows in (
            (Grade, notebook.grade_cells, kept.grades),
            (Comment, notebook.solution_cells, kept.comments),
        ):
            for cell in (cell for cell in (*cells, *notebook.task_cells) if cell.name in rows):
                row = _row(db, table, notebook_id=work.id, cell_id=cell.id)
                values = rows.pop(cell.name)
                if takes_back(row):
                    row.set_columns(values)
    for kept in entered.notebooks.values():
        for cell, values in (*kept.grades.items(), *kept.comments.items()):
            notices.warning(f"The cell {cell} is gone, and with it {student}'s {values}.")


def _row(db: Any, table: Any, **key: str) -> Any:
    if (row := db.scalar(select(table).filter_by(**key))) is None:
        db.add(row := table(**key))
        db.flush()
    return row
