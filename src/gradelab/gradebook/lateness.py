"""Apply deadlines.toml through nbgrader's due dates, extensions and late plugin."""

from collections.abc import Sequence
from typing import Any

from nbgrader.api import SubmittedAssignment, SubmittedNotebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from gradelab.course.layout import Course
from gradelab.course.nbgrader_app import application
from gradelab.gradebook.deadlines import Deadline


class DailyPenalty(LateSubmissionPlugin):  # type: ignore[misc]
    deadline = Deadline()

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        if not self.deadline.percent_per_day:
            stock: float | None = super().late_submission_penalty(
                student_id, score, total_seconds_late
            )
            return stock
        return round(score * self.deadline.share_lost(total_seconds_late), 4)


def record_lateness(
    course: Course, db: Any, assignment: Any, deadline: Deadline, students: Sequence[str]
) -> None:
    """An assignment that deadlines.toml gives no due date keeps what the gradebook says."""
    assignment.duedate = deadline.due or assignment.duedate
    plugin = _plugin(course, assignment.name, deadline)
    notebooks = selectinload(SubmittedAssignment.notebooks).load_only(
        SubmittedNotebook.late_submission_penalty
    )
    query = select(SubmittedAssignment).options(notebooks).filter_by(assignment_id=assignment.id)
    for submission in db.scalars(query.where(SubmittedAssignment.student_id.in_(students))).all():
        if deadline.due:
            extended = deadline.extensions.get(submission.student_id)
            submission.extension = extended - deadline.due if extended else None
        late = submission.total_seconds_late if assignment.duedate else 0
        for notebook in submission.notebooks:
            penalty = late and plugin.late_submission_penalty(
                submission.student_id, notebook.score, late
            )
            notebook.late_submission_penalty = (
                min(max(penalty, 0), notebook.score) if penalty else None
            )
    db.flush()


def _plugin(course: Course, assignment: str, deadline: Deadline) -> Any:
    """The course's own late plugin if it names one, and otherwise ours."""
    parent = AssignLatePenalties(parent=application(course, assignment)[0])
    parent.assignment_id = assignment
    if parent.plugin_class is not LateSubmissionPlugin:
        return parent.plugin_class(parent=parent)
    plugin = DailyPenalty(parent=parent)
    plugin.deadline = deadline
    return plugin
