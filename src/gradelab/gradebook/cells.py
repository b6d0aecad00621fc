"""Make the gradebook's list of cells agree with the source, even once submissions exist."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select

from gradelab.errors import GradelabError
from gradelab.gradebook.tables import (
    Assignment,
    GradeCell,
    Notebook,
    SolutionCell,
    SourceCell,
    TaskCell,
)
from gradelab.notebooks.cells import Cell, Template


def record_cells(gradebook: Any, name: str, templates: Sequence[Template]) -> Any:
    """Returns the gradebook's assignment."""
    db = gradebook.db
    assignment = db.scalar(select(Assignment).where(Assignment.name == name))
    if assignment is None:
        assignment = Assignment(name=name, course_id=gradebook.course_id)
        db.add(assignment)
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    for template in templates:
        notebook = notebooks.pop(template.name, None)
        if notebook is None:
            notebook = Notebook(name=template.name, assignment=assignment)
            db.add(notebook)
        notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))
        _record_notebook(db, notebook, template.cells)
    for notebook in notebooks.values():
        _record_notebook(db, notebook, [])
        for row in (*notebook.submissions, notebook):
            db.delete(row)
    db.flush()
    db.expire_all()
    return assignment


def _record_notebook(db: Any, notebook: Any, cells: Sequence[Cell]) -> None:
    rows = (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
    existing = {(type(row), row.name): row for row in (*rows, *notebook.source_cells)}
    for cell in cells:
        for table, columns in _rows_for(cell).items():
            row = existing.pop((table, cell.grade_id), None)
            if row is None:
                db.add(table(name=cell.grade_id, notebook=notebook, **columns))
            else:
                row.set_columns(columns)
    for row in existing.values():
        grades, comments = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
        by_hand = [g for g in grades if g.manual_score is not None or g.extra_credit is not None]
        if by_hand or any(comment.manual_comment for comment in comments):
            raise GradelabError(
                f"The cell {row.name} is gone from {notebook.name}.ipynb, but it has marks or "
                "comments given by hand. Put it back, or clear those in formgrader first."
            )
        for dependent in (*grades, *comments, row):
            db.delete(dependent)
    db.flush()


def _rows_for(cell: Cell) -> dict[Any, dict[str, Any]]:
    rows: dict[Any, dict[str, Any]] = {}
    if cell.is_graded:
        table = TaskCell if cell.is_task else GradeCell
        rows[table] = {"max_score": cell.points, "cell_type": cell.kind}
    if cell.is_answer:
        rows[SolutionCell] = {}
    if checksum := cell.metadata.get("nbgrader", {}).get("checksum"):
        text = {"source": cell.source, "checksum": checksum}
        rows[SourceCell] = {"cell_type": cell.kind, "locked": cell.is_locked, **text}
    return rows
