"""Lay out a failed check: what was called, what came back and what was expected."""

from collections.abc import Iterator
from typing import Any

import pytest

from gradelab.checks.calls import Call, CheckRun
from gradelab.checks.student_code import StudentCode
from gradelab.diagnosis.classes import argument_names
from gradelab.runner.messages import ReadVariable, UseObject
from gradelab.runner.objects import number_of
from gradelab.runner.printed import shortened
from gradelab.values.compare import explain, laid_out, outline, show

_PRINTED_LINES_AT_EACH_END = 6
_EARLIER_METHODS = 2


class Preformatted(str):
    """Text whose lines and spaces must be shown as they are."""


def describe_problem(run: CheckRun, code: StudentCode) -> list[tuple[str, str]]:
    """Labelled lines on a failed check. Students may see them only for a public one, at home."""
    lines = [("check", run.check.description)]
    if run.calls:
        calls = _leading_to_the_last(_until_the_fault(run))
        for call in calls:
            lines += _request(call, argument_names(call, run.check.exercise, code.program))
        printed = shortened("".join(c.reply.printed for c in calls), _PRINTED_LINES_AT_EACH_END)
        if printed:
            lines.append(("printed", Preformatted(printed)))
        if run.error:
            return [*lines, ("raised", str(code.explain(run.error, with_message=True)))]
        lines += _results(calls[-1])
    lines += [("measured", str(each.as_feedback())) for each in run.measurements]
    if isinstance(run.failure, AssertionError | pytest.fail.Exception):
        lines.append(("but", str(run.failure) or "that does not hold."))
    elif isinstance(run.failure, Exception):
        lines.append(("but", "the result does not have the form that the docstring gives."))
    return lines


def _until_the_fault(run: CheckRun) -> list[Call]:
    """A check goes on after a call that changes an argument."""
    changing = (n for n, call in enumerate(run.calls, start=1) if call.reply.changed)
    is_only_fault = run.changed_arguments and run.failure is None
    return run.calls[: next(changing, None)] if is_only_fault else run.calls


def _leading_to_the_last(calls: list[Call]) -> list[Call]:
    """What an object gives depends on how it was made, and on what it has been through."""
    *earlier, last = calls
    if not isinstance(last.request, UseObject):
        return [last]
    number = last.request.number
    made = [call for call in earlier if number_of(call.reply.value) == number][:1]
    used = [c for c in earlier if c.is_of_method and getattr(c.request, "number", None) == number]
    return [*made, *used[-_EARLIER_METHODS:], last]


def _results(call: Call) -> list[tuple[str, str]]:
    got = call.compared
    lines = [("returned", _in_full(call.reply.value))]
    if show(got) != show(call.reply.value):
        lines.append(("compared as", _in_full(got)))
    if not call.difference or not call.is_comparison:
        return lines
    lines.append(("expected", _in_full(call.expected)))
    label = "but" if _in_full(got) == _in_full(call.expected) else "so"
    for text in explain(got, call.expected, call.tolerance):
        lines.append((label, text))
        label = "and"
    return lines


def _in_full(value: Any) -> str:
    text = laid_out(value)
    return Preformatted(text) if text else show(value)


def _request(call: Call, names: list[str]) -> Iterator[tuple[str, str]]:
    if isinstance(call.request, ReadVariable) or (call.is_on_object and not call.is_of_method):
        if call.arguments:
            yield "set", f"{call.function} to {show(call.arguments[0])}"
        else:
            yield "looked at", call.function
        return
    texts, below = [], []
    for position, value in enumerate(call.arguments):
        name = names[position] or f"argument {position + 1}"
        if table := laid_out(value):
            texts.append(f"{name} (below)")
            below.append((name, Preformatted(table)))
        elif brief := outline(value):
            texts.append(f"{name} {brief}")
        else:
            texts.append(f"{name}={show(value)}")
    arguments = ", ".join(texts) or "no arguments"
    if call.is_of_method or number_of(call.reply.value) is not None:
        yield "called", f"{call.function} with {arguments}"
    else:
        yield "called with", arguments
    yield from below
