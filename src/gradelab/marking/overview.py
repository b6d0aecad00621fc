"""How far an assignment has come, and what in it waits for a person."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from gradelab.course.layout import Course
from gradelab.marking import queue
from gradelab.marking.desk import Desk
from gradelab.marking.questions import Question
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grades import read_grades
from gradelab.teaching.progress import Attention, Concern, Progress, glanced, progress_of


@dataclass(frozen=True)
class Overview:
    progress: Progress
    grades: dict[str, StudentGrade] = field(default_factory=dict)
    written: list[tuple[Question, queue.Progress]] = field(default_factory=list)
    exercises: list[Question] = field(default_factory=list)

    @cached_property
    def concerns(self) -> list[list[Attention]]:
        """Those with one cause together, since a changed check makes a whole class stale."""
        alike: dict[tuple[Concern, str], list[Attention]] = defaultdict(list)
        for each in self.progress.attention:
            alike[each.concern, each.cause].append(each)
        return sorted(alike.values(), key=lambda group: list(Concern).index(group[0].concern))


def at_a_glance(course: Course, name: str, desk: Desk | None) -> Overview:
    """Its grades lack hints and outcomes. There is no desk while nothing is graded."""
    return _overview(desk, *glanced(course, name))


def in_full(course: Course, name: str, desk: Desk | None) -> Overview:
    if not desk:
        return at_a_glance(course, name, desk)
    grades = read_grades(LoadedAssignment.for_reading(course, name))
    return _overview(desk, progress_of(course, name, grades), grades)


def _overview(desk: Desk | None, progress: Progress, grades: list[StudentGrade]) -> Overview:
    questions = desk.questions() if desk else []
    results = (grade.result for grade in grades if grade.result)
    readable = {result.student for result in results if result.status is GradingState.GRADED}
    # Stale work can still be marked, and only the desk knows whether it could be read.
    known = None if any(grade.grading is GradingState.STALE for grade in grades) else readable
    return Overview(
        progress,
        {grade.student: grade for grade in grades},
        [(each, desk.progress(each.key, known)) for each in questions if desk and each.manual],
        [each for each in questions if not each.manual],
    )
