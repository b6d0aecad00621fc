"""The student's code, as the running kernel holds it."""

import ast
import inspect
import linecache
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from gradelab.checks.module_code import module_absence, module_failure
from gradelab.checks.recording import Recording
from gradelab.errors import Unreadable
from gradelab.model.feedback import Fault, Feedback, Place, Wording
from gradelab.notebooks.code import Program, defined_names, statements
from gradelab.notebooks.read import read_notebook
from gradelab.runner.callers import Caller, Lenders, in_this_process
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import BeginExercise, Request
from gradelab.runner.refusals import refusing_as_in_grading
from gradelab.runner.replies import Raised, Reply
from gradelab.student.history import LAST_RUN, cells_run
from gradelab.student.modules import follow_saved, saved_modules
from gradelab.student.place import work_folder


class KernelCode:
    def __init__(self, shell: Any, folder: Path, recording: Recording) -> None:
        self._shell, self._folder, self._recording = shell, folder, recording
        self._namespace: dict[str, Any] = shell.user_ns
        self._cells = cells_run(shell)
        # The instructor's source notebook has its modules beside it, and its checks elsewhere.
        beside = work_folder(shell)
        self._modules = saved_modules(beside, recording.templates)
        if self._modules.paths:
            follow_saved(self._modules, beside, self._namespace, self._cells)
        self.program = self._modules.program(self._cells)
        in_cells = (name for name in recording.exercises if name not in self._modules.paths)
        for name in filter(self.program.is_blank, in_cells):
            code = getattr(self._namespace.get(name), "__code__", None)
            if code and "NotImplementedError" not in code.co_names:
                del self.program.bindings[name]  # Replaced out of sight, as `%run` can do.

    @contextmanager
    def calling(self, terms: BeginExercise, lenders: Lenders) -> Iterator[Caller]:
        def call_as_in_grading(request: Request, link: GraderLink) -> Reply:
            with refusing_as_in_grading(self._namespace, self._recording.readable):
                return call(request, link)

        terms = replace(terms, printed=True, modules=self._modules.import_names)
        with in_this_process(self._namespace, terms, lenders) as call:
            yield call_as_in_grading

    def forget(self) -> None:
        """Nothing is lent at home, so there is nothing to forget."""

    def is_blank(self, name: str) -> bool:
        return any(self.program.is_blank(name, t.stub_of(name)) for t in self._recording.templates)

    def locate(self, file: str, line: int) -> Feedback | None:
        if in_module := self._modules.locate(file, line):
            return in_module
        text = linecache.getline(file, line).strip()
        place = Path(file).name if Path(file).parent == self._folder else Place.YOUR_CELL.filled()
        return Place.LINE.filled(within=place, line=line, text=text) if text else None

    def explain(self, error: Raised, *, with_message: bool) -> Feedback:
        return error.as_feedback(self.locate(error.file, error.line), with_message=with_message)

    def absence_of(self, name: str) -> Feedback:
        return module_absence(self._modules, name) or Wording.CELL_NOT_RUN.filled(exercise=name)

    def failure_to_define(self, name: str, *, with_message: bool) -> Feedback | None:
        """Otherwise the checks would judge an older function than the one on the screen."""
        for needed in (name, *sorted(self.program.needs(name) - {name})):
            if path := self._modules.paths.get(needed):
                if path not in self._modules.texts:
                    return Wording.MODULE_MISSING.filled(file=path)
                if failure := module_failure(self._modules, needed):
                    return failure
            if needed in self._modules.paths or name in self._modules.paths:
                continue
            cell = next((c for c in reversed(self._cells) if _defines(c, needed)), "")
            if cell and (error := self._failure_of(cell, needed)):
                return Wording.CELL_FAILED.filled(name=needed, error=error)
            if cell and self._was_edited_since(cell, needed):
                return Wording.CELL_EDITED.filled(name=needed)
        return None

    def _failure_of(self, cell: str, name: str) -> Feedback | None:
        if not statements(cell):
            try:
                ast.parse(self._shell.transform_cell(cell))
            except SyntaxError as error:
                what = Fault.ERROR_WITH_MESSAGE.filled(kind=type(error).__name__, message=error.msg)
                return Fault.ERROR_IN_LINE.filled(error=what, line=error.lineno)
        elif isinstance(self.program.bindings.get(name), ast.FunctionDef):
            function = self._namespace.get(name)
            file = function.__code__.co_filename if inspect.isfunction(function) else ""
            origin = "".join(linecache.getlines(file)).strip()
            is_older = origin != cell and origin in self._cells and _defines(origin, name)
            if is_older and _dump(origin, name) != _dump(cell, name):
                return Fault.ERROR_ABOVE_DEFINITION.filled()
        return None

    def _was_edited_since(self, cell: str, name: str) -> bool:
        """Whether a definition that never ran was saved after the last one that did."""
        saved = self._saved_after(LAST_RUN.get(cell, math.inf))
        if not saved:
            return False
        ran = {_dump(source, name) for source in self._cells if _defines(source, name)}
        on_disk = {_dump(source, name) for source in saved if _defines(source, name)}
        return bool(on_disk) and on_disk.isdisjoint(ran) and bool(_dump(cell, name))

    def _saved_after(self, time: float) -> list[str]:
        """This notebook's code cells, if it has been saved since."""
        names = [f"{template.name}.ipynb" for template in self._recording.templates]
        path = self._folder / Path(os.environ.get("JPY_SESSION_NAME") or names[0]).name
        with suppress(OSError, Unreadable):
            if (saved_at := path.stat().st_mtime) > time:
                return _code_saved(path, saved_at)
        return []


@lru_cache(maxsize=1)
def _code_saved(path: Path, saved_at: float) -> list[str]:
    cells = read_notebook(path.name, path.read_bytes())
    return [cell.source for cell in cells if cell.kind == "code"]


def _defines(cell: str, name: str) -> bool:
    # What another cell magic holds is not run as the notebook's code.
    is_code = not cell.startswith("%%") or cell.startswith(("%%time\n", "%%capture"))
    return is_code and name in cell and name in defined_names(cell)


def _dump(cell: str, name: str) -> str:
    """The function's definition, whatever its layout."""
    definition = Program([cell]).bindings.get(name)
    return ast.dump(definition) if definition else ""
