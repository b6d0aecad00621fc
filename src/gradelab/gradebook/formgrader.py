"""Formgrader reads two things from files and not from the gradebook. Make them agree with it."""

import contextlib
import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc

from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.course.submissions import SECRET_FILE, TIMESTAMP_FILE
from gradelab.gradebook.sync import GradebookUpdate
from gradelab.grading.spec import GradingSpec
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Template
from gradelab.notices import notices

_UNREADABLE = (
    "**This submission is unreadable, and has no score.** The comment boxes give the cause. "
    "Repair it in the folder of submissions and autograde again, or mark every cell below by hand."
)
_NOTICE = {"cell_type": "markdown", "metadata": {"tags": ["unreadable"]}, "source": _UNREADABLE}
_START_OF_A_SHEET = json.dumps({"cells": [_NOTICE]}).partition('"source"')[0].encode()
# From a test cell with no output, nbgrader would infer full marks.
_NOT_RUN = {"output_type": "error", "ename": "Unreadable", "evalue": "", "traceback": ["Not run."]}


def align_files(course: Course, spec: GradingSpec, updates: Iterable[GradebookUpdate]) -> None:
    """It lists work as "needs autograding" until it finds a graded copy, and the same time."""
    for update in updates:
        student = update.result.student
        if update.timestamp and update.submitted:
            _respell_timestamp(course, spec.assignment, student, update.submitted)
        if update.result.status is GradingState.UNREADABLE:
            for template in spec.templates:
                path = course.path("autograded", spec.assignment, student)
                path /= f"{template.name}.ipynb"
                if not path.exists() or path.read_bytes().startswith(_START_OF_A_SHEET):
                    write_file(path, _marking_sheet(template))


def _respell_timestamp(course: Course, assignment: str, student: str, time: datetime) -> None:
    """nbgrader takes a separate -0500 for 500 seconds, and most abbreviations for UTC."""
    path = course.path("submitted", assignment, student) / TIMESTAMP_FILE
    if _another_exchange_wrote(course, path):
        return
    try:
        text = path.read_text(encoding="utf-8", errors="replace").strip()
        with contextlib.suppress(ValueError, OverflowError):
            if parse_utc(text) == time:
                return
        write_file(path, f"{time} UTC".encode())
    except OSError as error:
        notices.warning(f"Formgrader may show a wrong time for {student}. {path}: {error.strerror}")


def _another_exchange_wrote(course: Course, timestamp: Path) -> bool:
    """Its collect compares later attempts with this text, and could pass one over."""
    if plugin := course.settings.collect_plugin:
        return "gradelab.course.nbgrader.exchange.Collect" not in str(plugin)
    return timestamp.with_name(SECRET_FILE).exists()


def _marking_sheet(template: Template) -> bytes:
    """The instructor's cells that take a mark or a comment."""
    cells: list[dict[str, Any]] = [_NOTICE]
    for cell in template.cells:
        if cell.is_graded or cell.is_answer:
            cells.append({"cell_type": cell.kind, "metadata": cell.metadata, "source": cell.source})
            if cell.kind == "code":
                cells[-1] |= {"outputs": [_NOT_RUN], "execution_count": None}
    notebook = {"cells": cells, "metadata": template.metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook).encode()
