"""Run a notebook as repaired and, if that loses marks, as it was written."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from gradelab.notebooks.as_written import as_written
from gradelab.notebooks.choose import Choice
from gradelab.notebooks.rebuilt import RebuiltNotebook
from gradelab.runner.executed import ExecutedNotebook


class ScoredRun(Protocol):
    @property
    def executed(self) -> ExecutedNotebook: ...

    @property
    def points_lost(self) -> float: ...


_Run = TypeVar("_Run", bound=ScoredRun)


def better_arrangement(choice: Choice, run: Callable[[RebuiltNotebook], _Run]) -> _Run:
    """One whole run counts, not the better of each cell: that would allow two guesses at each."""
    repaired = run(choice.notebook)
    if not choice.file or not repaired.points_lost:
        return repaired
    plain = as_written(choice.notebook, choice.cells)
    if plain.steps == choice.notebook.steps and not repaired.executed.went_past_a_failure:
        return repaired
    return min(repaired, run(plain), key=lambda each: round(each.points_lost, 6))
