"""What one `gradelab grade` did."""

from dataclasses import dataclass, field

from gradelab.gradebook.updates import GradebookUpdate
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Result
from gradelab.model.states import GradingState


@dataclass(frozen=True)
class Move:
    """A score that a regrade changed."""

    before: Result
    after: Result

    @property
    def causes(self) -> list[str]:
        """What changed: the submission, source, checks, reference, settings or version."""
        before, after = self.before, self.after
        found = [name for name, value in after.inputs.items() if before.inputs.get(name) != value]
        if before.version != after.version:
            found.append("version")
        return found

    @property
    def cells(self) -> list[str]:
        """The names of those whose scores differ."""
        was = {(cell.notebook, cell.cell): cell.score for cell in self.before.cell_scores}
        return [c.name for c in self.after.automatic if was.get((c.notebook, c.cell)) != c.score]


@dataclass
class GradingRun:
    spec: GradingSpec
    updates: dict[str, GradebookUpdate] = field(default_factory=dict)
    failures: dict[str, GradebookUpdate] = field(default_factory=dict)
    """Regrades that failed where the stored result still holds, and is what the gradebook gets."""
    regraded: int = 0
    earlier_versions: set[str] = field(default_factory=set)
    """Those of gradelab whose results were made again."""
    moves: list[Move] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def results(self) -> dict[str, Result]:
        return {student: update.result for student, update in self.updates.items()}

    @property
    def needs_attention(self) -> bool:
        return any(
            update.result.status is not GradingState.GRADED
            or update.result.review_flags
            or update.date_problem
            for update in self.updates.values()
        )
