"""How grading examines an exercise: follow-through, swapped pairs and unseen inputs."""

import contextlib
import signal
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from gradelab.checks.calls import CallFailed
from gradelab.checks.evaluate import Examination, Policy
from gradelab.checks.verdict import HALF_CREDIT, Verdict, credit
from gradelab.diagnosis.diagnose import diagnose
from gradelab.errors import GradelabError
from gradelab.grading.follow_through import Lender, Loan
from gradelab.grading.key import LiveKey, why_failed
from gradelab.grading.unseen import UnseenInputs
from gradelab.model.feedback import Wording
from gradelab.model.limits import Limits, Stopped
from gradelab.model.states import Outcome
from gradelab.notebooks.questions import Question
from gradelab.runner.callers import Caller
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import Request
from gradelab.runner.replies import Reply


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


class MarkingRules:
    """What the policy needs of an assignment, worked out once for all its submissions."""

    def __init__(self, key: LiveKey, exercises: list[str], limits: Limits) -> None:
        self.key, self.limits, self.order = key, limits, exercises
        self.unseen = UnseenInputs(key)
        self.lenders = {name: Lender(name, key) for name in exercises}


class GradingPolicy(Policy):
    """For one run of a notebook."""

    def __init__(
        self,
        rules: MarkingRules,
        quiz_answers: dict[str, Verdict],
        unfinished: Mapping[str, Outcome] | None = None,
    ) -> None:
        """`quiz_answers` is shared by all the runs of one submission.

        `unfinished` are earlier notebooks' wrong exercises that this one can call.
        """
        self._rules, self._quiz_answers = rules, quiz_answers
        self._unfinished = dict(unfinished or {})

    def note(self, verdict: Verdict) -> None:
        if not verdict.passed:
            self._unfinished.setdefault(verdict.exercise, verdict.outcome)

    def examine(self, examination: Examination) -> Verdict:
        exercise = examination.exercise
        if self._rules.key.facts(exercise).kind is not Question.QUIZ:
            return self._with_follow_through(examination)
        # The better of two states would be two guesses, so the first answer that is found stands.
        verdict = self._quiz_answers.get(exercise) or self._examine(examination)
        if all(run.check.hidden for run in verdict.failed) and verdict.run:
            self._quiz_answers[exercise] = verdict
        return verdict

    def _with_follow_through(self, examination: Examination) -> Verdict:
        loan = Loan(self._rules.lenders, self._lendable(examination), examination)
        verdict = self._examine(examination, loan)
        if loan.changes_the_notebook:
            # Code that has been told a secret could spell it out in how it fails, here or later.
            examination.code.forget()
            if not verdict.passed:
                return self._examine(examination)
            if loan.terms.run_again and loan.used:  # The notebook's own value is still wrong.
                self._unfinished.setdefault(examination.exercise, Outcome.FAILED)
        if not loan.used:
            return verdict
        runnable = all(self._unfinished[n] in (Outcome.FAILED, Outcome.ERROR) for n in loan.used)
        if runnable and not verdict.passed:
            # The student may have made up for the mistake here, and then passes at home.
            own = self._examine(examination)
            if own.credit > verdict.credit:
                return own
        lent = Wording.LENT.filled(functions=" and ".join(f"`{name}`" for name in loan.used))
        return replace(verdict, remarks=[*verdict.remarks, lent]) if verdict.credit else verdict

    def _lendable(self, examination: Examination) -> list[str]:
        """The earlier exercises that are wrong."""
        rules, exercise = self._rules, examination.exercise
        builds_on = rules.key.facts(exercise).builds_on
        return [
            name
            for name in rules.order[: rules.order.index(exercise)]
            if name in self._unfinished
            if name in builds_on or not rules.lenders[name].is_answer_sheet
        ]

    def _examine(self, examination: Examination, loan: Loan | None = None) -> Verdict:
        verdict = self._judge(examination, loan, swapping=False)
        run = verdict.run
        if run and not run.rules.all_or_nothing and any(call.is_swapped for call in run.calls):
            turned = self._judge(examination, loan, swapping=True)
            if turned.credit * HALF_CREDIT > verdict.credit:
                second_mistake = diagnose(turned)
                remarks = [Wording.HALF_MARKS.filled()]
                remarks += [second_mistake.feedback] if second_mistake else []
                half = turned.credit * HALF_CREDIT
                return replace(verdict, outcome=Outcome.FAILED, credit=half, remarks=remarks)
        return verdict

    def _judge(self, examination: Examination, loan: Loan | None, *, swapping: bool) -> Verdict:
        terms, lenders = (loan.terms, loan.lenders) if loan else (examination.terms, {})
        limits = self._rules.limits.with_seconds(terms.seconds)

        @contextlib.contextmanager
        def calling() -> Iterator[Caller]:
            with examination.code.calling(terms, lenders) as caller, own_time_limited(limits):
                yield partial(_swapped, caller, examination.exercise) if swapping else caller

        with calling() as caller:
            verdict = replace(examination.judge(caller), terms=terms, lenders=lenders)
        _refuse_if_not_the_students(verdict)
        run, unseen = verdict.run, self._rules.unseen
        if verdict.passed or not verdict.credit or not run or not unseen.applies_to(run):
            return verdict
        unseen.prepare(run)
        with calling() as caller:
            earned = credit(run, unseen.earning(run, caller))
        if earned == verdict.credit:
            return verdict
        return replace(verdict, credit=earned, remarks=[Wording.ONLY_ON_SEEN_INPUTS.filled()])


def _swapped(caller: Caller, exercise: str, request: Request, link: GraderLink) -> Reply:
    reply = caller(request, link)
    swap = request.name == exercise and isinstance(reply.value, tuple | list)
    return replace(reply, value=reply.value[::-1]) if swap else reply


def _refuse_if_not_the_students(verdict: Verdict) -> None:
    """A check that passed on the reference, and now fails before its first call."""
    for run in verdict.failed:
        if not run.calls and not isinstance(run.failure, CallFailed | Stopped):
            raise GradelabError(f"{run.check.id} failed by itself: {why_failed(run)}")
