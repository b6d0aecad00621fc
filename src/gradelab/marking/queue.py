"""One question's answers in the order of their labels, with the same ones together."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import text

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.changes import Marker
from gradelab.gradebook.entries import Entries, Entry, GradedCell
from gradelab.marking.answers import BLANK, ClassAnswers, ShownCell
from gradelab.marking.claims import Claims
from gradelab.marking.labels import Labels
from gradelab.marking.marks import Mark, decision, mark_of, version_of
from gradelab.model.rubrics import MarkState

_NAMES = "SELECT id, first_name, last_name FROM student"
_WAITING = (MarkState.UNMARKED, MarkState.TO_CONFIRM)
_NEAR = 40
"""The next unmarked answer is seldom further on, so the rest of the class is seldom read."""


@dataclass(frozen=True)
class Answer:
    label: str
    student: str
    name: str
    mark: Mark
    seen: dict[str, str]
    """The versions, by label, of all who gave the same answer and have the same mark."""
    students: tuple[str, ...]
    blank: bool
    held_by: str
    cells: tuple[ShownCell, ...]
    elsewhere: bool
    """It is a task, or its own cell is untouched, so it may be anywhere in the notebook."""


@dataclass(frozen=True)
class AnswerSummary:
    label: str
    student: str
    name: str
    count: int
    blank: bool
    excerpt: str
    mark: Mark
    held_by: str


@dataclass(frozen=True)
class Progress:
    """Of the work that could be read. Blank answers count as marked."""

    total: int
    marked: int
    to_confirm: int
    left: int
    """With those to confirm."""

    @classmethod
    def of(cls, states: Mapping[str, MarkState], readable: Collection[str]) -> Self:
        counts = Counter(state for student, state in states.items() if student in readable)
        left = sum(counts[state] for state in _WAITING)
        return cls(counts.total(), counts.total() - left, counts[MarkState.TO_CONFIRM], left)


@dataclass
class Queue:
    """Lives for one transaction."""

    course: Course
    assignment: str
    db: Any
    cell: GradedCell
    work: ClassAnswers
    label: Labels

    def __post_init__(self) -> None:
        self._entries, self._key = Entries(self.db, self.assignment, self.cell), self.cell.key

    def next_answer(self, claims: Claims, marker: Marker, after: str) -> Answer | None:
        holders = claims.holders(self._key)
        own = [s for like, m in holders.items() if m == marker for s in self._alike.get(like, ())]
        students = list(self.work.readable)
        start = bisect(students, after, key=self.label)
        onward = students[start:] + students[:start]
        held = {student for likeness in holders for student in self._alike.get(likeness, ())}
        free = [student for student in onward if student not in held]
        # Without `after`, the answer in hand comes again. With it, that one comes last.
        order = free + own if after else own + free
        for some in (order[:_NEAR], order[_NEAR:]):
            states = self._entries.states(some)
            for student in (each for each in some if states.get(each) in _WAITING):
                if answer := self._answer(student, claims, marker):
                    return answer
        claims.release(marker)
        return None

    def answer(self, student: str, claims: Claims, marker: Marker | None) -> Answer:
        if student in self.work.readable and (answer := self._answer(student, claims, marker)):
            return answer
        raise GradelabError(
            f"{self.label(student)} has no graded answer to mark. If there is new work, run: "
            f"gradelab grade {self.assignment}"
        )

    def neighbour(
        self, student: str, step: int, claims: Claims, marker: Marker | None
    ) -> Answer | None:
        """The first of the next or the previous group, marked or not. The order wraps round."""
        if not (likenesses := list(self._alike)):
            return None
        step = 1 if step > 0 else -1
        if student in self.work.readable:
            start, is_past = likenesses.index(self._likeness(student)), False
        else:
            start, is_past = 0, True
        # Only the marks of answers that are passed on the way are read.
        for turn in range(len(likenesses) + 1):
            likeness = likenesses[(start + turn * step) % len(likenesses)]
            for group in self.groups(self._alike[likeness])[::step]:
                if is_past:
                    return self._answer(next(iter(group)), claims, marker)
                is_past = student in group
            is_past = True
        return None

    def summaries(self, claims: Claims) -> list[AnswerSummary]:
        holders, names, found = claims.holders(self._key), self.names(), []
        for group in self.groups():
            student, entry = next(iter(group.items()))
            gist, label = self.work.gist(student, self._key), self.label(student)
            summary = AnswerSummary(
                label=label,
                student=student,
                name=names[student],
                count=len(group),
                blank=gist.likeness == BLANK,
                excerpt=gist.excerpt,
                mark=mark_of(label, entry),
                held_by=holders[gist.likeness].name if gist.likeness in holders else "",
            )
            found.append(summary)
        return found

    def groups(self, students: list[str] | None = None) -> list[dict[str, Entry]]:
        groups: dict[object, dict[str, Entry]] = defaultdict(dict)
        for student, entry in self._current(students).items():
            groups[self._likeness(student), decision(entry)][student] = entry
        return list(groups.values())

    def names(self, student: str = "") -> dict[str, str]:
        """Everyone's, or only this student's."""
        query = f"{_NAMES} WHERE id = :student" if student else _NAMES
        rows, people = self.db.execute(text(query), {"student": student}), self.course.people
        return {each: people.name(each) or " ".join(filter(None, parts)) for each, *parts in rows}

    @property
    def _alike(self) -> dict[str, list[str]]:
        return self.work.alike(self._key)

    def _likeness(self, student: str) -> str:
        return self.work.gist(student, self._key).likeness

    def _current(self, students: list[str] | None) -> dict[str, Entry]:
        """While `grade` runs, the gradebook may still be about the attempt before."""
        entries, results = self._entries.read(students), self.work.readable
        return {
            student: entries[student]
            for student in sorted(entries.keys() & results.keys(), key=self.label)
            if entries[student].attempt in ("", results[student].inputs["submission"])
        }

    def _answer(self, student: str, claims: Claims, marker: Marker | None) -> Answer | None:
        gist = self.work.gist(student, self._key)
        entries = self._current(self._alike[gist.likeness])
        if student not in entries:
            return None
        own = decision(entries[student])
        group = {s: entry for s, entry in entries.items() if decision(entry) == own}
        holder = claims.holders(self._key).get(gist.likeness, marker)
        if marker and holder == marker:
            claims.take(marker, self._key, gist.likeness)
        return Answer(
            label=self.label(student),
            student=student,
            name=self.names(student)[student],
            mark=mark_of(self.label(student), entries[student]),
            seen={self.label(s): version_of(entry) for s, entry in group.items()},
            students=tuple(group),
            blank=gist.likeness == BLANK,
            held_by=holder.name if holder and holder != marker else "",
            cells=self.work.cells(student, self._key),
            elsewhere=gist.elsewhere,
        )
