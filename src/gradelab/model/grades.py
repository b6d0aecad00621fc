"""Where a student stands: the stored result, joined with what people entered in the gradebook."""

from dataclasses import dataclass, field
from datetime import datetime

from gradelab.model.results import Result

CellKey = tuple[str, str]
"""A notebook's name and a cell's id."""


@dataclass
class StudentGrade:
    student: str
    status: str
    """A result's status, or: missing, stale, unmarked, undated."""
    reason: str = ""
    result: Result | None = None
    name: str = ""
    submitted: datetime | None = None
    scores: dict[CellKey, float | None] = field(default_factory=dict)
    """With manual scores and extra credit. None where a mark is still to be given."""
    comments: dict[CellKey, str] = field(default_factory=dict)
    penalties: dict[str, float] = field(default_factory=dict)
    """For lateness, by notebook."""

    @property
    def has_scores(self) -> bool:
        return self.status in ("graded", "unmarked", "undated")

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 4)

    @property
    def total(self) -> float | None:
        """Only when it is final."""
        earned = sum(score or 0 for score in self.scores.values())
        return max(0.0, round(earned - self.penalty, 4)) if self.status == "graded" else None
