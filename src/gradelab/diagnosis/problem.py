"""Lay out a failed public check: what was called, what came back and what was expected."""

import pytest

from gradelab.checks.calls import Call, CheckRun
from gradelab.checks.student_code import StudentCode
from gradelab.runner.messages import CallFunction, UseObject
from gradelab.runner.objects import Action
from gradelab.values.compare import explain, outline, show


def describe_problem(run: CheckRun, code: StudentCode) -> list[tuple[str, str]]:
    """Labelled lines on a failed check. They hold inputs and results, so only for public ones."""
    lines = [("check", run.check.description)]
    if run.calls:
        call = run.calls[-1]
        lines.append(_request(call, code))
        if run.error:
            return [*lines, ("raised", str(code.explain(run.error, with_message=True)))]
        lines += _results(call)
    lines += [("measured", str(each.as_feedback())) for each in run.measurements]
    if isinstance(run.failure, AssertionError | pytest.fail.Exception):
        lines.append(("but", str(run.failure) or "that does not hold."))
    elif isinstance(run.failure, Exception):
        lines.append(("but", "the result does not have the form that the docstring gives."))
    return lines


def _results(call: Call) -> list[tuple[str, str]]:
    got = call.compared
    lines = [("returned", show(call.reply.value))]
    if show(got) != show(call.reply.value):
        lines.append(("compared as", show(got)))
    if not call.difference or not call.is_comparison:
        return lines
    lines.append(("expected", show(call.expected)))
    label = "but" if show(got) == show(call.expected) else "so"
    for text in explain(got, call.expected, call.tolerance):
        lines.append((label, text))
        label = "and"
    return lines


def _request(call: Call, code: StudentCode) -> tuple[str, str]:
    request = call.request
    if isinstance(request, CallFunction):
        return "called with", _arguments(call, code.program.parameters(request.name))
    if isinstance(request, UseObject) and request.action == Action.CALL_METHOD:
        return "called", f"{call.function} with {_arguments(call, [])}"
    return "looked at", call.function


def _arguments(call: Call, own_names: list[str]) -> str:
    by_position = len(call.packed) - len(call.request.keywords)
    names = [*own_names, *(f"argument {n + 1}" for n in range(len(own_names), by_position))]
    parameters, texts = [*names[:by_position], *call.request.keywords], []
    for position, value in enumerate(call.arguments):
        name = parameters[position]
        brief = outline(value)
        texts.append(f"{name} {brief}" if brief else f"{name}={show(value)}")
    return ", ".join(texts) or "no arguments"
