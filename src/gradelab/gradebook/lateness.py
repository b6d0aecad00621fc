"""Write the due date, the extensions and the penalties to the gradebook."""

from typing import Any

from nbgrader.api import SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from gradelab.course.layout import Course
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import AppliedDeadline
from gradelab.gradebook.penalties import LateRules
from gradelab.notices import notices


def write_lateness(course: Course, db: Any, assignment: Any, deadline: Deadline) -> None:
    facts = Facts(db, assignment.name, AppliedDeadline)
    before = facts.read().get("", AppliedDeadline())
    rules = LateRules(course, assignment.name, deadline, assignment.duedate, before)
    if notice := rules.disagreement():
        notices.warning(notice)
    assignment.duedate = rules.due
    notebooks = selectinload(SubmittedAssignment.notebooks).load_only(
        SubmittedNotebook.late_submission_penalty
    )
    query = select(SubmittedAssignment).options(notebooks).filter_by(assignment_id=assignment.id)
    submissions = db.scalars(query).all()
    for submission in submissions:
        student = submission.student_id
        submission.extension = rules.extension(student, submission.extension)
        late = rules.seconds_late(submission.timestamp, submission.extension)
        for notebook in submission.notebooks:
            # Its score costs a query.
            penalty = rules.penalty(student, notebook.score, late) if late else 0
            notebook.late_submission_penalty = penalty or None
    # A removed submission may come back with an extension that the file has withdrawn since.
    absent = rules.extended_by_file - {submission.student_id for submission in submissions}
    applied = AppliedDeadline(deadline.due, sorted({*deadline.extensions, *absent}))
    if applied != before:
        facts.write(applied)
    db.flush()
