"""A notebook that has run in another process: as it stood at the end, or at a check cell."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property

from gradelab.checks.evaluate import Version
from gradelab.checks.module_code import module_absence, module_failure
from gradelab.checks.verdict import Verdict
from gradelab.model.feedback import Feedback, Wording
from gradelab.notebooks.code import Program, bound_names, defined_names, statements
from gradelab.notebooks.modules import Modules
from gradelab.notebooks.rebuilt import RebuiltCell
from gradelab.runner.callers import Caller, Lenders
from gradelab.runner.executed import ExecutedNotebook
from gradelab.runner.messages import BeginExercise
from gradelab.runner.replies import Raised
from gradelab.runner.session import Session


@dataclass(frozen=True)
class NotebookCode:
    session: Session
    executed: ExecutedNotebook
    stop: int
    """The position of the first cell that has not run yet."""

    @property
    def _modules(self) -> Modules:
        return self.executed.notebook.modules

    @cached_property
    def program(self) -> Program:
        cells = self.executed.notebook.cells[: self.stop]
        return self._modules.program(cell.source for cell in cells if cell.runs)

    def calling(self, terms: BeginExercise, lenders: Lenders) -> AbstractContextManager[Caller]:
        cells = sum(position < self.stop for position in self.executed.runs)
        terms = replace(terms, picture=True, printed=True, modules=self._modules.import_names)
        return self.session.calling(terms, lenders, after_cells=cells)

    def forget(self) -> None:
        self.session.close()

    def is_blank(self, name: str) -> bool:
        return self.program.is_blank(name, self.executed.notebook.template.stub_of(name))

    def locate(self, file: str, line: int) -> Feedback | None:
        return self.executed.locate(file, line)

    def explain(self, error: Raised, *, with_message: bool) -> Feedback:
        return self.executed.explain(error, with_message=with_message)

    def failure_to_define(self, name: str, *, with_message: bool) -> Feedback | None:
        if name in self._modules.paths:
            return module_failure(self._modules, name)
        error = self.executed.failure_to_define(name, self.stop)
        if error is None:
            return None
        return Wording.RAISED.filled(error=self.explain(error, with_message=with_message))

    def absence_of(self, name: str) -> Feedback:
        if absence := module_absence(self._modules, name):
            return absence
        if error := self.executed.error_in_cell_of(name, self.stop):
            return Wording.RAISED.filled(error=self.explain(error, with_message=False))
        return Wording.NO_SUCH_FUNCTION.filled(exercise=name)


def versions_of(session: Session, executed: ExecutedNotebook) -> Iterator[Version]:
    cells = executed.notebook.cells
    at_the_end = NotebookCode(session, executed, len(cells))

    def at_check_cell(exercise: str) -> NotebookCode | None:
        stop = next(
            i
            for i, cell in enumerate(cells)
            if cell.template_cell and cell.template_cell.exercise == exercise
        )
        code = NotebookCode(session, executed, stop)
        later = (cell for cell in cells[stop:] if cell.runs)
        return code if any(_may_affect(cell, exercise, code.program) for cell in later) else None

    yield lambda exercise: at_the_end
    yield at_check_cell


def notes_on(verdicts: Iterable[Verdict]) -> list[Feedback]:
    """Which exercises did better at their check cells than at the end."""
    return [
        Wording.AT_CHECK_CELL.filled(exercise=verdict.exercise)
        for verdict in verdicts
        if isinstance(code := verdict.code, NotebookCode)
        if code.stop < len(code.executed.notebook.cells)
    ]


def _may_affect(cell: RebuiltCell, exercise: str, earlier: Program) -> bool:
    """False only where it is sure, since going back means running the notebook again."""
    needed = earlier.needs(exercise)
    if exercise not in earlier.bindings and "*" not in earlier.bindings:
        return False
    body = statements(cell.source)
    if not body:
        return not needed.isdisjoint(defined_names(cell.source)) or "%" in cell.source
    for statement in body:
        is_plain_function = isinstance(statement, ast.FunctionDef) and not statement.decorator_list
        only_binds = is_plain_function or isinstance(statement, ast.Import | ast.ImportFrom)
        if cell.is_written_by_student and not only_binds:
            return True
        for name in {*needed, "*"}.intersection(bound_names(statement)):
            before = earlier.bindings.get(name)
            if before is None or ast.dump(before) != ast.dump(statement):
                return True
    return False
