"""One answer to one exercise, as its checks call it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from gradelab.checks.answer_key import AnswerKey
from gradelab.checks.calls import Call, CallFailed, Check, CheckRun, Measurement
from gradelab.checks.in_place import OwnArguments, arguments_after
from gradelab.checks.rules import Rules
from gradelab.errors import GradelabError
from gradelab.model.limits import Stopped
from gradelab.runner.callers import Caller
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import CallFunction, ReadVariable, Request, UsedForbidden
from gradelab.runner.objects import Action, Remote, builtin_error
from gradelab.runner.replies import Cause, Raised, Reply
from gradelab.values.compare import difference
from gradelab.values.kind import Mismatch, Tolerance
from gradelab.values.kinds.files import GivenPath
from gradelab.values.kinds.opaque import Opaque

Keywords = dict[str, Any]
_Send = Callable[[Request], Reply]


class ExerciseRun:
    def __init__(self, exercise: str, caller: Caller, key: AnswerKey, rules: Rules) -> None:
        self.exercise, self.key, self.rules, self._caller = exercise, key, rules, caller
        self.started: list[CheckRun] = []
        self.current: CheckRun | None = None
        self.stopped: Stopped | None = None
        self.forbidden: UsedForbidden | None = None
        self.fault: GradelabError | None = None
        """A failure of the machine, which pytest would take for a failed check."""
        self.temporary_folder: Path | None = None
        """Where `tmp_path` lies. A file from there that is an argument goes with the call."""
        self._undo = ExitStack()
        self._handed: dict[_Send, OwnArguments] = defaultdict(partial(OwnArguments, self._undo))
        self._student = GraderLink(partial(self._use, self._ask_student))
        self._reference = GraderLink(partial(self._use, self._ask_reference))

    @property
    def checks(self) -> list[CheckRun]:
        """Those that count."""
        return [check for check in self.started if check.counts]

    @property
    def failed(self) -> list[CheckRun]:
        return [check for check in self.checks if not check.passed]

    @property
    def foremost(self) -> CheckRun:
        """The failed check that is shown and diagnosed: the first crash, or else the first."""
        # An attribute that the check does not find may only follow from an earlier failure.
        crashes = (
            c for c in self.failed if c.error and (c.error.line or c.error.cause != Cause.OTHER)
        )
        return next(crashes, self.failed[0])

    @property
    def calls(self) -> list[Call]:
        return [call for check in self.checks for call in check.calls]

    @property
    def errors(self) -> list[Raised]:
        return [check.error for check in self.checks if check.error]

    def begin(self, check: Check) -> CheckRun:
        self.current = CheckRun(check)
        self.started.append(self.current)
        return self.current

    def end(self) -> None:
        """What the check handed over may be a constant, which the next student is given too."""
        self.current = None
        self._handed.clear()
        self._undo.close()

    def student(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        request = self._request(self._student, name, arguments, keywords)
        return self._result(self._ask_student, request, [*arguments, *keywords.values()])

    def reference(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        request = self._request(self._reference, name, arguments, keywords)
        return self._result(self._ask_reference, request, [*arguments, *keywords.values()])

    def matches_reference(
        self,
        /,
        *arguments: Any,
        rtol: float | None = Tolerance.rtol,
        atol: float = Tolerance.atol,
        up_to: Callable[[Any], Any] | None = None,
        **keywords: Any,
    ) -> None:
        request = self._request(self._reference, self.exercise, arguments, keywords)
        reply = self._reference_reply(request)
        if reply.error:  # Under `pytest.raises`, the student's code must raise it too.
            self.student(self.exercise, *arguments, **keywords)
            raise AssertionError(f"it should raise {reply.error.kind}.")
        by_effect = self.rules.in_place and reply.value is None
        expected = arguments_after(request, reply) if by_effect else reply.value
        expected = up_to(expected) if up_to else expected
        request = self._request(self._student, self.exercise, arguments, keywords)
        self._make(Call(request, True, expected, Tolerance(rtol, atol), up_to, by_effect))

    def partial_credit(self, name: str, value: float, *, zero_at: float, full_at: float) -> None:
        if zero_at == full_at:
            raise ValueError("zero_at and full_at must differ")
        measurement = Measurement(name, float(value), zero_at, full_at)
        self._running.measurements.append(measurement)

    def replay(self, check: Check, script: Sequence[Call]) -> CheckRun:
        """Run a check from its script, without making its inputs and expected results again."""
        run = self.begin(check)
        try:
            for call in script:
                self._make(call)
        except (CallFailed, Stopped) as failure:
            run.failure = failure.with_traceback(None)
        self.end()
        return run

    @property
    def _running(self) -> CheckRun:
        if self.current is None:
            raise LookupError("the check that had this object is over")
        return self.current

    def _request(
        self, link: GraderLink, name: str, arguments: Sequence[Any], keywords: Keywords
    ) -> Request:
        if self.key.facts(name).kind.is_a_value:
            if arguments or keywords:
                raise TypeError(f"{name} is a variable, so it takes no arguments")
            return ReadVariable(name)
        given = map(self._with_content, (*arguments, *keywords.values()))
        return CallFunction(name, list(map(link.packer.pack, given)), list(keywords))

    def _with_content(self, argument: Any) -> Any:
        folder = self.temporary_folder
        if folder and isinstance(argument, str | Path) and str(argument).startswith(str(folder)):
            path = Path(argument).resolve()
            if path.parent.is_relative_to(folder):
                return GivenPath.read(path, as_text=isinstance(argument, str))
        return argument

    def _use(
        self,
        send: _Send,
        remote: Remote,
        action: Action,
        name: str,
        arguments: Sequence[Any],
        keywords: Keywords,
    ) -> Any:
        given = list(map(self._with_content, arguments))
        request = remote._link.request(remote, action, name, given, keywords)
        return self._result(send, request, [*arguments, *keywords.values()])

    def _result(self, send: _Send, request: Request, arguments: list[Any]) -> Any:
        if not self.rules.in_place:
            return send(request).value
        return self._handed[send].call(send, request, arguments)

    def _ask_student(self, request: Request) -> Reply:
        return self._make(Call(request))

    def _ask_reference(self, request: Request) -> Reply:
        reply = self._reference_reply(request)
        if error := reply.error:
            raise builtin_error(error.builtin or error.kind)(error.message)
        return reply

    def _reference_reply(self, request: Request) -> Reply:
        run = self._running
        run.references_used += 1
        run.lends_reference |= self._student.is_answering
        answer = self.key.result(run.check, run.references_used - 1, request, self._reference)
        return Reply.of(answer, request, self._reference.packer)

    def _make(self, call: Call) -> Reply:
        run = self._running
        if self.stopped:
            raise self.stopped  # An exercise has one time budget, not one for each check.
        if self.forbidden or self.fault:
            raise CallFailed
        reply = self._send(call)
        if reply.forbidden:
            self.forbidden = reply.forbidden
            raise CallFailed
        if reply.error:
            run.calls.append(replace(call, reply=reply))
            raise _failure_like(reply.error.builtin or reply.error.kind)(reply.error.message)
        run.changed_arguments |= bool(reply.changed) and not self.rules.in_place
        result = arguments_after(call.request, reply) if call.compares_arguments else reply.value
        compared = call.comparable(result)
        found = self._mismatch(call, compared)
        run.calls.append(replace(call, reply=reply, compared=compared, difference=found))
        if found:
            raise CallFailed
        return reply

    def _send(self, call: Call) -> Reply:
        objects = self.key.may_return_objects(self.exercise, call.function)
        try:
            return self._caller(replace(call.request, objects=objects), self._student)
        except Stopped as stop:
            self.stopped = self.stopped or stop
            raise
        except GradelabError as fault:
            self.fault = fault
            raise CallFailed from None

    def _mismatch(self, call: Call, result: Any) -> Mismatch | None:
        if call.is_comparison:
            return difference(result, call.expected, call.tolerance)
        if call.is_on_object or self.rules.in_place:
            return None  # It may have been called for its effect alone.
        if type(result) is Opaque:
            return Mismatch.WRONG_TYPE
        return Mismatch.NO_RETURN if result is None else None


@cache
def _failure_like(builtin: str) -> type[CallFailed]:
    """It is also the student's own kind of error, so that `pytest.raises` and `hasattr` work."""
    return type(builtin, (CallFailed, builtin_error(builtin)), {})
