"""Run a rebuilt notebook's cells, in the same way at home and in grading."""

import ast
from dataclasses import replace

from gradelab.model.feedback import Feedback, Note
from gradelab.model.states import Outcome
from gradelab.notebooks.code import bound_names, statements
from gradelab.notebooks.rebuilt import RebuiltCell, RebuiltNotebook
from gradelab.runner.executed import ExecutedNotebook, cell_file
from gradelab.runner.messages import RunCell
from gradelab.runner.session import CellRun, Session
from gradelab.runner.steps import precompiled

_ERRORS_NOTED_PER_CELL = 3


def run_notebook(session: Session, notebook: RebuiltNotebook) -> ExecutedNotebook:
    executed = ExecutedNotebook(notebook, notes=_rebound_modules(notebook))
    limits = session.limits
    for index, cell in enumerate(notebook.cells):
        if not cell.runs or not cell.source.strip():
            continue
        session.may_know_secrets |= cell.has_hidden_tests
        as_in_jupyter = notebook.stops_at_failures or not cell.is_written_by_student
        file, given = cell_file(index), cell.template_cell.source if cell.template_cell else ""
        request = RunCell(
            file,
            cell.source,
            # The session cuts a cell down to its definitions only if it is not strict.
            strict=cell.is_test or (as_in_jupyter and not session.is_spent),
            students=cell.is_written_by_student,
            given=given,
            modules=list(notebook.modules.import_names.values()),
            compiled=precompiled(given, file) if cell.source == given else [],
        )
        run = session.run_cell(request, session.limits if cell.is_test else limits)
        executed.runs[index] = run
        if cell.is_test:
            continue
        executed.went_past_a_failure |= not request.strict and _failed_early(run, request)
        executed.notes += _notes_on(run, cell, request.file, executed)
        timed_out = any(stop.outcome is Outcome.TIMEOUT for _, stop in run.stops)
        if timed_out and notebook.template.exercises:
            # A function that loops is often tried in several cells; pay in full only once.
            tenth = session.limits.cpu_seconds / 10
            limits = replace(limits, cpu_seconds=tenth, wall_seconds=tenth)
    return executed


def _notes_on(
    run: CellRun, cell: RebuiltCell, file: str, executed: ExecutedNotebook
) -> list[Feedback]:
    stops = [
        Note.STATEMENT_STOPPED.filled(
            reason=stop.reason, place=executed.locate(file, line) or cell.label
        )
        for line, stop in run.stops
    ]
    errors = [error for error in run.errors if error.kind != "NotImplementedError"]
    return stops + [
        executed.explain(error, with_message=run.is_public, label=cell.label)
        for error in errors[:_ERRORS_NOTED_PER_CELL]
    ]


def _failed_early(run: CellRun, request: RunCell) -> bool:
    """Whether any statement but the last may have failed."""
    file, body = request.file, statements(request.source)
    places = [(error.file, error.line) for error in run.errors]
    places += [(file, line) for line, _ in run.stops]
    return len(body) > 1 and any(at != file or line < body[-1].lineno for at, line in places)


def _rebound_modules(notebook: RebuiltNotebook) -> list[Feedback]:
    modules: set[str] = set()
    notes = []
    for cell in (cell for cell in notebook.cells if cell.runs):
        for node in statements(cell.source):
            if isinstance(node, ast.Import):
                modules.update(bound_names(node))
            elif cell.is_students and not isinstance(node, ast.ImportFrom | ast.Try | ast.If):
                notes += [
                    Note.MODULE_REBOUND.filled(name=name, cell=cell.label, line=node.lineno)
                    for name in modules.intersection(bound_names(node))
                ]
    return notes
