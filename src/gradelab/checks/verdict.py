"""From an attempt to its outcome, its share of the points and the words for the student."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gradelab.checks.attempt import Attempt, Call, Check, Trial
from gradelab.checks.compare import as_numbers, differing_part, show
from gradelab.checks.diagnosis import diagnose, is_constant
from gradelab.notebooks.code import Program
from gradelab.runner.invoke import Raised

SLIP_CREDIT = 0.5
"""What right values earn when they come in the wrong order, or at the caller's expense."""

_UNEXPLAINED = "This matches no mistake that we know. Try the lesson's worked example by hand."


class Work(Protocol):
    """The student's code, for reading."""

    @property
    def program(self) -> Program: ...

    def explain(self, error: Raised, *, with_message: bool) -> str: ...

    def failure_to_define(self, name: str) -> Raised | None: ...


@dataclass
class Verdict:
    exercise: str
    outcome: str
    credit: float = 0.0
    mistake: str | None = None
    hint: str = ""
    """Safe to show after hidden checks."""
    trials: Sequence[Trial] = ()


def judge_unrun(
    exercise: str, checks: Sequence[Check], work: Work, exercises: Collection[str]
) -> Verdict | None:
    """The verdict, when reading the code already settles it."""
    if error := work.failure_to_define(exercise):
        return Verdict(exercise, "error", hint=work.explain(error, with_message=False))
    if work.program.is_blank(exercise):
        return Verdict(exercise, "not_attempted")
    forbidden = {name for check in checks for name in check.forbidden}
    if forbidden and any(work.program.mentions(name.rpartition(".")[2]) for name in forbidden):
        used = work.program.libraries(exercise, stop_at=exercises)
        for name in sorted(forbidden):
            if any(f"{dotted}.".startswith(f"{name}.") for dotted in used):
                hint = f"This exercise is to be written from scratch: using {name} earns nothing."
                return Verdict(exercise, "failed", mistake="forbidden_library", hint=hint)
    return None


def judge(attempt: Attempt, work: Work) -> Verdict:
    trials, exercise = attempt.trials, attempt.exercise
    failed = [trial for trial in trials if not trial.passed]
    if not failed:
        return Verdict(exercise, "passed", 1.0, trials=trials)
    earned = sum(
        trial.check.weight * (SLIP_CREDIT if trial.changed_arguments else 1)
        for trial in trials
        if trial.failure is None
    )
    credit = 0 if is_constant(attempt) else earned / sum(trial.check.weight for trial in trials)
    verdict = Verdict(exercise, "failed", credit, trials=trials)
    if attempt.stopped:
        verdict.outcome, verdict.hint = (
            attempt.stopped.outcome,
            f"Your function {attempt.stopped.reason}.",
        )
        return verdict
    calls = [call for trial in trials for call in trial.calls]
    errors = [call.reply.error for call in calls if call.reply.error]
    if errors and len(errors) == len(calls):
        if errors[0].message == f"name {exercise!r} is not defined":
            hint = f"Your notebook has no function called {exercise}. Keep the stub's name."
            return Verdict(exercise, "not_attempted", hint=hint)
        if all(error.kind == "NotImplementedError" for error in errors):
            hint = f"{work.explain(errors[0], with_message=False)}\nThat line must go."
            return Verdict(exercise, "not_attempted", hint=hint)
    with np.errstate(all="ignore"):
        diagnosis = diagnose(attempt, work.program)
    if errors:
        verdict.outcome = "error"
    if diagnosis:
        verdict.mistake, verdict.hint = diagnosis.name, diagnosis.hint
    else:
        verdict.hint = work.explain(errors[0], with_message=False) if errors else _UNEXPLAINED
    return verdict


def describe_problem(trial: Trial, work: Work) -> list[tuple[str, str]]:
    """Labelled lines on a failed check. They hold inputs and results, so only for public ones."""
    lines = [("check", trial.check.description)]
    if trial.calls:
        call = trial.calls[-1]
        lines.append(
            ("called with", _arguments(call, work.program.parameters(trial.check.exercise)))
        )
        if call.reply.error:
            return [*lines, ("raised", work.explain(call.reply.error, with_message=True))]
        lines += _results(call)
    if isinstance(trial.failure, AssertionError):
        lines.append(("but", str(trial.failure) or "that does not hold."))
    elif isinstance(trial.failure, Exception):
        lines.append(("but", "the result does not have the form that the docstring gives."))
    return lines


def _results(call: Call) -> list[tuple[str, str]]:
    got = call.comparable(call.reply.value)
    lines = [("returned", show(call.reply.value))]
    if show(got) != show(call.reply.value):
        lines.append(("compared as", show(got)))
    if not call.difference or not call.is_comparison:
        return lines
    lines.append(("expected", show(call.expected)))
    path, found, wanted = differing_part(got, call.expected, call.tolerance)
    arrays = as_numbers(found), as_numbers(wanted)
    if arrays[0] is not None and arrays[1] is not None and arrays[0].shape != arrays[1].shape:
        lines.append(("so", f"result{path} has shape {arrays[0].shape}, not {arrays[1].shape}"))
    elif show(got) == show(call.expected):
        # The lines above are too short to show the difference.
        if arrays[0] is not None and arrays[1] is not None and arrays[0].ndim:
            index = np.unravel_index(np.argmax(abs(arrays[0] - 1.0 * arrays[1])), arrays[0].shape)
            path, found, wanted = (
                f"{path}{list(map(int, index))}",
                arrays[0][index],
                arrays[1][index],
            )
        lines.append(("but", f"result{path} is {show(found, 10)}, not {show(wanted, 10)}"))
    return lines


def _arguments(call: Call, parameters: list[str]) -> str:
    texts = []
    for position, value in enumerate(call.arguments):
        name = parameters[position] if position < len(parameters) else f"argument {position + 1}"
        is_array = isinstance(value, np.ndarray)
        texts.append(f"{name} {value.shape}" if is_array else f"{name}={show(value)}")
    return ", ".join(texts) or "no arguments"
