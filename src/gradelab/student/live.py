"""Checks inside a running notebook, on the functions as they are now."""

import contextlib
import io
import linecache
import os
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from gradelab.checks.attempt import Attempt
from gradelab.checks.recording import RECORDING_FILE, Recording
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import judge, judge_unrun
from gradelab.errors import GradelabError
from gradelab.notebooks.code import Program
from gradelab.runner.invoke import Raised, Reply, invoke
from gradelab.student.saved import SavedWork
from gradelab.student.standing import Standing, as_html, as_text, hidden_footer, standing_of


class NotYet(Exception):
    """Fails a cell for nbgrader's Validate, with our words in place of a traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class _Kernel:
    """The student's work, as the running kernel holds it."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = _shell().user_ns
        self.program = Program(self.namespace["In"])

    def call(self, function: str, arguments: list[Any]) -> Reply:
        reply = invoke(self.namespace, function, arguments, Exception)
        if "limit" in reply:
            return Reply(error=Raised("MemoryError", "your function asked for too much"))
        return Reply.from_data(reply)

    def explain(self, error: Raised, *, with_message: bool) -> str:
        text = f"{error.kind} ({error.message})" if with_message and error.message else error.kind
        code = linecache.getline(error.file, error.line).strip()
        return f"{text} in your cell, line {error.line}: {code}" if code else text

    def failure_to_define(self, name: str) -> None:
        """Jupyter has already shown any syntax error."""


def check(exercise: str) -> None:
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        raise NotYet("This cell must be graded by gradelab: see the course's nbgrader_config.py.")
    try:
        standing = _saved_standings()[exercise] if mode else _standings([exercise])[exercise]
    except GradelabError as error:
        raise NotYet(str(error)) from None
    if mode and not standing.done:
        raise NotYet(as_text([standing]))
    _show([standing], with_footer=standing.done)


def progress() -> None:
    if "NBGRADER_EXECUTION" not in os.environ:
        _show(list(_standings(_checks()[0].exercises).values()), with_footer=True)


def run_when_done(exercises: list[str], cell: str) -> None:
    if "NBGRADER_EXECUTION" in os.environ:
        return
    standings = _standings(exercises)
    if waiting := [name for name in exercises if not standings[name].done]:
        print(f"This cell will run once you have finished {' and '.join(waiting)}.")
    else:
        _shell().run_cell(cell)


def _shell() -> Any:
    return get_ipython()


@cache
def _folder() -> Path:
    """The notebook's folder or, for the instructor's source notebook, its release."""
    here = Path(_shell().starting_dir)
    release = here.parent.parent / "release" / here.name
    return here if (here / RECORDING_FILE).exists() or not release.exists() else release


@cache
def _checks() -> tuple[Recording, Suite]:
    return Recording.load(_folder()), Suite(_folder(), _folder())


def _standings(wanted: list[str]) -> dict[str, Standing]:
    """The standings of the wanted exercises, and of the earlier ones that they call."""
    recording, suite = _checks()
    kernel = _Kernel()
    needed = {*wanted, *(name for exercise in wanted for name in kernel.program.reach(exercise))}
    standings: dict[str, Standing] = {}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for name in filter(needed.__contains__, recording.exercises):
            verdict = judge_unrun(name, suite.checks(name), kernel, recording.exercises)
            verdict = verdict or judge(suite.run(Attempt(name, kernel.call, recording)), kernel)
            standings[name] = standing_of(verdict, kernel, standings)
    return standings


@cache
def _saved_standings() -> dict[str, Standing]:
    """Validate must not be fooled by a name that only a demo cell defines."""
    recording, suite = _checks()
    standings: dict[str, Standing] = {}
    with contextlib.closing(SavedWork(_folder(), recording)) as work:
        for name in recording.exercises:
            outcome = work.settled(name, suite.checks(name)) or suite.run(work.attempt(name))
            standings[name] = work.standing(outcome, standings)
    return standings


def _show(standings: list[Standing], with_footer: bool) -> None:
    hidden = sum(_checks()[0].hidden_checks(standing.exercise) for standing in standings)
    footer = hidden_footer(standings, hidden) if with_footer else ""
    bundle = {"text/plain": as_text(standings, footer), "text/html": as_html(standings, footer)}
    display(bundle, raw=True)
