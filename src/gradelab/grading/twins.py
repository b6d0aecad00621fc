"""Twins of a check: the same check on inputs that no student has seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gradelab.checks.calls import Call, CheckRun
from gradelab.checks.in_place import arguments_after
from gradelab.grading.key import LiveKey
from gradelab.runner.guard import GraderLink
from gradelab.runner.replies import Reply
from gradelab.values.compare import alike
from gradelab.values.packing import pack

_Change = Callable[[list[Any]], list[Any]]


@dataclass(frozen=True)
class Twin:
    key: LiveKey
    script: list[Call] | None
    """None where the check itself runs, with the key's seed."""
    is_telling: bool
    """Whether repeating the results that were seen would fail it."""


def twins_of(original: CheckRun, secret_keys: Sequence[LiveKey]) -> list[Twin]:
    """`original` is the check's run on the reference. The telling twins, if there are any."""
    twins = [*_drawn(original, secret_keys)] or [*_altered(original, secret_keys[0])]
    return [twin for twin in twins if twin.is_telling] or twins


def _drawn(original: CheckRun, keys: Sequence[LiveKey]) -> Iterator[Twin]:
    for key in keys:
        [run] = key.run_on(original.check.exercise, {}, original.check.__eq__).started
        if run.counts and run.passed and _are_new(run.calls, original.calls):
            yield Twin(key, None, _tell_apart(run.calls, original.calls))


def _altered(original: CheckRun, key: LiveKey) -> Iterator[Twin]:
    """For fixed inputs, such as a worked example's: one argument is scaled, or the rows doubled."""
    if not original.only_compares:
        return
    factor = key.rng(original.check).uniform(1.1, 1.3)
    positions = range(max((len(call.packed) for call in original.calls), default=0))
    changes: list[_Change] = [partial(_scaled, position, factor) for position in positions]
    for change in (*changes, _doubled):
        try:
            script = [_with(change, call, key) for call in original.calls]
        except Exception:  # The reference does not take such an input.
            continue
        if _are_new(script, original.calls):
            yield Twin(key, script, _tell_apart(script, original.calls))


def _with(change: _Change, call: Call, key: LiveKey) -> Call:
    request = replace(call.request, arguments=list(map(pack, change(call.arguments))))
    link = GraderLink(_no_objects)
    reply = Reply.of(key.reference_answer(call.function, request, link), request, link.packer)
    if reply.error:
        raise ValueError(reply.error.message)
    expected = arguments_after(request, reply) if call.compares_arguments else reply.value
    return replace(call, request=request, expected=call.comparable(expected))


def _no_objects(*_: object) -> None:
    raise LookupError("a script holds no objects")


def _are_new(calls: list[Call], seen: list[Call]) -> bool:
    return [call.identity for call in calls] != [call.identity for call in seen]


def _tell_apart(calls: list[Call], seen: list[Call]) -> bool:
    return any(
        not (call.is_comparison and alike(old.compared, call.expected, call.tolerance))
        for call, old in zip(calls, seen, strict=False)
        if call.identity != old.identity
    )


def _scaled(position: int, factor: float, arguments: list[Any]) -> list[Any]:
    return [_times(a, factor) if i == position else a for i, a in enumerate(arguments)]


def _times(value: Any, factor: float) -> Any:
    """Integers may be counts, and 0 and ±1 may be labels, so those stay as they are."""
    if isinstance(value, list | tuple):
        return type(value)(_times(item, factor) for item in value)
    is_real = isinstance(value, float) or (type(value) is np.ndarray and value.dtype.kind == "f")
    return value * factor if is_real and not np.isin(value, (-1, 0, 1)).all() else value


def _doubled(arguments: list[Any]) -> list[Any]:
    """The first argument that has rows, and those with as many, which are likely its labels."""
    lengths = [len(a) if type(a) in (list, str, np.ndarray) else None for a in arguments]
    rows = next((length for length in lengths if length is not None), -1)
    return [
        (np.concatenate([a, a]) if isinstance(a, np.ndarray) else a * 2) if length == rows else a
        for a, length in zip(arguments, lengths, strict=True)
    ]
