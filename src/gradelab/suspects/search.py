"""Try edits of the student's cell. The line of one that mends the answer is the suspect."""

import ast
import contextlib
import inspect
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from types import CodeType
from typing import Any

from gradelab.notebooks.code import Program
from gradelab.suspects.candidates import Candidates
from gradelab.suspects.digests import is_small
from gradelab.suspects.edits import Edit
from gradelab.suspects.flow import Flow
from gradelab.suspects.progress import Progress, progress
from gradelab.suspects.steps import count_steps
from gradelab.suspects.trials import FAILED, Brief, Trials, is_same
from gradelab.values.numeric import holds_arrays

__all__ = ["Brief", "Search"]

_WORK_OF_ONE_EDIT, _WORK_OF_RANKING = 300_000, 40_000
_WORK_OF_SECOND_EDITS = (60_000, 30_000, 15_000, 10_000, 10_000, 10_000)
"""For each of the most promising first edits."""
_SHORT_LIST = 60
_TIERS = (
    (Candidates.slips, False),
    (Candidates.reshapings, False),
    (Candidates.slips, True),
    (Candidates.missing_ends, False),
    (Candidates.missing_ends, True),
    (Candidates.missing_steps, False),
    (Candidates.repeated_slips, False),
    (Candidates.missing_functions, False),
    (Candidates.missing_terms, False),
    (Candidates.missing_conditions, False),
    (Candidates.repeated_omissions, False),
)
"""The likeliest first: a kind of edit, and whether it is for the lines that led to right values."""


@dataclass(frozen=True)
class _Tried:
    definition: ast.stmt
    edit: Edit
    code: CodeType
    result: Any


class Search:
    def __init__(self, namespace: dict[str, Any], exercise: str, brief: Brief) -> None:
        self._brief, self._cases = brief, brief.cases
        namespace = getattr(namespace[exercise], "__globals__", namespace)
        self._trials = Trials(namespace, exercise, brief)
        program = Program([brief.source])
        needed = (program.bindings[each] for each in program.reach(exercise))
        own = [node for node in needed if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        self._names = [node.name for node in own]
        self._tree = ast.Module(deepcopy(list(own)), [])
        self._flow = Flow(set(brief.right_values))
        self._repairs: dict[int, int] = {}
        """The lines where an edit passes the checks, with how many cases it puts right."""
        self._known: dict[int, int] = {}
        """Those where one leads to a known mistake, with its number."""
        self._pair: list[int] = []
        """Two that pass the checks when both are edited."""

    def run(self) -> dict[str, Any]:
        flow, trials, crash = self._flow, self._trials, self._brief.crash
        with trials.quietly(self._names, __flow__=flow):
            count_steps(self._tree)
            watched = deepcopy(self._tree)
            flow.watch(watched)
            trials.define(watched.body)
            first = trials.first_result()
            trials.define(self._tree.body)
            if trials.weigh():
                tried = self._try_one_edit(first)
                if not self._repairs and trials.lead_with_a_failure():
                    self._try_two_edits(tried)
        return {
            "repairs": [*map(list, self._repairs.items())],
            "known": [*map(list, self._known.items())],
            "pair": self._pair,
            "doubted": flow.doubted_lines(),
            "feeding": flow.lines_feeding(crash),
        }

    def _try_one_edit(self, first: Any) -> list[_Tried]:
        """Returns those that changed the result without mending it."""
        self._trials.work_left = _WORK_OF_ONE_EDIT
        others: list[_Tried] = []
        for tier, edits in enumerate(self._tiers()):
            for tried in self._results(edits, first):
                line = tried.edit.line
                if (mended := self._trials.mended(tried.result)) is not None:
                    self._repairs[line] = max(mended, self._repairs.get(line, 0))
                elif not tier and (mistake := self._mistake_with(tried.result)) is not None:
                    self._known.setdefault(line, mistake)
                    others.insert(0, tried)
                else:
                    others.append(tried)
            if len(self._cases) in self._repairs.values():
                break
        return others

    def _try_two_edits(self, tried: list[_Tried]) -> None:
        for first, work in zip(self._most_promising(tried), _WORK_OF_SECOND_EDITS, strict=False):
            self._trials.work_left = work
            with first.edit.made():
                self._trials.define(self._tree.body)
                lead = self._trials.lead_with_a_failure()
                usual = self._trials.result(lead) if lead else FAILED
                for edits in self._tiers():
                    for second in self._results(edits, usual):
                        if self._trials.mended(second.result) == len(self._cases):
                            self._pair = [first.edit.line, second.edit.line]
                            return

    def _most_promising(self, tried: list[_Tried]) -> list[_Tried]:
        self._trials.work_left = _WORK_OF_RANKING
        ranked = self._ranked(tried, in_all_cases=False)
        self._trials.work_left = _WORK_OF_RANKING
        ranked = self._ranked(ranked[:_SHORT_LIST], in_all_cases=True)
        unlike: list[_Tried] = []
        for each in ranked:
            if is_small(each.result) and not any(is_same(each.result, o.result) for o in unlike):
                unlike.append(each)
            if len(unlike) == len(_WORK_OF_SECOND_EDITS):
                break
        return unlike

    def _ranked(self, tried: list[_Tried], *, in_all_cases: bool) -> list[_Tried]:
        def measured() -> Progress:
            return progress(self._trials, self._flow.right, in_all_cases=in_all_cases)

        trials = self._trials
        original = trials.define(self._tree.body)
        assert original
        before, gains = measured(), {}
        for position, each in enumerate(tried):
            if trials.work_left <= 0:
                break
            exec(each.code, trials.namespace)
            with contextlib.suppress(Exception):  # An edit's result may be anything.
                gains[position] = measured().gain_over(before)
            exec(original, trials.namespace)
        order = sorted(gains, key=lambda position: -gains[position])
        return [tried[position] for position in order]

    def _results(self, edits: Iterator[tuple[ast.stmt, Edit]], usual: Any) -> Iterator[_Tried]:
        """Of the edits that make a difference. Each stays defined until the next is asked for."""
        for definition, edit in edits:
            if self._trials.work_left <= 0:
                break
            if self._repairs.get(edit.line) == len(self._cases):
                continue
            with edit.made():
                code = self._trials.define([definition])
            if code:
                result = self._trials.result(self._trials.cases[0]) if self._cases else None
                if result is not FAILED and not (self._cases and is_same(result, usual)):
                    yield _Tried(definition, edit, code, result)
        self._trials.define(self._tree.body)

    def _tiers(self) -> Iterator[Iterator[tuple[ast.stmt, Edit]]]:
        namespace = self._trials.namespace
        at_hand = dict.fromkeys([*self._brief.exercises, *self._names])
        functions = [each for each in at_hand if inspect.isfunction(namespace.get(each))]
        modules = [each for each, value in namespace.items() if inspect.ismodule(value)]
        on_arrays = not self._cases or any(map(holds_arrays, self._cases[0]["arguments"]))
        each = [
            (n, Candidates(n, functions, modules, on_arrays=on_arrays)) for n in self._tree.body
        ]
        # Right numbers in the wrong shape are cleared too, and they cause most crashes.
        cleared = set() if self._brief.crash else self._flow.cleared_lines()

        def of_kind(kind: Callable[[Candidates], Iterator[Edit]], *, is_cleared: bool) -> Any:
            for definition, candidates in each:
                for edit in kind(candidates):
                    if (edit.line in cleared) == is_cleared:
                        yield definition, edit
                self._trials.define([definition])

        return (of_kind(kind, is_cleared=is_cleared) for kind, is_cleared in _TIERS)

    def _mistake_with(self, result: Any) -> int | None:
        for number, results in enumerate(self._brief.mistakes):
            if results and results[0] is not None and is_same(result, results[0]):
                pairs = list(zip(self._cases, results, strict=False))[1:]
                if all(r is None or is_same(self._trials.result(case), r) for case, r in pairs):
                    return number
        return None
