"""Run edited definitions in the student's namespace, and count the work that it takes."""

import ast
import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numpy as np

from gradelab.suspects.harmless import CANDIDATE_FILE, keep_candidates_harmless
from gradelab.suspects.omissions import apart
from gradelab.suspects.steps import Steps, lines_run, modest
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance

# Work is counted in steps of the student's code.
_HEAVIEST = 8000
_WORK_OF_COMPILING, _WORK_OF_A_CALL, _WORK_OF_ALL_CHECKS = 40, 20, 700
_MOST_STEPS, _LINES_A_STEP = 200_000, 40
FAILED = object()

Case = dict[str, Any]
"""A call's `arguments` and `keywords`. To compare, also `expected`, `rtol`, `atol`, `up_to`."""


@dataclass(frozen=True)
class Brief:
    """What the side that holds the checks tells the search."""

    source: str
    cases: list[Case]
    """The first is one that fails."""
    passes_checks: Callable[[], bool]
    """Judges what is defined just then."""
    right_values: list[str]
    mistakes: list[list[Any]]
    """What each known one returns in the cases."""
    crash: int
    """The line, or 0."""
    exercises: list[str]
    """The functions that the student may have meant to call."""


class Trials:
    def __init__(self, namespace: dict[str, Any], exercise: str, brief: Brief) -> None:
        self.namespace, self._exercise = namespace, exercise
        self.cases, self._passes_checks = brief.cases, brief.passes_checks
        self.steps, self.work_left = Steps(), 0
        self._usual_steps = _MOST_STEPS
        self._work_of_a_call, self._work_of_checks = _WORK_OF_A_CALL, _WORK_OF_ALL_CHECKS

    @contextlib.contextmanager
    def quietly(self, names: list[str], **tools: object) -> Iterator[None]:
        """The student's own definitions of these names come back afterwards."""
        keep_candidates_harmless()
        tools |= {"__step__": self.steps, "__modest__": modest, "__apart__": apart, "__np__": np}
        own = {each: self.namespace[each] for each in names if each in self.namespace}
        self.namespace.update(tools)
        try:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
            ):
                yield
        finally:
            self.namespace.update(own)
            for each in tools:
                self.namespace.pop(each, None)

    def define(self, definitions: list[ast.stmt]) -> CodeType | None:
        self.work_left -= _WORK_OF_COMPILING
        try:
            code = compile(ast.Module(definitions, []), CANDIDATE_FILE, "exec")
            exec(code, self.namespace)
        except Exception:
            return None
        return code

    def first_result(self) -> Any:
        """Of the answer as it is, whose steps set the bound for its edits."""
        self.steps.allowed = _MOST_STEPS
        first = self.result(self.cases[0]) if self.cases else self._passes_checks()
        self._usual_steps = min(self.steps.taken, _MOST_STEPS)
        return first

    def weigh(self) -> bool:
        """Most of the work may lie in libraries and other cells, whose steps are not counted.

        False if the few candidates that there is time for would find little.
        """

        def work_of(call: Callable[[], object]) -> int:
            return lines_run(call, _HEAVIEST * _LINES_A_STEP) // _LINES_A_STEP

        work = work_of(lambda: self.result(self.cases[0])) if self.cases else 0
        self._work_of_a_call = max(work, _WORK_OF_A_CALL)
        if work < _HEAVIEST and not (self.cases and "expected" in self.cases[0]):
            work = work_of(self._passes_checks)
            self._work_of_checks += work
        return work < _HEAVIEST

    def result(self, case: Case) -> Any:
        arguments, keywords = deepcopy((case["arguments"], case["keywords"]))
        self.steps.begin(min(self._usual_steps * 20 + 2000, _MOST_STEPS))
        try:
            result = self.namespace[self._exercise](*arguments, **keywords)
            if case.get("must_keep") and not is_same(arguments, case["arguments"]):
                return FAILED
            return result
        except (Exception, SystemExit):
            return FAILED
        finally:
            self.work_left -= max(self.steps.taken, self._work_of_a_call)

    def lead_with_a_failure(self) -> Case | None:
        """Put first a case whose expected result is known and is not met, if there is one."""
        for case in self.cases:
            if "expected" in case and not is_right(self.result(case), case):
                self.cases = [case, *(other for other in self.cases if other is not case)]
                return case
        return None

    def mended(self, result: Any) -> int | None:
        """How many cases are right, if the checks pass. Some cases go beyond the checks."""
        right = 0
        for position, case in enumerate(self.cases):
            if is_right(self.result(case) if position else result, case):
                right += 1
            elif not case.get("is_extra"):
                return None
        self.steps.begin(max(self._usual_steps * 100, 10_000))
        passes = self._passes_checks()
        self.work_left -= self._work_of_checks + self.steps.taken
        return right if passes else None


def as_compared(result: Any, case: Case) -> Any:
    try:
        return case["up_to"](result) if case.get("up_to") and result is not FAILED else result
    except Exception:
        return FAILED


def is_right(result: Any, case: Case) -> bool:
    if result is FAILED or "expected" not in case:
        return result is not FAILED
    return is_same(
        as_compared(result, case), case["expected"], Tolerance(case["rtol"], case["atol"])
    )


def is_same(result: Any, other: Any, tolerance: Tolerance | None = None) -> bool:
    with contextlib.suppress(Exception):
        is_a_value = result is not FAILED and other is not FAILED
        return is_a_value and alike(result, other, tolerance or Tolerance(1e-6, 1e-9))
    return False
