"""Plain `pytest` in a released folder: checks the notebook beside it and prints one screen."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

from gradelab.checks.attempt import Attempt, CallFailed, Check
from gradelab.checks.plugin import PUBLIC_FILE, ChecksPlugin, check_of
from gradelab.checks.recording import Recording
from gradelab.checks.verdict import Verdict
from gradelab.errors import GradelabError
from gradelab.runner.invoke import Reply
from gradelab.student.saved import SavedWork
from gradelab.student.standing import Standing, as_text, hidden_footer

_NOTES_SHOWN = 4


def start(config: pytest.Config, conftest: str) -> None:
    """Called by the released conftest.py."""
    folder = Path(conftest).parent
    if config.pluginmanager.has_plugin("gradelab") or config.rootpath != folder:
        raise pytest.UsageError(
            f"Run pytest inside one assignment's folder, such as {folder.name}."
        )
    try:
        work = SavedWork(folder, Recording.load(folder))
    except GradelabError as error:
        pytest.exit(f"Nothing was checked: {error}", returncode=1)
    config.add_cleanup(work.close)
    config.pluginmanager.register(SelfCheck(work, config), "gradelab")


class SelfCheck(ChecksPlugin):
    def __init__(self, work: SavedWork, config: pytest.Config) -> None:
        super().__init__()
        self._work = work
        self._checks: dict[str, list[Check]] = defaultdict(list)
        self._attempts: dict[str, Attempt] = {}
        self._settled: dict[str, Verdict] = {}
        self._chosen = bool(config.option.keyword)
        self._verbose = config.option.verbose > 0
        if config.option.verbose == 0:
            config.option.verbose = -1

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        exercises = self._work.recording.exercises
        items[:] = [item for item in items if item.path.name == PUBLIC_FILE]
        items.sort(key=lambda item: exercises.index(check_of(item).exercise))
        for item in items:
            check = check_of(item)
            self._checks[check.exercise].append(check)
            item.extra_keyword_matches.add(check.exercise)
        # `-k softmax` means that exercise, not also softmax_cross_entropy.
        if (chosen := config.option.keyword) in exercises:
            config.hook.pytest_deselected(
                items=[i for i in items if check_of(i).exercise != chosen]
            )
            items[:] = [item for item in items if check_of(item).exercise == chosen]

    def attempt_at(self, exercise: str) -> Attempt:
        if exercise not in self._attempts:
            if verdict := self._work.settled(exercise, self._checks[exercise]):
                self._settled[exercise] = verdict
                self._attempts[exercise] = Attempt(exercise, _refuse, self._work.recording)
            else:
                self._attempts[exercise] = self._work.attempt(exercise)
        return self._attempts[exercise]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        quiet = not self._verbose and report.when == "call"
        return (report.outcome, "", "") if quiet else None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        recording = self._work.recording
        standings: dict[str, Standing] = {}
        for name, attempt in self._attempts.items():
            standings[name] = self._work.standing(self._settled.get(name, attempt), standings)
        if not standings:
            terminalreporter.write_line(f"The exercises are: {', '.join(recording.exercises)}")
            return
        shown = list(standings.values())
        ran = sum(len(attempt.trials) for attempt in self._attempts.values())
        hidden = sum(map(recording.hidden_checks, standings))
        footer = hidden_footer(shown, hidden)
        if ran < sum(
            len(self._checks[name]) for name in (standings if self._chosen else self._checks)
        ):
            footer = "Only some checks ran. Plain `pytest` runs them all."
        if sum(standing.state == "not yet" for standing in shown) > 1 and not self._verbose:
            footer += " `pytest -v` explains every problem."
        text = as_text(shown, footer, every_problem=self._verbose)
        terminalreporter.write_line(text)
        for note in self._work.notes[: None if self._verbose else _NOTES_SHOWN]:
            terminalreporter.write_line(f"Note: {note}")


def _refuse(function: str, arguments: list[Any]) -> Reply:
    raise CallFailed
