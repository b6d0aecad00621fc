"""Remember what the feedback pages said, to tell when a grade has moved since."""

from collections.abc import Iterable

from gradelab.course.layout import Course
from gradelab.folders import digest, may_be_a_folder
from gradelab.gradebook.store import Store
from gradelab.model.grades import StudentGrade

_CACHE = "pages"


def note_pages(course: Course, assignment: str, grades: Iterable[StudentGrade]) -> None:
    store = Store(course, assignment)
    written = {grade.student: _said(course, assignment, grade) for grade in grades}
    store.cache(_CACHE, (store.cached(_CACHE, dict[str, str]) or {}) | written)


def lacking_pages(course: Course, assignment: str, grades: Iterable[StudentGrade]) -> list[str]:
    """Those who have no page, or one that is outdated. One that was never noted stands."""
    said = Store(course, assignment).cached(_CACHE, dict[str, str]) or {}
    return [
        grade.student
        for grade in grades
        if not course.path("feedback", assignment, grade.student).is_dir()
        or (grade.student in said and said[grade.student] != _said(course, assignment, grade))
    ]


def _said(course: Course, assignment: str, grade: StudentGrade) -> str:
    work = grade.result.inputs["submission"] if grade.result else ""
    # A quick look asks no late plugin.
    cost = grade.seconds_late if course.settings.late_plugin else grade.penalty
    lateness = [cost, grade.slip_days, grade.slip_days_left, grade.excused]
    marks = [sorted(grade.scores.items()), sorted(grade.comments.items())]
    # A member of a group can fetch a page once they have handed in themselves.
    is_addressed = may_be_a_folder(course.path("submitted", assignment, grade.student))
    return digest({work: ascii([marks, lateness, is_addressed]).encode()})
