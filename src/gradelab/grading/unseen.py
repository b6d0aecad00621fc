"""Marks are earned on inputs that the student has not seen.

So where an answer is not wholly right, a check whose results the student could read counts only
if the answer also passes a twin of it.
"""

from typing import Any

import numpy as np

from gradelab.checks.calls import CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.verdict import all_the_same, is_constant, is_data
from gradelab.grading.key import LiveKey
from gradelab.grading.twins import Twin, twins_of
from gradelab.runner.callers import Caller
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance

# A partly right answer may fail one new draw by chance.
_DRAWS = 3


class UnseenInputs:
    def __init__(self, key: LiveKey) -> None:
        self._key = key
        self._secret_keys = [LiveKey(key.code, variation) for variation in range(1, _DRAWS + 1)]
        self._seen: dict[str, dict[str, CheckRun]] = {}
        self._twins: dict[str, list[Twin]] = {}

    def applies_to(self, run: ExerciseRun) -> bool:
        """Not where the student has seen every input: that would leave nothing to earn."""
        return any(each.check.id not in self._seen_checks(run.exercise) for each in run.checks)

    def prepare(self, run: ExerciseRun) -> None:
        """Make the twins that `earning` will need, outside the student's time."""
        for id_, original in self._seen_checks(run.exercise).items():
            is_passed = any(each.check.id == id_ and each.share for each in run.checks)
            if is_passed and id_ not in self._twins:
                self._twins[id_] = twins_of(original, self._secret_keys)

    def earning(self, run: ExerciseRun, caller: Caller) -> list[CheckRun]:
        """The checks of the run that count, having tried the twins through `caller`."""
        seen = self._seen_checks(run.exercise)
        unseen = [each for each in run.checks if each.check.id not in seen]
        proven = [each for each in unseen if each.share]
        likely: list[CheckRun] = []
        without_twin: list[CheckRun] = []
        again = ExerciseRun(run.exercise, caller, self._key, run.rules)
        for each in (each for each in run.checks if each.check.id in seen and each.share):
            twins = self._twins[each.check.id]
            passed = next((twin for twin in twins if self._passes(again, each, twin)), None)
            if passed:
                (proven if passed.is_telling else likely).append(each)
            elif not twins:
                without_twin.append(each)
        new_calls = [*(call for each in unseen for call in each.calls), *again.calls]
        results = [call.reply.value for each in seen.values() for call in each.calls]
        fresh = [call for call in new_calls if not _is_among(call.reply.value, results)]
        fresh = [call for call in fresh if is_data(call.reply.value)]
        # A table that falls back on one value is right now and then by chance.
        if is_constant(new_calls):
            return []
        if is_constant(fresh) and all(_can_be_guessed(call.reply.value) for call in fresh):
            proven = [each for each in proven if each.check.id in seen]
        computes = not all_the_same([call.reply.value for call in fresh if not call.reply.error])
        if proven or (likely and computes):
            return proven + likely + without_twin
        return []

    def _passes(self, run: ExerciseRun, seen: CheckRun, twin: Twin) -> bool:
        check, run.key = seen.check, twin.key
        if twin.script is None:
            self._key.code.suite.run(run, check.__eq__)
        else:
            run.replay(check, twin.script)
        if run.fault:
            raise run.fault
        return run.started[-1].share >= seen.share / 2  # A measured figure varies with the draw.

    def _seen_checks(self, exercise: str) -> dict[str, CheckRun]:
        """The public checks, and hidden ones that ask nothing but what those have answered."""
        if exercise not in self._seen:
            runs = self._key.proof(exercise).checks
            public = [call for run in runs if not run.check.hidden for call in run.calls]
            answered = {call.identity for call in public if call.is_comparison}
            self._seen[exercise] = {
                run.check.id: run
                for run in runs
                if not run.check.hidden or all(call.identity in answered for call in run.calls)
            }
        return self._seen[exercise]


def _can_be_guessed(value: Any) -> bool:
    """As a single value can, or an array of zeros."""
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return all_the_same(list(value))
    return not isinstance(value, dict | set) or not value


def _is_among(value: object, results: list[object]) -> bool:
    return any(alike(value, result, Tolerance()) for result in results)
