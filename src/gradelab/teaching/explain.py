"""Why each student lost marks. It stores no result and leaves the gradebook as it is."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.credits import credited
from gradelab.gradebook.snapshot import read_snapshot
from gradelab.model.explanation import Explanation, Failure
from gradelab.model.feedback import in_words
from gradelab.model.grades import CellKey, StudentGrade
from gradelab.model.insight import Insight
from gradelab.model.results import CellScore, Result
from gradelab.model.states import Outcome
from gradelab.notices import notices
from gradelab.teaching import closer_look
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grade import grade_assignment
from gradelab.teaching.grades import read_grades
from gradelab.teaching.grading_run import GradingRun

if TYPE_CHECKING:
    from gradelab.grading.failures import FindFailures

_Failures = dict[CellKey, list[Failure]]


@dataclass
class Explained:
    run: GradingRun
    """What `grade` would give now."""
    exercises: dict[str, dict[str, Explanation]]
    """By student, and then by the name of each cell that is scored automatically."""
    grades: dict[str, StudentGrade]
    """With marks given by hand and late penalties, for the work that is graded as it is."""


def explain_assignment(course: Course, name: str, wanted: Sequence[str] = ()) -> Explained:
    """For the wanted students, or else for everyone."""
    wanted = [student for typed in wanted for student in course.people.named(typed, name)]
    assignment = LoadedAssignment.for_feedback(course, name)
    run = _dry_run(assignment, wanted)
    exercises = explain_results(assignment, run.results.values())
    return Explained(run, exercises, _grades(assignment, wanted))


def explain_results(
    assignment: LoadedAssignment, results: Collection[Result]
) -> dict[str, dict[str, Explanation]]:
    """By student and cell's title. It runs the wrong answers again, which takes seconds."""
    wrong = [result for result in results if any(map(_failed, result.automatic))]
    failures = _failures(assignment, wrong) if wrong else {}
    insights = closer_look.for_instructor(assignment, wrong)
    return {
        result.student: {
            assignment.spec.titles[cell.notebook, cell.cell]: _explanation(
                cell, failures.get(result.student, {}), insights.get(result.student, {})
            )
            for cell in result.automatic
        }
        for result in results
    }


def _dry_run(assignment: LoadedAssignment, wanted: Sequence[str]) -> GradingRun:
    course, name = assignment.course, assignment.name
    absent = set(wanted).difference(*credited(course, name).values())
    missing = sorted(absent.intersection(_roster(assignment))) if absent else []
    others = [student for student in wanted if student not in missing]
    if missing and not others:
        return GradingRun(assignment.spec, missing=missing)
    run = grade_assignment(course, name, others, dry_run=True)
    run.missing += missing
    return run


def _roster(assignment: LoadedAssignment) -> list[str]:
    with contextlib.suppress(GradelabError):
        return read_snapshot(assignment.course, assignment.name).roster
    return []


def _grades(assignment: LoadedAssignment, wanted: Sequence[str]) -> dict[str, StudentGrade]:
    if assignment.store.has_results:
        try:
            grades = read_grades(assignment, wanted[0] if len(wanted) == 1 else "")
            return {grade.student: grade for grade in grades if grade.has_scores}
        except GradelabError as error:
            notices.warning(f"Marks given by hand and late penalties are left out. {error}")
    return {}


def _failed(cell: CellScore) -> bool:
    return cell.outcome not in (Outcome.PASSED, Outcome.NOT_ATTEMPTED)


def _failures(assignment: LoadedAssignment, results: list[Result]) -> dict[str, _Failures]:
    found: dict[str, _Failures] = {}
    with closer_look.workers(assignment, len(results)) as pool:
        runs = {each.student: pool.run(partial(_task, assignment, each)) for each in results}
        for student, run in runs.items():
            if error := run.exception():
                notices.warning(f"The work of {student!a} could not be run again: {str(error)!a}")
            else:
                found[student] = run.result()
    return found


def _task(assignment: LoadedAssignment, result: Result) -> "FindFailures":
    from gradelab.grading.failures import FindFailures  # It brings NumPy.

    return FindFailures(closer_look.files_behind(assignment, result))


def _explanation(
    cell: CellScore, failures: _Failures, insights: closer_look.Insights
) -> Explanation:
    if not _failed(cell):
        return Explanation(cell.hint)
    insight = insights.get(cell.name, Insight())
    lines = [in_words(insight.beside(cell.feedback)), *map(str, insight.clues)]
    hint = "\n".join(filter(None, lines)) or cell.hint
    return Explanation(
        hint, failures.get((cell.notebook, cell.cell)) or _as_stored(cell), insight.suspects
    )


def _as_stored(cell: CellScore) -> list[Failure]:
    """For code that is random, say, and passes this time."""
    reason = "It failed in grading, but running it again did not show how."
    checks = cell.failed_checks or {cell.cell: ""}
    return [
        Failure(check, check.startswith("test_hidden::"), description, reason)
        for check, description in checks.items()
    ]
