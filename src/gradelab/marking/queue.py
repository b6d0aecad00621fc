"""One question's answers in the order of their labels, with the same ones together."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import text

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.entries import Entries, Entry, GradedCell
from gradelab.marking.answers import BLANK, Answer, AnswerSummary, ClassAnswers
from gradelab.marking.claims import Claims
from gradelab.marking.labels import Labels
from gradelab.marking.marks import MarkState, decision, mark_of, version_of

_NAME = "SELECT first_name, last_name FROM student WHERE id = :student"
_WAITING = (MarkState.UNMARKED, MarkState.TO_CONFIRM)


@dataclass(frozen=True)
class Progress:
    """Of the work that could be read. Blank answers count as marked."""

    total: int
    marked: int
    to_confirm: int
    left: int
    """With those to confirm."""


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

    def progress(self) -> Progress:
        states = {
            s: state for s, state in self._entries.states().items() if s in self.work.readable
        }
        counts = Counter(states.values())
        left = sum(counts[state] for state in _WAITING)
        return Progress(len(states), len(states) - left, counts[MarkState.TO_CONFIRM], left)

    def next_answer(self, claims: Claims, marker: str, after: str) -> Answer | None:
        states = self._entries.states()
        students = [student for student in self.work.readable if states.get(student) in _WAITING]
        holders = claims.holders(self._key)

        def turn(student: str) -> tuple[bool, bool, str]:
            # Without `after`, the answer in hand comes again. With it, that one comes last.
            is_own = holders.get(self._likeness(student)) == marker
            return is_own == bool(after), self.label(student) <= after, self.label(student)

        for student in sorted(students, key=turn):
            is_free = holders.get(self._likeness(student), marker) == marker
            if is_free and (answer := self._answer(student, claims, marker)):
                return answer
        claims.release(marker)
        return None

    def answer(self, student: str, claims: Claims, marker: str) -> Answer:
        if student in self.work.readable and (answer := self._answer(student, claims, marker)):
            return answer
        raise GradelabError(
            f"{self.label(student)} has no graded answer to mark. If there is new work, run: "
            f"gradelab grade {self.assignment}"
        )

    def neighbour(self, student: str, step: int, claims: Claims, marker: str) -> Answer | None:
        """The first of the next or the previous group, marked or not. The order wraps round."""
        alike: dict[str, list[str]] = defaultdict(list)
        for each in sorted(self.work.readable, key=self.label):
            alike[self._likeness(each)].append(each)
        likenesses = list(alike)
        start = likenesses.index(self._likeness(student)) if student in self.work.readable else 0
        step, is_past = (1 if step > 0 else -1), student not in self.work.readable
        # Only the marks of answers that are passed on the way are read.
        for turn in range(len(likenesses) + 1 if likenesses else 0):
            for group in self.groups(alike[likenesses[(start + turn * step) % len(alike)]])[::step]:
                if is_past:
                    return self._answer(next(iter(group)), claims, marker)
                is_past = student in group
            is_past = True
        return None

    def summaries(self, claims: Claims) -> list[AnswerSummary]:
        holders, found = claims.holders(self._key), []
        for group in self.groups():
            student, entry = next(iter(group.items()))
            gist, label = self.work.gist(student, self._key), self.label(student)
            mark, holder = mark_of(label, entry), holders.get(gist.likeness, "")
            blank = gist.likeness == BLANK
            found.append(AnswerSummary(label, len(group), blank, gist.excerpt, mark, holder))
        return found

    def groups(self, students: list[str] | None = None) -> list[dict[str, Entry]]:
        groups: dict[object, dict[str, Entry]] = defaultdict(dict)
        for student, entry in self._current(students).items():
            groups[self._likeness(student), decision(entry)][student] = entry
        return list(groups.values())

    def name(self, student: str) -> str:
        parts = self.db.execute(text(_NAME), {"student": student}).first() or ()
        return self.course.people.name(student) or " ".join(filter(None, parts))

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

    def _answer(self, student: str, claims: Claims, marker: str) -> Answer | None:
        gist = self.work.gist(student, self._key)
        entries = self._current(
            [s for s in self.work.readable if self._likeness(s) == gist.likeness]
        )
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
            name=self.name(student),
            mark=mark_of(self.label(student), entries[student]),
            seen={self.label(s): version_of(entry) for s, entry in group.items()},
            students=tuple(group),
            blank=gist.likeness == BLANK,
            held_by="" if holder == marker else holder,
            cells=self.work.cells(student, self._key),
            elsewhere=gist.elsewhere,
        )
