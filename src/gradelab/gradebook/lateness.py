"""Apply deadlines.toml through nbgrader's due dates, extensions and late plugin."""

from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import SubmittedAssignment, SubmittedNotebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select
from sqlalchemy.orm import selectinload
from traitlets import TraitError

from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.course.nbgrader_app import application
from gradelab.errors import GradelabError
from gradelab.gradebook.deadlines import DEADLINES_FILE, Deadline
from gradelab.gradebook.facts import FactKind, Facts
from gradelab.notices import notices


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


def record_lateness(course: Course, db: Any, assignment: Any, deadline: Deadline) -> None:
    """The file decides what it names. The rest stays as it was entered in the gradebook."""
    facts = Facts(db, assignment.name, FactKind.APPLIED_DEADLINE)
    before = facts.read().get("", {"due": None, "extended": []})
    _set_due_date(assignment, deadline, before["due"] and datetime.fromisoformat(before["due"]))
    notebooks = selectinload(SubmittedAssignment.notebooks).load_only(
        SubmittedNotebook.late_submission_penalty
    )
    query = select(SubmittedAssignment).options(notebooks).filter_by(assignment_id=assignment.id)
    submissions = db.scalars(query).all()
    plugin = _plugin(course, assignment.name, deadline)
    extended_by_file = {*before["extended"], *deadline.extensions}
    for submission in submissions:
        if deadline.due or submission.student_id in extended_by_file:
            submission.extension = deadline.extension(submission.student_id, assignment.duedate)
        late = submission.total_seconds_late if assignment.duedate else 0
        for notebook in submission.notebooks:
            penalty = _penalty(plugin, submission.student_id, notebook.score, late) if late else 0
            notebook.late_submission_penalty = penalty or None
    # A removed submission may come back with an extension that the file has withdrawn since.
    absent = extended_by_file - {submission.student_id for submission in submissions}
    applied = {
        "due": deadline.due and deadline.due.isoformat(),
        "extended": sorted({*deadline.extensions, *absent}),
    }
    if applied != before:
        facts.write(applied)
    db.flush()


def _set_due_date(assignment: Any, deadline: Deadline, applied: datetime | None) -> None:
    name, found = assignment.name, assignment.duedate
    if deadline.due:
        if not _same_time(found, applied) and not _same_time(found, deadline.due):
            notices.warning(
                f"{DEADLINES_FILE} decides when {name} is due: {_shown(deadline.due)}. That "
                f"replaces formgrader's {_shown(found)}. Move the date in the file."
            )
        assignment.duedate = deadline.due
    elif found and _same_time(found, applied):
        notices.warning(
            f"{DEADLINES_FILE} no longer says when {name} is due, and the gradebook keeps "
            f"{_shown(found)}. Move or clear that in formgrader."
        )
    elif deadline.extensions and not found:
        notices.warning(
            f"{DEADLINES_FILE}: {name} has extensions, but no due date there or in formgrader, "
            "so nobody is late."
        )


def _same_time(one: datetime | None, other: datetime | None) -> bool:
    """Formgrader's form, and some databases, drop fractions of a second."""
    return abs(one - other) < timedelta(seconds=1) if one and other else one == other


def _shown(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC" if time else "empty date"


def _penalty(plugin: Any, student: str, score: float, seconds_late: float) -> float:
    try:
        penalty = plugin.late_submission_penalty(student, score, seconds_late)
        return min(max(float(penalty or 0), 0), score)
    except Exception as error:
        raise GradelabError(
            f"The late plugin {type(plugin).__name__} failed for {student}: "
            f"{type(error).__name__}: {error}. Mend it, then run this again."
        ) from error


def _plugin(course: Course, assignment: str, deadline: Deadline) -> Any:
    """The course's own late plugin if it names one, and otherwise ours."""
    try:
        parent = AssignLatePenalties(parent=application(course, assignment)[0])
        parent.assignment_id = assignment
        if parent.plugin_class is not LateSubmissionPlugin:
            return parent.plugin_class(parent=parent)
        plugin = DailyPenalty(parent=parent)
    except Exception as error:
        # traitlets hides why a class could not be imported.
        cause = error.__cause__ if isinstance(error, TraitError) and error.__cause__ else error
        raise GradelabError(
            f"The late plugin does not load: {type(cause).__name__}: {cause}. "
            f"See c.AssignLatePenalties.plugin_class in {CONFIG_FILE}."
        ) from error
    plugin.deadline = deadline
    return plugin
