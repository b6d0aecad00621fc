"""Score the exercises that pytest checks stand behind."""

import math
from collections.abc import Sequence

from gradelab.checks.evaluate import evaluate
from gradelab.checks.notebook_code import notes_on, versions_of
from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.diagnose import diagnose
from gradelab.grading.behaviour import signature
from gradelab.grading.policy import GradingPolicy, MarkingRules
from gradelab.model.feedback import Feedback, Wording
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.notebooks.cells import Template, TemplateCell
from gradelab.notebooks.questions import Question
from gradelab.runner.executed import ExecutedNotebook
from gradelab.runner.session import Session


def judge_exercises(
    session: Session,
    executed: ExecutedNotebook,
    rules: MarkingRules,
    quiz_answers: dict[str, Verdict],
    earlier: Sequence[CellScore],
) -> dict[str, Verdict]:
    """`earlier` are the scores of the notebooks before it, whose modules it shares."""
    template, key = executed.notebook.template, rules.key
    in_modules = (each for each in earlier if each.name in executed.notebook.modules.paths)
    unfinished = {
        each.name: each.outcome for each in in_modules if each.outcome is not Outcome.PASSED
    }
    versions = versions_of(session, executed)
    policy = GradingPolicy(rules, quiz_answers, unfinished)
    verdicts = evaluate(template.exercises, versions, key.code.suite, key, policy)
    executed.notes += notes_on(verdicts.values())
    for name, verdict in verdicts.items():
        pictures = (call.reply.picture for run in verdict.checks for call in run.calls)
        if picture := next(filter(None, pictures), None):
            executed.pictures[name] = picture
    return verdicts


def score_exercises(template: Template, verdicts: dict[str, Verdict]) -> list[CellScore]:
    cells = (cell for cell in template.cells if cell.exercise)
    return [_score(template.name, cell, verdicts[cell.exercise]) for cell in cells]


def _remarks(verdict: Verdict) -> list[Feedback]:
    remarks = [measurement.as_feedback() for measurement in verdict.measurements]
    is_quiz = verdict.run and verdict.run.key.facts(verdict.exercise).kind is Question.QUIZ
    is_partly_right = verdict.failed and len(verdict.failed) < len(verdict.checks)
    if verdict.run and verdict.run.rules.all_or_nothing and is_partly_right and not is_quiz:
        remarks.append(Wording.ALL_OR_NOTHING.filled())
    return remarks + verdict.remarks


def _score(notebook: str, cell: TemplateCell, verdict: Verdict) -> CellScore:
    points, diagnosis = cell.points, diagnose(verdict)
    return CellScore(
        notebook=notebook,
        cell=cell.grade_id,
        name=cell.exercise,
        max_score=points,
        score=min(points, round(points * verdict.credit, 4)),
        outcome=verdict.outcome,
        mistake=diagnosis.mistake if diagnosis else None,
        feedback=[*(diagnosis.all_feedback if diagnosis else []), *_remarks(verdict)],
        measurements={m.name: m.value for m in verdict.measurements if math.isfinite(m.value)},
        failed_checks={run.check.id: run.check.description for run in verdict.failed},
        checks_run=len(verdict.checks),
        signature=signature(verdict.failed),
    )
