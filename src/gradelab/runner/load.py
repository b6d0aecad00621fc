"""Run a rebuilt notebook's cells, in the same way at home and in grading."""

import ast
import builtins
import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from gradelab.notebooks.code import Program, bound_names, defined_names, statements
from gradelab.notebooks.repair import RebuiltNotebook
from gradelab.runner.replies import Raised
from gradelab.runner.session import CellRun, Session

_CELL_FILE = re.compile(r"<cell (\d{1,6})>")
_NOTES_PER_CELL = 3
_KNOWN_ERRORS = {*dir(builtins), "LinAlgError", "AxisError", "UFuncTypeError"}


@dataclass
class ExecutedNotebook:
    notebook: RebuiltNotebook
    runs: dict[int, CellRun] = field(default_factory=dict)
    """By position in the notebook's cells."""
    notes: list[str] = field(default_factory=list)
    went_past_a_failure: bool = False
    """Whether statements may have run that Jupyter would not have reached."""

    @cached_property
    def _program(self) -> Program:
        return Program(self.notebook.code)

    def locate(self, file: str, line: int) -> str:
        """A place in the student's own code, with its text; empty for any other place."""
        match = _CELL_FILE.fullmatch(file)
        if not match or int(match[1]) >= len(self.notebook.cells):
            return ""
        cell = self.notebook.cells[int(match[1])]
        lines = cell.source.split("\n")
        if not cell.is_students or not 0 < line <= len(lines):
            return ""
        return f"{cell.label}, line {line}: {lines[line - 1].strip()[:120]}"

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
                own = (error for error in run.errors if error.file == f"<cell {index}>")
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

    def explain(self, error: Raised, *, with_message: bool, label: str = "") -> str:
        """Code that has seen hidden inputs could put them in a message, or in a class's name."""
        known = error.kind in _KNOWN_ERRORS or self._program.mentions(error.kind)
        text = error.kind if known or with_message else "An error"
        if with_message and error.message:
            text += f" ({error.message})"
        return error.told(text, self.locate(error.file, error.line) or label)


def load(
    session: Session, notebook: RebuiltNotebook, secrets_seen: bool = False
) -> ExecutedNotebook:
    """`secrets_seen` says that the notebook may already know something hidden."""
    executed = ExecutedNotebook(notebook, notes=_rebound_modules(notebook))
    limits = session.limits
    for index, cell in enumerate(notebook.cells):
        if not cell.runs or not cell.source.strip():
            continue
        file = f"<cell {index}>"
        is_test = cell.is_test
        secrets_seen |= (
            cell.template_cell is not None
            and is_test
            and cell.template_cell.released != cell.source
        )
        as_in_jupyter = notebook.stops_at_failures or not cell.is_written_by_student
        # The session cuts a cell down to its definitions only if it is not strict.
        strict = is_test or (as_in_jupyter and session.seconds_used <= limits.notebook_seconds)
        run = executed.runs[index] = session.run_cell(
            file,
            cell.source,
            strict=strict,
            limits=session.limits if is_test else limits,
            students=cell.is_written_by_student,
            given=cell.template_cell.source if cell.template_cell else "",
        )
        run.is_public = not secrets_seen
        if is_test:
            continue
        executed.went_past_a_failure |= not strict and _failed_early(run, file, cell.source)
        for line, stop in run.stops:
            place = executed.locate(file, line) or cell.label
            executed.notes.append(f"Stopped a statement that {stop.reason}, in {place}")
            if stop.outcome == "timeout" and notebook.template.exercises:
                # A function that loops is often tried in several cells; pay in full only once.
                tenth = session.limits.cpu_seconds / 10
                limits = replace(limits, cpu_seconds=tenth, wall_seconds=tenth)
        errors = [error for error in run.errors if error.kind != "NotImplementedError"]
        for error in errors[:_NOTES_PER_CELL]:
            executed.notes.append(
                executed.explain(error, with_message=run.is_public, label=cell.label)
            )
    return executed


def _failed_early(run: CellRun, file: str, source: str) -> bool:
    """Whether any statement but the last may have failed."""
    body = statements(source)
    places = [(error.file, error.line) for error in run.errors]
    places += [(file, line) for line, _ in run.stops]
    return len(body) > 1 and any(at != file or line < body[-1].lineno for at, line in places)


def _rebound_modules(notebook: RebuiltNotebook) -> list[str]:
    modules: set[str] = set()
    notes = []
    for cell in (cell for cell in notebook.cells if cell.runs):
        for node in statements(cell.source):
            if isinstance(node, ast.Import):
                modules.update(bound_names(node))
            elif cell.is_students and not isinstance(node, ast.ImportFrom | ast.Try | ast.If):
                notes += [
                    f"`{name}` is no longer the imported module: {cell.label}, line "
                    f"{node.lineno}, gives that name to something else."
                    for name in modules.intersection(bound_names(node))
                ]
    return notes
