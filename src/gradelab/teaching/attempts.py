"""List a student's attempts, and choose which of them counts."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from gradelab.errors import GradelabError, WrongCall, did_you_mean
from gradelab.gradebook.attempts import Attempt, Order, latest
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
    if wanted and wanted not in students:
        raise WrongCall(f"{wanted} has no attempt at {name}.{did_you_mean(wanted, students)}")
    return [wanted] if wanted else students


def listed(store: Store, student: str) -> list[ListedAttempt]:
    """Writes nothing: work that is only in submitted/ has the number that it will be kept under."""
    history = store.history
    counting, chosen = history.in_submitted(student), history.standing(student).chosen
    folders = {a: history.files(student, a.number) for a in history.attempts(student)}
    if counting:
        folders.setdefault(counting, history.submitted(student))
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
    return attempt.number


def accept_time(store: Store, student: str) -> None:
    with store.locked():
        standing = store.history.standing(student)
        store.history.note(student, replace(standing, time_accepted=True))
