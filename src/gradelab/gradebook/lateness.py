"""Write the due date, the extensions and the penalties to the gradebook."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from gradelab.course.layout import Course
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import AppliedDeadline
from gradelab.gradebook.penalties import LateRules
from gradelab.gradebook.snapshot import Entered
from gradelab.gradebook.store import Store
from gradelab.gradebook.tables import Assignment, SubmittedAssignment, SubmittedNotebook
from gradelab.gradebook.timetable import Timetable
from gradelab.notices import notices


@dataclass
class _Times:
    due: datetime | None
    applied: AppliedDeadline
    entered: dict[str, Entered]


def write_lateness(course: Course, db: Any, assignment: Any, deadline: Deadline) -> None:
    """For later assignments too, where the slip days that this one takes are missed."""
    timetable = Timetable(course, partial(_times, db))
    timetable.use(assignment.name, deadline)
    _write(db, assignment, timetable)
    for name in timetable.later_than(assignment.name):
        later = db.scalar(select(Assignment).filter_by(name=name))
        if later and Store(course, name).was_graded:
            _write(db, later, timetable)
    db.flush()


def _times(db: Any, name: str) -> _Times:
    """Within the transaction, which another connection would have to wait for."""
    work = SubmittedAssignment
    query = select(work.student_id, work.timestamp, work.extension)
    rows = db.execute(query.where(work.assignment_id == Assignment.id, Assignment.name == name))
    return _Times(
        entered={student: Entered(time, extension) for student, time, extension in rows},
        due=db.scalar(select(Assignment.duedate).filter_by(name=name)),
        applied=Facts(db, name, AppliedDeadline).read().get("", AppliedDeadline()),
    )


def _write(db: Any, assignment: Any, timetable: Timetable) -> None:
    rules = timetable.rules(assignment.name)
    if notice := rules.disagreement():
        notices.warning(notice)
    assignment.duedate = rules.due
    notebooks = selectinload(SubmittedAssignment.notebooks).load_only(
        SubmittedNotebook.late_submission_penalty
    )
    query = select(SubmittedAssignment).options(notebooks).filter_by(assignment_id=assignment.id)
    submissions = {submission.student_id: submission for submission in db.scalars(query)}
    delays = {s: rules.delay(s, w.timestamp, w.extension).seconds for s, w in submissions.items()}
    balances = timetable.balances(assignment.name, [s for s, late in delays.items() if late])
    for student, submission in submissions.items():
        _change(submission, "extension", rules.extension(student, submission.extension))
        late = delays[student]
        slip_days = rules.slip_days_to_spend(late, balances[student].left) if late else 0
        for notebook in submission.notebooks:
            # Its score costs a query.
            penalty = rules.penalty(student, notebook.score, late, slip_days) if late else 0
            _change(notebook, "late_submission_penalty", penalty or None)
    _note_applied(db, rules, set(submissions))


def _change(row: Any, column: str, value: object) -> None:
    """Saving examines every row that was assigned to, even its own value."""
    if getattr(row, column) != value:
        setattr(row, column, value)


def _note_applied(db: Any, rules: LateRules, students: set[str]) -> None:
    # A removed submission may come back with an extension that the file has withdrawn since.
    absent = rules.extended_by_file - students
    applied = AppliedDeadline(rules.deadline.due, sorted({*rules.deadline.extensions, *absent}))
    if applied != rules.applied:
        Facts(db, rules.assignment, AppliedDeadline).write(applied)
