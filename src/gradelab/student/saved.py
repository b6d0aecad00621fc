"""Saved notebooks, run and judged as the grader will."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gradelab.checks.evaluate import evaluate
from gradelab.checks.notebook_code import notes_on, versions_of
from gradelab.checks.recording import Recording
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict
from gradelab.model.feedback import Feedback, Note, Wording
from gradelab.notebooks.choose import choose, is_notebook
from gradelab.notebooks.rebuilt import RebuiltNotebook
from gradelab.runner.arrangements import better_arrangement
from gradelab.runner.executed import ExecutedNotebook
from gradelab.runner.process import PlainProcess
from gradelab.runner.run_notebook import run_notebook
from gradelab.runner.session import Session
from gradelab.student.file_cells import files_unlike
from gradelab.student.modules import saved_modules
from gradelab.student.policy import HomePolicy, with_their_helpers


@dataclass(frozen=True)
class _Judged:
    executed: ExecutedNotebook
    verdicts: dict[str, Verdict]

    @property
    def points_lost(self) -> float:
        cells = (c for c in self.executed.notebook.template.cells if c.exercise in self.verdicts)
        return sum((c.points or 1) * (1 - self.verdicts[c.exercise].credit) for c in cells)


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if is_notebook(path.name) and path.is_file())


class SavedWork:
    def __init__(self, folder: Path, recording: Recording, paths: Iterable[Path]) -> None:
        self.recording = recording
        self.notes: list[Feedback] = []
        """From the last judgement."""
        choices = choose(recording.templates, {path.name: path.read_bytes() for path in paths})
        self.notebooks = [choice.notebook for choice in choices]
        self._choices = [choice for choice in choices if choice.notebook.template.exercises]
        self._modules = saved_modules(folder, recording.templates)
        for choice in self._choices:
            choice.notebook.modules = self._modules
        cells = (cell for choice in choices for cell in choice.cells)
        self._unlike_their_cells = files_unlike(cells, folder)
        self._policy = HomePolicy()
        launch = partial(PlainProcess, folder, recording.limits, recording.readable)
        self._start = partial(Session, launch, recording.limits)
        self._sessions = [self._start()]  # It warms up while pytest collects.
        self._executed: dict[str, tuple[Session, ExecutedNotebook]] = {}

    def judge(self, exercises: list[str], suite: Suite) -> dict[str, Verdict]:
        """Also on those that they call."""
        verdicts: dict[str, Verdict] = {}
        missing = (path for path in self._modules.stubs if path not in self._modules.texts)
        self.notes = [Wording.MODULE_MISSING.filled(file=path) for path in missing]
        self.notes += [Note.UNLIKE_ITS_CELL.filled(file=path) for path in self._unlike_their_cells]
        for choice in self._choices:
            own = [name for name in choice.notebook.template.exercises if name in suite.exercises]
            program = self._modules.program(choice.notebook.code)
            needed = with_their_helpers(exercises, self.recording, program)
            if wanted := [name for name in own if name in needed]:
                best = better_arrangement(choice, partial(self._judge, wanted, suite))
                verdicts |= best.verdicts
                self.notes += [*choice.review_flags, *choice.notes, *best.executed.notebook.notes]
                self.notes += [*best.executed.notes, *notes_on(best.verdicts.values())]
        return verdicts

    def _judge(self, exercises: list[str], suite: Suite, notebook: RebuiltNotebook) -> _Judged:
        name = f"{notebook.template.name} {notebook.stops_at_failures}"
        if name not in self._executed:
            if len(self._sessions) == len(self._executed):
                self._sessions.append(self._start())
            self._executed[name] = self._sessions[-1], run_notebook(self._sessions[-1], notebook)
        session, executed = self._executed[name]
        versions = versions_of(session, executed)
        return _Judged(executed, evaluate(exercises, versions, suite, self.recording, self._policy))

    def close(self) -> None:
        for session in self._sessions:
            session.close()
