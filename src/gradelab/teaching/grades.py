"""Read where each student stands. This takes no lock, and leaves the gradebook as it is."""

from dataclasses import replace

from gradelab.course.layout import Course
from gradelab.course.submissions import read_submission
from gradelab.errors import GradelabError
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.reading import join
from gradelab.gradebook.snapshot import read_snapshot
from gradelab.gradebook.store import Store
from gradelab.gradebook.sync import sync
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grade import nothing_submitted
from gradelab.teaching.hints import Hints


def refuse_if_ungraded(course: Course, name: str) -> None:
    if Store(course, name).has_results:
        return
    if not course.students(name):
        raise nothing_submitted(name)
    raise GradelabError(f"Nothing is graded for {name}. Run: gradelab grade {name}")


def read_grades(assignment: LoadedAssignment, only: str = "") -> list[StudentGrade]:
    """Everyone in the gradebook or in submitted/, or only one student."""
    course, name = assignment.course, assignment.name
    students = [only] if only else course.students(name)
    updates = _holding(assignment, students)
    snapshot = read_snapshot(course, name)
    grades = {grade.student: grade for grade in join(course, assignment.spec, updates, snapshot)}

    def add(student: str, state: GradingState, reason: str) -> None:
        if student not in grades:
            known_as = snapshot.names.get(student, "")
            grades[student] = StudentGrade(student, state, reason, name=known_as)

    switched = None if only else assignment.store.history.being_switched()
    for student in filter(None, [*students, switched]):
        add(student, GradingState.STALE, f"Not graded as it is now. Run: gradelab grade {name}")
    for student in [] if only else snapshot.roster:
        add(student, GradingState.MISSING, "Nothing was handed in.")
    return [grades[student] for student in sorted(grades)]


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
        students = [only] if only else course.students(assignment.name)
        sync(course, assignment.spec, _holding(assignment, students))


def _holding(assignment: LoadedAssignment, students: list[str]) -> list[GradebookUpdate]:
    updates = []
    for student in students:
        if result := assignment.result(student):
            submission = read_submission(assignment.course, assignment.spec, student)
            if assignment.holds(result, submission):
                updates.append(GradebookUpdate(result, submission.timestamp))
    return updates
