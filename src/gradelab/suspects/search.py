"""Try single edits of the student's cell. The line of one that mends the answer is the suspect."""

import ast
import contextlib
import inspect
import io
import warnings
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from gradelab.notebooks.code import Program
from gradelab.suspects.candidates import Candidates
from gradelab.suspects.edits import Edit
from gradelab.suspects.flow import Flow
from gradelab.suspects.steps import Steps, count_steps
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance

# The whole search has this much work, counted in steps of the student's code.
_WORK = 170_000
_WORK_OF_A_CANDIDATE, _WORK_OF_ALL_CHECKS = 40, 600
_MOST_STEPS = 200_000
_FAILED = object()

Case = dict[str, Any]
"""A call's `arguments` and `keywords`. To compare, also `expected`, `rtol`, `atol`, `up_to`."""


def search(
    namespace: dict[str, Any],
    exercise: str,
    source: str,
    cases: list[Case],
    passes_checks: Callable[[], bool],
    right: list[str],
    mistakes: list[list[Any]],
) -> dict[str, Any]:
    return Search(namespace, exercise, source, cases, passes_checks).run(right, mistakes)


class Search:
    def __init__(
        self,
        namespace: dict[str, Any],
        exercise: str,
        source: str,
        cases: list[Case],
        passes_checks: Callable[[], bool],
    ) -> None:
        """The first case is one that fails. `passes_checks` judges what is defined just then."""
        self._exercise, self._cases, self._passes_checks = exercise, cases, passes_checks
        self._namespace = getattr(namespace[exercise], "__globals__", namespace)
        program = Program([source])
        needed = (program.bindings[each] for each in program.reach(exercise))
        own = [node for node in needed if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        self._names = [node.name for node in own]
        self._tree = ast.Module(deepcopy(list(own)), [])
        self._steps, self._work_left = Steps(), _WORK
        self._usual_steps = _MOST_STEPS

    def run(self, right: list[str], mistakes: list[list[Any]]) -> dict[str, Any]:
        """`mistakes` are what each known one returns in the cases, as far as that is known."""
        flow = Flow(set(right))
        with self._quietly(flow):
            count_steps(self._tree)
            watched = deepcopy(self._tree)
            flow.watch(watched)
            self._define(watched.body)
            self._steps.allowed = _MOST_STEPS
            first = self._result(self._cases[0]) if self._cases else self._passes_checks()
            self._usual_steps = min(self._steps.taken, _MOST_STEPS)
            self._define(self._tree.body)
            repairs, known = self._search(first, flow, mistakes)
        return {"repairs": repairs, "known": known, "doubted": flow.doubted_lines()}

    def _search(
        self, first: Any, flow: Flow, mistakes: list[list[Any]]
    ) -> tuple[list[list[int]], list[list[int]]]:
        """The lines that mend, with how many cases; those that lead to a known mistake."""
        repairs: dict[int, int] = {}
        known: dict[int, int] = {}
        for tier, edits in enumerate(self._tiers(flow)):
            for definition, edit in edits:
                if self._work_left <= 0 or repairs.get(edit.line) == len(self._cases):
                    continue
                with edit.made():
                    if not self._define([definition]):
                        continue
                result = self._result(self._cases[0]) if self._cases else None
                if result is _FAILED or (self._cases and self._is_same(result, first)):
                    continue
                if (mended := self._mended(result)) is not None:
                    repairs[edit.line] = max(mended, repairs.get(edit.line, 0))
                elif not tier and (mistake := self._known(result, mistakes)) is not None:
                    known.setdefault(edit.line, mistake)
            self._define(self._tree.body)
            if len(self._cases) in repairs.values():
                break
        return [*map(list, repairs.items())], [*map(list, known.items())]

    def _tiers(self, flow: Flow) -> Iterator[Iterator[tuple[ast.stmt, Edit]]]:
        functions = [
            each
            for each, value in self._namespace.items()
            if inspect.isfunction(value) and value.__globals__ is self._namespace
        ]
        modules = [each for each, value in self._namespace.items() if inspect.ismodule(value)]
        each = [(node, Candidates(node, functions, modules)) for node in self._tree.body]
        cleared = flow.cleared_lines()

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
        yield of_kind(Candidates.omissions, None)

    def _mended(self, result: Any) -> int | None:
        """How many cases are right, if the checks pass. Some cases go beyond the checks."""
        right = 0
        for position, case in enumerate(self._cases):
            if self._is_right(self._result(case) if position else result, case):
                right += 1
            elif not case.get("is_extra"):
                return None
        self._work_left -= _WORK_OF_ALL_CHECKS
        self._steps.taken, self._steps.allowed = 0, max(self._usual_steps * 100, 10_000)
        passes = self._passes_checks()
        self._work_left -= self._steps.taken
        return right if passes else None

    def _known(self, result: Any, mistakes: list[list[Any]]) -> int | None:
        for number, results in enumerate(mistakes):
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
            self._work_left -= self._steps.taken

    def _define(self, definitions: list[ast.stmt]) -> bool:
        self._work_left -= _WORK_OF_A_CANDIDATE
        try:
            exec(compile(ast.Module(definitions, []), "<candidate>", "exec"), self._namespace)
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
