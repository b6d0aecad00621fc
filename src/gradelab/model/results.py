"""What grading one submission yields."""

from dataclasses import dataclass, field
from traceback import format_exception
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

    @property
    def calls_for_a_closer_look(self) -> bool:
        """An answer that was stopped would only be stopped again."""
        return bool(self.failed_checks) and self.outcome in (Outcome.FAILED, Outcome.ERROR)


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
    modules: dict[str, str] = field(default_factory=dict)
    """The student's text of each module that holds exercises, by its path."""
    inputs: dict[str, str] = field(default_factory=dict)
    """Digests of all that can change its scores. When one differs, the result is stale."""
    wording: str = ""
    """A digest of what can change only its hints and its graded copy."""
    version: str = ""
    """Of the gradelab that graded it."""

    @property
    def automatic(self) -> list[CellScore]:
        return [cell_score for cell_score in self.cell_scores if not cell_score.manual]

    @property
    def score(self) -> float | None:
        total = round(sum(cell_score.score or 0 for cell_score in self.automatic), 6)
        return total if self.status is GradingState.GRADED else None


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, str] = field(default_factory=dict)
    """The text of each autograded notebook, by its name."""
    traceback: str = ""
    """Of the grader's failure, for --debug."""

    @classmethod
    def of_failure(cls, student: str, error: BaseException) -> Self:
        notes = [Wording.GRADER_FAILED.filled(error=error)]
        result = Result(student, GradingState.GRADER_ERROR, notes)
        return cls(result, traceback="".join(format_exception(error)))
