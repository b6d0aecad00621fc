"""What nbgrader_config.py names, so that nbgrader's own commands run gradelab's engine.

For each folder, a converter of nbgrader's deletes the output, calls its exporter, and deletes the
output again on any error. It also refuses renamed notebooks. But it makes the exporter first. So
ours does the whole step as it is made, the way gradelab's command would, and leaves the converter
an empty list of folders.
"""

import traceback
from pathlib import Path
from typing import Any, ClassVar

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.course.nbgrader_app import Messages
from gradelab.errors import GradelabError
from gradelab.notices import notices
from gradelab.teaching import nbgrader_steps as steps
from gradelab.teaching.nbgrader_export import nbgrader_table


def _course_of(app: Any) -> Course:
    return Course(Path(app.coursedir.root).resolve(), app.config)


class _WholeStep(Exporter):
    step: ClassVar[type[steps.Step]]

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)  # type: ignore[no-untyped-call]
        converter: Any = self.parent
        converter.assignments = {}
        report, noticed = steps.Report(), Messages()
        notices.addHandler(noticed)
        try:
            self.step(_course_of(converter), converter, report).run()
        except (GradelabError, OSError) as error:
            report.failures.append(str(error))
        except Exception as error:
            report.failures += [f"{type(error).__name__}: {error}", traceback.format_exc()]
        finally:
            notices.removeHandler(noticed)
        for failure in report.failures:
            converter.log.error(failure)
        for record in noticed.records:
            converter.log.warning(record.getMessage())
        for line in report.done:
            converter.log.info(line)
        if report.failures:
            raise NbGraderException(report.failures[0])

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> None:
        """The engine stands in for them. For a release, it runs the configured ones itself."""


class ReleaseExporter(_WholeStep):
    step = steps.GenerateAssignment


class AutogradeExporter(_WholeStep):
    step = steps.Autograde


class FeedbackExporter(_WholeStep):
    step = steps.GenerateFeedback


class GradeExport(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, but quoted, and with no number where the score is not known."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        # nbgrader opens the gradebook next, and its default URL misreads some paths.
        if self.parent:
            self.parent.coursedir.db_url = _course_of(self.parent).patient_db_url

    def export(self, gradebook: Any) -> None:
        course = _course_of(self.parent)
        assignments, students = list(map(str, self.assignment)), list(map(str, self.student))
        try:
            text = nbgrader_table(course, gradebook, assignments, students)
            write_file(Path(self.to or "grades.csv"), text.encode())
        except (GradelabError, OSError) as error:
            self.parent.fail("%s", error)
