"""Judge a student's exercises. Grading, `pytest`, the `check` cell and `verify` all come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from gradelab.checks.answer_key import AnswerKey
from gradelab.checks.student_code import StudentCode
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict, judge, judge_unrun
from gradelab.runner.callers import Caller
from gradelab.runner.messages import BeginExercise

Version = Callable[[str], StudentCode | None]
"""The student's code in one state, if that state is worth trying for the given exercise."""


@dataclass(frozen=True)
class Examination:
    """One exercise in one state of the code."""

    exercise: str
    code: StudentCode
    suite: Suite
    key: AnswerKey

    @property
    def terms(self) -> BeginExercise:
        return self.suite.terms(self.exercise, self.key)

    def judge(self, caller: Caller) -> Verdict:
        return judge(self.suite.run(self.suite.start(self.exercise, caller, self.key)), self.code)


class Policy:
    """How an exercise is examined. This one runs its checks once, on the code as it is."""

    def examine(self, examination: Examination) -> Verdict:
        with examination.code.calling(examination.terms, {}) as caller:
            return replace(examination.judge(caller), terms=examination.terms)

    def note(self, verdict: Verdict) -> None:
        """Told of every verdict, in order."""


def evaluate(
    exercises: Sequence[str],
    versions: Iterable[Version],
    suite: Suite,
    key: AnswerKey,
    policy: Policy,
) -> dict[str, Verdict]:
    """The best verdict on each exercise. The first version must offer code for all of them."""
    best: dict[str, Verdict] = {}
    for version in versions:
        for exercise in exercises:
            if (exercise in best and best[exercise].passed) or not (code := version(exercise)):
                continue
            examination = Examination(exercise, code, suite, key)
            verdict = judge_unrun(exercise, code) or policy.examine(examination)
            policy.note(verdict)
            if exercise not in best or verdict.beats(best[exercise]):
                best[exercise] = verdict
    return best
