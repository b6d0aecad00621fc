"""The class report: what to teach again, and what needs a person."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean, median

from gradelab.model.grades import CellKey, StudentGrade
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.reports.markup import render

_BINS = 10
_ALMOST_EVERYONE = 0.8


@dataclass
class Group:
    """Students whose answers to one exercise went wrong in the same way."""

    exercise: str
    cell_score: CellScore
    students: list[str]


def class_report(
    assignment: str, titles: Mapping[CellKey, str], points: float, grades: Sequence[StudentGrade]
) -> bytes:
    """`points` is what the automatic checks are worth."""
    results = [grade.result for grade in grades if grade.result and grade.has_scores]
    by_exercise: dict[str, list[tuple[str, CellScore]]] = {}
    for result in results:
        for cell_score in result.automatic:
            by_exercise.setdefault(titles[cell_score.notebook, cell_score.cell], []).append(
                (result.student, cell_score)
            )
    scores = [result.score or 0 for result in results]
    bins = Counter(min(int(score / (points or 1) * _BINS + 1e-9), _BINS) for score in scores)
    groups = _groups(by_exercise)
    return render(
        "report.html",
        title=assignment,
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
        mistakes=[group for group in groups if group.cell_score.mistake],
        unexplained=[group for group in groups if not group.cell_score.mistake],
        hard_checks=_hard_checks(by_exercise),
        attention=_attention(grades),
    )


def _groups(by_exercise: Mapping[str, list[tuple[str, CellScore]]]) -> list[Group]:
    groups: dict[tuple[str, str], Group] = {}
    for exercise, cell_scores in by_exercise.items():
        for student, cell_score in cell_scores:
            if cell_score.outcome in (Outcome.FAILED, Outcome.ERROR) and (
                kind := cell_score.mistake or cell_score.signature
            ):
                groups.setdefault(
                    (exercise, kind), Group(exercise, cell_score, [])
                ).students.append(student)
    return sorted(groups.values(), key=lambda group: -len(group.students))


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
