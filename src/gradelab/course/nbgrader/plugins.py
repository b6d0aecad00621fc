"""What nbgrader_config.py names, so that nbgrader's own commands run gradelab's engine.

nbgrader hands each notebook's path to an exporter. Replacing that, and not its preprocessors,
lets us see a submission before nbformat has rejected it.
"""

import weakref
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.plugins import ExportPlugin

from gradelab.authoring.build import Release, prepare, register
from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.teaching.export import nbgrader_table
from gradelab.teaching.feedback import pages_of
from gradelab.teaching.grade import AssignmentGrader
from gradelab.teaching.grades import current_records


def _course_of(app: Any) -> Course:
    return Course(Path(app.coursedir.root).resolve(), app.config)


class _Step(Exporter):
    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)  # type: ignore[no-untyped-call]
        self.course = _course_of(self.parent)
        self._graders: dict[str, AssignmentGrader] = {}

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> None:
        """The engine stands in for them. For a release, it runs the configured ones itself."""

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        names = resources["nbgrader"]
        text = self.convert(names["assignment"], names["student"], names["notebook"])
        return text, resources | {"output_extension": self.file_extension}

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        raise NotImplementedError

    def grader(self, assignment: str) -> AssignmentGrader:
        if assignment not in self._graders:
            self._graders[assignment] = AssignmentGrader(self.course, assignment)
            weakref.finalize(self, self._graders[assignment].close)
        return self._graders[assignment]


class ReleaseExporter(_Step):
    file_extension = ".ipynb"
    _built: Release | None = None

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        if self._built is None or self._built.spec.assignment != assignment:
            self._built = prepare(self.course, assignment)
            if not getattr(self.parent, "no_database", False):
                register(self.course, self._built.spec)
            # nbgrader has copied the support files, and writes the notebooks itself.
            for name in self._built.files.keys() - self._built.spec.support.keys():
                if not name.endswith(".ipynb"):
                    write_file(
                        self.course.path("release", assignment) / name, self._built.files[name]
                    )
        return self._built.files[f"{notebook}.ipynb"].decode()


class AutogradeExporter(_Step):
    file_extension = ".ipynb"
    _last: tuple[str, str] | None = None

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        # nbgrader asks twice for each of a submission's notebooks.
        if self._last != (assignment, student):
            run = self.grader(assignment).grade([student], force=True)
            if (result := run.entries[student].result).status != "graded":
                raise GradelabError(f"{student} is {result.status}: {' '.join(result.notes)}")
            self._last = assignment, student
        folder = self.course.path("autograded", assignment, student)
        return (folder / f"{notebook}.ipynb").read_text(encoding="utf-8")


class FeedbackExporter(_Step):
    file_extension = ".html"

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        grader = self.grader(assignment)
        [record] = current_records(grader, only=student)
        if not record.has_marks:
            raise GradelabError(f"{student} is {record.status}: {record.reason}")
        return pages_of(grader, record)[notebook].decode()


class GradeExport(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, but quoted, and with no number where the score is not known."""

    def export(self, gradebook: Any) -> None:
        course = _course_of(self.parent)
        assignments, students = list(map(str, self.assignment)), list(map(str, self.student))
        text = nbgrader_table(course, gradebook, assignments, students)
        write_file(Path(self.to or "grades.csv"), text.encode())
