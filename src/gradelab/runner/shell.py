"""An IPython shell that runs a cell one statement at a time and keeps its outputs."""

import ast
import contextlib
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from traitlets.config import Config

from gradelab.model.limits import Limits
from gradelab.notebooks.code import given_lines, statements
from gradelab.runner.kernel import KernelLikeShell
from gradelab.runner.messages import CellFinished, LimitReached, Message, RunCell
from gradelab.runner.outputs import Outputs, Stream
from gradelab.runner.replies import describe, limit_behind
from gradelab.runner.steps import Step, steps_from, steps_of

_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
_WRAPPING_MAGIC = re.compile(r"\s*%%(time|capture)\b")


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.outputs.show("display", data)

    def clear_output(self, wait: bool = False) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.outputs.items.clear()


class Shell(KernelLikeShell):
    limits: Limits
    outputs: Outputs
    errors: list[dict[str, Any]]
    complained: bool
    """Whether the instructor's code wrote to stderr, which fails a test cell in nbgrader."""
    _students_files: set[str]
    _file: str
    _first_flags: int
    _awaits = False

    @classmethod
    def start(cls, limits: Limits) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, display_pub_class=_Publisher, colors="nocolor")
        shell.limits, shell.outputs, shell._file = limits, Outputs(limits), ""
        shell._students_files, shell._first_flags = set(), shell.compile.flags
        sys.stdout = Stream(lambda text: shell.outputs.write("stdout", text))
        sys.stderr = Stream(shell._write_error)
        warnings.showwarning = shell._warn
        return shell

    def run(self, request: RunCell, announce: Callable[[int], None]) -> Message:
        """Run a cell. Unless it is strict, a statement that fails does not stop those after it."""
        self.outputs, self.errors, self.complained = Outputs(self.limits), [], False
        self._file, source = request.file, request.source
        if request.students:
            self._students_files.add(request.file)
        python, steps = self._steps(request)
        result = self.begin_cell(source, python)
        cancelled: set[int] = set()
        for step in self._steps_to_run(source, steps, request.strict):
            if step.line in cancelled or (request.definitions_only and not step.is_definition):
                continue
            earlier_errors, was_stopped = len(self.errors), step.line in request.skip
            if not was_stopped:
                announce(step.line)
                try:
                    self._execute(step)
                except BaseException as error:
                    if limit := limit_behind(error):
                        return LimitReached(limit)
                    self.errors.append(describe(error, self.user_ns) | self._place(error, step))
            if was_stopped or len(self.errors) > earlier_errors:
                if request.strict:
                    break
                # What the instructor wrote may rely on ending at its own failure.
                given = given_lines(source, request.given)
                if step.line in given:
                    cancelled = given
        self.end_cell(result)
        return CellFinished(self.outputs.items, self.errors, self.complained)

    def _steps(self, request: RunCell) -> tuple[str, list[Step]]:
        """With the cell as plain Python."""
        source = request.source
        linecache.cache[self._file] = (len(source), None, source.splitlines(True), self._file)
        has_no_future_import = self.compile.flags == self._first_flags
        if request.compiled and has_no_future_import and not self.may_be_a_bare_magic(source):
            self._awaits = False
            return source, steps_from(request.compiled)
        python, body = self._parse(source)
        self._awaits = "await" in python and any(map(_awaits, body))
        return python, steps_of(python, body, self._compile)

    def _steps_to_run(self, source: str, steps: list[Step], strict: bool) -> Iterator[Step]:
        yield from steps
        # Such a magic runs its cell as one statement, so a failure stops the definitions too.
        if self.errors and not strict and _WRAPPING_MAGIC.match(source):
            inner = steps_of(source, statements(source), self._compile)
            yield from (step for step in inner if step.is_definition)

    def _place(self, error: BaseException, step: Step) -> dict[str, Any]:
        return {"file": self._file, "line": step.line} if isinstance(error, SyntaxError) else {}

    def _parse(self, source: str) -> tuple[str, list[ast.stmt]]:
        """The cell as plain Python, and its statements."""
        try:
            # IPython's tokeniser is slow, and plain Python does not need it.
            with contextlib.suppress(SyntaxError):
                if not self.may_be_a_bare_magic(source):
                    return source, ast.parse(source, self._file).body
            # It drops leading blank lines, which would shift the line numbers.
            python = "\n" * source[: len(source) - len(source.lstrip())].count("\n")
            python += self.transform_cell(source)  # type: ignore[no-untyped-call]
            return python, ast.parse(python, self._file).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = {"file": self._file, "line": getattr(error, "lineno", None) or 0}
            self.errors.append(describe(error, self.user_ns) | place)
            return source, []

    def _compile(self, tree: Any, mode: str) -> CodeType:
        with self.compile.extra_flags(_AWAIT):
            return self.compile(tree, self._file, mode)

    def _execute(self, step: Step) -> None:
        value = self.evaluate(step.compile(), self._awaits)
        if value is not None:
            assert self.display_formatter
            self.outputs.show("result", self.display_formatter.format(value)[0])
            self.displayhook.update_user_ns(value)

    def _write_error(self, text: str) -> None:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))
        self.complained |= bool(text) and self._students_files.isdisjoint(files)
        self.outputs.write("stderr", text)

    def _warn(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        self.outputs.write("stderr", f"{category.__name__}: {message}\n")

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Magics such as %%capture run code through IPython, which reports errors here."""
        self.errors.append(describe(sys.exception() or RuntimeError(), self.user_ns))

    showsyntaxerror = showtraceback


def _awaits(statement: ast.stmt) -> bool:
    is_definition = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    return not is_definition and any(isinstance(node, ast.Await) for node in ast.walk(statement))
