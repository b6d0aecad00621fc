"""nbgrader's objects, set up as its own commands would set them up for a course."""

import logging
from copy import deepcopy
from typing import Any

from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import TraitError

from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.errors import GradelabError


class Messages(logging.Handler):
    """Keeps what nbgrader logs, which is often the only place where it gives a cause."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        # traitlets remarks on each setting that a class has no use for, which is no fault.
        if record.module != "configurable":
            self.records.append(record)


def application(course: Course, assignment: str = "") -> tuple[Any, Messages]:
    """A parent for nbgrader's classes that logs quietly."""
    log, messages = logging.Logger("nbgrader"), Messages()
    log.addHandler(messages)
    app = NbGrader(log=log)
    config = deepcopy(course.config)
    config.CourseDirectory.root = str(course.root)
    config.CourseDirectory.db_url = course.patient_db_url
    app.update_config(config)
    app.config = config
    app.coursedir = CourseDirectory(parent=app)
    app.coursedir.assignment_id = assignment
    messages.records.clear()
    return app, messages


def late_plugin(course: Course, assignment: str) -> Any:
    """The course's own. None if the one that it names is nbgrader's."""
    try:
        parent = AssignLatePenalties(parent=application(course, assignment)[0])
        parent.assignment_id = assignment
        if parent.plugin_class is LateSubmissionPlugin:
            return None
        return parent.plugin_class(parent=parent)
    except Exception as error:
        # traitlets hides why a class could not be imported.
        cause = error.__cause__ if isinstance(error, TraitError) and error.__cause__ else error
        raise GradelabError(
            f"The late plugin does not load: {type(cause).__name__}: {cause}. "
            f"See c.AssignLatePenalties.plugin_class in {CONFIG_FILE}."
        ) from error
