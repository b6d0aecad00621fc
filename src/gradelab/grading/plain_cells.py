"""Mark the graded cells of plain nbgrader: assert cells, and cells that a person marks."""

import contextlib
from collections.abc import Iterator

from gradelab.errors import GradelabError
from gradelab.model.results import CellScore
from gradelab.notebooks.repair import RebuiltCell
from gradelab.runner.load import ExecutedNotebook
from gradelab.runner.session import CellRun

_ROUNDING = 1e-9


def mark_plain_cells(loaded: ExecutedNotebook, handed_in: bool) -> Iterator[CellScore]:
    for index, part in enumerate(loaded.notebook.parts):
        if not part.slot or not part.cell.is_graded or part.slot.exercise:
            continue
        cell, name = part.cell, part.cell.grade_id
        mark = CellScore(
            loaded.notebook.template.name, name, name, cell.points, 0.0, "not_attempted"
        )
        if not cell.is_test:
            mark.manual = True
            # An answer whose cell is gone may stand anywhere in the notebook: a person must look.
            if handed_in and (
                part.attempted or cell.is_task or part.answered_nearby or not part.found
            ):
                mark.score, mark.outcome = None, "to_mark"
        elif index in loaded.runs:
            _mark_assert_cell(mark, loaded.runs[index], part, loaded)
        yield mark


def _mark_assert_cell(
    mark: CellScore, run: CellRun, part: RebuiltCell, loaded: ExecutedNotebook
) -> None:
    if run.stops:
        stop = run.stops[0][1]
        mark.outcome, mark.hint = stop.outcome, f"This test {stop.reason}."
    elif run.errors:
        kinds = {"AssertionError": "failed", "NotImplementedError": "not_attempted"}
        mark.outcome = kinds.get(run.errors[0].kind, "error")
        mark.hint = loaded.explain(run.errors[0], with_message=run.is_public)
    elif run.complained:
        mark.outcome, mark.hint = "failed", "The test reported a problem."
    else:
        mark.score = _partial_credit(run, part)
        mark.outcome = "passed" if mark.score == mark.max_score else "failed"


def _partial_credit(run: CellRun, part: RebuiltCell) -> float:
    """As in nbgrader, a last line that shows as a number from 0 up is the score."""
    points = value = part.cell.points
    for output in run.outputs:
        match output:
            case {"result": {"text/plain": str(text)}}:
                with contextlib.suppress(ValueError):
                    value = float(text)
                break
    if value > points + _ROUNDING:
        raise GradelabError(f"{part.label} ends in {value:g}, more than its {points:g} points")
    return min(value, points) if value >= 0 else points
