"""What one assignment counts for each student. Only work that can no longer come counts as 0."""

from dataclasses import dataclass, field
from datetime import datetime

from gradelab.gradebook.attempts import now
from gradelab.gradebook.reading import Reading
from gradelab.gradebook.rules_file import DEADLINES_FILE
from gradelab.gradebook.store import Store
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.model.term import TermEntry, TermState
from gradelab.platforms.people import Person
from gradelab.teaching.doubles import Doubles
from gradelab.teaching.uncollected import uncollected


@dataclass
class TermAssignment:
    name: str
    points: float | None = None
    """None while nothing is handed in: it may still be a draft."""
    grades: dict[str, StudentGrade] = field(default_factory=dict)
    persons: dict[str, Person] = field(default_factory=dict)
    """Who the learning platform says that each student is."""

    @property
    def handed_in(self) -> list[str]:
        return [s for s, grade in self.grades.items() if grade.grading is not GradingState.MISSING]


class Entries:
    def __init__(self, reading: Reading, assignment: TermAssignment, doubles: Doubles) -> None:
        self._reading, self._assignment, self._doubles = reading, assignment, doubles
        self._name = name = assignment.name
        self._waiting = uncollected(reading.course, name)

    def of(self, students: list[str]) -> dict[str, TermEntry]:
        known = self._assignment.grades
        grades = [known.get(s) or self._reading.missing(self._name, s) for s in students]
        missing = [grade for grade in grades if grade.grading is GradingState.MISSING]
        last = self._reading.last_free_moments(self._name, missing)
        entries = {}
        for grade in grades:
            entry = entries[grade.student] = self._entry(grade, last.get(grade.student))
            entry.max_score, entry.slip_days = self._assignment.points, grade.slip_days
        return entries

    def _entry(self, grade: StudentGrade, last: datetime | None) -> TermEntry:
        if grade.excused:
            return TermEntry(TermState.EXCUSED)
        if grade.student in self._waiting:
            reason = f"It waits in the exchange. Run: gradelab collect {self._name}"
            return TermEntry(TermState.NOT_COLLECTED, reason=reason)
        if grade.grading is not GradingState.MISSING:
            return TermEntry(grade.status, grade.total, grade.reason)
        if doubt := self._doubt(grade.student, last):
            return TermEntry(doubt[0], reason=doubt[1])
        return TermEntry(GradingState.MISSING, 0.0)

    def _doubt(self, student: str, last: datetime | None) -> tuple[TermState, str] | None:
        """Why work that is not there may not be missing."""
        name = self._name
        if last and now() <= last:
            return TermState.NOT_DUE, "It may still be handed in."
        if self._assignment.points is None:
            return TermState.NOT_COLLECTED, (
                f"Nothing is collected. To leave it out, give it weight = 0 in {DEADLINES_FILE}."
            )
        if last and (route := self._reading.collected_before(name, last)):
            return TermState.NOT_COLLECTED, (
                f"What was last taken from {route} is too old or incomplete to tell. "
                "Collect all that is there now."
            )
        if self._has_marks_only(student):
            return TermState.NOT_COLLECTED, (
                "The gradebook has marks for it, but submitted/ has no work. For them to count, "
                "put a file there, such as a scan, and grade again."
            )
        if other := self._doubles.other_id(student, name):
            return TermState.UNMATCHED, (
                f"Their work may lie under another id, such as {other}. Say who is who: "
                "gradelab roster FILE"
            )
        if not last:
            return TermState.NOT_DUE, (
                f"With no due date it may still come. For it to count as 0, write due under "
                f"[{name}] in {DEADLINES_FILE}."
            )
        return None

    def _has_marks_only(self, student: str) -> bool:
        """Such as for work on paper. Work that was taken out of submitted/ has left a result."""
        entered = self._reading.snapshot(self._name).entered.get(student)
        if not entered or all(mark.manual_score is None for mark in entered.marks.values()):
            return False
        return not Store(self._reading.course, self._name).result(student)
