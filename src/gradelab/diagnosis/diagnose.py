"""Name what went wrong, or admit that nothing known fits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gradelab.checks.verdict import Verdict
from gradelab.diagnosis import classes, general, names
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.diagnosis.known import known_mistake, loop_mistake
from gradelab.model.feedback import Feedback, Wording
from gradelab.notebooks.functions import function_named, gives_a_result

_Find = Callable[[Evidence], Diagnosis | None]
# The first that finds something wins.
CAUSES: tuple[_Find, ...] = (
    general.wrong_quiz_answer,
    known_mistake,
    loop_mistake,
    classes.not_written,
    classes.missing_self,
    classes.class_for_object,
    general.wrong_signature,
    names.undefined_name,
    names.global_for_argument,
)
_NO_RESULT: tuple[_Find, ...] = (
    general.no_figure,
    general.no_return,
    classes.method_returns_nothing,
)
SYMPTOMS: tuple[_Find, ...] = (
    general.not_in_place,
    *_NO_RESULT,
    general.pair_swapped,
    general.constant_result,
    general.transposed,
    general.wrong_form,
    general.scaled_or_shifted,
    general.argument_changed,
    general.argument_ignored,
    general.below_target,
)
"""These are not named for an answer that crashes: the crash comes first."""
_SLIPS_OF_THE_PEN: tuple[_Find, ...] = (
    classes.missing_self_in_own_class,
    classes.class_for_object,
    general.wrong_signature,
    names.undefined_name,
)


def diagnose(verdict: Verdict) -> Diagnosis | None:
    """None for an answer that passed, and for an untouched stub."""
    if reason := verdict.reason:
        is_mistake = reason.wording in (Wording.FORBIDDEN_LIBRARY, Wording.PYTHON_LOOP)
        return Diagnosis(reason.code if is_mistake else None, reason)
    if not verdict.run or not verdict.failed:
        return None
    evidence = Evidence(verdict.run, verdict.code.program)
    error, crash = evidence.check.error, None
    if error:
        crash = Wording.RAISED.filled(error=verdict.code.explain(error, with_message=False))
    with np.errstate(all="ignore"):
        finds = (find(evidence) for find in (CAUSES if crash else (*CAUSES, *SYMPTOMS)))
        found = next(filter(None, finds), None)
    if found:
        return replace(found, crash=crash if error and error.line else None)
    return Diagnosis(None, crash or Wording.UNEXPLAINED.filled())


def own_fault(verdict: Verdict) -> Feedback | None:
    """What is wrong in the exercise's own code, whatever the exercises that it calls may do."""
    if not verdict.run or not verdict.failed:
        return None
    evidence = Evidence(verdict.run, verdict.code.program)
    error, exercise = evidence.check.error, verdict.exercise
    if error:
        places = [frame.function.partition(".")[0] for frame in error.traceback]
        is_in_a_helper = bool(places) and places[-1] != exercise
        finds = [] if is_in_a_helper else [*_SLIPS_OF_THE_PEN]
    else:
        call = evidence.check.calls[-1] if evidence.check.calls else None
        name = classes.method_of(call, exercise, evidence.program) if call else ""
        function = function_named(evidence.program, name or exercise)
        is_silent = function is not None and not gives_a_result(function)
        finds = [names.global_for_argument, *(_NO_RESULT if is_silent else ())]
    found = next(filter(None, (find(evidence) for find in finds)), None)
    return found.feedback if found else None


def is_catalogued(verdict: Verdict) -> bool:
    diagnosis = diagnose(verdict)
    return diagnosis is not None and diagnosis.feedback.wording is Wording.KNOWN_MISTAKE
