"""What is already right, and the smallest input that is not. All of it from public inputs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gradelab.checks.calls import Call
from gradelab.checks.clues import Probe
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.suite import Suite
from gradelab.model.feedback import Clue, Feedback
from gradelab.runner.callers import Caller
from gradelab.runner.messages import CallFunction
from gradelab.runner.objects import split_keywords
from gradelab.values.compare import alike
from gradelab.values.packing import unpack

_LONGEST_EXAMPLE = 260


def right_parts(run: ExerciseRun) -> Iterator[Feedback]:
    public = (call for check in run.failed if not check.check.hidden for call in check.calls)
    wrong = [call for call in public if call.is_comparison and call.difference and not call.up_to]
    if not wrong or not all(_has_parts(call) for call in wrong):
        return
    first = wrong[0]
    right = [i for i in range(len(first.expected)) if _part_is_right(first, i)]
    if isinstance(first.expected, tuple):
        always = [i for i in right if all(_part_is_right(call, i) for call in wrong)]
        if always:
            yield Clue.RIGHT_PARTS.filled(parts=[Clue.PART.filled(index=i) for i in always])
    elif 1 < len(right) < len(first.expected) and 2 * len(right) >= len(first.expected):
        things = "rows" if np.ndim(first.expected[right[0]]) else "entries"
        place = min(set(range(len(first.expected))) - set(right))
        yield Clue.RIGHT_ROWS.filled(
            right=len(right), all=len(first.expected), things=things, first=place
        )


def _has_parts(call: Call) -> bool:
    pair = (call.compared, call.expected)
    is_sequence = all(
        isinstance(v, list | tuple) or (type(v) is np.ndarray and v.ndim) for v in pair
    )
    return bool(is_sequence) and len(pair[0]) == len(pair[1]) <= 1000


def _part_is_right(call: Call, index: int) -> bool:
    is_there = index < len(call.expected)
    return is_there and alike(call.compared[index], call.expected[index], call.tolerance)


def shapes_at_crash(run: ExerciseRun, suite: Suite, caller: Caller) -> Iterator[Feedback]:
    """The check runs again, since the first process may have seen hidden inputs."""
    crashed = next((c.check for c in run.failed if c.error and not c.check.hidden), None)
    if crashed is None:
        return
    again = suite.start(run.exercise, caller, run.key)
    for error in suite.run(again, lambda check: check == crashed).errors:
        if shapes := [Clue.SHAPE.filled(name=name, shape=shape) for name, shape in error.shapes]:
            yield Clue.SHAPES.filled(shapes=shapes)


def as_call(probe: Probe, run: ExerciseRun) -> Call | None:
    """With the tolerance and the freedom of the check that it comes from."""
    calls = (c for check in run.started if check.check.id == probe.check for c in check.calls)
    model = next((call for call in calls if call.is_comparison), None)
    if model is None:
        return None
    request = CallFunction(run.exercise, probe.arguments, probe.keywords)
    expected = model.comparable(unpack(probe.expected))
    return Call(request, True, expected, model.tolerance, model.up_to)


def probe(run: ExerciseRun, probes: Sequence[Probe], caller: Caller) -> Iterator[Feedback]:
    again = ExerciseRun(run.exercise, caller, run.key, run.rules)
    failed = {check.check.id for check in run.failed if check.failure}

    def fails(each: Probe) -> bool | None:
        if (call := as_call(each, run)) is None:
            return None
        return again.replay(run.started[0].check, [call]).failure is not None

    if not failed:
        return
    outcomes: dict[str, list[bool | None]] = {}
    for each in (each for each in probes if each.zeroed or each.is_one_example):
        if each.check in failed:
            outcomes.setdefault(each.zeroed, []).append(fails(each))
    conditions = [
        Clue.WHEN_ZERO.filled(name=name) if name else Clue.FOR_ONE_EXAMPLE.filled()
        for name, found in outcomes.items()
        if all(outcome is False for outcome in found)
    ]
    if conditions and not run.errors:
        yield Clue.RIGHT_WHEN.filled(conditions=conditions[:2])
    for each in (each for each in probes if not each.zeroed and not each.is_one_example):
        call, expected = _typed_call(run.exercise, each), _typed(unpack(each.expected))
        if len(call + expected) <= _LONGEST_EXAMPLE and "<" not in call + expected and fails(each):
            yield Clue.SMALL_INPUT.filled(call=call, expected=expected)
            return


def _typed_call(exercise: str, probe: Probe) -> str:
    arguments, keywords = split_keywords(unpack(probe.arguments), probe.keywords)
    texts = [*map(_typed, arguments), *(f"{k}={_typed(v)}" for k, v in keywords.items())]
    return f"{exercise}({', '.join(texts)})"


def _typed(value: Any) -> str:
    """As it would be typed into a cell."""
    if isinstance(value, np.ndarray):
        return f"np.array({_typed(value.tolist())})"
    if isinstance(value, list):
        return f"[{', '.join(map(_typed, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(_typed, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_typed(k)}: {_typed(v)}" for k, v in value.items()) + "}"
    if isinstance(value, float):
        return repr(float(f"{value:.6g}") + 0.0)
    return repr(value) if isinstance(value, str | int | set | None) else "<not typed>"
