"""The answer key in grading: seeds, the references' results and the known mistakes' results."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gradelab.checks.answer_key import KnownMistake, ReferenceFacts
from gradelab.checks.calls import Call, Check, CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.grading.assignment_code import AssignmentCode
from gradelab.runner.invoke import in_this_process, with_files
from gradelab.runner.messages import BeginExercise
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.packing import opaque_types, pack, unpack

_PLAIN_DATA = "numbers, text, None, arrays, lists, tuples, sets, dicts and pandas tables"


class LiveKey:
    def __init__(self, code: AssignmentCode, variation: int = 0) -> None:
        """Grading uses variation 0; others give every check new inputs, which are secret."""
        self.code, self._variation = code, variation
        self.scripts: dict[str, list[Call]] = {}
        self._results: dict[tuple[str, int], tuple[str, list[Any], Any]] = {}
        self._mistakes: dict[str, list[KnownMistake]] = {}
        self._facts: dict[str, ReferenceFacts] = {}
        self._proofs: dict[str, ExerciseRun] = {}

    def run_on(
        self,
        exercise: str,
        functions: Mapping[str, Any],
        wanted: Callable[[Check], bool] = lambda check: True,
        *,
        until_failure: bool = False,
    ) -> ExerciseRun:
        """Run the checks on the references, with these of the instructor's own in their place."""
        terms = BeginExercise(exercise, self.facts(exercise).parameters)
        with in_this_process({**self.code.references, **functions}, terms, {}) as caller:
            run = ExerciseRun(exercise, caller, self)
            return self.code.suite.run(run, wanted, until_failure=until_failure)

    def proof(self, exercise: str) -> ExerciseRun:
        """The checks, run on the reference."""
        if exercise not in self._proofs:
            self._proofs[exercise] = self.run_on(exercise, {})
        return self._proofs[exercise]

    def authoring_errors(self, exercises: Sequence[str]) -> Iterator[str]:
        """A check that the reference fails is broken, and must not cost a student anything."""
        for exercise in exercises:
            proof = self.proof(exercise)
            if all(run.check.hidden for run in proof.checks):
                yield f"Every public check of {exercise} is skipped or expected to fail."
            for run in proof.checks:
                if problem := _incomparable(run):
                    yield f"{run.check.id} {problem}. Checks can pass and compare {_PLAIN_DATA}."
                elif not run.passed:
                    yield f"{run.check.id} fails on the reference. Fix either: {why_failed(run)}"

    def knows(self, check: Check) -> bool:
        return True

    def rng(self, check: Check) -> Any:
        secret = self.code.seed if check.hidden or self._variation else "public"
        seed = hashlib.sha256(f"{secret} {self._variation} {check.id}".encode()).digest()
        return np.random.default_rng(int.from_bytes(seed[:16]))

    def result(self, check: Check, number: int, function: str, arguments: list[Any]) -> Any:
        known = self._results.get((check.id, number))
        if known is None or known[:2] != (function, arguments):
            value = self.reference_result(function, arguments)
            known = self._results[check.id, number] = (function, arguments, value)
        return unpack(known[2])

    def reference_result(self, function: str, arguments: list[Any]) -> Any:
        """Packed, as the arguments are."""
        with with_files(unpack(arguments)) as given:
            return pack(self.code.references[function](*given))

    def mistakes(self, exercise: str) -> list[KnownMistake]:
        if exercise not in self._mistakes:
            self._mistakes[exercise] = []
            for answer in (a for a in self.code.mistakes if a.exercise == exercise):
                failed = self.run_on(exercise, {exercise: answer.function}).failed
                failures = {run.check.id: [call.reply for call in run.calls] for run in failed}
                self._mistakes[exercise].append(KnownMistake(answer.name, answer.hint, failures))
        return self._mistakes[exercise]

    def facts(self, exercise: str) -> ReferenceFacts:
        if exercise not in self._facts:
            solutions = self.code.solutions
            stub = ReferenceFacts.of_stub(exercise, solutions)
            unread, needed = solutions.unread_parameters(exercise), solutions.needs(exercise)
            self._facts[exercise] = replace(
                stub,
                reads=[name for name in stub.parameters if name not in unread],
                builds_on=sorted(needed.intersection(self.code.suite.exercises) - {exercise}),
            )
        return self._facts[exercise]


def _incomparable(run: CheckRun) -> str:
    for call in run.calls:
        if name := next(opaque_types(call.packed), None):
            return f"passes a {name} to {call.function}, which cannot receive it"
        # A check of a property may leave a part of the result alone.
        is_needed = not run.passed or isinstance(call.reply.value, Opaque)
        compared = call.expected if call.is_comparison else is_needed and call.reply.value
        if name := next(opaque_types(pack(compared)), None):
            return f"needs the {name} that {call.function} returns, which cannot be compared"
    return ""


def why_failed(run: CheckRun) -> str:
    """For the instructor."""
    last = run.calls[-1] if run.calls else None
    if last and last.reply.error:
        return f"{last.reply.error.kind}: {last.reply.error.message}"
    if last and last.difference:
        return f"the result differs ({last.difference})"
    if run.failure is None:
        return "it changes an argument in place"
    return f"{type(run.failure).__name__}: {getattr(run.failure, 'msg', run.failure)}"
