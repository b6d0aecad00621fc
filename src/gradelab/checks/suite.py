"""An assignment's checks, collected by pytest once and run on many answers."""

import contextlib
import io
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import pytest
from _pytest.runner import runtestprotocol

from gradelab.checks.answer_key import AnswerKey
from gradelab.checks.calls import Check, CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.plugin import HIDDEN_FILE, PUBLIC_FILE, ChecksPlugin, check_of
from gradelab.checks.rules import Rules
from gradelab.errors import GradelabError
from gradelab.runner.callers import Caller
from gradelab.runner.messages import BeginExercise

_Result = TypeVar("_Result")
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
        for item in self.items.get(run.exercise, ()):
            if wanted(check_of(item)):
                check = self._run_check(run, item)
                if run.fault:
                    raise run.fault
                if until_failure and check.counts and not check.passed:
                    break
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
        # Naming the session as what comes next keeps its fixtures for all the answers.
        following: Any = item.session
        reports = runtestprotocol(item, log=False, nextitem=following)
        run.current = None
        result.counts = not any(r.skipped or hasattr(r, "wasxfail") for r in reports)
        if result.passed and any(report.failed for report in reports):
            result.failure = AssertionError("it passes, but is marked as a strict xfail")
        if result.counts and result.passed and result.only_compares:
            scripts[check.id] = result.calls
        return result


def with_suite(
    folder: Path, root: Path, work: Callable[[Suite], _Result], options: Sequence[str] = ()
) -> _Result:
    """Do `work` inside a pytest session that has collected the checks in `folder`."""
    files = [str(folder / name) for name in (PUBLIC_FILE, HIDDEN_FILE) if (folder / name).exists()]
    if not files:
        return work(Suite(ChecksPlugin(), []))
    options = [*options, "--disable-plugin-autoload", "-c", os.devnull, "--import-mode=importlib"]
    options += [f"--rootdir={root}", f"--confcutdir={root}", "-o", "tmp_path_retention_policy=none"]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    with contextlib.ExitStack() as while_loading:
        complaints = while_loading.enter_context(contextlib.redirect_stderr(io.StringIO()))
        host = _Host(work, while_loading.close)
        pytest.main([*options, *files], plugins=[host])
    if host.raised:
        raise host.raised
    if not host.results:
        cause = host.load_error or _last_line(complaints.getvalue())
        raise GradelabError(f"The checks do not load: {cause}")
    return host.results[0]


class _Host(ChecksPlugin, Generic[_Result]):
    """Does the work in place of pytest's own loop over the tests."""

    def __init__(self, work: Callable[[Suite], _Result], loaded: Callable[[], object]) -> None:
        super().__init__()
        self._work, self._loaded = work, loaded
        self.results: list[_Result] = []
        self.raised: BaseException | None = None
        self.load_error = ""

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and not self.load_error:
            self.load_error = f"{report.nodeid}: {_last_line(str(report.longrepr))}"

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.raised = excinfo.value

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._loaded()
        try:
            if not self.load_error:
                self.results.append(self._work(Suite(self, session.items)))
        except BaseException as error:  # pytest would print it, and not pass it on.
            self.raised = error
        return True


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].removeprefix("E ").strip()
