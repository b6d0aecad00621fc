"""The class report: what to teach again, and what needs a person."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import mean, median

from gradelab.grading.spec import GradingSpec
from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore, Result
from gradelab.model.states import Outcome
from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.code import Program, statements
from gradelab.notebooks.modules import part_of
from gradelab.reports.markup import render
from gradelab.reports.topics import Kind, WrongAnswer, to_teach_again, topics

_BINS = 10
_ALMOST_EVERYONE = 0.8
_GROUPS_SHOWN = 25

ReadAnswers = Callable[[Result], Mapping[str, list[Cell]] | None]


def class_report(
    spec: GradingSpec, grades: Sequence[StudentGrade], read_answers: ReadAnswers
) -> bytes:
    """Only the answers that the page shows are read."""
    titles, points = spec.titles, spec.automatic_points
    results = [grade.result for grade in grades if grade.result and grade.has_scores]
    by_exercise: dict[str, list[tuple[str, CellScore]]] = {}
    for result in results:
        for cell_score in result.automatic:
            by_exercise.setdefault(titles[cell_score.notebook, cell_score.cell], []).append(
                (result.student, cell_score)
            )
    scores = [result.score or 0 for result in results]
    bins = Counter(min(int(score / (points or 1) * _BINS + 1e-9), _BINS) for score in scores)
    answers = (WrongAnswer(r, titles[c.notebook, c.cell], c) for r in results for c in r.automatic)
    ranked = topics(answers, _parameters(spec.templates))
    alike = [topic for topic in ranked if topic.example.kind is Kind.ALIKE]
    return render(
        "report.html",
        title=spec.assignment,
        points=points,
        statuses=Counter(grade.status for grade in grades),
        graded=len(scores),
        mean=mean(scores or [0]),
        median=median(scores or [0]),
        bins=[(points * i / _BINS, bins[i]) for i in range(_BINS + 1)],
        tallest=max(bins.values(), default=1),
        exercises={
            name: Counter(m.outcome for _, m in cell_scores)
            for name, cell_scores in by_exercise.items()
        },
        to_teach=to_teach_again(ranked, len(results)),
        mistakes=[topic for topic in ranked if topic.is_named],
        alike=alike[:_GROUPS_SHOWN],
        rarer=Counter(a.exercise for topic in alike[_GROUPS_SHOWN:] for a in topic.answers),
        code_of=lambda topic: code_of(topic.example, spec.templates, read_answers),
        Kind=Kind,
        hard_checks=_hard_checks(by_exercise),
        attention=_attention(grades),
    )


def _parameters(templates: Sequence[Template]) -> dict[str, list[str]]:
    return {
        name: Program([template.stub_of(name)]).parameters(name)
        for template in templates
        for name in template.exercises
    }


def code_of(wrong: WrongAnswer, templates: Sequence[Template], read_answers: ReadAnswers) -> str:
    """The student's code that the test cell is about. Empty if it is lost."""
    cell_score, answer_id = wrong.cell_score, ""
    template = next(each for each in templates if each.name == cell_score.notebook)
    for cell in template.cells:
        if cell.is_answer and cell.kind == "code":
            answer_id = cell.grade_id
        if cell.grade_id == cell_score.cell:
            if text := wrong.result.modules.get(cell.module):
                return _without_docstring(part_of(text, cell.exercise, template.exercises))
            break
    cells = (read_answers(wrong.result) or {}).get(template.name, [])
    sources = {cell.grade_id: cell.source for cell in cells if cell.is_answer}
    return _without_docstring(sources.get(cell_score.name) or sources.get(answer_id, ""))


def _without_docstring(source: str) -> str:
    """The stub's docstring is longer than most answers, and the instructor wrote it."""
    lines = re.split(r"\r\n|\r|\n", source)
    for node in reversed(statements(source)):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and node.body[1:]:
            first, last = node.body[0].lineno, node.body[0].end_lineno or 0
            if node.lineno < first and last < node.body[1].lineno:
                del lines[first - 1 : last]
    return "\n".join(lines).strip()


def _hard_checks(
    by_exercise: Mapping[str, list[tuple[str, CellScore]]],
) -> list[tuple[str, str, str, int, int]]:
    """Among those who tried the exercise. An assert cell counts as one check."""
    found = []
    for exercise, cell_scores in by_exercise.items():
        tried = [
            cell_score
            for _, cell_score in cell_scores
            if cell_score.outcome is not Outcome.NOT_ATTEMPTED
        ]
        failures = Counter(
            item for cell_score in tried for item in cell_score.failed_checks.items()
        )
        if not any(cell_score.checks_run for cell_score in tried):
            failures[exercise, "The test cell as a whole."] = sum(
                m.outcome is not Outcome.PASSED for m in tried
            )
        found += [
            (exercise, check, description, count, len(tried))
            for (check, description), count in failures.most_common()
            if count >= max(2, _ALMOST_EVERYONE * len(tried))
        ]
    return found


def _attention(grades: Sequence[StudentGrade]) -> dict[str, list[str]]:
    """The students for each reason."""
    reasons = defaultdict(list)
    for grade in grades:
        if grade.total is None:
            reasons[f"{grade.status}: {grade.reason}"].append(grade.student)
        for flag in grade.result.review_flags if grade.result else ():
            reasons[str(flag)].append(grade.student)
    return reasons
