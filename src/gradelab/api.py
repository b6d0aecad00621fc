"""Build, grade, give feedback and read grades from a script. docs/api.md is the manual."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from gradelab.course.layout import Course
from gradelab.errors import AuthoringErrors, GradelabError, WrongCall
from gradelab.model.explanation import Explanation, Failure
from gradelab.model.grades import StudentGrade
from gradelab.model.insight import Suspect
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState, Lateness, MarkingState, Outcome
from gradelab.model.term import TermEntry, TermGrade, TermState, TotalState
from gradelab.notices import notices
from gradelab.teaching import grades
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.explain import Explained, explain_assignment
from gradelab.teaching.grade import grade_assignment
from gradelab.teaching.grading_run import GradingRun, Move

__all__ = [
    "AuthoringErrors",
    "CellScore",
    "Explained",
    "Explanation",
    "Failure",
    "GradelabError",
    "GradingRun",
    "GradingState",
    "Lateness",
    "MarkingState",
    "Move",
    "Outcome",
    "Result",
    "StudentGrade",
    "Suspect",
    "TermEntry",
    "TermGrade",
    "TermState",
    "TotalState",
    "WrongCall",
    "build",
    "explain",
    "feedback",
    "grade",
    "read_grades",
    "read_term",
]

_Folder = str | os.PathLike[str]


def build(*assignments: str, course: _Folder = ".") -> list[Path]:
    """As `gradelab build`: these assignments, or all. Returns their release folders.

    Every sound one is built before AuthoringErrors is raised for the others.
    """
    from gradelab.authoring.build import build as build_one
    from gradelab.authoring.several import for_each

    with _opened(course) as opened:
        names = opened.chosen(assignments)
        for_each(names, lambda name: build_one(opened, name))
        return [opened.path("release", name) for name in names]


def grade(
    assignment: str,
    *,
    course: _Folder = ".",
    students: Sequence[str] = (),
    force: bool = False,
    dry_run: bool = False,
    scheduler: str = "",
    sandbox: bool = True,
) -> GradingRun:
    """As `gradelab grade`. The run's `results` hold the automatic scores, by student."""
    with _opened(course) as opened:
        return grade_assignment(
            opened if sandbox else opened.without_sandbox(),
            opened.assignment(assignment),
            [students] if isinstance(students, str) else students,
            force=force,
            dry_run=dry_run,
            scheduler=scheduler,
        )


def explain(
    assignment: str, *, course: _Folder = ".", students: Sequence[str] = (), sandbox: bool = True
) -> Explained:
    """As `gradelab explain`. It holds hidden inputs, so it is not for students' eyes."""
    with _opened(course) as opened:
        return explain_assignment(
            opened if sandbox else opened.without_sandbox(),
            opened.assignment(assignment),
            [students] if isinstance(students, str) else students,
        )


def feedback(
    assignment: str, *, course: _Folder = ".", release: bool = True, sandbox: bool = True
) -> dict[str, Path]:
    """As `gradelab feedback`. Returns the folder of each student who has a page."""
    from gradelab.teaching import feedback as pages

    with _opened(course) as opened:
        name = opened.assignment(assignment)
        grades.refuse_if_ungraded(opened, name)
        loaded = LoadedAssignment.for_feedback(
            opened if sandbox else opened.without_sandbox(), name
        )
        ready = pages.ready_for_pages(loaded, grades.read_grades(loaded))
        pages.write_feedback(loaded, ready)
        if release:
            pages.return_feedback(loaded, ready)
        students = (each.student for each in ready if pages.has_page(each))
        return {student: opened.path("feedback", name, student) for student in students}


def read_grades(assignment: str, *, course: _Folder = ".") -> dict[str, StudentGrade]:
    """What `gradelab export` writes, by student: with marks, comments and late penalties."""
    with _opened(course) as opened:
        name = opened.assignment(assignment)
        grades.refuse_if_ungraded(opened, name)
        loaded = LoadedAssignment.for_reading(opened, name)
        found = grades.with_todays_hints(loaded, grades.read_grades(loaded))
        return {each.student: each for each in found}


def read_term(*, course: _Folder = ".") -> dict[str, TermGrade]:
    """What `gradelab export` writes for the whole term, by student."""
    from gradelab.teaching import term

    with _opened(course) as opened:
        found = term.read_term(opened)
    for notice in found.notices:
        notices.warning(notice)
    return {each.student: each for each in found.grades}


@contextlib.contextmanager
def _opened(folder: _Folder) -> Iterator[Course]:
    """A course's config is written to be run in its folder."""
    if not (path := Path(folder).resolve()).is_dir():
        raise WrongCall(f"There is no folder {path}.")
    with contextlib.chdir(path):
        course = Course.open(path)
        with course.shared_with_group():
            yield course
