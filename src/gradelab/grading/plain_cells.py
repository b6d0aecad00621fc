"""Score the graded cells of plain nbgrader: assert cells, and cells that a person marks."""

import contextlib
from collections.abc import Iterator

from gradelab.errors import GradelabError
from gradelab.model.feedback import Wording
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.notebooks.repair import RebuiltCell
from gradelab.runner.load import ExecutedNotebook
from gradelab.runner.session import CellRun

_ROUNDING = 1e-9


def score_plain_cells(executed: ExecutedNotebook, handed_in: bool) -> Iterator[CellScore]:
    for index, cell in enumerate(executed.notebook.cells):
        if not cell.template_cell or not cell.is_graded or cell.template_cell.exercise:
            continue
        name = cell.grade_id
        cell_score = CellScore(
            executed.notebook.template.name, name, name, cell.points, 0.0, Outcome.NOT_ATTEMPTED
        )
        if not cell.is_test:
            cell_score.manual = True
            # An answer whose cell is gone may stand anywhere in the notebook: a person must look.
            if handed_in and (
                cell.attempted or cell.is_task or cell.answered_nearby or not cell.found
            ):
                cell_score.score, cell_score.outcome = None, Outcome.TO_MARK
        elif index in executed.runs:
            _score_assert_cell(cell_score, executed.runs[index], cell, executed)
        yield cell_score


def _score_assert_cell(
    cell_score: CellScore, run: CellRun, cell: RebuiltCell, executed: ExecutedNotebook
) -> None:
    if run.stops:
        stop = run.stops[0][1]
        cell_score.outcome = stop.outcome
        cell_score.feedback = [Wording.TEST_STOPPED.filled(reason=stop.reason)]
    elif run.errors:
        kinds = {"AssertionError": Outcome.FAILED, "NotImplementedError": Outcome.NOT_ATTEMPTED}
        cell_score.outcome = kinds.get(run.errors[0].kind, Outcome.ERROR)
        error = executed.explain(run.errors[0], with_message=run.is_public)
        cell_score.feedback = [Wording.RAISED.filled(error=error)]
    elif run.complained:
        cell_score.outcome, cell_score.feedback = Outcome.FAILED, [Wording.TEST_COMPLAINED.filled()]
    else:
        cell_score.score = _partial_credit(run, cell)
        cell_score.outcome = (
            Outcome.PASSED if cell_score.score == cell_score.max_score else Outcome.FAILED
        )


def _partial_credit(run: CellRun, cell: RebuiltCell) -> float:
    """As in nbgrader, a last line that shows as a number from 0 up is the score."""
    points = value = cell.points
    for output in run.outputs:
        match output:
            case {"result": {"text/plain": str(text)}}:
                with contextlib.suppress(ValueError):
                    value = float(text)
                break
    if value > points + _ROUNDING:
        raise GradelabError(f"{cell.label} ends in {value:g}, more than its {points:g} points")
    return min(value, points) if value >= 0 else points
