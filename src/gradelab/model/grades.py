"""Where a student stands: the stored result, joined with what people entered in the gradebook."""

from dataclasses import dataclass, field
from datetime import datetime

from gradelab.model.results import Result
from gradelab.model.rubrics import Given
from gradelab.model.states import GradingState, Lateness, MarkingState

CellKey = tuple[str, str]
"""A notebook's name and a cell's id."""


@dataclass
class StudentGrade:
    student: str
    grading: GradingState
    reason: str = ""
    """Why it has no total, and what to do about it."""
    result: Result | None = None
    marking: MarkingState = MarkingState.MARKED
    lateness: Lateness = Lateness.ON_TIME
    name: str = ""
    submitted: datetime | None = None
    scores: dict[CellKey, float | None] = field(default_factory=dict)
    """With manual scores and extra credit. None where a mark is still to be given."""
    comments: dict[CellKey, str] = field(default_factory=dict)
    given: dict[CellKey, Given] = field(default_factory=dict)
    """How each mark by hand came about, with the rubric items that count."""
    penalties: dict[str, float] = field(default_factory=dict)
    """For lateness, by notebook."""
    due: datetime | None = None
    """The student's own, with any extension."""
    seconds_late: float = 0
    """Past that, before any slip day."""
    slip_days: int = 0
    """Spent on this assignment."""
    slip_days_left: int | None = None
    """After it. None where the course has none, or where an earlier time is not known."""
    excused: bool = False

    @property
    def has_scores(self) -> bool:
        return self.grading is GradingState.GRADED

    @property
    def status(self) -> GradingState | MarkingState | Lateness:
        """The one state that tables show: the first that keeps it from having a total."""
        if self.has_scores and self.lateness is Lateness.UNDATED:
            return self.lateness
        if self.has_scores and self.marking is MarkingState.UNMARKED:
            return self.marking
        return self.grading

    @property
    def needs_attention(self) -> bool:
        """Missing work and marks still to be given are part of any term."""
        return self.status not in (GradingState.GRADED, GradingState.MISSING, MarkingState.UNMARKED)

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 4)

    @property
    def total(self) -> float | None:
        """Only when it is final."""
        earned = sum(score or 0 for score in self.scores.values())
        return (
            max(0.0, round(earned - self.penalty, 4))
            if self.status is GradingState.GRADED
            else None
        )
