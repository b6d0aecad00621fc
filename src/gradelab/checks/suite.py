"""An assignment's checks, collected by pytest once and run on many answers."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from gradelab.checks.answer_key import AnswerKey
from gradelab.checks.calls import Check, CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.plugin import HIDDEN_FILE, PUBLIC_FILE, ChecksPlugin, check_of
from gradelab.checks.rules import Rules
from gradelab.checks.timed import may_read_a_clock
from gradelab.errors import GradelabError
from gradelab.runner.callers import Caller
from gradelab.runner.messages import BeginExercise

# Each of these would add its hooks to every run of every check.
_UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml logging pastebin
    setuponly setupplan stepwise subtests terminal terminalprogress threadexception
    unittest unraisableexception warnings
"""


class Suite:
    """It works only while its pytest session lasts."""

    def __init__(self, plugin: ChecksPlugin, items: Iterable[pytest.Item]) -> None:
        self._plugin = plugin
        self.items: dict[str, list[pytest.Item]] = defaultdict(list)
        """By exercise."""
        for item in items:
            self.items[check_of(item).exercise].append(item)

    @property
    def exercises(self) -> list[str]:
        return list(self.items)

    def checks(self, exercise: str) -> list[Check]:
        return [check_of(item) for item in self.items.get(exercise, ())]

    def rules(self, exercise: str) -> Rules:
        return Rules(**dict(rule for check in self.checks(exercise) for rule in check.rules))

    def terms(self, exercise: str, key: AnswerKey) -> BeginExercise:
        """On which an answer to the exercise is called."""
        facts, rules = key.facts(exercise), self.rules(exercise)
        return BeginExercise(
            exercise,
            facts.parameters,
            forbidden=sorted({name for check in self.checks(exercise) for name in check.forbidden}),
            exempt=facts.builds_on,
            loops=rules.loops,
            in_place=rules.in_place,
            seconds=float(rules.seconds),
        )

    def start(self, exercise: str, caller: Caller, key: AnswerKey) -> ExerciseRun:
        return ExerciseRun(exercise, caller, key, self.rules(exercise))

    def run(
        self,
        run: ExerciseRun,
        wanted: Callable[[Check], bool] = lambda check: True,
        *,
        until_failure: bool = False,
    ) -> ExerciseRun:
        """Run those of the exercise's checks that are `wanted`."""
        items = [item for item in self.items.get(run.exercise, ()) if wanted(check_of(item))]
        try:
            for item in items:
                check = self._run_check(run, item)
                if run.fault:
                    raise run.fault
                if until_failure and check.counts and not check.passed:
                    break
        finally:
            if items:
                self._plugin.session_fixtures.drop_if_changed(items[0].session)
        return run

    def _run_check(self, run: ExerciseRun, item: pytest.Item) -> CheckRun:
        check, scripts = check_of(item), run.key.scripts
        if check.id in scripts:
            return run.replay(check, scripts[check.id])
        result = run.begin(check)
        if not run.key.knows(check):
            result.counts = False
            return result
        self._plugin.run = run
        # Naming the file's folder as what comes next keeps the package's and session's fixtures.
        following: Any = next(n for n in item.iter_parents() if isinstance(n, pytest.Directory))
        try:
            reports = runtestprotocol(item, log=False, nextitem=following)
        finally:
            run.end()
        result.counts = not any(r.skipped or hasattr(r, "wasxfail") for r in reports)
        if result.passed and any(report.failed for report in reports):
            result.failure = AssertionError("it passes, but is marked as a strict xfail")
        if result.counts and result.passed and result.only_compares and not self._is_timed:
            scripts[check.id] = result.calls
        return result

    @cached_property
    def _is_timed(self) -> bool:
        items = [item for own in self.items.values() for item in own]
        return may_read_a_clock({item.path.parent for item in items}, items[0].config.rootpath)


@contextlib.contextmanager
def open_suite(folder: Path, root: Path, options: Sequence[str] = ()) -> Iterator[Suite]:
    """A pytest session that has collected the checks in `folder`.

    `pytest.main` would end it on returning, and a notebook needs it for one cell after another.
    """
    files = [str(folder / name) for name in (PUBLIC_FILE, HIDDEN_FILE) if (folder / name).exists()]
    if not files:
        yield Suite(ChecksPlugin(), [])
        return
    options = [*options, "--disable-plugin-autoload", "-c", os.devnull, "--import-mode=importlib"]
    options += [f"--rootdir={root}", f"--confcutdir={root}", "-o", "tmp_path_retention_policy=none"]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    plugin = _LoadingPlugin()
    with contextlib.ExitStack() as ending:
        try:
            config = _prepareconfig([*options, *files], [plugin])
            ending.callback(config._ensure_unconfigure)
            session = pytest.Session.from_config(config)
            config._do_configure()
            config.hook.pytest_sessionstart(session=session)
            ending.callback(config.hook.pytest_sessionfinish, session=session, exitstatus=0)
            config.hook.pytest_collection(session=session)
        except Exception as error:
            cause = plugin.load_error or _last_line(str(error))
            raise GradelabError(f"The checks do not load: {cause}") from error
        if plugin.load_error:
            raise GradelabError(f"The checks do not load: {plugin.load_error}")
        yield Suite(plugin, session.items)


class _LoadingPlugin(ChecksPlugin):
    load_error = ""

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and not self.load_error:
            self.load_error = f"{report.nodeid}: {_last_line(str(report.longrepr))}"


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].removeprefix("E ").strip()
