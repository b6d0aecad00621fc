"""Write the autograded notebook. Formgrader shows it as HTML, so a student's part is made inert."""

import json
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any

from gradelab.grading.cell_outputs import display, outputs_of, stream, with_score
from gradelab.grading.inert import inert_markdown
from gradelab.model.feedback import Feedback
from gradelab.model.limits import MEGABYTE, Limits
from gradelab.model.results import CellScore
from gradelab.notebooks.attachments import pictures
from gradelab.notebooks.cells import id_of_added_cell
from gradelab.notebooks.rebuilt import RebuiltCell
from gradelab.notebooks.typed_text import metadata_keeping_text
from gradelab.runner.executed import ExecutedNotebook


def autograded_notebook(
    executed: ExecutedNotebook,
    cell_scores: Sequence[CellScore],
    notes: Sequence[Feedback],
    limits: Limits,
) -> str:
    by_cell = {cell_score.cell: cell_score for cell_score in cell_scores if not cell_score.manual}
    room = limits.result_mb * MEGABYTE
    written = [_notes_cell(notes)] if notes else []
    unshown = dict(executed.notebook.modules.texts)
    for index, cell in enumerate(executed.notebook.cells):
        if cell.template_cell and (path := cell.template_cell.module) in unshown:
            written.append(_module_cell(path, unshown.pop(path), index))
        data = _cell(cell, index)
        if cell.kind == "code":
            outputs = outputs_of(executed, index, limits)
            if cell.template_cell and (plot := executed.pictures.get(cell.template_cell.exercise)):
                outputs.append(display({"image/png": b64encode(plot).decode()}))
            if outputs and (room := room - len(json.dumps(outputs))) < 0:
                outputs = [stream("[outputs dropped at the limit result_mb]\n")]
            if cell.template_cell and cell.grade_id in by_cell:
                outputs = with_score(outputs, by_cell[cell.grade_id])
            data |= {"outputs": outputs, "execution_count": None}
        written.append(data)
    metadata = executed.notebook.template.metadata
    return json.dumps({"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _notes_cell(notes: Sequence[Feedback]) -> dict[str, Any]:
    text = "\n".join(f"    {line}" for note in notes for line in str(note).splitlines())
    source = inert_markdown(f"**Notes from the grader**\n\n{text}", {})
    return {"cell_type": "markdown", "id": "grader-notes", "metadata": {}, "source": source}


def _module_cell(path: str, text: str, index: int) -> dict[str, Any]:
    """For the marker to read, above the first check of the module."""
    metadata = {"tags": ["skip-execution"]}
    cell = {"cell_type": "code", "id": f"module-{index}", "metadata": metadata}
    # The name stands in an output, so that the text keeps its line numbers.
    outputs = [stream(f"This is {path}, as it was handed in.\n")]
    return cell | {"source": text, "outputs": outputs, "execution_count": None}


def _cell(cell: RebuiltCell, index: int) -> dict[str, Any]:
    data = {"cell_type": cell.kind, "metadata": cell.metadata, "source": cell.source}
    data["id"] = cell.id or id_of_added_cell(index)
    if cell.kind != "code" and not (
        cell.template_cell and cell.content == cell.template_cell.content
    ):
        if cell.kind == "markdown":
            text = inert_markdown(cell.source, cell.attachments)
        else:  # A raw cell goes into the page as it is.
            text = escape(cell.source, quote=False) if "<" in cell.source else cell.source
        data |= {"source": text, "metadata": metadata_keeping_text(cell, text)}
        data["attachments"] = pictures(cell.attachments)
    elif cell.attachments and cell.kind != "code":
        data["attachments"] = cell.attachments
    return data
