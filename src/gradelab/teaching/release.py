"""Put an assignment in the exchange."""

from gradelab.authoring.build import build
from gradelab.authoring.handouts import check_release_folder
from gradelab.course.layout import Course
from gradelab.course.quizzes import has_pytest_checks
from gradelab.teaching.exchange import run_exchange


def release_assignment(course: Course, assignment: str) -> list[str]:
    """Returns the exchange's warnings."""
    # A plain nbgrader assignment is released as its instructor generated it.
    if has_pytest_checks(course, assignment) or not course.path("release", assignment).is_dir():
        build(course, assignment)
    check_release_folder(course, assignment)
    return run_exchange(course, "release_assignment", assignment, force=True)
