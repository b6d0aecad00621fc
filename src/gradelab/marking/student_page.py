"""All that bears on one student's grade, for a request to look at it again."""

from dataclasses import dataclass

from gradelab.marking.desk import Desk
from gradelab.marking.history import Event
from gradelab.marking.marks import Mark
from gradelab.marking.questions import Question
from gradelab.marking.queue import Answer
from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore
from gradelab.model.rubrics import RubricItem
from gradelab.model.states import GradingState
from gradelab.reports.answer_code import code_of
from gradelab.reports.topics import WrongAnswer
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.attempts import ListedAttempt, listed
from gradelab.teaching.grades import read_grades, with_todays_hints


@dataclass(frozen=True)
class Part:
    """One graded cell."""

    question: Question
    mark: Mark
    items: list[RubricItem]
    """Those of the rubric that the student has."""
    answer: Answer | None = None
    checked: CellScore | None = None
    code: str = ""


@dataclass(frozen=True)
class StudentPage:
    grade: StudentGrade
    parts: list[Part]
    attempts: list[ListedAttempt]
    history: list[Event]


def student_page(
    assignment: LoadedAssignment, desk: Desk | None, student: str, owner: str
) -> StudentPage:
    """`owner` handed in the work. There is no desk while nothing of the assignment is graded."""
    grade = grade_of(assignment, student)
    attempts = listed(assignment.store, assignment.course.people.group_of(student, assignment.name))
    if not desk:
        return StudentPage(grade, [], attempts, [])
    questions = desk.questions() if grade.result else []
    parts = [_part(assignment, desk, question, grade) for question in questions]
    return StudentPage(grade, list(filter(None, parts)), attempts, desk.history(owner))


def grade_of(assignment: LoadedAssignment, student: str) -> StudentGrade:
    [grade] = with_todays_hints(assignment, read_grades(assignment, student))
    return grade


def _part(
    assignment: LoadedAssignment, desk: Desk, question: Question, grade: StudentGrade
) -> Part | None:
    assert grade.result
    key, result = question.key, grade.result
    if not (mark := desk.marks(key, [result.student]).get(result.student)):
        return None
    if question.manual:
        items = [item for item in desk.rubric(key).items if item.id in mark.items]
        is_read = result.status is GradingState.GRADED
        return Part(question, mark, items, desk.answer(key, mark.label) if is_read else None)
    if checked := next((c for c in result.automatic if (c.notebook, c.cell) == key), None):
        wrong = WrongAnswer(result, question.title, checked)
        code = code_of(wrong, assignment.spec.templates, assignment.store.answers)
        return Part(question, mark, [], checked=checked, code=code)
    return Part(question, mark, [])
