"""Keep all of a student's attempts, make the right one count, and say what was done."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from gradelab.course.roster import PEOPLE_FILE, People
from gradelab.gradebook.attempts import Attempt, Order, Origin, latest
from gradelab.gradebook.credits import whose_counts
from gradelab.gradebook.dates import describe_doubt
from gradelab.gradebook.history import History
from gradelab.platforms.people import KNOWN_BY_NAME
from gradelab.teaching.untouched import is_untouched


class Event(Enum):
    NOT_COLLECTED = auto()
    NEWER_WAS_KEPT = auto()
    ORDER_UNKNOWN = auto()
    CHOICE_STANDS = auto()
    REPAIR_REPLACED = auto()
    NOT_UPDATED = auto()
    TIME_DOUBTED = auto()
    OTHER_ACCOUNT = auto()
    EXCHANGE_SAID = auto()
    LATE = auto()
    NOT_IN_CLASS = auto()
    NAMESAKE = auto()
    BY_NAME = auto()
    NAME_IS_NO_PROOF = auto()
    PARTNER_REPLACED = auto()


_ROUTINE = {
    Event.NEWER_WAS_KEPT,
    Event.NOT_UPDATED,
    Event.OTHER_ACCOUNT,
    Event.EXCHANGE_SAID,
    Event.LATE,
    Event.NOT_IN_CLASS,
    Event.BY_NAME,
    Event.NAME_IS_NO_PROOF,
}


@dataclass(frozen=True)
class Notice:
    event: Event
    student: str
    text: str

    @property
    def needs_attention(self) -> bool:
        return self.event not in _ROUTINE


@dataclass(frozen=True)
class Arrival:
    attempt: Attempt
    files: Mapping[str, Path]
    originals: Mapping[str, Path] = field(default_factory=dict)


@dataclass
class Intake:
    history: History
    update: bool = True
    """Whether newer work replaces what is in submitted/."""
    cutoff: Callable[[str], datetime | None] = lambda student: None
    """For a student, the time after which work counts only if there is none from before."""
    notices: list[Notice] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)
    _changed: set[str] = field(default_factory=set)

    @property
    def students(self) -> int:
        return len(self._seen)

    @property
    def changed(self) -> int:
        return len(self._changed)

    def tell(self, event: Event, student: str, text: str) -> None:
        self.notices.append(Notice(event, student, text))

    @cached_property
    def people(self) -> People:
        return self.history.course.people

    def take(self, any_id: str, arrivals: Iterable[Arrival]) -> None:
        history, student = self.history, self.people.resolve(any_id, self.history.assignment)
        history.finish_interrupted()  # An error with one student does not stop the rest.
        offered = [self._keep(student, arrival) for arrival in arrivals]
        if not offered:
            return
        self._tell_if_unknown(student)
        self._seen.add(student)
        before = history.keep_submitted(student)
        attempts, standing = history.attempts(student), history.standing(student)
        counts = newest = self._latest(student, attempts)
        if standing.chosen:
            counts = next(attempt for attempt in attempts if attempt.number == standing.placed)
        elif before and not self.update:
            counts = before
        if not before or before.number != counts.number:
            history.place(student, counts, chosen=standing.chosen)
            self._changed.add(student)
            self._tell_of_partner(student)
        if counts != newest:
            self._tell_of_newer(student, counts, newest, offered, standing.chosen)
        else:
            self._tell_of_order(student, counts, before, offered)
        if counts.late:
            self.tell(Event.LATE, student, f"Marked late: {student}")
        if counts.doubt and counts.origin != Origin.FOUND and (counts, True) in offered:
            self.tell(Event.TIME_DOUBTED, student, f"{student}: {describe_doubt(counts)}")

    def _tell_if_unknown(self, student: str) -> None:
        known = self.people.students
        if not known or student in known or student in self._seen:
            return
        text = f"{student} is not in {PEOPLE_FILE}, and is kept under this id."
        if student.isdecimal() and self.people.find(twin := student.lstrip("0")):
            text += f" That has {twin}: a spreadsheet may have dropped the zeros."
        self.tell(Event.NOT_IN_CLASS, student, text)

    def _keep(self, student: str, arrival: Arrival) -> tuple[Attempt, bool]:
        """The attempt as it is kept, and whether it is new."""
        for kept in self.history.attempts(student):
            if kept.origin != Origin.FOUND and kept.is_same_handin(arrival.attempt):
                return kept, False
        history, attempt = self.history, arrival.attempt
        if len(self.people.group_of(student, history.assignment)) > 1:
            untouched = is_untouched(history.course, history.assignment, arrival.files)
            attempt = replace(attempt, untouched=untouched)
        return history.add(student, attempt, arrival.files, arrival.originals), True

    def _tell_of_partner(self, student: str) -> None:
        """Someone who only wanted the group's feedback may have handed in an old draft."""
        history, name = self.history, self.history.assignment
        group = self.people.group_of(student, name)
        rivals = [member for member in group if history.submitted(member).is_dir()]
        graded = [r for r in rivals if history.course.path("autograded", name, r).is_dir()]
        if graded and student not in graded and whose_counts(history, rivals) == student:
            self.tell(
                Event.PARTNER_REPLACED,
                student,
                f"The work of {student} replaces that of {graded[0]}, which was graded for their "
                f"group. To go back: {self._command(graded[0])} --choose "
                f"{history.standing(graded[0]).placed or 1}",
            )

    def _latest(self, student: str, attempts: Sequence[Attempt]) -> Attempt:
        cutoff = self.cutoff(student)
        in_time = [a for a in attempts if cutoff and a.time and not a.platform and a.time <= cutoff]
        return latest(in_time or attempts)

    def _tell_of_newer(
        self,
        student: str,
        counts: Attempt,
        newest: Attempt,
        offered: Sequence[tuple[Attempt, bool]],
        chosen: bool,
    ) -> None:
        if not chosen:
            text = f"{student} has handed in newer work. To make it count, add --update."
            self.tell(Event.NOT_UPDATED, student, text)
        elif (newest, True) in offered:
            self.tell(
                Event.CHOICE_STANDS,
                student,
                f"{student} has handed in attempt {newest.number}, but attempt {counts.number} "
                f"was chosen and still counts. For the new one: {self._command(student)} --latest",
            )

    def _tell_of_order(
        self,
        student: str,
        counts: Attempt,
        before: Attempt | None,
        offered: Sequence[tuple[Attempt, bool]],
    ) -> None:
        replaced = before if before and before.original != counts.original else None
        rivals = [a for a, is_new in offered if is_new] + ([replaced] if replaced else [])
        if unsure := [a for a in rivals if a.relative_to(counts) == Order.UNKNOWN]:
            self.tell(
                Event.ORDER_UNKNOWN,
                student,
                f"{student}: nothing says whether attempt {counts.number} or {unsure[-1].number} "
                f"is the newer. Both are kept, and {counts.number} counts. For the other: "
                f"{self._command(student)} --choose {unsure[-1].number}",
            )
        elif other := self._by_another_route(student, offered):
            self.tell(
                Event.NAMESAKE,
                student,
                f"{student} also has other work from {other.platform}, where a namesake can be "
                f"taken for them. Attempt {counts.number} counts. See: {self._command(student)}",
            )
        elif replaced and replaced.repairs:
            self.tell(
                Event.REPAIR_REPLACED,
                student,
                f"{student}: newer work replaces what was changed by hand in submitted/. "
                f"To go back: {self._command(student)} --choose {replaced.number}",
            )
        elif all(attempt.original != counts.original for attempt, _ in offered):
            text = f"Kept the newer work already collected from {student}"
            self.tell(Event.NEWER_WAS_KEPT, student, text)

    def _by_another_route(
        self, student: str, offered: Sequence[tuple[Attempt, bool]]
    ) -> Attempt | None:
        """Work from before this intake, whose student may be known by their name alone."""
        new = [attempt for attempt, is_new in offered if is_new]
        named = (a for a in self.history.attempts(student) if a.platform in KNOWN_BY_NAME)
        return next(
            (a for a in named for n in new if a.platform != n.platform and a.digest != n.digest),
            None,
        )

    def _command(self, student: str) -> str:
        return f"gradelab attempts {self.history.assignment} {student}"
