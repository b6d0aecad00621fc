"""Name what went wrong, or admit that nothing known fits.

Hints reach students after hidden checks too, so none of them holds an input or a result.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradelab.checks.attempt import Attempt, Call, KnownMistake, Trial
from gradelab.checks.compare import Tolerance, alike, as_numbers
from gradelab.notebooks.code import Program
from gradelab.runner.invoke import Reply

CALLS_TO_TELL_A_CONSTANT = 3
_LOOSELY = Tolerance(1e-3, 1e-9)
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_FORM_HINTS = {
    "no_return": "Your function returns nothing. Does every path through it end in `return`?",
    "wrong_type": "Your result is not the kind of value that the docstring says to return.",
    "wrong_shape": "Your result has the wrong shape. Print the shape of each step to find where.",
    "not_finite": "Your result holds NaN or infinity. Look for a division by 0, or the log of 0.",
}
_FACTORS: dict[str, Callable[[int], float]] = {
    "has the wrong sign.": lambda m: -1,
    "is twice the right one.": lambda m: 2,
    "is half the right one.": lambda m: 0.5,
    "is m times the right one, for m examples. Did you sum without averaging?": lambda m: m,
    "is the right one divided by m, the number of examples.": lambda m: 1 / m,
}


@dataclass(frozen=True)
class Diagnosis:
    name: str
    hint: str


def diagnose(attempt: Attempt, program: Program) -> Diagnosis | None:
    known = [m for m in attempt.key.mistakes(attempt.exercise) if _matches(attempt.trials, m)]
    if len({mistake.name for mistake in known}) == 1:
        return Diagnosis(known[0].name, known[0].hint)
    return next(_general(attempt, program), None)


def is_constant(attempt: Attempt) -> bool:
    """Whether the function gave one result, or arrays of one number, whatever it was asked."""
    calls = [call for trial in attempt.trials for call in trial.calls]
    values = [call.reply.value for call in calls if not call.reply.error]
    exactly = Tolerance(0, 0)
    if len(values) < CALLS_TO_TELL_A_CONSTANT or all(
        call.packed == calls[0].packed for call in calls
    ):
        return False
    if all(alike(value, values[0], exactly) for value in values):
        return True
    numbers = _flat(tuple(values))
    return numbers is not None and bool((numbers == numbers[:1]).all())


def _matches(trials: list[Trial], mistake: KnownMistake) -> bool:
    """Whether the same checks catch both, with the same results."""
    for trial in trials:
        replies = mistake.failures.get(trial.check.id)
        if trial.passed != (replies is None):
            return False
        if replies is not None and (
            len(replies) != len(trial.calls) or not all(map(_same_reply, trial.calls, replies))
        ):
            return False
    return True


def _same_reply(call: Call, other: Reply) -> bool:
    own = call.reply
    if own.error and other.error:
        return (own.error.kind, own.error.message) == (other.error.kind, other.error.message)
    values = call.comparable(own.value), call.comparable(other.value)
    return (
        own.error == other.error and own.changed == other.changed and alike(*values, call.tolerance)
    )


def _general(attempt: Attempt, program: Program) -> Iterator[Diagnosis]:
    calls = [call for trial in attempt.trials for call in trial.calls]
    wrong = [call for call in calls if call.difference]
    forms = {call.difference for call in wrong}
    parameters = program.parameters(attempt.exercise)
    for error in (call.reply.error for call in calls if call.reply.error):
        undefined = _UNDEFINED.match(error.message) if error.kind == "NameError" else None
        if undefined and program.mentions(undefined[1]):
            yield Diagnosis(
                "undefined_name",
                f"`{undefined[1]}` does not exist when your saved notebook runs from the top "
                "without its demo cells, as in grading. If the function works for you, that name "
                "is a leftover global: use the arguments, and import what you need in your cell.",
            )
    if "no_return" in forms:
        yield Diagnosis("no_return", _FORM_HINTS["no_return"])
    if any(map(_is_swapped, wrong)):
        yield Diagnosis("pair_swapped", "Your two results are right, but in the other order.")
    if is_constant(attempt):
        yield Diagnosis("constant_result", "Your function gives the same result for every input.")
    if wrong and all(map(_is_transposed, wrong)):
        yield Diagnosis("transposed", "Your result is the right one transposed.")
    for form in ("wrong_type", "wrong_shape", "not_finite"):
        if form in forms:
            yield Diagnosis(form, _FORM_HINTS[form])
    for position in sorted({position for call in calls for position in call.reply.changed}):
        name = f"`{parameters[position]}`" if 0 <= position < len(parameters) else "an argument"
        hint = f"Your function changes {name} in place, and its caller would see that. Use a copy."
        yield Diagnosis("argument_changed", hint)
    if not any(call.reply.error for call in calls):
        yield from _scaled_or_shifted(wrong)
        for name in program.unread_parameters(attempt.exercise):
            yield Diagnosis("argument_ignored", f"Your function never uses its argument `{name}`.")


def _is_swapped(call: Call) -> bool:
    value = call.reply.value
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    if not is_pair or not isinstance(call.expected, tuple):
        return False
    return alike(call.comparable(value[::-1]), call.expected, call.tolerance)


def _is_transposed(call: Call) -> bool:
    def turned(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(turned, value))
        array = as_numbers(value)
        return array.T if array is not None and array.ndim == 2 else value

    return alike(call.comparable(turned(call.reply.value)), call.expected, call.tolerance)


def _flat(value: Any) -> np.ndarray | None:
    if not isinstance(value, tuple | list):
        array = as_numbers(value)
        return None if array is None else array.real.astype(float).ravel()
    parts = [part for item in value if (part := _flat(item)) is not None]
    return np.concatenate([np.zeros(0), *parts]) if len(parts) == len(value) else None


def _scaled_or_shifted(wrong: list[Call]) -> Iterator[Diagnosis]:
    got = _flat([call.comparable(call.reply.value) for call in wrong])
    expected = _flat([call.expected for call in wrong])
    # One number is always some multiple of another: it takes two to make a pattern.
    if got is None or expected is None or got.shape != expected.shape:
        return
    if len(set(expected[np.isfinite(expected) & (expected != 0)].tolist())) < 2:
        return
    sizes = [len(flat) for call in wrong if (flat := _flat(call.expected)) is not None]
    for words, factor in _FACTORS.items():
        factors = [factor(_examples(call)) for call in wrong]
        if alike(got, expected * np.repeat(factors, sizes), _LOOSELY):
            yield Diagnosis("constant_factor", f"Your result {words}")
    largest = np.argmax(abs(expected))
    factor_found, offset = got[largest] / expected[largest], got[largest] - expected[largest]
    if abs(factor_found - 1) > 0.01 and alike(got, expected * factor_found, _LOOSELY):
        yield Diagnosis("constant_factor", "Your result is the right one times a constant.")
    if offset and alike(got - expected, np.full_like(got, offset), _LOOSELY):
        yield Diagnosis("constant_offset", "Your result is the right one plus a constant.")


def _examples(call: Call) -> int:
    arrays = (a for a in call.arguments if isinstance(a, np.ndarray) and a.ndim and len(a))
    return next(map(len, arrays), 1)
