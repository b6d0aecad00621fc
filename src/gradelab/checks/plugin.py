"""The pytest plugin behind every check: its markers, its fixtures and its report."""

import inspect
import traceback
from collections.abc import Callable, Collection, Generator
from functools import partial
from typing import Any

import pytest

from gradelab.checks.assertions import identity_of
from gradelab.checks.calls import CallFailed, Check
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.rules import rule_error
from gradelab.checks.session_fixtures import SessionFixtures
from gradelab.errors import GradelabError

PUBLIC_FILE, HIDDEN_FILE = "test_public.py", "test_hidden.py"
CHECK = pytest.StashKey[Check]()


class _Functions:
    """`f(...)` calls the check's own exercise, and `f.name(...)` any other function."""

    def __init__(self, call: Callable[..., Any], exercise: str) -> None:
        self._call, self._exercise = call, exercise

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._call(self._exercise, *arguments, **keywords)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._call, name)


class ChecksPlugin:
    def __init__(self) -> None:
        self.run: ExerciseRun
        """Whose answer the next check examines."""
        self.session_fixtures = SessionFixtures()

    def pytest_configure(self, config: pytest.Config) -> None:
        for marker in (
            "exercise(name, weight=1): the function that this check examines",
            "forbid(*names, except_in=()): libraries that the answer may not use",
            "rules(loops=, in_place=, all_or_nothing=, seconds=, except_in=()): for the exercise",
        ):
            config.addinivalue_line("markers", marker)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Generator[None, Any, Any]:
        value = yield
        is_kept = request.scope in ("session", "package")
        if is_kept and not isinstance(value, pytest.TempPathFactory):
            self.session_fixtures.note(value)
        return value

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Function) -> None:
        factory: Any = item.funcargs.get("tmp_path_factory")
        self.run.temporary_folder = factory.getbasetemp() if factory else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """A bare report: pytest's own would spend most of grading on drawing tracebacks."""
        check = self.run.started[-1]
        if call.excinfo and check.failure is None:
            failure = call.excinfo.value
            is_asserted = isinstance(failure, AssertionError | pytest.fail.Exception)
            if is_asserted and not isinstance(failure, CallFailed):
                check.assertion = identity_of(failure)
            places = ((f.f_code.co_filename, n) for f, n in traceback.walk_tb(call.excinfo.tb))
            check.failed_at = next((p for p in places if p[0] == str(item.path)), None)
            check.failure = failure.with_traceback(None)
        if call.excinfo and call.excinfo.errisinstance(pytest.skip.Exception):
            return report_on(item, "skipped", call.when)
        failed = call.excinfo is not None or (call.when == "call" and not check.passed)
        return report_on(item, "failed" if failed else "passed", call.when)

    @pytest.fixture
    def rng(self) -> Any:
        """A NumPy generator with this check's own seed."""
        return self.run.key.rng(self.run.started[-1].check)

    @pytest.fixture
    def matches_reference(self) -> Callable[..., None]:
        """Call the student's function and the reference with these arguments, and compare."""
        return self.run.matches_reference

    @pytest.fixture
    def partial_credit(self) -> Callable[..., None]:
        """Let the check earn from nothing to everything as a figure moves between two values."""
        return self.run.partial_credit

    @pytest.fixture
    def student(self) -> _Functions:
        """The student's function, for checks of a property."""
        return _Functions(self.run.student, self.run.exercise)

    @pytest.fixture
    def reference(self) -> _Functions:
        """The reference function, for checks of a property."""
        return _Functions(self.run.reference, self.run.exercise)


def report_on(item: pytest.Item, outcome: Any, phase: Any = "call") -> pytest.TestReport:
    text = check_of(item).description
    details = {"failed": text, "skipped": (str(item.path), 0, text)}.get(outcome)
    return pytest.TestReport(item.nodeid, item.location, {}, outcome, details, phase)  # type: ignore[arg-type]


def check_of(item: pytest.Item) -> Check:
    if CHECK not in item.stash:
        item.stash[CHECK] = _read_check(item)
    return item.stash[CHECK]


def _read_check(item: pytest.Item) -> Check:
    where = f"{item.name} in {item.path.name}"
    marker = item.get_closest_marker("exercise")
    if marker is None or len(marker.args) != 1:
        raise GradelabError(f'{where} needs @pytest.mark.exercise("<function>").')
    description = inspect.getdoc(getattr(item, "function", None))
    if not isinstance(item, pytest.Function) or not description:
        raise GradelabError(f"{where} needs a docstring: students read it when the check fails.")
    weight = marker.kwargs.get("weight", 1)
    if not isinstance(weight, int | float) or not weight > 0:
        raise GradelabError(f"{where} needs a weight above 0.")
    exercise, hidden = marker.args[0], item.path.name == HIDDEN_FILE
    forbidden = [name for mark in _markers(item, "forbid", exercise) for name in mark.args]
    if hidden and forbidden:
        raise GradelabError(f"{where}: move `forbid` to {PUBLIC_FILE}, where students see it.")
    marks = reversed(_markers(item, "rules", exercise))
    rules = [rule for mark in marks for rule in mark.kwargs.items() if rule[0] != "except_in"]
    if problem := next(filter(None, (rule_error(*rule) for rule in rules)), None):
        raise GradelabError(f"{where}: {problem}")
    if hidden and rules:
        raise GradelabError(f"{where}: move `rules` to {PUBLIC_FILE}, where students see them.")
    summary = " ".join(description.split("\n\n")[0].split())
    check_id = "::".join([item.path.stem, *item.nodeid.split("::")[1:]])
    return Check(check_id, exercise, summary, weight, hidden, tuple(forbidden), tuple(rules))


def _markers(item: pytest.Item, name: str, exercise: str) -> list[pytest.Mark]:
    return [mark for mark in item.iter_markers(name) if exercise not in _exempted_by(mark)]


def _exempted_by(mark: pytest.Mark) -> Collection[str]:
    names: Collection[str] = mark.kwargs.get("except_in", ())
    return [names] if isinstance(names, str) else names
