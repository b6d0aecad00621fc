"""Read where each student stands. This takes no lock, and leaves the gradebook as it is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from gradelab.course.layout import Course
from gradelab.course.submissions import read_submission
from gradelab.errors import GradelabError
from gradelab.gradebook.credits import credited
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.history import History
from gradelab.gradebook.reading import Reading
from gradelab.gradebook.store import Store
from gradelab.gradebook.sync import sync
from gradelab.gradebook.updates import GradebookUpdate, add_handins
from gradelab.model.grades import StudentGrade
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grade import nothing_submitted
from gradelab.teaching.hints import Hints


def refuse_if_ungraded(course: Course, name: str) -> None:
    if Store(course, name).has_results:
        return
    if not course.students(name):
        raise nothing_submitted(name)
    raise GradelabError(f"Nothing is graded for {name}. Run: gradelab grade {name}")


def read_grades(
    assignment: LoadedAssignment, only: str = "", reading: Reading | None = None
) -> list[StudentGrade]:
    """Everyone in the class, the gradebook or submitted/, or only one student."""
    course, name = assignment.course, assignment.name
    reading = reading or Reading(course)
    only = only and reading.people.resolve(only, name)
    groups = _work_of(assignment, only)
    updates = holding(assignment, groups)
    add_handins(assignment.store.history, updates)
    grades = reading.join(assignment.spec, updates)
    if only:
        found = [grade for grade in grades if grade.student == only]
        return found or [reading.stale(name, only)]
    return with_the_rest(reading, name, groups, grades)


def with_the_rest(
    reading: Reading, name: str, groups: Mapping[str, Sequence[str]], grades: list[StudentGrade]
) -> list[StudentGrade]:
    """These grades, and one for each student whose work is not graded as it is, or is missing."""
    found = {grade.student: grade for grade in grades}
    handed_in = [member for group in groups.values() for member in group]
    if switched := History(reading.course, name).being_switched():
        handed_in += reading.people.group_of(switched, name)
    found |= {s: reading.stale(name, s) for s in handed_in if s not in found}
    found |= {s: reading.missing(name, s) for s in reading.snapshot(name).roster if s not in found}
    return [found[student] for student in sorted(found)]


def _work_of(assignment: LoadedAssignment, only: str) -> dict[str, tuple[str, ...]]:
    """As `credited`, or only the work for which this student gets the grade."""
    groups = credited(assignment.course, assignment.name)
    return {owner: group for owner, group in groups.items() if not only or only in group}


def with_todays_hints(
    assignment: LoadedAssignment, grades: list[StudentGrade]
) -> list[StudentGrade]:
    hints = Hints(assignment.spec)
    return [replace(g, result=hints.in_todays_words(g.result)) if g.result else g for g in grades]


def unknown_extensions(assignment: LoadedAssignment, grades: list[StudentGrade]) -> list[str]:
    deadline = Deadline.load(assignment.course, assignment.name)
    return deadline.unknown_students([grade.student for grade in grades])


def update_gradebook(assignment: LoadedAssignment, only: str = "") -> None:
    """For what reads the gradebook itself: penalties follow the marks given since grading."""
    course = assignment.course
    with assignment.store.locked():
        sync(course, assignment.spec, holding(assignment, _work_of(assignment, only)))


def holding(assignment: LoadedAssignment, students: Iterable[str]) -> list[GradebookUpdate]:
    """The stored results that still hold."""
    updates = []
    for student in students:
        if result := assignment.result(student):
            submission = read_submission(assignment.course, assignment.spec, student)
            if assignment.holds(result, submission):
                updates.append(GradebookUpdate(result, submission.timestamp))
    return updates
