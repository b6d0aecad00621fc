"""Known mistakes that nobody has to write: a right answer, with one slip in its loops."""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gradelab.checks.answer_key import KnownMistake
from gradelab.checks.answers import Answer
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.verdict import is_constant
from gradelab.diagnosis.known import matches
from gradelab.grading.loop_slips import Slip, slipped


def as_known(name: str, hint: str, run: ExerciseRun) -> KnownMistake:
    failures = {check.check.id: [call.reply for call in check.calls] for check in run.failed}
    assertions = {check.check.id: check.assertion for check in run.failed if check.assertion}
    return KnownMistake(name, hint, failures, assertions)


def loop_mistakes(
    right_answers: Sequence[Answer],
    run_checks: Callable[[Any], ExerciseRun],
    written: Sequence[KnownMistake],
) -> list[KnownMistake]:
    """Only those that the checks tell from a right answer, and from all before them."""
    found: list[KnownMistake] = []
    for answer in (each for each in right_answers if each.loop_mistakes):
        for slip, function in _wrong_answers(answer):
            run = run_checks(function)
            public = [check for check in run.checks if not check.check.hidden]
            # A crash or a constant has too many other causes.
            if run.errors or is_constant(run.calls) or not run.failed:
                continue
            # At home, only the public checks can tell it from another.
            telling = run.checks if all(check.passed for check in public) else public
            if not any(matches(telling, other) for other in (*written, *found)):
                found.append(as_known(slip.name.lower(), slip.value, run))
    return found


def has_only_for_loops(answer: Answer) -> bool:
    kinds = set(map(type, ast.walk(_definition(answer))))
    return inspect.isfunction(answer.function) and kinds & {ast.For, ast.While} == {ast.For}


def _definition(answer: Answer) -> ast.stmt:
    return ast.parse(inspect.getsource(answer.function)).body[0]


def _wrong_answers(answer: Answer) -> Iterator[tuple[Slip, Any]]:
    definition = _definition(answer)
    assert isinstance(definition, ast.FunctionDef)
    definition.decorator_list = []
    for slip, function in slipped(definition):
        namespace = dict(answer.function.__globals__)
        exec(ast.unparse(ast.fix_missing_locations(function)), namespace)
        yield slip, namespace[function.name]
