"""List a student's attempts, and choose which of them counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from gradelab.errors import GradelabError, WrongCall, did_you_mean
from gradelab.gradebook.attempts import Attempt, Order, latest
from gradelab.gradebook.credits import credited
from gradelab.gradebook.history import History
from gradelab.gradebook.store import Store


@dataclass(frozen=True)
class ListedAttempt:
    student: str
    attempt: Attempt
    folder: Path
    submitted: datetime | None
    counts: bool
    chosen: bool
    order_unknown: bool
    """Whether nothing says if it came before the one that counts."""


def students_to_list(store: Store, wanted: str | None) -> list[str]:
    name, students = store.history.assignment, store.history.students()
    if not students:
        raise GradelabError(f"Nothing is collected for {name}. Run: gradelab collect {name}")
    if not wanted:
        return students
    people = store.history.course.people
    group = people.group_of(people.named(wanted, name)[0], name)
    if not (found := [student for student in students if student in group]):
        raise WrongCall(f"{wanted} has no attempt at {name}.{did_you_mean(wanted, students)}")
    return found


def whose_attempts(store: Store, wanted: str) -> str:
    """The student whose attempts are meant by a number. Each member of a group has their own."""
    name, having = store.history.assignment, students_to_list(store, wanted)
    own = [each for each in store.history.course.people.named(wanted, name) if each in having]
    if len(meant := own or having) > 1:
        raise WrongCall(f"Name the member who handed it in: {' or '.join(meant)}.")
    return meant[0]


def listed(store: Store, students: Sequence[str]) -> list[ListedAttempt]:
    """Writes nothing: work that is only in submitted/ has the number that it will be kept under."""
    history = store.history
    groups = credited(history.course, history.assignment).items()
    outdone = {member for owner, members in groups for member in members if member != owner}
    return [row for student in students for row in _listed(history, student, student in outdone)]


def _listed(history: History, student: str, is_outdone: bool) -> list[ListedAttempt]:
    placed, chosen = history.in_submitted(student), history.standing(student).chosen
    folders = {a: history.files(student, a.number) for a in history.attempts(student)}
    if placed:
        folders.setdefault(placed, history.submitted(student))
    counting = None if is_outdone else placed
    return [
        ListedAttempt(
            student,
            attempt,
            folder,
            history.clock.instant_or_none(attempt.timestamp),
            counts=attempt == counting,
            chosen=chosen and attempt == counting,
            order_unknown=bool(counting and attempt.relative_to(counting) == Order.UNKNOWN),
        )
        for attempt, folder in folders.items()
    ]


def choose(store: Store, student: str, number: int | None) -> int:
    """With no number, the latest counts again. Returns the number of the one that counts."""
    history = store.history
    with store.locked():
        history.keep_submitted(student)
        if not (attempts := {attempt.number: attempt for attempt in history.attempts(student)}):
            raise GradelabError(f"No attempt of {student} is kept.")
        if number is not None and number not in attempts:
            known = ", ".join(map(str, attempts))
            raise WrongCall(f"{student} has no attempt {number}. There are: {known}.")
        attempt = latest(list(attempts.values())) if number is None else attempts[number]
        history.place(student, attempt, chosen=number is not None)
        for partner in history.course.people.group_of(student, history.assignment):
            if partner != student and history.standing(partner).chosen:
                history.place(partner, _latest_of(history, partner), chosen=False)
    return attempt.number


def _latest_of(history: History, student: str) -> Attempt:
    history.keep_submitted(student)
    return latest(history.attempts(student))


def accept_time(store: Store, student: str) -> None:
    with store.locked():
        standing = store.history.standing(student)
        store.history.note(student, replace(standing, time_accepted=True))
