"""A student's whole term."""

from dataclasses import dataclass
from enum import StrEnum, auto

from gradelab.model.states import GradingState, Lateness, MarkingState


class TermState(StrEnum):
    """What only the term's rules and the calendar can say of a student's assignment."""

    EXCUSED = auto()
    NOT_DUE = auto()
    """Nothing is handed in, and it may still come without a penalty."""
    NOT_COLLECTED = auto()
    """Work may have been handed in that is not in the course yet."""
    UNMATCHED = auto()
    """It may have been handed in under an id that nobody has said is theirs."""


class TotalState(StrEnum):
    FINAL = auto()
    PROVISIONAL = auto()
    """Some assignment that counts has no score yet."""


@dataclass
class TermEntry:
    """One assignment of one student."""

    status: GradingState | MarkingState | Lateness | TermState
    score: float | None = None
    """After any late penalty. 0 for missing work, and None for all else that is not graded."""
    reason: str = ""
    """Why it has no score, and what to do about it."""
    max_score: float | None = None
    weight: float = 1
    slip_days: int = 0
    dropped: bool = False

    @property
    def is_awaited(self) -> bool:
        return self.score is None and self.weight > 0 and self.status is not TermState.EXCUSED


@dataclass
class TermGrade:
    student: str
    name: str
    entries: dict[str, TermEntry]
    """By assignment, in the order of the due dates."""
    so_far: float | None
    """In percent, of the work that has a score. None if there is none."""

    @property
    def status(self) -> TotalState:
        is_awaited = any(entry.is_awaited for entry in self.entries.values())
        return TotalState.PROVISIONAL if is_awaited else TotalState.FINAL

    @property
    def total(self) -> float | None:
        """In percent, and only when it is final."""
        return self.so_far if self.status is TotalState.FINAL else None

    @property
    def slip_days(self) -> int:
        return sum(entry.slip_days for entry in self.entries.values())
