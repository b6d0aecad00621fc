"""What a Jupyter kernel adds to IPython, and that notebooks rely on."""
# mypy: disable-error-code="no-untyped-call"

import asyncio
import inspect
import os
import subprocess
import sys
from functools import cached_property
from types import CodeType
from typing import Any, NoReturn

from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell

# All that these do is on the screen.
_FRONT_END_MAGICS = ("autosave", "clear", "connect_info", "less", "man", "more", "qtconsole")


class KernelLikeShell(InteractiveShell):
    _cells_run = 0

    def begin_cell(self, source: str, python: str) -> ExecutionResult:
        """Keep `In`, `_i` and their kin, and tell extensions. The result is for `end_cell`."""
        assert self.history_manager
        self._cells_run += 1
        self.history_manager.store_inputs(self._cells_run, python, source)
        self.execution_count = self._cells_run
        # Newer versions of IPython count a cell before it runs, and older ones after.
        self.execution_count += self._cells_run - self.displayhook.prompt_count
        info = ExecutionInfo(source, True, False, True, None)
        self.events.trigger("pre_execute")
        self.events.trigger("pre_run_cell", info)
        return ExecutionResult(info)

    def end_cell(self, result: ExecutionResult) -> None:
        self.events.trigger("post_execute")
        self.events.trigger("post_run_cell", result)

    def evaluate(self, code: CodeType, cell_awaits: bool) -> Any:
        async def in_loop() -> Any:
            value = eval(code, self.user_ns)
            return await value if is_coroutine else value

        is_coroutine = bool(code.co_flags & inspect.CO_COROUTINE)
        with self.builtin_trap:
            if cell_awaits or is_coroutine:
                return self._loop.run_until_complete(in_loop())
            return eval(code, self.user_ns)

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """One for the whole notebook, so that a task outlives the statement that made it."""
        return asyncio.new_event_loop()

    def may_be_a_bare_magic(self, source: str) -> bool:
        """A cell of one line needs no `%`, as in `ls -l`."""
        line = source.strip()
        return "\n" not in line and bool(self.find_line_magic(line.partition(" ")[0]))

    def start_over(self) -> None:
        """As if no cell had run."""
        assert self.history_manager
        self._cells_run = 0
        for name in ("_i00", "_i", "_ii", "_iii"):  # IPython's own reset keeps these.
            setattr(self.history_manager, name, "")
        self.reset(new_session=True)
        self.push({"_": "", "__": "", "___": ""}, interactive=False)

    def init_user_ns(self) -> None:
        """Also called by `%reset`."""
        super().init_user_ns()
        self.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)

    def init_magics(self) -> None:
        super().init_magics()
        for name in _FRONT_END_MAGICS:
            self.magics_manager.register_function(lambda line: None, magic_name=name)

    def ask_yes_no(self, *args: Any, **kwargs: Any) -> NoReturn:
        """As in a kernel that nobody sits at; magics then go ahead."""
        raise StdinNotImplementedError

    def system(self, cmd: str) -> None:
        """Run `!command` without the pseudo-terminal that IPython would open."""
        command = self.var_expand(cmd, depth=1)
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        if os.name == "posix":
            pipes["executable"] = os.environ.get("SHELL")  # As in IPython's own `getoutput`.
        with subprocess.Popen(command, shell=True, text=True, errors="replace", **pipes) as child:
            while child.stdout and (text := child.stdout.read(65536)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = child.returncode

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Whichever backend is asked for, there is no screen, and figures are kept as pictures."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to join; `%matplotlib inline` only needs this to exist."""

    def init_virtualenv(self) -> None:
        """Keep the import path that the grader chose."""
