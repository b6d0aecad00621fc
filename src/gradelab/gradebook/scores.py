"""Write automatic scores to the gradebook, in one transaction.

Marks given by hand change here only where they count from points that have changed.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import insert, select
from sqlalchemy import update as update_rows

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.cells import record_cells
from gradelab.gradebook.credits import credited
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.lateness import write_lateness
from gradelab.gradebook.marking_sheets import write_marking_sheets
from gradelab.gradebook.marks import follow_attempts
from gradelab.gradebook.removed import restore_returned, set_aside_removed
from gradelab.gradebook.rubrics import follow_rubrics
from gradelab.gradebook.shares import sharing
from gradelab.gradebook.snapshot import roster_of
from gradelab.gradebook.students import write_students
from gradelab.gradebook.tables import (
    Comment,
    Grade,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import in_words
from gradelab.model.states import GradingState
from gradelab.notices import notices

_BATCH = 500


def write_scores(
    course: Course, spec: GradingSpec, updates: Sequence[GradebookUpdate], deadline: Deadline
) -> tuple[list[str], datetime | None]:
    """Returns the roster and the due date."""
    with open_gradebook(course) as gradebook:
        db = gradebook.db
        assignment = record_cells(gradebook, spec.assignment, spec.templates)
        with sharing(course, db, assignment, credited(course, spec.assignment)):
            set_aside_removed(course, db, assignment)
            restore_returned(db, assignment, {update.result.student for update in updates})
            follow_attempts(course, db, assignment, updates)
            for start in range(0, len(updates), _BATCH):
                _Batch(db, assignment, updates[start : start + _BATCH]).write()
            follow_rubrics(db, spec)
        write_students(course, db)
        db.expire_all()
        write_lateness(course, db, assignment, deadline)
        write_marking_sheets(course, spec, updates)
        students = db.execute(select(Student.id, Student.lms_user_id))
        return roster_of(course, students), assignment.duedate


def record_deadline(course: Course, assignment: str) -> None:
    """So that formgrader shows the due date before anything is graded."""
    try:
        deadline = Deadline.load(course, assignment)
    except GradelabError as error:
        notices.warning(str(error))  # A release does not depend on it.
        return
    if deadline.due:
        with open_gradebook(course) as gradebook:
            row = next(each for each in gradebook.assignments if each.name == assignment)
            write_lateness(course, gradebook.db, row, deadline)


class _Batch:
    """nbgrader's helpers commit after every row, which would take longer than the grading."""

    def __init__(self, db: Any, assignment: Any, updates: Sequence[GradebookUpdate]) -> None:
        self._db, self._assignment, self._updates = db, assignment, updates
        self._new: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self._changed: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        students = [update.result.student for update in updates]
        self._students = set(db.scalars(select(Student.id).where(Student.id.in_(students))))
        self._submissions = self._rows(
            SubmittedAssignment,
            "student_id",
            SubmittedAssignment.assignment_id == assignment.id,
            SubmittedAssignment.student_id.in_(students),
        )
        submissions = [row.id for row in self._submissions.values()]
        self._notebooks = self._rows(
            SubmittedNotebook,
            "assignment_id notebook_id",
            SubmittedNotebook.notebook_id.in_([n.id for n in assignment.notebooks]),
            SubmittedNotebook.assignment_id.in_(submissions),
        )
        notebooks = [row.id for row in self._notebooks.values()]
        self._cells = {
            n.name: (
                n.id,
                [(c.name, c.id) for c in (*n.grade_cells, *n.task_cells)],
                [(c.name, c.id) for c in (*n.solution_cells, *n.task_cells)],
            )
            for n in assignment.notebooks
        }
        # Naming the cells too lets the database use its one index on these tables.
        cells = [
            id_ for _, graded, commented in self._cells.values() for _, id_ in graded + commented
        ]
        self._grades, self._comments = (
            self._rows(
                table,
                "notebook_id cell_id",
                table.cell_id.in_(cells),
                table.notebook_id.in_(notebooks),
            )
            for table in (Grade, Comment)
        )

    def _rows(self, table: Any, key: str, *conditions: Any) -> dict[tuple[str, ...], Any]:
        rows = self._db.execute(select(table.__table__).where(*conditions))
        return {tuple(getattr(row, column) for column in key.split()): row for row in rows}

    def write(self) -> None:
        for update in self._updates:
            self._plan(update)
        for table in (Student, SubmittedAssignment, SubmittedNotebook, Grade, Comment):
            if self._new[table]:
                self._db.execute(insert(table.__table__), self._new[table])
            if self._changed[table]:
                self._db.execute(update_rows(table), self._changed[table])

    def _put(self, table: Any, row: Any, **values: Any) -> str:
        if row is None:
            self._new[table].append({"id": new_uuid(), **values})
            return str(self._new[table][-1]["id"])
        if any(getattr(row, column) != value for column, value in values.items()):
            self._changed[table].append({"id": row.id, **values})
        return str(row.id)

    def _plan(self, update: GradebookUpdate) -> None:
        result, student = update.result, update.result.student
        if student not in self._students:
            person = update.person
            known_as = f"{person.platform}:{person.id}" if person else None
            name = person.name if person and person.name else None
            self._put(Student, None, id=student, last_name=name, lms_user_id=known_as)
        row = self._submissions.get((student,))
        if row is None and result.status is GradingState.GRADER_ERROR:
            return  # Formgrader then says that it needs autograding, which is so.
        unreadable = result.status is GradingState.UNREADABLE
        cause = f"Unreadable: {in_words(result.notes)}" if unreadable else None
        submission = self._put(
            SubmittedAssignment,
            row,
            student_id=student,
            assignment_id=self._assignment.id,
            # As in nbgrader, a time entered in the gradebook stands where the files give none.
            timestamp=update.submitted if update.timestamp or not row else row.timestamp,
        )
        scores = {
            (cell_score.notebook, cell_score.cell): cell_score.score
            for cell_score in result.cell_scores
        }
        for name, (notebook_id, graded, commented) in self._cells.items():
            row = self._notebooks.get((submission, notebook_id))
            to_review = bool(result.review_flags or unreadable) and (
                row is None or update.resubmitted
            )
            flagged = to_review or bool(row and row.flagged)
            notebook = self._put(
                SubmittedNotebook,
                row,
                assignment_id=submission,
                notebook_id=notebook_id,
                flagged=flagged,
            )
            for cell, cell_id in graded:
                self._plan_grade(notebook, cell_id, scores.get((name, cell)))
            for cell, cell_id in commented:
                text = "No response." if [name, cell] in result.unanswered else cause
                row = self._comments.get((notebook, cell_id))
                self._put(Comment, row, notebook_id=notebook, cell_id=cell_id, auto_comment=text)

    def _plan_grade(self, notebook: str, cell: str, score: float | None) -> None:
        row = self._grades.get((notebook, cell))
        if row is not None and row.auto_score == score:
            return
        needs_person = score is None
        if row is not None and row.manual_score is not None:
            needs_person = row.needs_manual_grade
        self._put(
            Grade,
            row,
            notebook_id=notebook,
            cell_id=cell,
            auto_score=score,
            needs_manual_grade=needs_person,
        )
