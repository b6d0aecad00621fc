"""From a run of the checks to its outcome and its share of the points."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from gradelab.checks.calls import Call, CheckRun, Measurement
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.student_code import StudentCode
from gradelab.model.feedback import Feedback, Place, Wording
from gradelab.model.states import Outcome
from gradelab.notebooks.code import Program, is_stub
from gradelab.notebooks.functions import function_named
from gradelab.runner.callers import Lenders
from gradelab.runner.messages import BeginExercise, UsedForbidden
from gradelab.runner.replies import Cause, Raised
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.numeric import flat_numbers

HALF_CREDIT = 0.5
"""What right values earn when they come in the wrong order, or at the caller's expense."""
CALLS_TO_TELL_A_CONSTANT = 3


@dataclass
class Verdict:
    exercise: str
    code: StudentCode
    outcome: Outcome
    credit: float = 0.0
    run: ExerciseRun | None = None
    """None where reading the code was enough."""
    reason: Feedback | None = None
    """Why it did not pass, where that is plain. Otherwise a diagnosis looks for the cause."""
    remarks: list[Feedback] = field(default_factory=list)
    """On how the mark came about."""
    terms: BeginExercise | None = None
    lenders: Lenders = field(default_factory=dict)
    """With `terms`, what it takes to call the code again in the same way."""

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASSED

    @property
    def checks(self) -> list[CheckRun]:
        return self.run.checks if self.run else []

    @property
    def failed(self) -> list[CheckRun]:
        return self.run.failed if self.run else []

    @property
    def measurements(self) -> list[Measurement]:
        return [each for check in self.checks for each in check.measurements]

    def beats(self, other: "Verdict") -> bool:
        def rank(verdict: Verdict) -> tuple[float, bool]:
            return verdict.credit, verdict.outcome is not Outcome.NOT_ATTEMPTED

        return rank(self) > rank(other)


def judge_unrun(exercise: str, code: StudentCode) -> Verdict | None:
    """The verdict, when reading the code already settles it."""
    if failure := code.failure_to_define(exercise, with_message=False):
        return Verdict(exercise, code, Outcome.ERROR, reason=failure)
    if code.is_blank(exercise):
        return Verdict(exercise, code, Outcome.NOT_ATTEMPTED)
    return None


def judge(run: ExerciseRun, code: StudentCode) -> Verdict:
    exercise, errors = run.exercise, run.errors
    if run.forbidden:
        return Verdict(
            exercise, code, Outcome.FAILED, reason=_broken_rule(run, run.forbidden, code)
        )
    if run.checks and not run.failed:
        return Verdict(exercise, code, Outcome.PASSED, 1.0, run)
    if run.stopped:
        reason = Wording.STOPPED.filled(reason=run.stopped.reason)
        return Verdict(exercise, code, run.stopped.outcome, credit(run, run.checks), run, reason)
    if errors and len(errors) == len(run.checks):
        if errors[0].cause is Cause.ABSENT and run.calls[0].function == exercise:
            reason = code.absence_of(exercise)
            outcome = Outcome.ERROR if reason.wording is Wording.RAISED else Outcome.NOT_ATTEMPTED
            return Verdict(exercise, code, outcome, reason=reason)
        if all(error.kind == "NotImplementedError" for error in errors):
            left_in = Wording.RAISE_LEFT_IN.filled(
                error=code.explain(errors[0], with_message=False)
            )
            reason = left_unwritten(errors[0], code.program) or left_in
            # A class that is no longer its stub has had some other method written.
            is_begun = any(f.function.startswith(f"{exercise}.") for f in errors[0].traceback[-1:])
            outcome = Outcome.ERROR if is_begun else Outcome.NOT_ATTEMPTED
            return Verdict(exercise, code, outcome, reason=reason)
    outcome = Outcome.ERROR if errors else Outcome.FAILED
    return Verdict(exercise, code, outcome, credit(run, run.checks), run)


def left_unwritten(error: Raised, program: Program) -> Feedback | None:
    """If the error comes from a function or a method that is still a stub."""
    function = function_named(program, error.traceback[-1].function) if error.traceback else None
    if function and is_stub(function) and error.kind == "NotImplementedError":
        return Wording.NOT_WRITTEN.filled(name=function.name)
    return None


def credit(run: ExerciseRun, earning: Sequence[CheckRun]) -> float:
    """The share of the points, if only these of the run's checks can earn any."""
    earned = sum(
        check.check.weight * check.share * (HALF_CREDIT if check.changed_arguments else 1)
        for check in earning
    )
    if not earned or run.rules.all_or_nothing or is_constant(run.calls):
        return 0.0
    return earned / sum(check.check.weight for check in run.checks)


def is_constant(calls: Sequence[Call]) -> bool:
    """Whether the function gave one result whatever it was asked, unlike the reference."""
    calls = [call for call in calls if call.reply.error or is_data(call.compared)]
    answered = [call for call in calls if not call.reply.error]
    if len(answered) < CALLS_TO_TELL_A_CONSTANT or len({c.identity for c in calls}) == 1:
        return False
    expected = [call.expected for call in calls if call.is_comparison]
    if len(expected) == len(calls) and all_the_same(expected):
        return False
    return all_the_same([call.compared for call in answered])


def is_data(result: object) -> bool:
    """Making an object, or calling a method for its effect, tells nothing of what it computes."""
    return result is not None and not isinstance(result, Opaque)


def all_the_same(values: list[object]) -> bool:
    """Arrays of any shape that hold one number count too."""
    if all(alike(value, values[0], Tolerance(0, 0)) for value in values):
        return True
    numbers = flat_numbers(values)
    return numbers is not None and bool((numbers == numbers[:1]).all())


def _broken_rule(run: ExerciseRun, use: UsedForbidden, code: StudentCode) -> Feedback:
    place = _place_of(use, run.exercise, code)
    if any(use.name in check.check.forbidden for check in run.started):
        return Wording.FORBIDDEN_LIBRARY.filled(library=use.name, place=place)
    if not run.rules.loops:
        return Wording.PYTHON_LOOP.filled(place=place)
    return Wording.FORBIDDEN_LIBRARY.filled(library=Wording.SOME_LIBRARY.filled(), place=place)


def _place_of(use: UsedForbidden, exercise: str, code: StudentCode) -> Feedback:
    if place := code.locate(use.file, use.line):
        return place
    module = PurePath(use.file)
    if module.suffix == ".py" and code.program.mentions(module.stem):
        return Place.LINE_OF_MODULE.filled(module=module.name, line=use.line)
    if binding := code.program.bindings.get(exercise):
        return Place.THIS_LINE.filled(text=ast.unparse(binding).splitlines()[0][:120])
    return Place.YOUR_CODE.filled()
