"""Recognise one of the assignment's known mistakes by its results."""

import ast
from functools import partial
from typing import Any

from gradelab.checks.answer_key import KnownMistake
from gradelab.checks.calls import Call, CheckRun
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.model.feedback import Wording
from gradelab.runner.replies import Reply
from gradelab.values.compare import alike
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.numeric import flat_numbers


def known_mistake(evidence: Evidence) -> Diagnosis | None:
    run = evidence.run
    return _only_match(run.checks, run.key.mistakes(run.exercise), Wording.KNOWN_MISTAKE)


def loop_mistake(evidence: Evidence) -> Diagnosis | None:
    """Its hint speaks of a loop, so the answer must have one."""
    run, program = evidence.run, evidence.program
    nodes = (node for n in program.reach(run.exercise) for node in ast.walk(program.bindings[n]))
    if run.errors or not any(isinstance(node, ast.For | ast.While) for node in nodes):
        return None
    return _only_match(run.checks, run.key.loop_mistakes(run.exercise), Wording.LOOP_MISTAKE)


def _only_match(
    checks: list[CheckRun], mistakes: list[KnownMistake], wording: Wording
) -> Diagnosis | None:
    known = [mistake for mistake in mistakes if matches(checks, mistake)]
    if len({mistake.name for mistake in known}) != 1:
        return None
    return Diagnosis(known[0].name, wording.filled(hint=known[0].hint))


def matches(checks: list[CheckRun], mistake: KnownMistake) -> bool:
    """Whether the same checks catch both, with the same results and at the same assertions."""
    same = partial(_same_reply, any_signs=mistake.any_signs)
    for check in checks:
        replies = mistake.failures.get(check.check.id)
        if check.passed != (replies is None):
            return False
        if mistake.assertions.get(check.check.id, check.assertion) != check.assertion:
            return False
        # Hidden checks try degenerate cases, where a solver chooses more than the signs.
        if mistake.any_signs and check.check.hidden:
            continue
        if replies is not None and (
            len(replies) != len(check.calls) or not all(map(same, check.calls, replies))
        ):
            return False
    return True


def _same_reply(call: Call, other: Reply, *, any_signs: bool) -> bool:
    own = call.reply
    if own.error and other.error:
        return (own.error.kind, own.error.message) == (other.error.kind, other.error.message)
    if own.error or other.error or own.changed != other.changed:
        return False
    got, known = (_without_objects(call.comparable(reply.value)) for reply in (own, other))
    if any_signs:
        got, known = flat_numbers(got), flat_numbers(known)
        return got is not None and known is not None and alike(abs(got), abs(known), call.tolerance)
    return alike(got, known, call.tolerance)


def _without_objects(value: Any) -> Any:
    """Objects match nothing. What the check goes on to do with them tells them apart."""
    if type(value) in (list, tuple):
        return tuple(map(_without_objects, value))
    return "an object" if isinstance(value, Opaque) else value
