"""Diagnoses that hold in any exercise. Each returns None unless it is sure."""

import ast
import difflib
from collections.abc import Callable
from typing import Any

import numpy as np

from gradelab.checks.answer_key import signature_of
from gradelab.checks.calls import Call
from gradelab.checks.verdict import is_constant
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.model.feedback import Wording
from gradelab.notebooks.questions import Question
from gradelab.runner.messages import UseObject
from gradelab.runner.objects import Action
from gradelab.runner.replies import Cause
from gradelab.values.compare import alike
from gradelab.values.kind import Mismatch, Tolerance, gravest
from gradelab.values.numeric import as_numbers, flat_numbers

_LOOSELY = Tolerance(1e-3, 1e-9)
_FACTORS: dict[Wording, Callable[[int], float]] = {
    Wording.WRONG_SIGN: lambda m: -1,
    Wording.TWICE: lambda m: 2,
    Wording.HALF: lambda m: 0.5,
    Wording.TIMES_M: lambda m: m,
    Wording.OVER_M: lambda m: 1 / m,
}


def wrong_quiz_answer(evidence: Evidence) -> Diagnosis | None:
    """No other diagnosis may speak of a quiz: "half the right one" would give the answer away."""
    run = evidence.run
    if evidence.reference.kind is not Question.QUIZ or run.errors:
        return None
    quiz = run.key.quiz(run.exercise)
    hints = quiz.hints_for(run.calls[0].reply.value) if quiz and run.calls else []
    if hints:
        return Diagnosis("wrong_choice", Wording.KNOWN_MISTAKE.filled(hint=" ".join(hints)))
    return Diagnosis(None, Wording.WRONG_ANSWER.filled())


def below_target(evidence: Evidence) -> Diagnosis | None:
    if all(run.failure is None and run.measurements for run in evidence.run.failed):
        return Diagnosis.named_after(Wording.BELOW_TARGET.filled())
    return None


def wrong_signature(evidence: Evidence) -> Diagnosis | None:
    exercise = evidence.run.exercise
    errors = (call.reply.error for call in evidence.run.calls if call.function == exercise)
    if not any(error and error.cause is Cause.SIGNATURE for error in errors):
        return None
    own = signature_of(exercise, evidence.program) or exercise
    expected = evidence.reference.signature or exercise
    return Diagnosis.named_after(Wording.WRONG_SIGNATURE.filled(expected=expected, own=own))


def undefined_name(evidence: Evidence) -> Diagnosis | None:
    for error in evidence.run.errors:
        if error.cause is Cause.UNDEFINED_NAME and evidence.program.mentions(error.name):
            if path := evidence.program.module_at(error.file):
                feedback = Wording.UNDEFINED_IN_MODULE.filled(name=error.name, file=path)
                return Diagnosis("undefined_name", feedback)
            if meant := _meant(error.name, evidence):
                return Diagnosis.named_after(Wording.TYPO.filled(name=error.name, meant=meant))
            return Diagnosis.named_after(Wording.UNDEFINED_NAME.filled(name=error.name))
    return None


def _meant(typed: str, evidence: Evidence) -> str:
    """The name at hand that differs from this one in case, or by a slip of the fingers."""
    program = evidence.program
    nodes = (
        node for n in program.reach(evidence.run.exercise) for node in ast.walk(program.bindings[n])
    )
    local = [
        node.arg if isinstance(node, ast.arg) else node.id
        for node in nodes
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    ]
    known = {name.lower(): name for name in (*program.bindings, *local) if name != typed}
    # `X_train` for `X` is a leftover global, and no typo.
    close = difflib.get_close_matches(typed.lower(), known, n=1, cutoff=0.8)
    return known[close[0]] if close and typed not in local else ""


def no_return(evidence: Evidence) -> Diagnosis | None:
    if any(call.difference is Mismatch.NO_RETURN for call in evidence.wrong):
        return Diagnosis.named_after(Wording.NO_RETURN.filled())
    for run in evidence.run.failed:
        # The check went on to use what a method gave it.
        last = (
            run.calls[-1]
            if run.calls and isinstance(run.failure, AttributeError | TypeError)
            else None
        )
        if last and not last.reply.error and last.reply.value is None and _is_method(last):
            return Diagnosis(
                "no_return", Wording.METHOD_RETURNS_NOTHING.filled(name=last.request.name)
            )
    return None


def _is_method(call: Call) -> bool:
    return isinstance(call.request, UseObject) and call.request.action == Action.CALL_METHOD


def pair_swapped(evidence: Evidence) -> Diagnosis | None:
    if any(call.is_swapped for call in evidence.wrong):
        return Diagnosis.named_after(Wording.PAIR_SWAPPED.filled())
    return None


def constant_result(evidence: Evidence) -> Diagnosis | None:
    if is_constant(evidence.run.calls):
        return Diagnosis.named_after(Wording.CONSTANT_RESULT.filled())
    return None


def transposed(evidence: Evidence) -> Diagnosis | None:
    def turned(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(turned, value))
        array = as_numbers(value)
        return array.T if array is not None and array.ndim == 2 else value

    if evidence.wrong and all(call.accepts(turned(call.reply.value)) for call in evidence.wrong):
        return Diagnosis.named_after(Wording.TRANSPOSED.filled())
    return None


def wrong_form(evidence: Evidence) -> Diagnosis | None:
    mismatch = gravest({call.difference for call in evidence.wrong})
    if mismatch is None or mismatch is Mismatch.VALUES:
        return None
    return Diagnosis.named_after(Wording[mismatch.name].filled())


def argument_changed(evidence: Evidence) -> Diagnosis | None:
    changed = [position for call in evidence.run.calls for position in call.reply.changed]
    if not changed or evidence.run.rules.in_place:
        return None
    names, first = evidence.program.parameters(evidence.run.exercise), min(changed)
    argument = f"`{names[first]}`" if 0 <= first < len(names) else "an argument"
    return Diagnosis.named_after(Wording.ARGUMENT_CHANGED.filled(argument=argument))


def scaled_or_shifted(evidence: Evidence) -> Diagnosis | None:
    wrong = evidence.wrong
    got = flat_numbers([call.compared for call in wrong])
    expected = flat_numbers([call.expected for call in wrong])
    if evidence.run.errors or got is None or expected is None or got.shape != expected.shape:
        return None
    # One number is always some multiple of another: it takes two to make a pattern.
    if len(set(expected[np.isfinite(expected) & (expected != 0)].tolist())) < 2:
        return None
    sizes = [len(flat) for call in wrong if (flat := flat_numbers(call.expected)) is not None]
    for wording, factor in _FACTORS.items():
        factors = [factor(_examples(call)) for call in wrong]
        if alike(got, expected * np.repeat(factors, sizes), _LOOSELY):
            return Diagnosis("constant_factor", wording.filled())
    largest = np.argmax(abs(expected))
    ratio, offset = got[largest] / expected[largest], got[largest] - expected[largest]
    if abs(ratio - 1) > 0.01 and alike(got, expected * ratio, _LOOSELY):
        return Diagnosis.named_after(Wording.CONSTANT_FACTOR.filled())
    if offset and alike(got - expected, np.full_like(got, offset), _LOOSELY):
        return Diagnosis.named_after(Wording.CONSTANT_OFFSET.filled())
    return None


def _examples(call: Call) -> int:
    arrays = (a for a in call.arguments if isinstance(a, np.ndarray) and a.ndim and len(a))
    return next(map(len, arrays), 1)


def argument_ignored(evidence: Evidence) -> Diagnosis | None:
    exercise, reference = evidence.run.exercise, evidence.reference
    unread = [] if evidence.run.errors else evidence.program.unread_parameters(exercise)
    for own, given in zip(
        evidence.program.parameters(exercise), reference.parameters, strict=False
    ):
        if own in unread and given in reference.reads:
            return Diagnosis.named_after(Wording.ARGUMENT_IGNORED.filled(name=own))
    return None
