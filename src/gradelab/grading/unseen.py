"""Marks are earned on inputs that the student has not seen.

So where an answer is not wholly right, a check whose results the student could read counts only
if the answer also passes a twin of it: the same check on new inputs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gradelab.checks.calls import Call, Check, CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.verdict import is_constant
from gradelab.grading.key import LiveKey
from gradelab.model.limits import Stopped
from gradelab.runner.invoke import Caller
from gradelab.values.packing import pack, unpack

# A partly right answer may fail one new draw by chance.
_DRAWS = 3


@dataclass(frozen=True)
class _Twin:
    key: LiveKey
    script: list[Call] | None = None
    """Left out, the check itself runs with the key's seed."""


class UnseenInputs:
    def __init__(self, key: LiveKey) -> None:
        self._key = key
        self._twins: dict[str, list[_Twin]] = {}
        self._seen: dict[str, set[str]] = {}

    @cached_property
    def _redrawn(self) -> list[LiveKey]:
        return [LiveKey(self._key.code, variation) for variation in range(1, _DRAWS + 1)]

    def applies_to(self, run: ExerciseRun) -> bool:
        """Not where the student has seen every input: that would leave nothing to earn."""
        seen = self._seen_checks(run.exercise)
        return any(check.check.id not in seen for check in run.checks)

    def prepare(self, run: ExerciseRun) -> None:
        """Make the twins that `earning` will need, outside the student's time."""
        for check in run.checks:
            if check.failure is None and check.check.id in self._seen_checks(run.exercise):
                self._twins_of(check.check)

    def earning(self, run: ExerciseRun, caller: Caller) -> list[CheckRun]:
        """The checks of the run that count, having tried the twins through `caller`."""
        seen = self._seen_checks(run.exercise)
        passed = [check for check in run.checks if check.failure is None]
        earning = [check for check in passed if check.check.id not in seen]
        new_calls = [call for c in run.checks if c.check.id not in seen for call in c.calls]
        without_twin, stopped = [], None
        for check in (check for check in passed if check.check.id in seen):
            twins = self._twins_of(check.check)
            without_twin += [] if twins else [check]
            for twin in twins:
                again = self._run(twin, check.check, caller, stopped)
                new_calls, stopped = new_calls + again.calls, again.stopped
                if all(each.failure is None for each in again.checks):
                    earning.append(check)
                    break
        # A table that falls back on one value is right now and then by chance.
        return earning + without_twin if earning and not is_constant(new_calls) else []

    def _run(
        self, twin: _Twin, check: Check, caller: Caller, stopped: Stopped | None
    ) -> ExerciseRun:
        run = ExerciseRun(check.exercise, caller, twin.key)
        run.stopped = stopped
        if twin.script is None:
            return self._key.code.suite.run(run, check.__eq__)
        run.replay(check, twin.script)
        if run.fault:
            raise run.fault
        return run

    def _seen_checks(self, exercise: str) -> set[str]:
        """The public checks, and hidden ones that ask nothing but what those have answered."""
        if exercise not in self._seen:
            runs = self._key.proof(exercise).checks
            public = [call for run in runs if not run.check.hidden for call in run.calls]
            answered = {call.identity for call in public if call.is_comparison}
            self._seen[exercise] = {
                run.check.id
                for run in runs
                if not run.check.hidden or all(call.identity in answered for call in run.calls)
            }
        return self._seen[exercise]

    def _twins_of(self, check: Check) -> list[_Twin]:
        if check.id not in self._twins:
            runs = self._key.proof(check.exercise).started
            original = next(run for run in runs if run.check == check)
            self._twins[check.id] = [*self._drawn(original)] or [*self._nudged(original)]
        return self._twins[check.id]

    def _drawn(self, original: CheckRun) -> Iterator[_Twin]:
        for key in self._redrawn:
            [run] = key.run_on(original.check.exercise, {}, original.check.__eq__).started
            if run.counts and run.passed and _tells_apart(run.calls, original.calls):
                yield _Twin(key)

    def _nudged(self, original: CheckRun) -> Iterator[_Twin]:
        """For fixed inputs, such as a worked example: one argument at a time is scaled."""
        factor = self._redrawn[0].rng(original.check).uniform(1.1, 1.3)
        longest = max((len(call.packed) for call in original.calls), default=0)
        for position in range(longest) if original.only_compares else ():
            try:
                script = [self._scaled(call, position, factor) for call in original.calls]
            except Exception:  # The reference does not take such an input.
                continue
            if _tells_apart(script, original.calls):
                yield _Twin(self._key, script)

    def _scaled(self, call: Call, position: int, factor: float) -> Call:
        packed = [
            pack(_times(argument, factor) if index == position else argument)
            for index, argument in enumerate(call.arguments)
        ]
        expected = unpack(self._key.reference_result(call.function, packed))
        return replace(call, packed=packed, expected=call.comparable(expected))


def _tells_apart(new: list[Call], seen: list[Call]) -> bool:
    """Whether repeating the results that were seen would fail on the new inputs."""
    return len(new) != len(seen) or any(
        call.identity != old.identity and not (call.is_comparison and call.accepts(old.reply.value))
        for call, old in zip(new, seen, strict=True)
    )


def _times(value: Any, factor: float) -> Any:
    """Integers may be counts, and 0 and ±1 may be labels, so those stay as they are."""
    if isinstance(value, list | tuple):
        return type(value)(_times(item, factor) for item in value)
    is_real = isinstance(value, float) or (type(value) is np.ndarray and value.dtype.kind == "f")
    return value * factor if is_real and not np.isin(value, (-1, 0, 1)).all() else value
