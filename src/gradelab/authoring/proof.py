"""Try an assignment's checks on every answer whose mark we know. Runs in a worker."""

import ast
import contextlib
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gradelab.authoring.findings import Findings
from gradelab.checks.answers import Answer
from gradelab.checks.attempt import Attempt, Subject
from gradelab.checks.diagnosis import CALLS_TO_TELL_A_CONSTANT
from gradelab.checks.recording import RECORDING_FILE, Recording
from gradelab.checks.verdict import Verdict, judge
from gradelab.folders import write_files
from gradelab.grading.exercises import examine
from gradelab.grading.key import LiveKey, in_process, why_failed
from gradelab.grading.submission import SubmissionGrader
from gradelab.notebooks.choose import choose
from gradelab.notebooks.code import Program, statements
from gradelab.runner.invoke import Raised
from gradelab.runner.process import RUNNING

_REPEATING = "repeating one right result"


class _Sample:
    """The solved notebook with one answer replaced, run here since its code is the author's."""

    def __init__(self, code: list[str], namespace: Mapping[str, Any], cell: str) -> None:
        self.program = Program([*code, cell])
        self.namespace = dict(namespace)
        _execute(cell, self.namespace)

    def subject(self) -> Subject:
        return in_process(self.namespace)

    def explain(self, error: Raised, *, with_message: bool) -> str:
        return f"{error.kind}: {error.message}"

    def failure_to_define(self, name: str) -> None:
        """The author's code has been compiled already."""


def verify(
    grader: SubmissionGrader, release: dict[str, bytes], solved: dict[str, bytes], seeds: int
) -> Findings:
    findings = Findings(problems=list(_whole_notebooks(grader, release, solved)))
    if findings.problems or not grader.spec.exercises:
        return findings
    authored = grader.key.authored
    findings.checks = sum(len(authored.suite.checks(name)) for name in grader.spec.exercises)
    findings.mistakes, findings.right_answers = len(authored.mistakes), len(authored.right_answers)
    os.environ[RUNNING] = "1"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_files(Path(folder), grader.spec.support)
        keys = [grader.key, *(LiveKey(authored, variation) for variation in range(1, seeds))]
        recording = Recording(json.loads(release[RECORDING_FILE]))
        for choice in choose(grader.spec.templates, solved):
            code, namespace = choice.notebook.code, {"__name__": "__main__"}
            for source in code:
                _execute(source, namespace)
            for exercise in choice.notebook.template.exercises:
                problems = _exercise(grader, exercise, code, namespace, keys, recording)
                findings.problems += [f"{exercise}: {text}" for text in dict.fromkeys(problems)]
                if not _is_varied(grader.key, exercise):
                    findings.advice.append(
                        f"{exercise}: its few inputs could be hard-coded. Add hidden checks."
                    )
    return findings


def _execute(source: str, namespace: dict[str, Any]) -> None:
    exec(compile(ast.Module(list(statements(source)), []), "<sample>", "exec"), namespace)


def _whole_notebooks(
    grader: SubmissionGrader, release: dict[str, bytes], solved: dict[str, bytes]
) -> Iterator[str]:
    """The two notebooks that go through the real grader, confined."""
    for name, files, share in (("solved", solved, 1), ("blank", release, 0)):
        result = grader.grade(name, files).result
        if result.status != "graded" or share:
            yield from (f"the {name} notebook: {note}" for note in result.notes)
        for mark in result.automatic:
            if mark.score != share * mark.max_score:
                earned = f"{mark.score:g} of {mark.max_score:g}"
                yield f"{mark.name}: the {name} notebook earns {earned}. {mark.hint}"


def _exercise(
    grader: SubmissionGrader,
    exercise: str,
    code: list[str],
    namespace: dict[str, Any],
    keys: list[LiveKey],
    recording: Recording,
) -> Iterator[str]:
    authored, limits = grader.key.authored, grader.spec.limits
    answers = [a for a in (*authored.right_answers, *authored.mistakes) if a.exercise == exercise]
    reference = Answer(exercise, authored.references[exercise], name="the reference")
    for answer in (reference, *answers):
        sample = _Sample(code, namespace, "" if answer is reference else answer.as_cell())
        for seed, key in enumerate(keys):
            verdict = examine(exercise, sample.subject, sample, key, limits)
            if problem := _misjudged(answer, verdict):
                yield problem + f" (on seed {seed})" * bool(seed)
                break
            if seed == 0:
                at_home = authored.suite.run(
                    Attempt(exercise, sample.subject(), recording), hidden=False
                )
                yield from _misjudged_at_home(answer, verdict, judge(at_home, sample))
    constants = _constants(authored.references[exercise])
    if not _is_varied(grader.key, exercise):
        del constants[_REPEATING]
    for name, constant in constants.items():
        sample = _Sample(code, namespace, "")
        sample.namespace[exercise] = constant
        if any(examine(exercise, sample.subject, sample, key, limits).credit for key in keys[:2]):
            yield f"{name} earns marks. Give its checks more varied inputs."


def _is_varied(key: LiveKey, exercise: str) -> bool:
    return sum(len(trial.calls) for trial in key.prove(exercise)) >= CALLS_TO_TELL_A_CONSTANT


def _misjudged(answer: Answer, verdict: Verdict) -> str | None:
    failed = [trial for trial in verdict.trials if not trial.passed]
    if not answer.hint:
        if verdict.outcome == "passed":
            return None
        cause = f"{failed[0].check.id}: {why_failed(failed[0])}" if failed else verdict.hint
        return f"{answer.name} is right, but fails {cause}"
    if verdict.outcome == "passed":
        return f"no check catches the mistake {answer.name}"
    if verdict.mistake != answer.name:
        other = verdict.mistake or "an unknown one"
        return f"the mistake {answer.name} is taken for {other}: {verdict.hint}"
    if any(t.check.hidden for t in verdict.trials) and not any(t.check.hidden for t in failed):
        return f"no hidden check catches the mistake {answer.name}"
    return None


def _misjudged_at_home(answer: Answer, graded: Verdict, at_home: Verdict) -> Iterator[str]:
    passed = {trial.check.id: trial.passed for trial in graded.trials}
    for trial in at_home.trials:
        if trial.passed != passed[trial.check.id]:
            yield (
                f"{trial.check.id} treats {answer.name} differently at home. A public check cannot "
                "pass a student's result to `reference`."
            )
    if answer.hint and at_home.outcome != "passed" and at_home.mistake != answer.name:
        yield f"the public checks cannot tell the mistake {answer.name} from another"


def _constants(reference: Any) -> dict[str, Any]:
    first: list[Any] = []

    def first_answer(*arguments: Any) -> Any:
        first[:] = first or [reference(*arguments)]
        return first[0]

    def zeroed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(zeroed, value))
        return np.zeros_like(value) if isinstance(value, np.ndarray) else 0

    return {
        "returning 0": lambda *_: 0,
        "returning 1": lambda *_: 1,
        "returning an empty array": lambda *_: np.array([]),
        "returning zeros of the right shape": lambda *arguments: zeroed(reference(*arguments)),
        _REPEATING: first_answer,
    }
