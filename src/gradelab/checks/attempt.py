"""One answer to one exercise, as its checks call it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from gradelab.checks.compare import Tolerance, difference
from gradelab.runner.invoke import Reply
from gradelab.runner.limits import Stopped
from gradelab.runner.wire import pack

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


@dataclass
class Call:
    arguments: tuple[Any, ...]
    reply: Reply
    # Loose, as this default only serves to recognise a known mistake.
    tolerance: Tolerance = field(default_factory=lambda: Tolerance(1e-4, 1e-6))
    up_to: Callable[[Any], Any] | None = None
    expected: Any = None
    difference: str | None = None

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
        call = self._call(function, arguments, [pack(argument) for argument in arguments])
        if call.reply.value is None:
            call.difference = "no_return"
            raise CallFailed
        return call.reply.value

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
        call = self._call(self.exercise, arguments, packed)
        call.tolerance, call.up_to = Tolerance(rtol, atol), up_to
        call.expected = up_to(expected) if up_to else expected
        call.difference = difference(
            call.comparable(call.reply.value), call.expected, call.tolerance
        )
        if call.difference:
            raise CallFailed

    def _reference(self, function: str, packed: list[Any]) -> Any:
        trial = self.trials[-1]
        trial.references_used += 1
        return self.key.result(trial.check, trial.references_used - 1, function, packed)

    def _call(self, function: str, arguments: tuple[Any, ...], packed: list[Any]) -> Call:
        if self.stopped:
            raise self.stopped  # An exercise has one time budget, not one for each check.
        call = Call(arguments, Reply())
        try:
            call.reply = self._subject(function, packed)
        except Stopped as stop:
            self.stopped = stop
            raise
        self.trials[-1].calls.append(call)
        if call.reply.error:
            raise CallFailed
        return call
