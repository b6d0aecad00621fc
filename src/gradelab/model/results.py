"""What grading one submission yields."""

from dataclasses import dataclass, field
from typing import Self

from gradelab.model.feedback import Feedback, Wording, in_words
from gradelab.model.states import GradingState, Outcome


@dataclass
class CellScore:
    """The automatic score of one graded cell."""

    notebook: str
    cell: str
    name: str
    """The exercise's function, or the cell's id for any other graded cell."""
    max_score: float
    score: float | None
    """None where a person has to give the mark."""
    outcome: Outcome
    manual: bool = False
    mistake: str | None = None
    feedback: list[Feedback] = field(default_factory=list)
    failed_checks: dict[str, str] = field(default_factory=dict)
    """What each failed check is about, by its id."""
    checks_run: int = 0
    signature: str = ""
    """The same for wrong answers that gave the same results."""
    measurements: dict[str, float] = field(default_factory=dict)
    """Such as a metric on held-out data, by name."""

    @property
    def hint(self) -> str:
        return in_words(self.feedback)


@dataclass
class Result:
    student: str
    status: GradingState
    notes: list[Feedback] = field(default_factory=list)
    review_flags: list[Feedback] = field(default_factory=list)
    """The notes that call for a person."""
    cell_scores: list[CellScore] = field(default_factory=list)
    unanswered: list[list[str]] = field(default_factory=list)
    """The notebook and id of each answer cell left as released."""
    files: dict[str, str] = field(default_factory=dict)
    """For each notebook, the file that was graded as it."""
    inputs: dict[str, str] = field(default_factory=dict)
    """Digests of all that the result depends on."""

    @property
    def automatic(self) -> list[CellScore]:
        return [cell_score for cell_score in self.cell_scores if not cell_score.manual]

    @property
    def score(self) -> float | None:
        total = round(sum(cell_score.score or 0 for cell_score in self.automatic), 6)
        return total if self.status is GradingState.GRADED else None

    @classmethod
    def of_failure(cls, student: str, error: BaseException) -> Self:
        return cls(student, GradingState.GRADER_ERROR, [Wording.GRADER_FAILED.filled(error=error)])


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, str] = field(default_factory=dict)
    """The text of each autograded notebook, by its name."""
