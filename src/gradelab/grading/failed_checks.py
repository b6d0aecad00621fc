"""An exercise's failed pytest checks, with their inputs and results. For the instructor."""

import linecache
import reprlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from gradelab.checks.calls import Call, CallFailed, CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.verdict import Verdict
from gradelab.grading.key import why_failed
from gradelab.grading.tracebacks import error_line, traceback_text
from gradelab.model.explanation import Failure
from gradelab.model.feedback import Place, Wording
from gradelab.model.limits import Stopped
from gradelab.runner.executed import ExecutedNotebook
from gradelab.values.compare import explain, show

_DIGITS, _MOST_NUMBERS, _MOST_ITEMS, _MOST_CHARACTERS = 8, 60, 200, 10_000


def failed_checks(
    verdict: Verdict, proof: ExerciseRun, executed: ExecutedNotebook
) -> Iterator[Failure]:
    """`proof` is the run of the same checks on the reference."""
    right_calls = {run.check.id: run.calls for run in proof.checks}
    is_stopped = False
    for run in verdict.failed:
        check, right = run.check, right_calls.get(run.check.id, [])
        printed = "".join(call.reply.printed for call in run.calls)[-_MOST_CHARACTERS:]
        failure = Failure(check.id, check.hidden, check.description, output=printed)
        if isinstance(run.failure, Stopped):
            reason = str(Wording.STOPPED.filled(reason=run.failure.reason))
            failure = replace(failure, reason="Not run after that." if is_stopped else reason)
            is_stopped = True
            # The call that never came back is the one that the reference got next.
            if len(right) > len(run.calls):
                failure = _with_call(failure, right[len(run.calls)], right, proof)
        else:
            failure = replace(failure, reason=_reason(run), traceback=_traceback(run, executed))
            if call := _faulty_call(run):
                result = "" if call.reply.error else _written(_result(call))
                failure = replace(_with_call(failure, call, right, proof), result=result)
        yield failure


def _faulty_call(run: CheckRun) -> Call | None:
    """The one that changed its arguments, if that is all; else the last."""
    changing = [call for call in run.calls if call.reply.changed and run.failure is None]
    return next(reversed(changing or run.calls), None)


def _result(call: Call) -> Any:
    return call.compared if call.up_to or call.compares_arguments else call.reply.value


def _with_call(failure: Failure, call: Call, right: list[Call], proof: ExerciseRun) -> Failure:
    parameters = [] if call.is_on_object else proof.key.facts(call.function).parameters
    labels = [f"{name}=" if name else "" for name in call.argument_names(parameters)]
    pairs = zip(labels, call.arguments, strict=True)
    arguments = ", ".join(label + _as_argument(_written(value)) for label, value in pairs)
    # A check of a property expects no one value, so the reference's result stands for it.
    same = (each.reply for each in right if each.identity == call.identity)
    expected = [call.expected] if call.is_comparison else [r.value for r in same if not r.error]
    text = _written(expected[-1]) if expected else ""
    return replace(failure, function=call.function, arguments=arguments, expected=text)


def _as_argument(text: str) -> str:
    """A table's heading must stand above its rows."""
    return f"\n{text}\n" if "\n" in text else text


def _reason(run: CheckRun) -> str:
    last = run.calls[-1] if run.calls else None
    if last and last.difference and last.is_comparison:
        return "; ".join(explain(last.compared, last.expected, last.tolerance)) or why_failed(run)
    return why_failed(run).removesuffix(": ")


def _traceback(run: CheckRun, executed: ExecutedNotebook) -> str:
    """Of the student's error, or else of the check's own `assert`."""
    if run.error:
        return traceback_text(run.error, executed)
    if run.failure is None or isinstance(run.failure, CallFailed):
        return ""
    error = error_line(type(run.failure).__name__, str(run.failure))
    if not run.failed_at:
        return error
    file, line = run.failed_at
    text = linecache.getline(file, line).strip()
    return f"{Place.LINE.filled(within=PurePath(file).name, line=line, text=text)}\n{error}"


class _Writer(reprlib.Repr):
    """Spells out the arrays and tables that `show` gives only the shape of."""

    def __init__(self) -> None:
        super().__init__()
        self.maxtuple = self.maxlist = self.maxdict = self.maxset = _MOST_ITEMS
        self.maxstring, self.maxlevel = _MOST_CHARACTERS, 4

    def repr_ndarray(self, value: Any, level: int) -> str:
        with np.printoptions(precision=_DIGITS, threshold=_MOST_NUMBERS):
            return " ".join(repr(value).split())

    def repr_DataFrame(self, value: Any, level: int) -> str:
        return str(value.to_string(max_rows=30, max_cols=20))

    def repr_Series(self, value: Any, level: int) -> str:
        return str(value.to_string(max_rows=30))

    def repr_instance(self, x: Any, level: int) -> str:
        return show(x, _DIGITS)

    repr_int = repr_instance


def _written(value: Any) -> str:
    text = _Writer().repr(value)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."
