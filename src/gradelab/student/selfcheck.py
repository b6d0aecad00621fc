"""Plain `pytest` in a released folder: checks the notebook beside it and prints one screen."""

import os
import sys
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import NoReturn

import pytest

from gradelab.checks.plugin import PUBLIC_FILE, ChecksPlugin, check_of, report_on
from gradelab.checks.recording import missing
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict
from gradelab.errors import GradelabError
from gradelab.runner.process import RUNNING
from gradelab.student.afresh import NOTEBOOKS
from gradelab.student.display import as_text, hidden_footer
from gradelab.student.folder import open_folder, require_all
from gradelab.student.saved import SavedWork, notebooks_in
from gradelab.student.standing import Progress, Standing, explained, looked_into, standing_of
from gradelab.student.unpack import STATE_FILE
from gradelab.student.written import unanswered_note

_NOTES_SHOWN = 4


def start(config: pytest.Config, conftest: str) -> None:
    """Called by the released conftest.py."""
    folder, plugins = Path(conftest).parent, config.pluginmanager.get_plugins()
    if config.rootpath != folder or any(isinstance(plugin, SelfCheck) for plugin in plugins):
        raise pytest.UsageError(
            f"Run pytest inside one assignment's folder, such as {folder.name}."
        )
    if any(isinstance(plugin, ChecksPlugin) for plugin in plugins):
        return  # A `check` cell, which wants only the file's fixtures.
    if RUNNING in os.environ:  # Or a cell with `!pytest` would start itself without end.
        pytest.exit("The notebook is already being checked.", returncode=0)
    try:
        paths = notebooks_in(Path(os.environ.get(NOTEBOOKS, folder)))
        if not paths and (folder / STATE_FILE).exists():
            raise GradelabError("the notebook is not saved here. In one of its cells, run %pytest")
        work = SavedWork(folder, open_folder(folder), paths)
    except GradelabError as error:
        _give_up(error)
    config.add_cleanup(work.close)
    # Checks read the assignment's files, and import its modules, as the notebook does.
    config.add_cleanup(partial(os.chdir, Path.cwd()))
    os.chdir(folder)
    sys.path.append(str(folder))
    config.pluginmanager.register(SelfCheck(work, config), "gradelab")


def _give_up(error: GradelabError) -> NoReturn:
    pytest.exit(f"Nothing was checked: {error}", returncode=1)


class SelfCheck(ChecksPlugin):
    def __init__(self, work: SavedWork, config: pytest.Config) -> None:
        super().__init__()
        self._work = work
        self._collected: dict[str, str] = {}
        """The exercise of each check, whether it was selected or not."""
        self._verdicts: dict[str, Verdict] = {}
        self._standings: dict[str, Standing] = {}
        self._reported: list[pytest.Item] = []
        self._is_narrowed = bool(config.option.keyword)
        self._verbose = config.option.verbose > 0
        if config.option.verbose == 0:
            config.option.verbose = -1

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        exercises = self._work.recording.exercises
        items[:] = [item for item in items if item.path.name == PUBLIC_FILE]
        self._collected = {check_of(item).id: check_of(item).exercise for item in items}
        if not set(self._collected.values()) <= set(exercises):
            _give_up(missing(PUBLIC_FILE))
        for item in items:
            item.extra_keyword_matches.add(check_of(item).exercise)
        # `-k softmax` means that exercise, not also softmax_cross_entropy.
        if (chosen := config.option.keyword) in exercises:
            config.hook.pytest_deselected(
                items=[i for i in items if check_of(i).exercise != chosen]
            )
            items[:] = [item for item in items if check_of(item).exercise == chosen]
        yield
        items.sort(key=lambda item: exercises.index(check_of(item).exercise))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        config = session.config
        if config.option.collectonly:
            return None
        try:
            if not config.getoption("lf", False) and not any("::" in a for a in config.args):
                require_all(self._work.recording, self._collected)
            suite = Suite(self, session.items)
            self._verdicts = self._work.judge(suite.exercises, suite)
            self._standings = {
                name: standing_of(name, self._verdicts, self._work.recording)
                for name in suite.exercises
            }
            for each in explained(list(self._standings.values()), self._verbose):
                closer = looked_into(each, self._verdicts, suite, config.rootpath)
                self._standings[each.exercise] = closer
        except GradelabError as error:
            _give_up(error)
        for item in session.items:
            self._report(item)
            if session.shouldfail:
                raise session.Failed(session.shouldfail)
        return True

    def _report(self, item: pytest.Item) -> None:
        """An exercise may have run in several states of the notebook. pytest hears of the best."""
        check = check_of(item)
        run = self._verdicts[check.exercise].run
        result = next((r for r in run.started if r.check == check), None) if run else None
        outcome = "passed" if result and result.passed else "failed"
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        item.ihook.pytest_runtest_logreport(
            report=report_on(item, "skipped" if result and not result.counts else outcome)
        )
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        self._reported.append(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        quiet = not self._verbose and report.when == "call"
        return (report.outcome, "", "") if quiet else None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        recording = self._work.recording
        names = list(dict.fromkeys(check_of(item).exercise for item in self._reported))
        if not names:
            terminalreporter.write_line(f"The exercises are: {', '.join(recording.exercises)}")
            return
        standings = [self._standings[name] for name in names]
        written = "" if self._is_narrowed else unanswered_note(self._work.notebooks)
        footer = hidden_footer(standings, sum(map(recording.hidden_checks, names)), written)
        wanted = [name for name in self._collected.values() if name in names]
        if len(self._reported) < (len(wanted) if self._is_narrowed else len(recording.check_ids)):
            footer = "Only some checks ran. Plain `pytest` runs them all."
        if sum(s.state is Progress.NOT_YET for s in standings) > 1 and not self._verbose:
            footer += " `pytest -v` explains every problem."
        terminalreporter.write_line(as_text(standings, footer, every_problem=self._verbose))
        notes = self._work.notes if self._verbose else self._work.notes[:_NOTES_SHOWN]
        for note in notes:
            terminalreporter.write_line(f"Note: {note}")
