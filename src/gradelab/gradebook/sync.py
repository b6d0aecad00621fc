"""Results with their dates, on their way into the gradebook."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from gradelab.course.layout import Course
from gradelab.folders import digest
from gradelab.gradebook.attempts import Attempt
from gradelab.gradebook.copies import file_stamp
from gradelab.gradebook.dates import describe_doubt, doubt_matters, missing_time
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.history import History, clock_of
from gradelab.gradebook.store import Store
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Result

_CACHE = "sync"


@dataclass
class GradebookUpdate:
    result: Result
    timestamp: str = ""
    submitted: datetime | None = None
    date_problem: str = ""
    time_doubted: bool = False
    """Whether that problem is with a time that the student had a hand in."""
    person: dict[str, str] = field(default_factory=dict)
    """Who the learning platform says this is."""
    has_record: bool = False
    """Whether the records know more of its hand-in than its files tell."""
    resubmitted: bool = False
    to_recheck: bool = False


@dataclass
class SyncState:
    """What the gradebook held after it was last written. Only a cache."""

    roster: list[str] = field(default_factory=list)
    """The students from whom work is expected."""
    to_recheck: list[str] = field(default_factory=list)
    """Students whose marks by hand may have been given to another attempt."""
    due: datetime | None = None
    stamp: str = ""

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        due = datetime.fromisoformat(data["due"]) if data["due"] else None
        return replace(cls(**data), due=due)


def enter(
    course: Course, spec: GradingSpec, updates: Sequence[GradebookUpdate], *, dry_run: bool = False
) -> SyncState:
    """Bring the gradebook up to date. If it already is, nbgrader is not even imported."""
    store, deadline = Store(course, spec.assignment), Deadline.load(course, spec.assignment)
    attempts = [store.history.counting(update.result.student) for update in updates]
    for update, attempt in zip(updates, attempts, strict=True):
        _identify(course, deadline, update, attempt)
    state = store.cached(_CACHE, SyncState.from_data) or SyncState()
    wanted = _wanted(course, spec.assignment, updates, deadline)
    if not dry_run and not (state.stamp and state.stamp == _stamp(course, wanted)):
        from gradelab.gradebook.scores import record_scores

        store.note_graded()
        state = record_scores(course, spec, updates, deadline)
        state.stamp = _stamp(course, wanted)
        store.cache(_CACHE, asdict(state))
    for update, attempt in zip(updates, attempts, strict=True):
        if attempt and not update.date_problem:
            _judge_date(store.history, deadline, deadline.due or state.due, update, attempt)
    return state


def _identify(
    course: Course, deadline: Deadline, update: GradebookUpdate, attempt: Attempt | None
) -> None:
    update.person = asdict(attempt.person) if attempt and attempt.person else {}
    update.has_record = bool(attempt and (attempt.person or attempt.appeared))
    try:
        if update.timestamp:
            update.submitted = clock_of(course, deadline).instant(update.timestamp)
    except ValueError as error:
        update.date_problem = f"timestamp.txt cannot be read: {error}."


def _judge_date(
    history: History,
    deadline: Deadline,
    due: datetime | None,
    update: GradebookUpdate,
    attempt: Attempt,
) -> None:
    student = update.result.student
    extended = deadline.extensions.get(student)
    if not update.timestamp and not extended:
        update.date_problem = missing_time(attempt, deadline, due)
    if not due or history.standing(student).time_accepted:
        return
    if doubt_matters(attempt, update.timestamp, history.clock, deadline, max(due, extended or due)):
        update.time_doubted = True
        update.date_problem = (
            f"{describe_doubt(attempt)} Write the true time in timestamp.txt, or let it stand: "
            f"gradelab attempts {history.assignment} {student} --accept-time"
        )


def _wanted(
    course: Course, assignment: str, updates: Sequence[GradebookUpdate], deadline: Deadline
) -> dict[str, bytes]:
    results = [
        [e.result.student, e.result.inputs, e.result.status, e.result.score] for e in updates
    ]
    handins = [[e.timestamp, e.submitted, e.person, e.has_record] for e in updates]
    settings = [deadline, course.config.AssignLatePenalties, course.config.LateSubmissionPlugin]
    facts = [course.students(assignment), results, handins, settings]
    return {"": json.dumps(facts, default=str).encode()}


def _stamp(course: Course, wanted: Mapping[str, bytes]) -> str:
    """Empty for a database server, whose changes cannot be seen from here."""
    if not course.db_file or not course.db_file.exists():
        return ""
    return digest({**wanted, "gradebook": file_stamp(course.db_file).encode()})
