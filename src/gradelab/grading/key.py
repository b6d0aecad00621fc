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
from gradelab.grading.generator import CheckGenerator
from gradelab.grading.loop_mistakes import as_known, loop_mistakes
from gradelab.notebooks.quizzes import Quiz, is_quiz, read_quiz
from gradelab.runner.callers import LocalCode, in_this_process
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import BeginExercise, Message, Request, UseObject
from gradelab.runner.objects import Remote
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.packing import has_handle, opaque_types, pack
from gradelab.values.registry import owner


class LiveKey:
    def __init__(self, code: AssignmentCode, variation: int = 0) -> None:
        """Grading uses variation 0; others give every check new inputs, which are secret."""
        self.code, self._variation = code, variation
        self.scripts: dict[str, list[Call]] = {}
        self._results: dict[tuple[str, int], tuple[Request, Message]] = {}
        self._mistakes: dict[str, list[KnownMistake]] = {}
        self._loop_mistakes: dict[str, list[KnownMistake]] = {}
        self._proofs: dict[str, ExerciseRun] = {}
        self._references: tuple[GraderLink, LocalCode] | None = None

    def run_on(
        self,
        exercise: str,
        definitions: Mapping[str, Any],
        wanted: Callable[[Check], bool] = lambda check: True,
        *,
        until_failure: bool = False,
    ) -> ExerciseRun:
        """Run the checks on the references, with these of the instructor's own in their place."""
        namespace, suite = {**self.code.references, **definitions}, self.code.suite
        with in_this_process(namespace, self.trusted_terms(exercise), {}) as caller:
            run = suite.start(exercise, caller, self)
            return suite.run(run, wanted, until_failure=until_failure)

    def trusted_terms(self, exercise: str) -> BeginExercise:
        """The instructor's own code is not watched."""
        return replace(self.code.suite.terms(exercise, self), forbidden=[], loops=True)

    def proof(self, exercise: str) -> ExerciseRun:
        """The checks, run on the reference."""
        if exercise not in self._proofs:
            run = self._proofs[exercise] = self.run_on(exercise, {})
            giving = {call.function for call in run.calls if _holds_object(call.reply.value)}
            self.code.give_objects.setdefault(exercise, sorted(giving))
        return self._proofs[exercise]

    def authoring_errors(self, exercises: Sequence[str]) -> Iterator[str]:
        """A check that the reference fails is broken, and must not cost a student anything."""
        for exercise in exercises:
            proof = self.proof(exercise)
            if all(run.check.hidden for run in proof.checks):
                yield f"Every public check of {exercise} is skipped or expected to fail."
            for run in proof.checks:
                if problem := _incomparable(run):
                    yield f"{run.check.id} {problem}. Compare its attributes, or plain data."
                elif run.lends_reference and not run.check.hidden:
                    yield (
                        f"{run.check.id} passes on a function that calls the reference, which "
                        "students do not have. Move the check to test_hidden.py."
                    )
                elif not run.passed:
                    why = why_failed(run)
                    yield f"{run.check.id} fails on the reference. Fix one of the two: {why}"

    def knows(self, check: Check) -> bool:
        return True

    def rng(self, check: Check) -> Any:
        secret = self.code.seed if check.hidden or self._variation else "public"
        seed = hashlib.sha256(f"{secret} {self._variation} {check.id}".encode()).digest()
        return CheckGenerator(np.random.PCG64(int.from_bytes(seed[:16])))

    def result(self, check: Check, number: int, request: Request, link: GraderLink) -> Message:
        known = self._results.get((check.id, number))
        if known and known[0] == request:
            return known[1]
        answer = self.reference_answer(check.exercise, request, link)
        # An object has a state, and lasts only as long as its run.
        packed = [request.arguments, getattr(answer, "value", None)]
        if not isinstance(request, UseObject) and not has_handle(packed):
            self._results[check.id, number] = request, answer
        return answer

    def reference_answer(self, exercise: str, request: Request, link: GraderLink) -> Message:
        if not self._references or self._references[0] is not link:
            self._references = (
                link,
                LocalCode(self.code.references, self.trusted_terms(exercise), {}),
            )
        return self._references[1].send(request, link)

    def may_return_objects(self, exercise: str, function: str) -> bool:
        # Nothing is known yet while the reference itself first runs.
        return function in self.code.give_objects.get(exercise, [function])

    def quiz(self, exercise: str) -> Quiz | None:
        definition = self.code.solutions.bindings[exercise]
        return read_quiz(exercise, definition) if is_quiz(definition) else None

    def mistakes(self, exercise: str) -> list[KnownMistake]:
        if exercise not in self._mistakes:
            self._mistakes[exercise] = []
            for answer in (a for a in self.code.mistakes if a.exercise == exercise):
                definition = answer.definition(self.facts(exercise).kind)
                run = self.run_on(exercise, {exercise: definition})
                known = as_known(answer.name, answer.hint, run)
                self._mistakes[exercise].append(replace(known, any_signs=answer.any_signs))
        return self._mistakes[exercise]

    def loop_mistakes(self, exercise: str) -> list[KnownMistake]:
        if exercise not in self._loop_mistakes:
            self._loop_mistakes[exercise] = loop_mistakes(
                [answer for answer in self.code.right_answers if answer.exercise == exercise],
                lambda function: self.run_on(exercise, {exercise: function}),
                self.mistakes(exercise),
            )
        return self._loop_mistakes[exercise]

    def facts(self, exercise: str) -> ReferenceFacts:
        return self.code.facts.get(exercise) or ReferenceFacts()


def _holds_object(value: Any) -> bool:
    return isinstance(value, Remote) or any(map(_holds_object, owner(value).parts(value).values()))


def _incomparable(run: CheckRun) -> str:
    """A result that nothing owns crosses as a handle, which is good only for being used."""
    is_used = any(call.is_on_object or has_handle(call.packed) for call in run.calls)
    for call in run.calls:
        if name := next(opaque_types(call.packed), None):
            return f"passes a {name} to {call.function}, which cannot receive it"
        # A check of a property may leave a part of the result alone.
        is_needed = not is_used and (not run.passed or isinstance(call.reply.value, Opaque))
        compared = call.expected if call.is_comparison else is_needed and call.reply.value
        if name := next(opaque_types(pack(compared)), None):
            return f"needs the {name} that {call.function} returns, which cannot be compared"
    return ""


def why_failed(run: CheckRun) -> str:
    """For the instructor."""
    last = run.calls[-1] if run.calls else None
    if run.error:
        return f"{run.error.kind}: {run.error.message}"
    if last and last.difference:
        return f"the result differs ({last.difference})"
    if short := [each for each in run.measurements if each.share < 1]:
        return f"its {short[0].name} is {short[0].value:.4g}, short of {short[0].full_at:g}"
    if run.failure is None:
        return "it changes an argument in place"
    return f"{type(run.failure).__name__}: {getattr(run.failure, 'msg', run.failure)}"
