"""What lateness costs. Reading grades and writing the gradebook both ask here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.deadlines import DAY, Deadline
from gradelab.gradebook.facts import AppliedDeadline
from gradelab.gradebook.rules_file import DEADLINES_FILE
from gradelab.gradebook.snapshot import Entered
from gradelab.gradebook.updates import GradebookUpdate

_A_YEAR = 365 * DAY


@dataclass(frozen=True)
class Delay:
    seconds: float = 0
    """Past the student's own due time, before any slip day."""
    problem: str = ""
    """Why that is not known well enough, and what to do about it."""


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
        self._course, self.assignment, self.deadline = course, assignment, deadline
        self._entered_due, self.applied = entered_due, applied
        self.due = deadline.due or entered_due
        self.extended_by_file = {*applied.extended, *deadline.extensions}

    def extension(self, student: str, entered: timedelta | None) -> timedelta | None:
        if self.deadline.due or student in self.extended_by_file:
            return self.deadline.extension(student, self.due)
        return entered

    def own_due(self, student: str, entered_extension: timedelta | None) -> datetime | None:
        if not self.due:
            return None
        return self.due + (self.extension(student, entered_extension) or timedelta())

    def delay(self, student: str, submitted: datetime | None, extension: timedelta | None) -> Delay:
        """`extension` is the one in the gradebook. Excused work is never late."""
        due = self.own_due(student, extension)
        if not due or not submitted or student in self.deadline.excused:
            return Delay()
        return Delay(max(0, (submitted - due).total_seconds()))

    def judged_delay(
        self, student: str, update: GradebookUpdate, entered: Mapping[str, Entered]
    ) -> Delay:
        """Of work whose date has been judged, for one of those who get its grade."""
        # As in nbgrader, a time entered in the gradebook stands where the files give none.
        work, own = (entered.get(each) or Entered() for each in (update.result.student, student))
        submitted = update.submitted if update.timestamp else work.submitted
        delay = self.delay(student, submitted, own.extension)
        could_cost = update.timestamp or update.time_doubted or self.deadline.percent_per_day
        if self.due and could_cost and student not in self.deadline.excused:
            return Delay(delay.seconds, update.problem_for(student))
        return delay

    @property
    def lateness_costs(self) -> bool:
        return self._cost(_A_YEAR) > 0

    def most_slip_days(self, left: int) -> int:
        most = self.deadline.max_slip_days
        return left if most is None else min(left, most)

    def slip_days_to_spend(self, seconds_late: float, left: int) -> int:
        """The fewest that make the penalty as small as it can be. None that would save nothing."""
        useful = min(self.most_slip_days(left), math.ceil(seconds_late / DAY))
        return min(range(useful + 1), key=lambda days: self._cost(seconds_late - days * DAY))

    def _cost(self, seconds_late: float) -> float:
        """Rises with the penalty, whatever the score."""
        if seconds_late <= 0:
            return 0
        if self._course.settings.late_plugin:
            return seconds_late
        if self.deadline.percent_per_day:
            return self.deadline.share_lost(seconds_late)
        return 1 if self._course.settings.late_work_earns_nothing else 0

    def penalty(self, student: str, score: float, seconds_late: float, slip_days: int) -> float:
        """For one notebook, whose score includes the marks given by hand."""
        if (seconds_late := seconds_late - slip_days * DAY) <= 0:
            return 0
        if self._plugin:
            lost = self._plugin(student, score, seconds_late)
        elif self.deadline.percent_per_day:
            lost = round(score * self.deadline.share_lost(seconds_late), 4)
        else:
            lost = score if self._course.settings.late_work_earns_nothing else 0
        return min(max(lost, 0), score)

    def disagreement(self) -> str:
        """A notice where the file and formgrader differ in a way that may not be meant."""
        name, due, entered = self.assignment, self.deadline.due, self._entered_due
        is_ours = _same_time(entered, self.applied.due)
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
        if not self.due and self.deadline.extensions:
            return (
                f"{DEADLINES_FILE}: {name} has extensions, but no due date there or in formgrader, "
                "so nobody is late."
            )
        return ""

    @cached_property
    def _plugin(self) -> Callable[[str, float, float], float] | None:
        if not self._course.settings.late_plugin:
            return None
        from gradelab.course.nbgrader_app import late_plugin

        if not (plugin := late_plugin(self._course, self.assignment)):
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
