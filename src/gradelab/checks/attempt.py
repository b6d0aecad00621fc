"""One answer to one exercise, as its checks call it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from gradelab.checks.compare import Tolerance, difference
from gradelab.model.limits import Stopped
from gradelab.runner.invoke import Reply
from gradelab.runner.wire import pack, unpack

Subject = Callable[[str, list[Any]], Reply]
"""Calls the examined function of a name with packed arguments, wherever it lives."""


@dataclass(frozen=True)
class Check:
    id: str
    exercise: str
    description: str
    weight: float
    hidden: bool
    forbidden: tuple[str, ...]


@dataclass(frozen=True)
class Call:
    """What a check asks of the student's function and, once it is made, what came back."""

    function: str
    packed: list[Any]
    is_comparison: bool = False
    expected: Any = None
    # Loose, as this default only serves to recognise a known mistake.
    tolerance: Tolerance = field(default_factory=lambda: Tolerance(1e-4, 1e-6))
    up_to: Callable[[Any], Any] | None = None
    reply: Reply = field(default_factory=Reply)
    difference: str | None = None

    @property
    def arguments(self) -> list[Any]:
        return [unpack(argument) for argument in self.packed]

    def comparable(self, value: Any) -> Any:
        """`value` less what the check leaves free. One of the wrong form stays as it is."""
        try:
            return self.up_to(value) if self.up_to else value
        except Exception:
            return value


@dataclass
class Trial:
    """One run of one check."""

    check: Check
    calls: list[Call] = field(default_factory=list)
    references_used: int = 0
    failure: BaseException | None = None

    @property
    def changed_arguments(self) -> bool:
        return any(call.reply.changed for call in self.calls)

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.changed_arguments


@dataclass(frozen=True)
class KnownMistake:
    name: str
    hint: str
    failures: dict[str, list[Reply]]
    """For each check that catches it, what it returned there."""


class Key(Protocol):
    """The instructor's side of a check: live in grading, recorded at home."""

    scripts: dict[str, list[Call]]
    """The calls of each check that has been seen to do nothing but compare with the reference."""

    def rng(self, check: Check) -> Any: ...

    def result(self, check: Check, number: int, function: str, arguments: list[Any]) -> Any: ...

    def mistakes(self, exercise: str) -> list[KnownMistake]: ...


class CallFailed(BaseException):
    """Ends a check; the trial's last call holds the reason."""


class Attempt:
    def __init__(self, exercise: str, subject: Subject, key: Key) -> None:
        self.exercise, self.key = exercise, key
        self.trials: list[Trial] = []
        self.stopped: Stopped | None = None
        self._subject = subject

    def begin(self, check: Check) -> None:
        self.trials.append(Trial(check))

    def student(self, function: str, *arguments: Any) -> Any:
        return self._make(Call(function, [pack(argument) for argument in arguments]))

    def reference(self, function: str, *arguments: Any) -> Any:
        return self._reference(function, [pack(argument) for argument in arguments])

    def matches_reference(
        self,
        *arguments: Any,
        rtol: float = Tolerance.rtol,
        atol: float = Tolerance.atol,
        up_to: Callable[[Any], Any] | None = None,
    ) -> None:
        packed = [pack(argument) for argument in arguments]
        expected = self._reference(self.exercise, packed)
        expected = up_to(expected) if up_to else expected
        self._make(Call(self.exercise, packed, True, expected, Tolerance(rtol, atol), up_to))

    def replay(self, check: Check) -> None:
        """Run a check from its script, without making its inputs and expected results again."""
        self.begin(check)
        try:
            for call in self.key.scripts[check.id]:
                self._make(call)
        except (CallFailed, Stopped) as failure:
            self.trials[-1].failure = failure.with_traceback(None)

    def _reference(self, function: str, packed: list[Any]) -> Any:
        trial = self.trials[-1]
        trial.references_used += 1
        return self.key.result(trial.check, trial.references_used - 1, function, packed)

    def _make(self, call: Call) -> Any:
        if self.stopped:
            raise self.stopped  # An exercise has one time budget, not one for each check.
        try:
            reply = self._subject(call.function, call.packed)
        except Stopped as stop:
            self.stopped = stop
            raise
        if reply.error:
            found = None
        elif call.is_comparison:
            found = difference(call.comparable(reply.value), call.expected, call.tolerance)
        else:
            found = "no_return" if reply.value is None else None
        self.trials[-1].calls.append(replace(call, reply=reply, difference=found))
        if reply.error or found:
            raise CallFailed
        return reply.value
