"""Name what went wrong, or admit that nothing known fits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gradelab.checks.verdict import Verdict
from gradelab.diagnosis import general
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.diagnosis.known import known_mistake
from gradelab.model.feedback import Wording

_Find = Callable[[Evidence], Diagnosis | None]
# The first that finds something wins.
CAUSES: tuple[_Find, ...] = (
    general.wrong_quiz_answer,
    known_mistake,
    general.wrong_signature,
    general.undefined_name,
)
SYMPTOMS: tuple[_Find, ...] = (
    general.no_return,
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


def diagnose(verdict: Verdict) -> Diagnosis | None:
    """None for an answer that passed, and for an untouched stub."""
    if cause := verdict.cause:
        is_mistake = cause.wording in (Wording.FORBIDDEN_LIBRARY, Wording.PYTHON_LOOP)
        return Diagnosis(cause.code if is_mistake else None, cause)
    if verdict.passed or not verdict.run:
        return None
    evidence = Evidence(verdict.run, verdict.code.program)
    errors = verdict.run.errors
    crash = None
    if errors:
        crash = Wording.RAISED.filled(error=verdict.code.explain(errors[0], with_message=False))
    with np.errstate(all="ignore"):
        finds = (find(evidence) for find in (CAUSES if crash else (*CAUSES, *SYMPTOMS)))
        found = next(filter(None, finds), None)
    if found:
        return replace(found, crash=crash if errors and errors[0].line else None)
    return Diagnosis(None, crash or Wording.UNEXPLAINED.filled())


def is_catalogued(verdict: Verdict) -> bool:
    diagnosis = diagnose(verdict)
    return diagnosis is not None and diagnosis.feedback.wording is Wording.KNOWN_MISTAKE
