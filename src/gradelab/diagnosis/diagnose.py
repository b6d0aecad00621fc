"""Name what went wrong, or admit that nothing known fits."""

from collections.abc import Callable

import numpy as np

from gradelab.checks.verdict import Verdict
from gradelab.diagnosis import general
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.diagnosis.known import known_mistake
from gradelab.model.feedback import Wording

DIAGNOSES: tuple[Callable[[Evidence], Diagnosis | None], ...] = (
    general.wrong_quiz_answer,
    known_mistake,
    general.wrong_signature,
    general.undefined_name,
    general.no_return,
    general.pair_swapped,
    general.constant_result,
    general.transposed,
    general.wrong_form,
    general.argument_changed,
    general.scaled_or_shifted,
    general.argument_ignored,
    general.below_target,
)
"""The first that finds something wins."""


def diagnose(verdict: Verdict) -> Diagnosis | None:
    """None for an answer that passed, and for an untouched stub."""
    if cause := verdict.cause:
        is_mistake = cause.wording in (Wording.FORBIDDEN_LIBRARY, Wording.PYTHON_LOOP)
        return Diagnosis(cause.code if is_mistake else None, cause)
    if verdict.passed or not verdict.run:
        return None
    evidence = Evidence(verdict.run, verdict.code.program)
    with np.errstate(all="ignore"):
        if found := next(filter(None, (diagnosis(evidence) for diagnosis in DIAGNOSES)), None):
            return found
    if errors := verdict.run.errors:
        error = verdict.code.explain(errors[0], with_message=False)
        return Diagnosis(None, Wording.RAISED.filled(error=error))
    return Diagnosis(None, Wording.UNEXPLAINED.filled())
