"""Mark the exercises that pytest checks stand behind."""

import contextlib
import hashlib
import signal
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from gradelab.checks.attempt import Attempt, Subject
from gradelab.checks.compare import show
from gradelab.checks.verdict import SLIP_CREDIT, Verdict, Work, judge, judge_unrun
from gradelab.grading.key import LiveKey
from gradelab.model.limits import Limits
from gradelab.model.results import CellScore
from gradelab.notebooks.cells import TemplateCell
from gradelab.runner.invoke import Reply
from gradelab.runner.load import ExecutedNotebook
from gradelab.runner.session import Helpers, Session


@contextlib.contextmanager
def own_time_limited(limits: Limits) -> Iterator[None]:
    """Checks and borrowed references work on what a student sends, so they too need a limit."""

    def stop(*_: object) -> None:
        raise limits.exceeded("cpu_seconds")

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, limits.cpu_seconds, limits.cpu_seconds / 10)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def examine(
    exercise: str, start: Callable[[], Subject], work: Work, key: LiveKey, limits: Limits
) -> Verdict:
    """`start` gives the function to examine, with a fresh time budget."""
    suite = key.authored.suite
    if verdict := judge_unrun(exercise, suite.checks(exercise), work, suite.exercises):
        return verdict

    def run(subject: Subject) -> Verdict:
        with own_time_limited(limits):
            attempt = suite.run(Attempt(exercise, subject, key))
        return judge(attempt, work)

    verdict = run(start())
    if verdict.mistake == "pair_swapped":
        turned = run(partial(_swapping, start(), exercise))
        if turned.credit * SLIP_CREDIT > verdict.credit:
            hint = f"{verdict.hint} That earns half marks. {turned.hint}".strip()
            return replace(verdict, outcome="failed", credit=turned.credit * SLIP_CREDIT, hint=hint)
    return verdict


def _swapping(subject: Subject, exercise: str, function: str, arguments: list[Any]) -> Reply:
    reply = subject(function, arguments)
    swap = function == exercise and isinstance(reply.value, tuple | list)
    return replace(reply, value=reply.value[::-1]) if swap else reply


def mark_exercises(session: Session, loaded: ExecutedNotebook, key: LiveKey) -> Iterator[CellScore]:
    def start(helpers: Helpers) -> Subject:
        session.begin(session.limits)
        return partial(session.call, helpers=helpers)

    template = loaded.notebook.template
    unfinished: dict[str, Verdict] = {}
    for slot in (slot for slot in template.slots if slot.exercise):
        name = slot.exercise
        used = loaded.program.needs(name) if unfinished else set()
        helpers = {other: key.authored.references[other] for other in unfinished if other in used}
        # One slip costs once: the exercise is tried with right versions of its wrong helpers.
        verdict = examine(name, partial(start, helpers), loaded, key, session.limits)
        runnable = all(unfinished[other].outcome in ("failed", "error") for other in helpers)
        if helpers and runnable and verdict.outcome != "passed" and verdict.trials:
            # The student may have made up for the slip here, and then passes at home.
            own = examine(name, partial(start, {}), loaded, key, session.limits)
            verdict, helpers = (own, {}) if own.credit > verdict.credit else (verdict, helpers)
        if verdict.outcome != "passed":
            unfinished[name] = verdict
        if helpers and verdict.credit:
            lent = " and ".join(f"`{other}`" for other in helpers)
            verdict.hint = f"{verdict.hint} Marked with a right {lent} in place of yours.".strip()
        yield _mark(template.name, slot, verdict)


def _mark(notebook: str, slot: TemplateCell, verdict: Verdict) -> CellScore:
    failed = [trial for trial in verdict.trials if not trial.passed]
    replies = [call.reply for trial in failed for call in trial.calls[-1:]]
    results = [reply.error.kind if reply.error else show(reply.value) for reply in replies]
    points = slot.cell.points
    return CellScore(
        notebook=notebook,
        cell=slot.cell.grade_id,
        name=slot.exercise,
        max_score=points,
        score=min(points, round(points * verdict.credit, 4)),
        outcome=verdict.outcome,
        mistake=verdict.mistake,
        hint=verdict.hint,
        failed_checks={trial.check.id: trial.check.description for trial in failed},
        checks_run=len(verdict.trials),
        signature=hashlib.sha256(ascii(results).encode()).hexdigest()[:12] if results else "",
    )
