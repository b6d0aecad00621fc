"""Score nbgrader's own kind of test: a cell of asserts that runs in the notebook."""

import contextlib

from gradelab.errors import GradelabError
from gradelab.model.feedback import Wording
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.notebooks.rebuilt import RebuiltCell
from gradelab.runner.executed import ExecutedNotebook
from gradelab.runner.session import CellRun

_ROUNDING = 1e-9
_OUTCOME_OF_ERROR = {"AssertionError": Outcome.FAILED, "NotImplementedError": Outcome.NOT_ATTEMPTED}


def score_assert_cells(executed: ExecutedNotebook) -> list[CellScore]:
    return [
        _score(cell, executed.runs.get(index), executed)
        for index, cell in enumerate(executed.notebook.cells)
        if cell.is_test and cell.template_cell and not cell.template_cell.exercise
    ]


def _score(cell: RebuiltCell, run: CellRun | None, executed: ExecutedNotebook) -> CellScore:
    score, feedback = 0.0, []
    if run is None:
        outcome = Outcome.NOT_ATTEMPTED
    elif run.stops:
        _, stop = run.stops[0]
        outcome, feedback = stop.outcome, [Wording.TEST_STOPPED.filled(reason=stop.reason)]
    elif run.errors:
        outcome = _OUTCOME_OF_ERROR.get(run.errors[0].kind, Outcome.ERROR)
        error = executed.explain(run.errors[0], with_message=run.is_public)
        feedback = [Wording.RAISED.filled(error=error)]
    elif run.complained:
        outcome, feedback = Outcome.FAILED, [Wording.TEST_COMPLAINED.filled()]
    else:
        score = _partial_credit(run, cell)
        outcome = Outcome.PASSED if score == cell.points else Outcome.FAILED
    notebook, name = executed.notebook.template.name, cell.grade_id
    return CellScore(notebook, name, name, cell.points, score, outcome, feedback=feedback)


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
