"""An IPython shell that runs a cell one statement at a time and keeps its outputs."""

import ast
import asyncio
import base64
import contextlib
import inspect
import io
import json
import linecache
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from gradelab.model.limits import MEGABYTE, Limits
from gradelab.notebooks.code import DEFINITIONS, statements
from gradelab.runner.messages import CellFinished, LimitReached, Message, RunCell
from gradelab.runner.replies import describe, limit_behind

_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


class Outputs:
    """What one cell has shown, cut at the limits."""

    def __init__(self, limits: Limits) -> None:
        self.items: list[dict[str, Any]] = []
        self._text_left = int(limits.output_kb * 1024)
        self._figures_left = limits.result_mb * MEGABYTE / 2

    def write(self, stream: str, text: str) -> None:
        if self._text_left < 0 or not text:
            return
        kept = text[: self._text_left].encode(errors="replace")[: self._text_left]
        self._text_left -= len(kept) + (len(kept) < len(text))
        text = kept.decode(errors="ignore")
        if self._text_left < 0:
            text += "\n[output cut at the limit output_kb]\n"
        if self.items and self.items[-1].get("stream") == stream:
            self.items[-1]["text"] += text
        else:
            self.items.append({"stream": stream, "text": text})

    def show(self, kind: str, bundle: dict[str, Any]) -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in bundle.items()
            if isinstance(value, str | bytes)
        }
        size = len(json.dumps(data))
        if size > self._figures_left:
            self.write("stdout", "[a display was dropped at the limit result_mb]\n")
        else:
            self._figures_left -= size
            self.items.append({kind: data})


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)

    def fileno(self) -> int:
        return 1  # Leads nowhere, but lets the stream be handed to a subprocess.


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.outputs.show("display", data)

    def clear_output(self, wait: bool = False) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.outputs.items.clear()


class Shell(InteractiveShell):
    limits: Limits
    outputs: Outputs
    errors: list[dict[str, Any]]
    complained: bool
    """Whether the instructor's code wrote to stderr, which fails a test cell in nbgrader."""
    _students_files: set[str]
    _file: str

    @classmethod
    def start(cls, limits: Limits) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, display_pub_class=_Publisher, colors="nocolor")
        shell.limits, shell.outputs, shell._file = limits, Outputs(limits), ""
        shell._students_files = set()
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        sys.stdout = _Stream(lambda text: shell.outputs.write("stdout", text))
        sys.stderr = _Stream(shell._write_error)
        warnings.showwarning = shell._warn
        return shell

    def run(self, request: RunCell, announce: Callable[[int], None]) -> Message:
        """Run a cell. Unless it is strict, a statement that fails does not stop those after it."""
        self.outputs, self.errors, self.complained = Outputs(self.limits), [], False
        file, source = request.file, request.source
        self._file = file
        self._students_files |= {file} if request.students else set()
        self.user_ns["_i"] = self.user_ns["In"][-1]
        self.user_ns["In"].append(source)
        self.events.trigger("pre_execute")
        python, body = self._parse(source)
        shown = body[-1] if body and not _ends_in_semicolon(python, body[-1]) else None
        # %%time runs its cell as one statement, so a failure there would stop the definitions.
        timed = source.lstrip().startswith("%%time\n") and not request.strict
        for node in [*body, *(n for n in statements(source) * timed if isinstance(n, DEFINITIONS))]:
            if node not in body and not self.errors:
                break
            wanted = isinstance(node, DEFINITIONS) or not request.definitions_only
            if wanted and node.lineno not in request.skip:
                announce(node.lineno)
                try:
                    self._execute(node, shown=node is shown)
                except BaseException as error:
                    if limit := limit_behind(error):
                        return LimitReached(limit)
                    self.errors.append(describe(error, self.user_ns) | self._place(error, node))
            if request.strict and (self.errors or node.lineno in request.skip):
                break
        self.events.trigger("post_execute")
        return CellFinished(self.outputs.items, self.errors, self.complained)

    def _place(self, error: BaseException, node: ast.stmt) -> dict[str, Any]:
        return {"file": self._file, "line": node.lineno} if isinstance(error, SyntaxError) else {}

    def _parse(self, source: str) -> tuple[str, list[ast.stmt]]:
        """The cell as plain Python, and its statements."""
        linecache.cache[self._file] = (len(source), None, source.splitlines(True), self._file)
        try:
            # IPython's tokeniser is slow, and plain Python does not need it. A lone word may
            # be a magic, such as `pwd`.
            with contextlib.suppress(SyntaxError):
                if not source.strip().isidentifier():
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
        with self.builtin_trap:
            value = eval(code, self.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self.user_ns["_"] = value
            assert self.display_formatter
            self.outputs.show("result", self.display_formatter.format(value)[0])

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

    def system(self, cmd: str) -> None:
        """Run `!command` without the pseudo-terminal that IPython would open."""
        command = self.var_expand(cmd, depth=1)  # type: ignore[no-untyped-call]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, shell=True, text=True, errors="replace", **pipes) as child:
            while child.stdout and (text := child.stdout.read(65536)):
                self.outputs.write("stdout", text)
        self.user_ns["_exit_code"] = child.returncode

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to join; `%matplotlib inline` only needs this to exist."""

    def init_virtualenv(self) -> None:
        """Keep the import path that the grader chose."""


def _ends_in_semicolon(python: str, last: ast.stmt) -> bool:
    line = python.encode().splitlines()[(last.end_lineno or 1) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")
