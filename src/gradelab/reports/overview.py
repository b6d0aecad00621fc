"""The class report: what to teach again, and what needs a person."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean, median

from gradelab.model.grades import CellKey, StudentGrade
from gradelab.model.results import CellScore
from gradelab.reports.markup import render

_BINS = 10
_ALMOST_EVERYONE = 0.8


@dataclass
class Group:
    """Students whose answers to one exercise went wrong in the same way."""

    exercise: str
    mark: CellScore
    students: list[str]


def class_report(
    assignment: str, titles: Mapping[CellKey, str], points: float, records: Sequence[StudentGrade]
) -> bytes:
    """`points` is what the automatic checks are worth."""
    results = [record.result for record in records if record.result and record.has_marks]
    by_exercise: dict[str, list[tuple[str, CellScore]]] = {}
    for result in results:
        for mark in result.automatic:
            by_exercise.setdefault(titles[mark.notebook, mark.cell], []).append(
                (result.student, mark)
            )
    scores = [result.score or 0 for result in results]
    bins = Counter(min(int(score / (points or 1) * _BINS + 1e-9), _BINS) for score in scores)
    groups = _groups(by_exercise)
    return render(
        "report.html",
        title=assignment,
        points=points,
        statuses=Counter(record.status for record in records),
        graded=len(scores),
        mean=mean(scores or [0]),
        median=median(scores or [0]),
        bins=[(points * i / _BINS, bins[i]) for i in range(_BINS + 1)],
        tallest=max(bins.values(), default=1),
        exercises={
            name: Counter(m.outcome for _, m in marks) for name, marks in by_exercise.items()
        },
        mistakes=[group for group in groups if group.mark.mistake],
        unexplained=[group for group in groups if not group.mark.mistake],
        hard_checks=_hard_checks(by_exercise),
        attention=_attention(records),
    )


def _groups(by_exercise: Mapping[str, list[tuple[str, CellScore]]]) -> list[Group]:
    groups: dict[tuple[str, str], Group] = {}
    for exercise, marks in by_exercise.items():
        for student, mark in marks:
            if mark.outcome in ("failed", "error") and (kind := mark.mistake or mark.signature):
                groups.setdefault((exercise, kind), Group(exercise, mark, [])).students.append(
                    student
                )
    return sorted(groups.values(), key=lambda group: -len(group.students))


def _hard_checks(
    by_exercise: Mapping[str, list[tuple[str, CellScore]]],
) -> list[tuple[str, str, str, int, int]]:
    """Among those who tried the exercise. An assert cell counts as one check."""
    found = []
    for exercise, marks in by_exercise.items():
        tried = [mark for _, mark in marks if mark.outcome != "not_attempted"]
        failures = Counter(item for mark in tried for item in mark.failed_checks.items())
        if not any(mark.checks_run for mark in tried):
            failures[exercise, "The test cell as a whole."] = sum(
                m.outcome != "passed" for m in tried
            )
        found += [
            (exercise, check, description, count, len(tried))
            for (check, description), count in failures.most_common()
            if count >= max(2, _ALMOST_EVERYONE * len(tried))
        ]
    return found


def _attention(records: Sequence[StudentGrade]) -> dict[str, list[str]]:
    """The students for each reason."""
    reasons = defaultdict(list)
    for record in records:
        own = [f"{record.status}: {record.reason}"] * (record.status != "graded")
        for reason in own + (record.result.doubts if record.result else []):
            reasons[reason].append(record.student)
    return reasons
