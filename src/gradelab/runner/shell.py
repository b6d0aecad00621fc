"""An IPython shell that runs a cell one statement at a time and keeps its outputs."""

import ast
import contextlib
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from traitlets.config import Config

from gradelab.model.limits import Limits
from gradelab.notebooks.code import DEFINITIONS, given_lines, statements
from gradelab.runner.kernel import KernelLikeShell
from gradelab.runner.messages import CellFinished, LimitReached, Message, RunCell
from gradelab.runner.outputs import Outputs, Stream
from gradelab.runner.replies import describe, limit_behind

_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
_WARM_UP = "import math\ndef f(x):\n    return [x]\nassert f(1)\nf(1.5)"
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
    _awaits = False

    @classmethod
    def start(cls, limits: Limits) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, display_pub_class=_Publisher, colors="nocolor")
        shell.limits, shell.outputs, shell._file = limits, Outputs(limits), ""
        shell._students_files = set()
        sys.stdout = Stream(lambda text: shell.outputs.write("stdout", text))
        sys.stderr = Stream(shell._write_error)
        warnings.showwarning = shell._warn
        return shell

    def warm_up(self) -> None:
        """Pay once for what a first cell loads, and leave no trace of it."""
        for node in ast.parse(_WARM_UP).body:
            self._execute(node, shown=True)
        self.forget_names()

    def run(self, request: RunCell, announce: Callable[[int], None]) -> Message:
        """Run a cell. Unless it is strict, a statement that fails does not stop those after it."""
        self.outputs, self.errors, self.complained = Outputs(self.limits), [], False
        self._file, source = request.file, request.source
        if request.students:
            self._students_files.add(request.file)
        python, body = self._parse(source)
        shown = body[-1] if body and not _ends_in_semicolon(python, body[-1]) else None
        self._awaits = "await" in python and any(map(_awaits, body))
        result = self.begin_cell(source, python)
        cancelled: set[int] = set()
        for node in self._statements_to_run(source, body, request.strict):
            if node.lineno in cancelled or (
                request.definitions_only and not isinstance(node, DEFINITIONS)
            ):
                continue
            earlier_errors, was_stopped = len(self.errors), node.lineno in request.skip
            if not was_stopped:
                announce(node.lineno)
                try:
                    self._execute(node, shown=node is shown)
                except BaseException as error:
                    if limit := limit_behind(error):
                        return LimitReached(limit)
                    self.errors.append(describe(error, self.user_ns) | self._place(error, node))
            if was_stopped or len(self.errors) > earlier_errors:
                if request.strict:
                    break
                # What the instructor wrote may rely on ending at its own failure.
                given = given_lines(source, request.given)
                if node.lineno in given:
                    cancelled = given
        self.end_cell(result)
        return CellFinished(self.outputs.items, self.errors, self.complained)

    def _statements_to_run(
        self, source: str, body: list[ast.stmt], strict: bool
    ) -> Iterator[ast.stmt]:
        yield from body
        # Such a magic runs its cell as one statement, so a failure stops the definitions too.
        if self.errors and not strict and _WRAPPING_MAGIC.match(source):
            yield from (node for node in statements(source) if isinstance(node, DEFINITIONS))

    def _place(self, error: BaseException, node: ast.stmt) -> dict[str, Any]:
        return {"file": self._file, "line": node.lineno} if isinstance(error, SyntaxError) else {}

    def _parse(self, source: str) -> tuple[str, list[ast.stmt]]:
        """The cell as plain Python, and its statements."""
        linecache.cache[self._file] = (len(source), None, source.splitlines(True), self._file)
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

    def _execute(self, node: ast.stmt, shown: bool) -> None:
        tree: ast.mod = ast.Module([node], [])
        if shown and isinstance(node, ast.Expr):
            tree = ast.Expression(node.value)
        with self.compile.extra_flags(_AWAIT):
            mode = "eval" if isinstance(tree, ast.Expression) else "exec"
            code = self.compile(tree, self._file, mode)  # type: ignore[arg-type]
        value = self.evaluate(code, self._awaits)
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


def _ends_in_semicolon(python: str, last: ast.stmt) -> bool:
    line = python.encode().splitlines()[(last.end_lineno or 1) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")
