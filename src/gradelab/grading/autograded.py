"""Write the autograded notebook. Formgrader shows it as HTML, so a student's part is made inert."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import quote

import nh3

from gradelab.grading.inert import inert_markdown
from gradelab.model.feedback import Feedback
from gradelab.model.limits import MEGABYTE, Limits
from gradelab.model.results import CellScore
from gradelab.notebooks.attachments import pictures
from gradelab.notebooks.rebuilt import RebuiltCell
from gradelab.notebooks.typed_text import metadata_keeping_text
from gradelab.runner.executed import ExecutedNotebook

_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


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
            outputs = _outputs(executed, index, limits)
            if cell.template_cell and (plot := executed.pictures.get(cell.template_cell.exercise)):
                outputs.append(_display({"image/png": b64encode(plot).decode()}))
            if outputs and (room := room - len(json.dumps(outputs))) < 0:
                outputs = [_stream("[outputs dropped at the limit result_mb]\n")]
            if cell.template_cell and cell.grade_id in by_cell:
                outputs = _scored(outputs, by_cell[cell.grade_id])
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
    outputs = [_stream(f"This is {path}, as it was handed in.\n")]
    return cell | {"source": text, "outputs": outputs, "execution_count": None}


def _cell(cell: RebuiltCell, index: int) -> dict[str, Any]:
    data = {"cell_type": cell.kind, "metadata": cell.metadata, "source": cell.source}
    data["id"] = cell.id or f"added-{index}"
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


def _outputs(executed: ExecutedNotebook, index: int, limits: Limits) -> list[dict[str, Any]]:
    if (run := executed.runs.get(index)) is None:
        return []
    outputs = []
    for output in run.outputs:
        match output:
            case {"stream": "stdout" | "stderr" as name, "text": str(text)}:
                outputs.append(_stream(text[: int(limits.output_kb * 1024) + 100], name))
            case {"display": dict(bundle)}:
                outputs.append(_display(_safe(bundle)))
            case {"result": dict(bundle)}:
                outputs.append(_result(_safe(bundle)))
    for error in run.errors:
        text = str(executed.explain(error, with_message=True))
        outputs.append(_error(error.kind, error.message, text))
    outputs += [_error("Stopped", stop.outcome, f"This {stop.reason}.") for _, stop in run.stops]
    return outputs


def _scored(outputs: list[dict[str, Any]], cell_score: CellScore) -> list[dict[str, Any]]:
    """Outputs from which nbgrader itself would infer exactly this mark."""
    shown = [
        output | {"name": "stdout"} if "name" in output else output
        for output in outputs
        if output["output_type"] != "execute_result"
    ]
    lines = [f"{cell_score.name}: {cell_score.outcome.replace('_', ' ')}"]
    lines += [f"  failed: {text}" for text in dict.fromkeys(cell_score.failed_checks.values())]
    summary = _stream("\n".join([*lines, cell_score.hint]).strip() + "\n")
    return [*shown, summary, _result({"text/plain": repr(float(cell_score.score or 0))})]


def _safe(bundle: dict[Any, Any]) -> dict[str, str]:
    safe = {}
    for mime, value in bundle.items():
        if not isinstance(value, str):
            continue
        text = _encodable(value)
        if mime == "text/plain" or (
            mime in ("image/png", "image/jpeg") and _BASE64.fullmatch(text)
        ):
            safe[mime] = text
        elif mime == "text/html":
            safe[mime] = nh3.clean(
                text,
                url_schemes={"data"},
                url_relative="deny",
                link_rel=None,
                tags=nh3.ALLOWED_TAGS - {"a"},
            )
        elif mime == "text/markdown":
            safe[mime] = inert_markdown(text, {})
        elif mime == "text/latex":
            safe[mime] = text.replace("<", "< ")  # TeX ignores the space, and HTML sees no tag.
        elif mime == "image/svg+xml":
            # Inside <img>, an SVG can run nothing.
            safe["text/html"] = f'<img src="data:image/svg+xml,{quote(text)}">'
    return safe


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _stream(text: str, name: str = "stdout") -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": _encodable(text)}


def _display(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _result(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}


def _error(kind: str, message: str, text: str) -> dict[str, Any]:
    fields = {"ename": _encodable(kind), "evalue": _encodable(message)}
    return {"output_type": "error", **fields, "traceback": [_encodable(text)]}
