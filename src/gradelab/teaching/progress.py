"""Where each assignment stands, and what to do next. For `status` and the marking pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.attempts import now
from gradelab.gradebook.reading import Reading
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.model.feedback import in_words
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState, Lateness, MarkingState
from gradelab.teaching.pages_written import lacking_pages
from gradelab.teaching.quick_grades import quick_grades
from gradelab.teaching.uncollected import uncollected


class Concern(StrEnum):
    UNREADABLE = auto()
    GRADER_ERROR = auto()
    STALE = auto()
    UNDATED = auto()
    FLAGGED = auto()


class Step(StrEnum):
    MEND = auto()
    RELEASE = auto()
    WAIT = auto()
    COLLECT = auto()
    GRADE = auto()
    MARK = auto()
    LOOK = auto()
    """At work that is unreadable or undated."""
    FEEDBACK = auto()
    DONE = auto()


_COMMANDS = {
    Step.RELEASE: "release",
    Step.COLLECT: "collect",
    Step.GRADE: "grade",
    Step.MARK: "mark",
    Step.LOOK: "export",
    Step.FEEDBACK: "feedback",
}


@dataclass(frozen=True)
class Attention:
    student: str
    concern: Concern
    cause: str


@dataclass
class Progress:
    name: str
    step: Step
    due: datetime | None = None
    counts: Counter[StrEnum] = field(default_factory=Counter)
    """Of students, by the status of their grade. Those who are excused are left out."""
    not_due: int = 0
    """How many of those without work may still hand it in with no penalty."""
    excused: int = 0
    late: int = 0
    uncollected: list[str] = field(default_factory=list)
    attention: list[Attention] = field(default_factory=list)
    error: str = ""
    """What keeps the assignment from being read."""

    @property
    def handed_in(self) -> int:
        return self.counts.total() - self.counts[GradingState.MISSING]

    @property
    def missing(self) -> int:
        return self.counts[GradingState.MISSING] - self.not_due

    @property
    def command(self) -> str:
        return f"gradelab {_COMMANDS[self.step]} {self.name}" if self.step in _COMMANDS else ""


def course_progress(course: Course) -> list[Progress]:
    """In the order of the due dates. It writes nothing, and imports no nbgrader."""
    reading = Reading.of_term(course, keep_copy=False)
    found = []
    for name in reading.timetable.order:
        try:
            found.append(_progress(reading, name, *quick_grades(reading, name)))
        except GradelabError as error:
            found.append(Progress(name, Step.MEND, error=str(error)))
    return found


def glanced(course: Course, name: str) -> tuple[Progress, list[StudentGrade]]:
    """One assignment, with its `quick_grades`."""
    reading = Reading.of_term(course, [name], keep_copy=False)
    grades, updates = quick_grades(reading, name)
    return _progress(reading, name, grades, updates), grades


def progress_of(course: Course, name: str, grades: Sequence[StudentGrade]) -> Progress:
    """For grades that have been read already."""
    return _progress(Reading.of_term(course, [name], keep_copy=False), name, grades, ())


def _progress(
    reading: Reading, name: str, grades: Sequence[StudentGrade], updates: Sequence[GradebookUpdate]
) -> Progress:
    owed = [grade for grade in grades if not grade.excused]
    absent = [grade for grade in owed if grade.grading is GradingState.MISSING]
    last = list(reading.last_free_moments(name, absent).values()) if absent else []
    progress = Progress(
        name,
        Step.DONE,
        reading.timetable.rules(name).due,
        Counter(grade.status for grade in owed),
        not_due=len(absent) - sum(moment < now() for moment in last),
        excused=len(grades) - len(owed),
        late=sum(grade.lateness is Lateness.LATE for grade in owed),
        uncollected=sorted(uncollected(reading.course, name, updates)),
        attention=[found for grade in owed if (found := _attention(grade))],
    )
    progress.step = _next_step(reading, progress, owed, last)
    return progress


def _attention(grade: StudentGrade) -> Attention | None:
    if grade.needs_attention:
        return Attention(grade.student, Concern(grade.status), grade.reason)
    if grade.result and grade.result.review_flags:
        return Attention(grade.student, Concern.FLAGGED, in_words(grade.result.review_flags))
    return None


def _next_step(
    reading: Reading, progress: Progress, grades: Sequence[StudentGrade], last: Sequence[datetime]
) -> Step:
    """`last` has the last free moments of those without work."""
    course, name, counts = reading.course, progress.name, progress.counts
    is_open = bool(progress.due and now() <= progress.due)
    if progress.uncollected:
        return Step.COLLECT
    if not progress.handed_in:
        if progress.due and not is_open:
            return Step.COLLECT
        return Step.WAIT if _is_handed_out(course, name) else Step.RELEASE
    if counts[GradingState.STALE] or counts[GradingState.GRADER_ERROR]:
        return Step.GRADE
    if is_open:
        return Step.WAIT
    if any(reading.collected_before(name, moment) for moment in last if moment < now()):
        return Step.COLLECT
    if counts[MarkingState.UNMARKED]:
        return Step.MARK
    if counts[GradingState.UNREADABLE] or counts[Lateness.UNDATED]:
        return Step.LOOK
    if lacking_pages(course, name, (grade for grade in grades if grade.has_scores)):
        return Step.FEEDBACK
    return Step.WAIT if any(now() <= moment for moment in last) else Step.DONE


def _is_handed_out(course: Course, name: str) -> bool:
    return (course.exchange / course.settings.course_id / "outbound" / name).is_dir()
