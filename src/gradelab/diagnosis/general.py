"""Diagnoses that hold in any exercise. Each returns None unless it is sure."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from gradelab.checks.answer_key import signature_of
from gradelab.checks.calls import Call
from gradelab.checks.verdict import is_constant
from gradelab.diagnosis.classes import argument_names
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.model.feedback import Feedback, Wording
from gradelab.notebooks.code import imports
from gradelab.notebooks.functions import function_named
from gradelab.notebooks.questions import Question
from gradelab.runner.replies import Cause
from gradelab.values.compare import alike, counts, differing_part
from gradelab.values.kind import Mismatch, Tolerance
from gradelab.values.kinds.plots import Plots
from gradelab.values.numeric import as_numbers, flat_numbers
from gradelab.values.registry import owner
from gradelab.values.tables.comparing import is_labelled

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
    failed = evidence.run.failed
    if not all(run.failure is None and run.measurements for run in failed):
        return None
    measured = (run for run in evidence.run.checks if run.measurements)
    wording = Wording.BELOW_TARGET if any(r.share for r in measured) else Wording.BELOW_ANY_MARKS
    return Diagnosis("below_target", wording.filled())


def wrong_signature(evidence: Evidence) -> Diagnosis | None:
    exercise = evidence.run.exercise
    errors = (call.reply.error for call in evidence.run.calls if call.function == exercise)
    if not any(error and error.cause is Cause.SIGNATURE for error in errors):
        return None
    own = signature_of(exercise, evidence.program) or exercise
    expected = evidence.reference.signature or exercise
    return Diagnosis.named_after(Wording.WRONG_SIGNATURE.filled(expected=expected, own=own))


def no_return(evidence: Evidence) -> Diagnosis | None:
    if evidence.shown and evidence.shown.difference is Mismatch.NO_RETURN:
        return Diagnosis.named_after(Wording.NO_RETURN.filled())
    return None


def not_in_place(evidence: Evidence) -> Diagnosis | None:
    call = evidence.shown
    if call and call.compares_arguments and not call.reply.changed:
        return Diagnosis.named_after(Wording.NOT_IN_PLACE.filled())
    return None


def no_figure(evidence: Evidence) -> Diagnosis | None:
    call = evidence.shown
    if not call or call.difference not in (Mismatch.NO_RETURN, Mismatch.WRONG_TYPE):
        return None
    if not (isinstance(owner(call.expected), Plots) if call.is_comparison else _draws(evidence)):
        return None
    return Diagnosis(str(call.difference), Wording.NO_FIGURE.filled())


def _draws(evidence: Evidence) -> bool:
    """A check of a property does not say what it expects, so the code must tell."""
    program, exercise = evidence.program, evidence.run.exercise
    function = function_named(program, exercise)
    if function and function.returns:
        return any(word in ast.unparse(function.returns) for word in ("Figure", "Axes"))
    used = (name for each in program.reach(exercise) for name in imports(program.bindings[each]))
    return any(module.startswith("matplotlib") for _, module in used)


def pair_swapped(evidence: Evidence) -> Diagnosis | None:
    if evidence.shown and evidence.shown.is_swapped:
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
    call = evidence.shown
    if not call or not call.difference or call.difference is Mismatch.VALUES:
        return None
    feedback = Wording[call.difference.name].filled()
    is_table = type(call.compared) is type(call.expected) and is_labelled(call.expected)
    if call.difference is Mismatch.WRONG_SHAPE:
        feedback = _wrong_size(call) or feedback
    elif call.difference is Mismatch.WRONG_TYPE and is_table:
        feedback = Wording.WRONG_CELL_TYPE.filled()
    return Diagnosis(str(call.difference), feedback)


def _wrong_size(call: Call) -> Feedback | None:
    """For lists and tables, whose users do not speak of a shape."""
    path, got, expected = differing_part(call.compared, call.expected, call.tolerance)
    own, wanted = counts(got), counts(expected)
    if wanted and isinstance(got, int | float):
        return Wording.WRONG_TYPE.filled()
    whole = Wording.PART_OF_RESULT if path else Wording.RESULT
    for things, count in wanted.items():
        if own.get(things, count) != count:
            wording = Wording.TOO_MANY if own[things] > count else Wording.TOO_FEW
            return wording.filled(whole=whole.filled(), things=things)
    return None


def argument_changed(evidence: Evidence) -> Diagnosis | None:
    call = next((call for call in evidence.check.calls if call.reply.changed), None)
    if not call or evidence.run.rules.in_place:
        return None
    names = dict(enumerate(argument_names(call, evidence.run.exercise, evidence.program)))
    name = names.get(min(call.reply.changed))
    argument = f"`{name}`" if name else "an argument"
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
