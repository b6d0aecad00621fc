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
    partners: tuple[str, ...] = ()
    """The other members of its group, who get the same result."""
    cleared: frozenset[str] = frozenset()
    """The members of its group for whom an extension makes that problem moot."""

    def problem_for(self, member: str) -> str:
        return "" if member in self.cleared else self.date_problem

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
    """Note for whom a time is missing or in doubt. Comes after `add_handins`."""
    people = history.course.people
    for update in updates:
        members = people.group_of(student := update.result.student, history.assignment)
        update.partners = tuple(member for member in members if member != student)
        if update.date_problem:
            continue
        problems = {m: _judge(history, deadline, due, update, m) for m in members}
        update.date_problem = next(filter(None, problems.values()), "")
        update.cleared = frozenset(member for member in members if not problems[member])


def _judge(
    history: History, deadline: Deadline, due: datetime | None, update: GradebookUpdate, member: str
) -> str:
    if not (attempt := update.attempt):
        return ""
    student, extended = update.result.student, deadline.extensions.get(member)
    if due and attempt.doubt and not history.standing(student).time_accepted:
        own_due = max(due, extended or due)
        if doubt_matters(attempt, update.timestamp, history.clock, deadline, own_due):
            update.time_doubted = True
            return (
                f"{describe_doubt(attempt)} Write the true time in timestamp.txt, or let it stand: "
                f"gradelab attempts {history.assignment} {student} --accept-time"
            )
    return "" if update.timestamp or extended else missing_time(attempt, deadline, due)


def _read_time(clock: Clock, update: GradebookUpdate) -> None:
    try:
        if update.timestamp:
            update.submitted = clock.instant(update.timestamp)
    except ValueError as error:
        update.date_problem = f"timestamp.txt cannot be read: {error}."
