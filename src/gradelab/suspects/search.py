"""Try single edits of the student's cell. The line of one that mends the answer is the suspect."""

import ast
import contextlib
import inspect
import io
import warnings
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradelab.notebooks.code import Program
from gradelab.suspects.candidates import Candidates
from gradelab.suspects.digests import digest
from gradelab.suspects.edits import Edit
from gradelab.suspects.flow import Flow
from gradelab.suspects.harmless import CANDIDATE_FILE, keep_candidates_harmless
from gradelab.suspects.steps import Steps, count_steps, lines_run
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance

# The whole search has this much work, counted in steps of the student's code.
_WORK, _HEAVIEST = 170_000, 8000
_WORK_OF_A_CANDIDATE, _WORK_OF_ALL_CHECKS = 40, 600
_MOST_STEPS, _LINES_A_STEP = 200_000, 40
_FAILED = object()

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


class Search:
    def __init__(self, namespace: dict[str, Any], exercise: str, brief: Brief) -> None:
        self._exercise, self._brief = exercise, brief
        self._cases, self._passes_checks = brief.cases, brief.passes_checks
        self._namespace = getattr(namespace[exercise], "__globals__", namespace)
        program = Program([brief.source])
        needed = (program.bindings[each] for each in program.reach(exercise))
        own = [node for node in needed if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        self._names = [node.name for node in own]
        self._tree = ast.Module(deepcopy(list(own)), [])
        self._steps, self._work_left = Steps(), _WORK
        self._usual_steps = _MOST_STEPS
        self._work_of_a_call, self._work_of_checks = 0, _WORK_OF_ALL_CHECKS
        self._improving: dict[int, None] = {}
        """The lines where an edit puts one more part of the result right."""

    def run(self) -> dict[str, Any]:
        flow, crash = Flow(set(self._brief.right_values)), self._brief.crash
        keep_candidates_harmless()
        with self._quietly(flow):
            count_steps(self._tree)
            watched = deepcopy(self._tree)
            flow.watch(watched)
            self._define(watched.body)
            self._steps.allowed = _MOST_STEPS
            first = self._result(self._cases[0]) if self._cases else self._passes_checks()
            self._usual_steps = min(self._steps.taken, _MOST_STEPS)
            self._define(self._tree.body)
            self._weigh()
            repairs, known = self._search(first, flow)
        return {
            "repairs": repairs,
            "known": known,
            "improving": flow.without_plain_returns(self._improving),
            "doubted": flow.doubted_lines(),
            "guesses": flow.lines_feeding(crash) if crash else flow.likeliest_lines(),
        }

    def _weigh(self) -> None:
        """Most of the work may lie in libraries and other cells, whose steps are not counted."""

        def work_of(call: Callable[[], object]) -> int:
            work = lines_run(call, _HEAVIEST * _LINES_A_STEP) // _LINES_A_STEP
            if work >= _HEAVIEST:
                self._work_left = 0  # The few candidates that there is time for would find little.
            return work

        if self._cases:
            self._work_of_a_call = work_of(lambda: self._result(self._cases[0]))
        if self._work_left > 0 and not (self._cases and "expected" in self._cases[0]):
            self._work_of_checks += work_of(self._passes_checks)

    def _search(self, first: Any, flow: Flow) -> tuple[list[list[int]], list[list[int]]]:
        """The lines that mend, with how many cases; those that lead to a known mistake."""
        repairs: dict[int, int] = {}
        known: dict[int, int] = {}
        right_at_first = self._right_parts(first)
        for tier, edits in enumerate(self._tiers(flow)):
            for definition, edit in edits:
                if self._work_left <= 0:
                    break
                if repairs.get(edit.line) == len(self._cases):
                    continue
                with edit.made():
                    if not self._define([definition]):
                        continue
                result = self._result(self._cases[0]) if self._cases else None
                if result is _FAILED or (self._cases and self._is_same(result, first)):
                    continue
                if (mended := self._mended(result)) is not None:
                    repairs[edit.line] = max(mended, repairs.get(edit.line, 0))
                elif not tier and (mistake := self._known(result)) is not None:
                    known.setdefault(edit.line, mistake)
                elif self._right_parts(result) > right_at_first:
                    self._improving[edit.line] = None
            self._define(self._tree.body)
            if len(self._cases) in repairs.values():
                break
        return [*map(list, repairs.items())], [*map(list, known.items())]

    def _tiers(self, flow: Flow) -> Iterator[Iterator[tuple[ast.stmt, Edit]]]:
        at_hand = dict.fromkeys([*self._brief.exercises, *self._names])
        functions = [each for each in at_hand if inspect.isfunction(self._namespace.get(each))]
        modules = [each for each, value in self._namespace.items() if inspect.ismodule(value)]
        each = [(node, Candidates(node, functions, modules)) for node in self._tree.body]
        # Right numbers in the wrong shape are cleared too, and they cause most crashes.
        cleared = set() if self._brief.crash else flow.cleared_lines()

        def of_kind(kind: Callable[[Candidates], Iterator[Edit]], lines: list[int] | None) -> Any:
            for line in [None] if lines is None else lines:
                for definition, candidates in each:
                    for edit in kind(candidates):
                        if edit.line == line or (line is None and edit.line not in cleared):
                            yield definition, edit
                    self._define([definition])

        yield of_kind(Candidates.slips, None)
        yield of_kind(Candidates.reshapings, None)
        yield of_kind(Candidates.slips, sorted(cleared))
        yield of_kind(Candidates.missing_steps, None)
        yield of_kind(Candidates.omissions, None)

    def _mended(self, result: Any) -> int | None:
        """How many cases are right, if the checks pass. Some cases go beyond the checks."""
        right = 0
        for position, case in enumerate(self._cases):
            if self._is_right(self._result(case) if position else result, case):
                right += 1
            elif not case.get("is_extra"):
                return None
        self._work_left -= self._work_of_checks
        self._steps.taken, self._steps.allowed = 0, max(self._usual_steps * 100, 10_000)
        passes = self._passes_checks()
        self._work_left -= self._steps.taken
        return right if passes else None

    def _right_parts(self, result: Any) -> set[int]:
        """Of a tuple. A part as plain as 0 could be right by chance."""
        expected = self._cases[0].get("expected") if self._cases else None
        if not isinstance(result, tuple) or not isinstance(expected, tuple):
            return set()
        pairs = enumerate(zip(result, expected, strict=False))
        return {i for i, (own, due) in pairs if self._is_same(own, due) and digest(due)}

    def _known(self, result: Any) -> int | None:
        for number, results in enumerate(self._brief.mistakes):
            if results and results[0] is not None and self._is_same(result, results[0]):
                pairs = list(zip(self._cases, results, strict=False))[1:]
                if all(r is None or self._is_same(self._result(case), r) for case, r in pairs):
                    return number
        return None

    def _is_right(self, result: Any, case: Case) -> bool:
        if result is _FAILED or "expected" not in case:
            return result is not _FAILED
        try:
            compared = case["up_to"](result) if case["up_to"] else result
            return alike(compared, case["expected"], Tolerance(case["rtol"], case["atol"]))
        except Exception:
            return False

    def _is_same(self, result: Any, other: Any) -> bool:
        with contextlib.suppress(Exception):
            return other is not _FAILED and alike(result, other, Tolerance(1e-6, 1e-9))
        return False

    def _result(self, case: Case) -> Any:
        arguments, keywords = deepcopy((case["arguments"], case["keywords"]))
        self._steps.taken, self._steps.allowed = 0, min(self._usual_steps * 20 + 2000, _MOST_STEPS)
        try:
            result = self._namespace[self._exercise](*arguments, **keywords)
            if case.get("must_keep") and not self._is_same(arguments, case["arguments"]):
                return _FAILED
            return result
        except (Exception, SystemExit):
            return _FAILED
        finally:
            self._work_left -= max(self._steps.taken, self._work_of_a_call)

    def _define(self, definitions: list[ast.stmt]) -> bool:
        self._work_left -= _WORK_OF_A_CANDIDATE
        try:
            exec(compile(ast.Module(definitions, []), CANDIDATE_FILE, "exec"), self._namespace)
        except Exception:
            return False
        return True

    @contextlib.contextmanager
    def _quietly(self, flow: Flow) -> Iterator[None]:
        """The student's own definitions come back afterwards."""
        tools = {"__step__": self._steps, "__flow__": flow, "__np__": np}
        own = {each: self._namespace[each] for each in self._names if each in self._namespace}
        self._namespace.update(tools)
        try:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
            ):
                yield
        finally:
            self._namespace.update(own)
            for each in tools:
                self._namespace.pop(each, None)
