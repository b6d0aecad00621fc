"""A notebook that has run: what came of each cell, and where in it an error lies."""

import ast
import builtins
import re
from dataclasses import dataclass, field
from functools import cached_property

from gradelab.model.feedback import Feedback, Place
from gradelab.notebooks.code import Program, defined_names, statements
from gradelab.notebooks.rebuilt import RebuiltNotebook
from gradelab.runner.replies import Raised
from gradelab.runner.session import CellRun

_CELL_FILE = re.compile(r"<cell (\d{1,6})>")
_KNOWN_ERRORS = {*dir(builtins), "LinAlgError", "AxisError", "UFuncTypeError"}


def cell_file(index: int) -> str:
    """The file name under which the cell at this position is compiled."""
    return f"<cell {index}>"


@dataclass
class ExecutedNotebook:
    notebook: RebuiltNotebook
    runs: dict[int, CellRun] = field(default_factory=dict)
    """By position in the notebook's cells."""
    notes: list[Feedback] = field(default_factory=list)
    went_past_a_failure: bool = False
    """Whether statements may have run that Jupyter would not have reached."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """A PNG file of the first plot that each exercise returned."""

    @cached_property
    def _program(self) -> Program:
        return self.notebook.modules.program(self.notebook.code)

    def locate(self, file: str, line: int) -> Feedback | None:
        """A place in the student's own code, with its text; None for any other place."""
        if place := self.notebook.modules.locate(file, line):
            return place
        match = _CELL_FILE.fullmatch(file)
        if not match or int(match[1]) >= len(self.notebook.cells):
            return None
        cell = self.notebook.cells[int(match[1])]
        lines = cell.source.split("\n")
        if not cell.is_students or not 0 < line <= len(lines):
            return None
        return Place.LINE.filled(within=cell.label, line=line, text=lines[line - 1].strip()[:120])

    def failure_to_define(self, name: str, stop: int) -> Raised | None:
        """The error that kept the last definition of `name` above the cell `stop` from working."""
        for index, run in reversed(self.runs.items()):
            source = self.notebook.cells[index].source
            if index < stop and name in source and name in defined_names(source):
                if not run.errors or not statements(source):
                    return next(iter(run.errors), None)
                # An annotation or a default value is evaluated with the `def` line.
                headers = [
                    range(node.lineno, node.body[0].lineno)
                    for node in statements(source)
                    if isinstance(node, ast.FunctionDef) and node.name == name
                ]
                own = (error for error in run.errors if error.file == cell_file(index))
                return next(
                    (e for e in own if any(e.line in lines for lines in headers[-1:])), None
                )
        return None

    def error_in_cell_of(self, name: str, stop: int) -> Raised | None:
        """The first error in the last cell, above the cell `stop`, that binds `name`."""
        for index, run in reversed(self.runs.items()):
            if index < stop and name in defined_names(self.notebook.cells[index].source):
                return next(iter(run.errors), None)
        return None

    def explain(
        self, error: Raised, *, with_message: bool, label: Feedback | None = None
    ) -> Feedback:
        """Code that has seen hidden inputs could put them in a message, or in a class's name."""
        known = error.kind in _KNOWN_ERRORS or self._program.mentions(error.kind)
        place = self.locate(error.file, error.line) or label
        return error.as_feedback(place, with_message=with_message, with_kind=known or with_message)
