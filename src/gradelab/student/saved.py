"""The saved notebook in a folder, loaded as the grader will load it."""

from functools import cached_property, partial
from pathlib import Path

from gradelab.checks.attempt import Attempt, Check
from gradelab.checks.recording import Recording
from gradelab.checks.verdict import Verdict, judge, judge_unrun
from gradelab.notebooks.choose import choose, is_notebook
from gradelab.runner.load import ExecutedNotebook, load
from gradelab.runner.process import PlainProcess
from gradelab.runner.session import Session
from gradelab.student.standing import Standing, standing_of


class SavedWork:
    def __init__(self, folder: Path, recording: Recording) -> None:
        self.recording = recording
        paths = [path for path in folder.iterdir() if is_notebook(path.name) and path.is_file()]
        choices = choose(recording.templates, {path.name: path.read_bytes() for path in paths})
        self._choices = [choice for choice in choices if choice.notebook.template.exercises]
        launch = partial(PlainProcess, folder, recording.limits)
        # The processes start now and warm up while pytest collects.
        self._sessions = [Session(launch, recording.limits) for _ in self._choices]

    @cached_property
    def _loaded(self) -> list[ExecutedNotebook]:
        return [load(s, c.notebook) for s, c in zip(self._sessions, self._choices, strict=True)]

    @property
    def notes(self) -> list[str]:
        repairs = [note for c in self._choices for note in (*c.doubts, *c.notebook.notes)]
        return repairs + [note for loaded in self._loaded for note in loaded.notes]

    def _home_of(self, exercise: str) -> tuple[Session, ExecutedNotebook]:
        pairs = zip(self._sessions, self._loaded, strict=True)
        return next(pair for pair in pairs if exercise in pair[1].notebook.template.exercises)

    def settled(self, exercise: str, checks: list[Check]) -> Verdict | None:
        return judge_unrun(exercise, checks, self._home_of(exercise)[1], self.recording.exercises)

    def attempt(self, exercise: str) -> Attempt:
        session, _ = self._home_of(exercise)
        session.begin(session.limits)
        return Attempt(exercise, partial(session.call, helpers={}), self.recording)

    def standing(self, outcome: Attempt | Verdict, others: dict[str, Standing]) -> Standing:
        _, work = self._home_of(outcome.exercise)
        verdict = judge(outcome, work) if isinstance(outcome, Attempt) else outcome
        return standing_of(verdict, work, others)

    def close(self) -> None:
        for session in self._sessions:
            session.close()
