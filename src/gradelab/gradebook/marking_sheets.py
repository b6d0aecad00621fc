"""Formgrader opens only work that has a graded copy, so unreadable work is given a blank one."""

import json
from collections.abc import Iterable
from typing import Any

from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.grading.spec import GradingSpec
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Template

_UNREADABLE = (
    "**This submission is unreadable, and has no score.** The comment boxes give the cause. "
    "Repair it in the folder of submissions and autograde again, or mark every cell below by hand."
)
_NOTICE = {"cell_type": "markdown", "metadata": {"tags": ["unreadable"]}, "source": _UNREADABLE}
_START_OF_A_SHEET = json.dumps({"cells": [_NOTICE]}).partition('"source"')[0].encode()
# From a test cell with no output, nbgrader would infer full marks.
_NOT_RUN = {"output_type": "error", "ename": "Unreadable", "evalue": "", "traceback": ["Not run."]}


def write_marking_sheets(
    course: Course, spec: GradingSpec, updates: Iterable[GradebookUpdate]
) -> None:
    for update in updates:
        student = update.result.student
        if update.result.status is GradingState.UNREADABLE:
            for template in spec.templates:
                path = course.path("autograded", spec.assignment, student)
                path /= f"{template.name}.ipynb"
                if not path.exists() or path.read_bytes().startswith(_START_OF_A_SHEET):
                    write_file(path, _marking_sheet(template))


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
