"""How a self-check examines an exercise."""

import ast

from gradelab.checks.evaluate import Examination, Policy
from gradelab.checks.recording import Recording
from gradelab.checks.student_code import StudentCode
from gradelab.checks.verdict import Verdict
from gradelab.errors import GradelabError
from gradelab.model.feedback import Wording
from gradelab.model.states import Outcome
from gradelab.notebooks.code import Program


class HomePolicy(Policy):
    """Waits for an endless loop once, and not again for each exercise that calls it."""

    def __init__(self) -> None:
        self._endless: dict[tuple[str, ...], Verdict] = {}

    def examine(self, examination: Examination) -> Verdict:
        exercise, code = examination.exercise, examination.code
        if self._endless and (known := self._known_to_be_endless(exercise, code)):
            return known
        verdict = super().examine(examination)
        if verdict.outcome is Outcome.TIMEOUT:
            self._endless[_definition(exercise, code.program)] = verdict
        for run in verdict.failed:
            if not run.calls and isinstance(run.failure, Exception):
                raise GradelabError(
                    f"The check {run.check.id} cannot run ({type(run.failure).__name__}). Copy the "
                    "files beside your notebook again from the assignment that you were given."
                )
        return verdict

    def _known_to_be_endless(self, exercise: str, code: StudentCode) -> Verdict | None:
        for name in code.program.reach(exercise):
            if endless := self._endless.get(_definition(name, code.program)):
                if name == exercise:
                    return endless
                waits = Wording.WAITS_FOR.filled(other=name)
                return Verdict(exercise, code, Outcome.FAILED, reason=waits)
        return None


def _definition(name: str, program: Program) -> tuple[str, ...]:
    return (name, *(ast.dump(program.bindings[other]) for other in program.reach(name)))


def with_their_helpers(wanted: list[str], recording: Recording, program: Program) -> list[str]:
    """These exercises and the others that they or their checks call, where the cause may lie."""
    called = [*wanted, *(other for name in wanted for other in recording.checked_with(name))]
    needed = {name for exercise in called for name in program.needs(exercise)}
    return [name for name in recording.exercises if name in needed]
