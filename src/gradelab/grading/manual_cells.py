"""Decide which of the cells that a person marks need one, and which are blank and earn 0."""

from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.notebooks.rebuilt import RebuiltCell, RebuiltNotebook


def score_manual_cells(notebook: RebuiltNotebook) -> list[CellScore]:
    cells = (c for c in notebook.cells if c.template_cell and c.is_graded and not c.is_test)
    return [_score(notebook, cell) for cell in cells]


def _score(notebook: RebuiltNotebook, cell: RebuiltCell) -> CellScore:
    # An answer whose cell is gone may stand anywhere in the notebook: a person must look.
    may_be_answered = cell.attempted or cell.is_task or cell.answered_nearby or not cell.found
    is_to_mark = notebook.is_handed_in and may_be_answered
    return CellScore(
        notebook=notebook.template.name,
        cell=cell.grade_id,
        name=cell.grade_id,
        max_score=cell.points,
        score=None if is_to_mark else 0.0,
        outcome=Outcome.TO_MARK if is_to_mark else Outcome.NOT_ATTEMPTED,
        manual=True,
    )
