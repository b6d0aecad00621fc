"""What lateness costs. Reading grades and writing the gradebook both ask here."""

from collections.abc import Callable
from datetime import datetime, timedelta

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.deadlines import DEADLINES_FILE, Deadline
from gradelab.gradebook.facts import AppliedDeadline


class LateRules:
    """deadlines.toml decides what it names. The rest stays as it was entered in the gradebook."""

    def __init__(
        self,
        course: Course,
        assignment: str,
        deadline: Deadline,
        entered_due: datetime | None,
        applied: AppliedDeadline,
    ) -> None:
        self._course, self._assignment, self._deadline = course, assignment, deadline
        self._entered_due, self._applied = entered_due, applied
        self.due = deadline.due or entered_due
        self.extended_by_file = {*applied.extended, *deadline.extensions}
        self._plugin = self._own_plugin()

    def extension(self, student: str, entered: timedelta | None) -> timedelta | None:
        if self._deadline.due or student in self.extended_by_file:
            return self._deadline.extension(student, self.due)
        return entered

    def seconds_late(self, submitted: datetime | None, extension: timedelta | None) -> float:
        if not self.due or not submitted:
            return 0
        return max(0, (submitted - self.due - (extension or timedelta())).total_seconds())

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        """For one notebook, whose score includes the marks given by hand."""
        if not seconds_late:
            return 0
        if self._plugin:
            lost = self._plugin(student, score, seconds_late)
        elif self._deadline.percent_per_day:
            lost = round(score * self._deadline.share_lost(seconds_late), 4)
        else:
            lost = score if self._course.settings.late_work_earns_nothing else 0
        return min(max(lost, 0), score)

    def disagreement(self) -> str:
        """A notice where the file and formgrader differ in a way that may not be meant."""
        name, due, entered = self._assignment, self._deadline.due, self._entered_due
        is_ours = _same_time(entered, self._applied.due)
        if due and not is_ours and not _same_time(entered, due):
            return (
                f"{DEADLINES_FILE} decides when {name} is due: {_shown(due)}. That "
                f"replaces formgrader's {_shown(entered)}. Move the date in the file."
            )
        if not due and entered and is_ours:
            return (
                f"{DEADLINES_FILE} no longer says when {name} is due, and the gradebook keeps "
                f"{_shown(entered)}. Move or clear that in formgrader."
            )
        if not self.due and self._deadline.extensions:
            return (
                f"{DEADLINES_FILE}: {name} has extensions, but no due date there or in formgrader, "
                "so nobody is late."
            )
        return ""

    def _own_plugin(self) -> Callable[[str, float, float], float] | None:
        if not self._course.settings.late_plugin:
            return None
        from gradelab.course.nbgrader_app import late_plugin

        if not (plugin := late_plugin(self._course, self._assignment)):
            return None

        def penalty(student: str, score: float, seconds_late: float) -> float:
            try:
                return float(plugin.late_submission_penalty(student, score, seconds_late) or 0)
            except Exception as error:
                raise GradelabError(
                    f"The late plugin {type(plugin).__name__} failed for {student}: "
                    f"{type(error).__name__}: {error}. Mend it, then run this again."
                ) from error

        return penalty


def _same_time(one: datetime | None, other: datetime | None) -> bool:
    """Formgrader's form, and some databases, drop fractions of a second."""
    return abs(one - other) < timedelta(seconds=1) if one and other else one == other


def _shown(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC" if time else "empty date"
