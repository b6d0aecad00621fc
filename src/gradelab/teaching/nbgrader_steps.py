"""Generate, Autograde and Generate Feedback, with the options of nbgrader's converter."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, ClassVar

from gradelab.authoring.build import prepare, register
from gradelab.course.files import replace_folder
from gradelab.course.layout import Course
from gradelab.course.submissions import TIMESTAMP_FILE, read_submission
from gradelab.errors import GradelabError
from gradelab.gradebook.credits import credited
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.marking_sheets import write_marking_sheets
from gradelab.gradebook.store import Store
from gradelab.grading.standby import Standby
from gradelab.model.feedback import in_words
from gradelab.model.states import GradingState
from gradelab.notices import notices
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.feedback import has_page, ready_for_pages, write_feedback
from gradelab.teaching.grade import AssignmentGrader
from gradelab.teaching.grades import read_grades, update_gradebook

_NO_STUDENT = "."
_STANDBY = Standby()


@dataclass
class Report:
    failures: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)


@dataclass
class Step:
    course: Course
    converter: Any
    report: Report
    reads: ClassVar[str]

    def run(self) -> None:
        wanted = self.converter.coursedir.assignment_id
        names = _matching(self.course.assignments(), wanted)
        for name in names or [self.course.assignment(wanted)]:
            try:
                with contextlib.chdir(self.course.root):
                    self.take(name)
            except GradelabError as error:
                self.report.failures.append(str(error))

    def take(self, assignment: str) -> None:
        raise NotImplementedError

    def students(self, assignment: str) -> list[str]:
        """Those whose work counts for the students that were asked for."""
        Store(self.course, assignment).finish_interrupted()
        groups = credited(self.course, assignment)
        wanted = set(self.asked_for(assignment, [m for group in groups.values() for m in group]))
        return [owner for owner, members in groups.items() if wanted.intersection(members)]

    def asked_for(self, assignment: str, students: Sequence[str]) -> list[str]:
        pattern = self.converter.coursedir.student_id
        return [
            s for p in self.course.people.named(pattern, assignment) for s in _matching(students, p)
        ]

    def skip(self, folder: Path) -> None:
        self.report.done.append(f"Skipping what exists; --force replaces it: {folder}")

    @contextlib.contextmanager
    def hooks(self, assignment: str, students: Sequence[str]) -> Iterator[None]:
        """The course's hooks and permissions, around the work for these students."""

        def point_at(student: str) -> None:
            found = self.course.path(self.reads, assignment, student).glob("*.ipynb")
            self.converter.notebooks = sorted(map(str, found))

        for student in students:
            point_at(student)
            self.converter.run_pre_convert_hook()
        yield
        for student in students:
            point_at(student)
            with _without_chatter(self.converter.log):
                self.converter.set_permissions(assignment, student)
            self.converter.run_post_convert_hook()


class GenerateAssignment(Step):
    reads = "source"

    def take(self, assignment: str) -> None:
        course, converter = self.course, self.converter
        folder = course.path("release", assignment)
        names = [path.stem for path in course.notebooks(assignment)]
        wanted = _matching(names, converter.coursedir.notebook_id)
        if not converter.force and all((folder / f"{name}.ipynb").exists() for name in wanted):
            self.skip(folder)
            return
        if not converter.no_database and not converter.create_assignment:
            with open_gradebook(course) as gradebook:
                if assignment not in [known.name for known in gradebook.assignments]:
                    raise GradelabError(f"The gradebook has no assignment {assignment}.")
        with self.hooks(assignment, [_NO_STUDENT]):
            release = prepare(course, assignment)
            if not converter.no_database:
                register(course, release.spec)
            # With --notebook, the other notebooks stay as they are, released or not.
            others = {f"{name}.ipynb" for name in names if name not in wanted}
            files = {name: text for name, text in release.files.items() if name not in others}
            files |= {n: (folder / n).read_bytes() for n in others if (folder / n).is_file()}
            replace_folder(folder, files)
        self.report.done.append(f"Generated {folder}")


class Autograde(Step):
    reads = "submitted"

    def take(self, assignment: str) -> None:
        students, force = self._admitted(self.students(assignment)), self.converter.force
        # Data outside the course may appear between two presses, and no spec would show that.
        can_wait = len(students) == 1 and not self.course.settings.readable
        standby = _STANDBY if can_wait else None
        grader = AssignmentGrader(self.course, assignment, standby=standby)
        with contextlib.closing(grader):
            outdated = [
                s for s in students if force or not self._is_up_to_date(grader.assignment, s)
            ]
            with self.hooks(assignment, outdated):
                run = grader.grade(students, force=force)
        write_marking_sheets(self.course, grader.spec, run.updates.values())
        for student, update in sorted(run.updates.items()):
            result = update.result
            if result.status is GradingState.GRADED:
                score = f"{result.score:g} of {grader.spec.automatic_points:g}"
                self.report.done.append(" ".join([f"{student}: {score}.", *map(str, result.notes)]))
            else:
                cause = in_words(result.notes)
                self.report.failures.append(f"{student} is {result.status}: {cause}")
            if update.date_problem:
                notices.warning(f"{student}: {update.date_problem}")
        for notice in run.notices:
            notices.warning(notice)

    def _admitted(self, students: list[str]) -> list[str]:
        if self.converter.create_student:
            return students
        with open_gradebook(self.course) as gradebook:
            known = {student.id for student in gradebook.students}
        self.report.failures += [
            f"The gradebook has no student {student}."
            for student in students
            if student not in known
        ]
        return [student for student in students if student in known]

    def _is_up_to_date(self, loaded: LoadedAssignment, student: str) -> bool:
        result = loaded.result(student)
        submission = read_submission(self.course, loaded.spec, student)
        return bool(result and loaded.is_up_to_date(result, submission))


class GenerateFeedback(Step):
    reads = "autograded"

    def take(self, assignment: str) -> None:
        loaded = LoadedAssignment.for_grading(self.course, assignment)
        named = self.course.people.named(self.converter.coursedir.student_id, assignment)
        only = named[0] if len(named) == 1 and named[0] in self.course.students(assignment) else ""
        update_gradebook(loaded, only)
        grades = {grade.student: grade for grade in read_grades(loaded, only)}
        wanted = self.asked_for(assignment, list(grades))
        ready, missing = [], []
        for grade in ready_for_pages(loaded, [grades[student] for student in wanted]):
            folder = self.course.path("feedback", assignment, grade.student)
            no_page = f"{grade.student} is {grade.status}: {grade.reason}"
            if grade.grading is GradingState.MISSING:
                missing.append(grade)
            elif not has_page(grade) and loaded.store.result(grade.student):
                self.report.failures.append(no_page)
            elif not has_page(grade):
                notices.warning(no_page)
            elif self.converter.force or self._is_outdated(assignment, grade.student):
                ready.append(grade)
                self.report.done.append(f"Feedback for {grade.student}: {folder}")
            else:
                self.skip(folder)
        with self.hooks(assignment, [grade.student for grade in ready]):
            write_feedback(loaded, [*ready, *missing])
        if not self.report.done and not self.report.failures:
            raise GradelabError(f"Nothing is graded for {assignment}. Autograde it first.")

    def _is_outdated(self, assignment: str, student: str) -> bool:
        """As in nbgrader: there is no feedback, or the student has handed in again since."""
        folders = [
            self.course.path(step, assignment, student) for step in ("feedback", "submitted")
        ]
        paths = [folder / TIMESTAMP_FILE for folder in folders]
        before, now = (path.read_bytes().strip() if path.is_file() else b"" for path in paths)
        return not folders[0].is_dir() or before != now


def _matching(names: Sequence[str], wanted: str) -> list[str]:
    """nbgrader takes a pattern. A name such as a[1] means itself first."""
    return [wanted] if wanted in names else [name for name in names if fnmatchcase(name, wanted)]


@contextlib.contextmanager
def _without_chatter(log: Any) -> Iterator[None]:
    """Keeps routine lines from coming before the cause of a failure."""
    level = log.level
    log.setLevel("WARNING")
    try:
        yield
    finally:
        log.setLevel(level)
