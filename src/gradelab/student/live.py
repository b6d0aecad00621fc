"""Checks inside a running notebook: on the functions as they are now, or for Validate."""

import atexit
import contextlib
import io
import os
import warnings
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from gradelab.checks.evaluate import evaluate
from gradelab.checks.recording import Recording
from gradelab.checks.suite import Suite
from gradelab.errors import GradelabError, Unreadable, did_you_mean
from gradelab.notebooks.code import Program, defined_names
from gradelab.notebooks.read import read_notebook
from gradelab.notebooks.rebuilt import RebuiltNotebook
from gradelab.student.afresh import current_notebooks
from gradelab.student.display import as_html, as_text, hidden_footer
from gradelab.student.folder import KeptChecks
from gradelab.student.history import cells_run
from gradelab.student.kernel import KernelCode
from gradelab.student.place import checks_folder, work_folder
from gradelab.student.policy import HomePolicy, with_their_helpers
from gradelab.student.saved import SavedWork, notebooks_in
from gradelab.student.standing import Progress, Standing, explained, looked_into, standing_of
from gradelab.student.waiting import hold_back, in_a_sentence, lacking
from gradelab.student.written import unanswered_note

_KEPT = KeptChecks()


class NotYet(Exception):
    """Fails a cell, with our words in place of a traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def check(exercise: str) -> None:
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        raise NotYet("This cell must be graded by gradelab: see the course's nbgrader_config.py.")
    with _checks() as (recording, suite):
        [standing] = _standings([exercise], recording, suite, as_saved=bool(mode))
    if mode and not standing.done:
        raise NotYet(as_text([standing]))
    _show([standing], recording, with_footer=standing.done)


def progress() -> None:
    if "NBGRADER_EXECUTION" in os.environ:
        return
    with _checks() as (recording, suite):
        saved = _saved_notebooks(recording)
        untouched = _never_run_stubs(saved)
        standings = _standings(recording.exercises, recording, suite, untouched=untouched)
    _show(standings, recording, with_footer=True, written=unanswered_note(saved))


def run_when_done(exercises: list[str], cell: str) -> None:
    if "NBGRADER_EXECUTION" in os.environ:
        return
    with _checks() as (recording, suite):
        lacked = lacking(cell, _shell().user_ns, Program(cells_run(_shell())))
        wanted = list(dict.fromkeys([*exercises, *(e for each in lacked.values() for e in each)]))
        standings = _standings(wanted, recording, suite, with_details=False)
    waiting = [standing.exercise for standing in standings if not standing.done]
    if not waiting and not lacked:
        _shell().run_cell(cell)
        return
    hold_back(cell, wanted)
    if not set(waiting).isdisjoint(exercises):
        print(f"This cell will run once you have finished {in_a_sentence(waiting)}.")
        return
    step = "has not run yet. Run that cell, and then this one"
    if waiting:
        step = f"will run once you have finished {in_a_sentence(waiting)}"
    print(f"This cell needs {in_a_sentence(lacked)} from an earlier cell, which {step}.")


def _saved_notebooks(recording: Recording) -> list[RebuiltNotebook]:
    """Empty where they would tell nothing, since Colab may take seconds to answer."""
    has_written = any(c.is_answer and c.is_graded for t in recording.templates for c in t.cells)
    if not has_written and all(name in _shell().user_ns for name in recording.exercises):
        return []
    with contextlib.suppress(GradelabError, OSError):
        choices = current_notebooks(_shell(), recording, seconds=3).choices
        return [choice.notebook for choice in choices]
    return []


def _never_run_stubs(notebooks: list[RebuiltNotebook]) -> set[str]:
    """The kernel cannot tell these from answers that are written, and only have to be run."""
    ran, found = cells_run(_shell()), set()
    for notebook in notebooks:
        saved = Program([cell.source for cell in notebook.cells if cell.runs])
        for name in notebook.template.exercises:
            has_run = name in _shell().user_ns or any(name in defined_names(c) for c in ran)
            if not has_run and saved.is_blank(name, notebook.template.stub_of(name)):
                found.add(name)
    return found


@contextlib.contextmanager
def _checks() -> Iterator[tuple[Recording, Suite]]:
    """To be run quietly, in their folder. What goes wrong is told in one sentence."""
    try:
        folder = _folder()
        with (
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            _KEPT.of(folder) as checks,
        ):
            yield checks
    except GradelabError as error:
        raise NotYet(str(error)) from None
    except KeyboardInterrupt:
        raise NotYet("Stopped. If the check did not finish, look for an endless loop.") from None


def _shell() -> Any:
    if shell := get_ipython():
        return shell
    raise GradelabError("`check` works only in a notebook. In a terminal, run `pytest`.")


def _folder() -> Path:
    return checks_folder(_shell())


def _standings(
    wanted: list[str],
    recording: Recording,
    suite: Suite,
    *,
    as_saved: bool = False,
    with_details: bool = True,
    untouched: Container[str] = (),
) -> list[Standing]:
    for name in wanted:
        if name not in recording.exercises:
            known = recording.exercises
            step = did_you_mean(name, known) or f" The exercises are: {', '.join(known)}."
            raise GradelabError(f"There is no exercise called {name}.{step}")

    # Validate must not be fooled by a name that only a demo cell defines.
    paths = _files_being_run() if as_saved else []
    judged = [_saved_work(path).judge(wanted, suite) for path in paths]
    if not judged:
        code = KernelCode(_shell(), _folder(), recording)
        exercises = with_their_helpers(wanted, recording, code.program)
        judged = [evaluate(exercises, [lambda _: code], suite, recording, HomePolicy())]
    worst = min(judged, key=lambda verdicts: sum(verdicts[name].passed for name in wanted))
    standings = [
        Standing(name, Progress.NOT_STARTED)
        if name in untouched
        else standing_of(name, worst, recording)
        for name in wanted
    ]
    shown = explained(standings, every_problem=False) if with_details else []
    return [looked_into(s, worst, suite, _folder()) if s in shown else s for s in standings]


def _files_being_run() -> list[Path]:
    """nbgrader does not say which notebook it validates, but the cells run so far do."""
    if _folder() != work_folder(_shell()):
        return []
    ran, found = cells_run(_shell()), []
    for path in notebooks_in(_folder()):
        with contextlib.suppress(Unreadable):
            cells = read_notebook(path.name, path.read_bytes())
            code = [
                c.source.strip() for c in cells if c.kind == "code" and not c.asks_to_be_skipped
            ]
            if [source for source in code if source][: len(ran)] == ran:
                found.append(path)
    return found


@cache
def _saved_work(path: Path) -> SavedWork:
    """Kept for all of Validate's cells. Its process ends with the kernel."""
    work = SavedWork(path.parent, Recording.load(path.parent), [path])
    atexit.register(work.close)
    return work


def _show(
    standings: list[Standing], recording: Recording, with_footer: bool, written: str = ""
) -> None:
    hidden = sum(recording.hidden_checks(standing.exercise) for standing in standings)
    footer = hidden_footer(standings, hidden, written) if with_footer else ""
    bundle = {"text/plain": as_text(standings, footer), "text/html": as_html(standings, footer)}
    display(bundle, raw=True)
