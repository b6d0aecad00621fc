"""One answer to one exercise, as its checks call it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gradelab.checks.answer_key import AnswerKey
from gradelab.checks.calls import Call, Check, CheckRun
from gradelab.errors import GradelabError
from gradelab.model.limits import Stopped
from gradelab.runner.invoke import Caller
from gradelab.runner.messages import UsedForbidden
from gradelab.runner.replies import Raised
from gradelab.values.compare import difference
from gradelab.values.kind import Mismatch, Tolerance
from gradelab.values.kinds.files import GivenPath
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.packing import pack


class CallFailed(BaseException):
    """Ends a check; its last call holds the reason."""


class ExerciseRun:
    def __init__(self, exercise: str, caller: Caller, key: AnswerKey) -> None:
        self.exercise, self.key, self._caller = exercise, key, caller
        self.started: list[CheckRun] = []
        self.stopped: Stopped | None = None
        self.forbidden: UsedForbidden | None = None
        self.fault: GradelabError | None = None
        """A failure of the machine, which pytest would take for a failed check."""
        self.temporary_folder: Path | None = None
        """Where `tmp_path` lies. A file from there that is an argument goes with the call."""

    @property
    def checks(self) -> list[CheckRun]:
        """Those that count."""
        return [check for check in self.started if check.counts]

    @property
    def failed(self) -> list[CheckRun]:
        return [check for check in self.checks if not check.passed]

    @property
    def calls(self) -> list[Call]:
        return [call for check in self.checks for call in check.calls]

    @property
    def errors(self) -> list[Raised]:
        return [call.reply.error for call in self.calls if call.reply.error]

    def begin(self, check: Check) -> CheckRun:
        self.started.append(CheckRun(check))
        return self.started[-1]

    def student(self, function: str, *arguments: Any) -> Any:
        return self._make(Call(function, self._packed(arguments)))

    def reference(self, function: str, *arguments: Any) -> Any:
        return self._reference(function, self._packed(arguments))

    def matches_reference(
        self,
        *arguments: Any,
        rtol: float | None = Tolerance.rtol,
        atol: float = Tolerance.atol,
        up_to: Callable[[Any], Any] | None = None,
    ) -> None:
        packed = self._packed(arguments)
        expected = self._reference(self.exercise, packed)
        expected = up_to(expected) if up_to else expected
        self._make(Call(self.exercise, packed, True, expected, Tolerance(rtol, atol), up_to))

    def replay(self, check: Check, script: Sequence[Call]) -> CheckRun:
        """Run a check from its script, without making its inputs and expected results again."""
        run = self.begin(check)
        try:
            for call in script:
                self._make(call)
        except (CallFailed, Stopped) as failure:
            run.failure = failure.with_traceback(None)
        return run

    def _packed(self, arguments: Sequence[Any]) -> list[Any]:
        return [pack(self._with_content(argument)) for argument in arguments]

    def _with_content(self, argument: Any) -> Any:
        folder = self.temporary_folder
        if folder and isinstance(argument, str | Path) and str(argument).startswith(str(folder)):
            path = Path(argument).resolve()
            if path.parent.is_relative_to(folder):
                return GivenPath.read(path, as_text=isinstance(argument, str))
        return argument

    def _reference(self, function: str, packed: list[Any]) -> Any:
        run = self.started[-1]
        run.references_used += 1
        return self.key.result(run.check, run.references_used - 1, function, packed)

    def _make(self, call: Call) -> Any:
        if self.stopped:
            raise self.stopped  # An exercise has one time budget, not one for each check.
        if self.forbidden or self.fault:
            raise CallFailed
        try:
            reply = self._caller(call.function, call.packed)
        except Stopped as stop:
            self.stopped = stop
            raise
        except GradelabError as fault:
            self.fault = fault
            raise CallFailed from None
        if reply.forbidden:
            self.forbidden = reply.forbidden
            raise CallFailed
        found = None if reply.error else _mismatch(call, reply.value)
        self.started[-1].calls.append(replace(call, reply=reply, difference=found))
        if reply.error or found:
            raise CallFailed
        return reply.value


def _mismatch(call: Call, value: Any) -> Mismatch | None:
    if call.is_comparison:
        return difference(call.comparable(value), call.expected, call.tolerance)
    if isinstance(value, Opaque):
        return Mismatch.WRONG_TYPE
    return Mismatch.NO_RETURN if value is None else None
