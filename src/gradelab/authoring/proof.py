"""Try an assignment's checks on every answer whose mark we know. Runs in a worker."""

import ast
import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gradelab.authoring.findings import Findings
from gradelab.authoring.shortcuts import shortcuts
from gradelab.checks.answers import Answer
from gradelab.checks.evaluate import Examination, Policy, evaluate
from gradelab.checks.recording import RECORDING_FILE, Recording
from gradelab.checks.verdict import CALLS_TO_TELL_A_CONSTANT, Verdict, judge
from gradelab.diagnosis.diagnose import diagnose
from gradelab.grading.assignment_code import AssignmentCode
from gradelab.grading.key import LiveKey, why_failed
from gradelab.grading.policy import GradingPolicy, MarkingRules
from gradelab.grading.submission import SubmissionGrader
from gradelab.model.feedback import Fault, Feedback, Wording
from gradelab.model.states import GradingState
from gradelab.notebooks.choose import choose
from gradelab.notebooks.code import Program, statements
from gradelab.runner.callers import Caller, Lenders, in_this_process
from gradelab.runner.messages import BeginExercise
from gradelab.runner.process import RUNNING
from gradelab.runner.replies import Raised


class _SampleCode:
    """The solved notebook with one more cell, run here since its code is the author's."""

    def __init__(self, cells: list[str], namespace: Mapping[str, Any], last: str = "") -> None:
        self.program = Program([*cells, last])
        self.namespace = dict(namespace)
        _execute(last, self.namespace)

    def calling(
        self, terms: BeginExercise, lenders: Lenders
    ) -> contextlib.AbstractContextManager[Caller]:
        return in_this_process(self.namespace, terms, lenders)

    def forget(self) -> None:
        """The author's code is trusted."""

    def is_blank(self, name: str) -> bool:
        return self.program.is_blank(name)

    def locate(self, file: str, line: int) -> Feedback | None:
        return None

    def explain(self, error: Raised, *, with_message: bool) -> Feedback:
        return Fault.AUTHORS_ERROR.filled(kind=error.kind, message=error.message)

    def failure_to_define(self, name: str, *, with_message: bool) -> None:
        """The author's code has been compiled already."""

    def absence_of(self, name: str) -> Feedback:
        return Wording.NO_SUCH_FUNCTION.filled(exercise=name)


class _PublicOnly(Policy):
    def examine(self, examination: Examination) -> Verdict:
        with examination.code.calling(examination.terms, {}) as caller:
            run = examination.suite.start(examination.exercise, caller, examination.key)
            return judge(examination.suite.run(run, lambda c: not c.hidden), examination.code)


@dataclass(frozen=True)
class Prove:
    release: dict[str, bytes]
    solved: dict[str, bytes]
    seeds: int

    def run(self, grader: SubmissionGrader) -> Findings:
        spec = grader.spec
        findings = Findings(problems=list(self._whole_notebooks(grader)))
        findings.advice += [
            f"{cell.exercise or cell.grade_id}: it is worth 0 points, so it earns nothing."
            for template in spec.templates
            for cell in template.cells
            if cell.is_graded and not cell.points
        ]
        if findings.problems or not spec.exercises:
            return findings
        code = grader.rules.key.code
        findings.checks = sum(len(code.suite.checks(name)) for name in spec.exercises)
        findings.mistakes, findings.right_answers = len(code.mistakes), len(code.right_answers)
        os.environ[RUNNING] = "1"
        self._samples(grader, findings)
        return findings

    def _whole_notebooks(self, grader: SubmissionGrader) -> Iterator[str]:
        """The two notebooks that go through the real grader, confined."""
        for name, files in (("solved", self.solved), ("blank", self.release)):
            result, is_solved = grader.grade(name, files).result, name == "solved"
            if result.status is not GradingState.GRADED or is_solved:
                yield from (f"the {name} notebook: {note}" for note in result.notes)
            for cell_score in result.automatic:
                if cell_score.score != (cell_score.max_score if is_solved else 0):
                    earned = f"{cell_score.score:g} of {cell_score.max_score:g}"
                    exercise, hint = cell_score.name, cell_score.hint
                    yield f"{exercise}: the {name} notebook earns {earned}. {hint}"

    def _samples(self, grader: SubmissionGrader, findings: Findings) -> None:
        spec, key = grader.spec, grader.rules.key
        rules = [grader.rules]
        for variation in range(1, self.seeds):
            rules.append(MarkingRules(LiveKey(key.code, variation), spec.exercises, spec.limits))
        recording = Recording(json.loads(self.release[RECORDING_FILE]))
        for choice in choose(spec.templates, self.solved):
            cells, namespace = choice.notebook.code, {"__name__": "__main__"}
            for source in cells:
                _execute(source, namespace)
            for exercise in choice.notebook.template.exercises:
                sources, names = _as_one_notebook(exercise, cells, namespace, key.code)
                proof = _ExerciseProof(exercise, sources, names, rules, recording)
                problems = dict.fromkeys([*proof.answers(), *proof.shortcuts()])
                findings.problems += [f"{exercise}: {text}" for text in problems]
                if not proof.is_varied and not key.facts(exercise).kind.is_a_value:
                    findings.advice.append(
                        f"{exercise}: its few inputs could be hard-coded. Add hidden checks, for "
                        f"{CALLS_TO_TELL_A_CONSTANT} calls or more in all."
                    )


def _as_one_notebook(
    exercise: str, cells: list[str], namespace: dict[str, Any], code: AssignmentCode
) -> tuple[list[str], dict[str, Any]]:
    """With the modules as further cells, so that a sample can take any exercise's place."""
    texts = list(code.modules.texts.values())
    if exercise in code.modules.paths:
        names = namespace | code.in_modules | code.globals_of(exercise)
        return [*cells, *texts, code.source_of(exercise)], names | {"__name__": "__main__"}
    return [*texts, *cells], code.in_modules | namespace


def _execute(source: str, namespace: dict[str, Any]) -> None:
    exec(compile(ast.Module(list(statements(source)), []), "<sample>", "exec"), namespace)


@dataclass(frozen=True)
class _ExerciseProof:
    exercise: str
    cells: list[str]
    namespace: dict[str, Any]
    rules: list[MarkingRules]
    """One for each seed."""
    recording: Recording

    @property
    def is_varied(self) -> bool:
        run = self.rules[0].key.proof(self.exercise)
        return len(run.calls) >= CALLS_TO_TELL_A_CONSTANT and self.rules[0].unseen.applies_to(run)

    def answers(self) -> Iterator[str]:
        code = self.rules[0].key.code
        reference = Answer(self.exercise, code.references[self.exercise], name="the reference")
        samples = [a for a in (*code.right_answers, *code.mistakes) if a.exercise == self.exercise]
        for answer in (reference, *samples):
            last = "" if answer is reference else answer.as_cell(code.facts[self.exercise].kind)
            sample = _SampleCode(self.cells, self.namespace, last)
            for seed, rules in enumerate(self.rules):
                verdict = self._graded(sample, rules)
                if problem := _misjudged(answer, verdict):
                    yield f"{problem} (on seed {seed})" if seed else problem
                    break
                if seed == 0:
                    versions, names = [lambda _, code=sample: code], [self.exercise]
                    at_home = evaluate(names, versions, code.suite, self.recording, _PublicOnly())
                    yield from _misjudged_at_home(answer, verdict, at_home[self.exercise])

    def shortcuts(self) -> Iterator[str]:
        if self.rules[0].key.facts(self.exercise).kind.is_a_value:
            return
        for rules in self.rules[:2] if self.is_varied else self.rules[:1]:
            for name, function in shortcuts(self.exercise, rules.key, self.is_varied).items():
                sample = _SampleCode(self.cells, {**self.namespace, self.exercise: function})
                if self._graded(sample, rules).credit:
                    yield f"{name} earns marks. Give its checks more varied inputs."

    def _graded(self, sample: _SampleCode, rules: MarkingRules) -> Verdict:
        key, policy = rules.key, GradingPolicy(rules, {})
        verdicts = evaluate([self.exercise], [lambda _: sample], key.code.suite, key, policy)
        return verdicts[self.exercise]


def _misjudged(answer: Answer, verdict: Verdict) -> str | None:
    failed, diagnosis = verdict.failed, diagnose(verdict)
    hint = diagnosis.feedback if diagnosis else ""
    if not answer.hint:
        cause = f"{failed[0].check.id}: {why_failed(failed[0])}" if failed else hint
        return None if verdict.passed else f"{answer.name} is right, but fails {cause}"
    if verdict.passed:
        return f"no check catches the mistake {answer.name}"
    if (named := diagnosis and diagnosis.mistake) != answer.name:
        return f"the mistake {answer.name} is taken for {named or 'an unknown one'}: {hint}"
    if any(r.check.hidden for r in verdict.checks) and not any(r.check.hidden for r in failed):
        return f"no hidden check catches the mistake {answer.name}"
    return None


def _misjudged_at_home(answer: Answer, graded: Verdict, at_home: Verdict) -> Iterator[str]:
    passed = {run.check.id: run.passed for run in graded.checks}
    for run in at_home.checks:
        if run.passed != passed.get(run.check.id, run.passed):
            yield (
                f"{run.check.id} treats {answer.name} differently at home. A public check cannot "
                "pass a student's result to `reference`."
            )
    diagnosis = diagnose(at_home)
    if answer.hint and diagnosis and diagnosis.mistake != answer.name:
        yield f"the public checks cannot tell the mistake {answer.name} from another"
