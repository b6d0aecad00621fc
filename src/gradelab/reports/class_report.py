"""The class report: what to teach again, and what needs a person."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean, median

from gradelab.grading.spec import GradingSpec
from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.notebooks.cells import Template
from gradelab.notebooks.code import Program
from gradelab.reports.answer_code import ReadAnswers, code_of
from gradelab.reports.markup import render
from gradelab.reports.topics import Kind, WrongAnswer, to_teach_again, topics

_BINS = 10
_ALMOST_EVERYONE = 0.8
_GROUPS_SHOWN = 25


def class_report(
    spec: GradingSpec, grades: Sequence[StudentGrade], read_answers: ReadAnswers
) -> bytes:
    """Only the answers that the page shows are read."""
    titles, points = spec.titles, spec.automatic_points
    results = {g.student: g.result for g in grades if g.result and g.has_scores}
    answers = [
        WrongAnswer(result, titles[each.notebook, each.cell], each, student)
        for student, result in results.items()
        for each in result.automatic
    ]
    by_exercise: dict[str, list[CellScore]] = defaultdict(list)
    for answer in answers:
        by_exercise[answer.exercise].append(answer.cell_score)
    scores = [result.score or 0 for result in results.values()]
    bins = Counter(min(int(score / (points or 1) * _BINS + 1e-9), _BINS) for score in scores)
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
            name: Counter(each.outcome for each in cell_scores)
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


def _hard_checks(
    by_exercise: Mapping[str, list[CellScore]],
) -> list[tuple[str, str, str, int, int]]:
    """Among those who tried the exercise. An assert cell counts as one check."""
    found = []
    for exercise, cell_scores in by_exercise.items():
        tried = [each for each in cell_scores if each.outcome is not Outcome.NOT_ATTEMPTED]
        failures = Counter(check for each in tried for check in each.failed_checks.items())
        if not any(each.checks_run for each in tried):
            failed = sum(each.outcome is not Outcome.PASSED for each in tried)
            failures[exercise, "The test cell as a whole."] = failed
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
