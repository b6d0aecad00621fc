"""A result with the time of its hand-in: what the gradebook is given, and grades are read from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from gradelab.course.timestamps import Clock
from gradelab.gradebook.attempts import Attempt
from gradelab.gradebook.dates import describe_doubt, doubt_matters, missing_time
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.history import History
from gradelab.model.results import Result
from gradelab.platforms.people import Person


@dataclass
class GradebookUpdate:
    result: Result
    timestamp: str = ""
    """The text of timestamp.txt."""
    submitted: datetime | None = None
    attempt: Attempt | None = None
    date_problem: str = ""
    time_doubted: bool = False
    """Whether that problem is with a time that the student had a hand in."""
    resubmitted: bool = False

    @property
    def person(self) -> Person | None:
        """Who the learning platform says this is."""
        return self.attempt.person if self.attempt else None

    @property
    def has_record(self) -> bool:
        """Whether the records know more of its hand-in than its files tell."""
        return bool(self.attempt and (self.attempt.person or self.attempt.appeared))


def add_handins(history: History, updates: Sequence[GradebookUpdate]) -> None:
    attempts = history.counting_for(update.result.student for update in updates)
    for update in updates:
        update.attempt = attempts[update.result.student]
        _read_time(history.clock, update)


def judge_dates(
    history: History, deadline: Deadline, due: datetime | None, updates: Sequence[GradebookUpdate]
) -> None:
    """Note where a time is missing or in doubt. Comes after `add_handins`."""
    for update in updates:
        attempt, student = update.attempt, update.result.student
        if not attempt or update.date_problem:
            continue
        extended = deadline.extensions.get(student)
        if not update.timestamp and not extended:
            update.date_problem = missing_time(attempt, deadline, due)
        if not due or not attempt.doubt or history.standing(student).time_accepted:
            continue
        own_due = max(due, extended or due)
        if doubt_matters(attempt, update.timestamp, history.clock, deadline, own_due):
            update.time_doubted = True
            update.date_problem = (
                f"{describe_doubt(attempt)} Write the true time in timestamp.txt, or let it stand: "
                f"gradelab attempts {history.assignment} {student} --accept-time"
            )


def _read_time(clock: Clock, update: GradebookUpdate) -> None:
    try:
        if update.timestamp:
            update.submitted = clock.instant(update.timestamp)
    except ValueError as error:
        update.date_problem = f"timestamp.txt cannot be read: {error}."
