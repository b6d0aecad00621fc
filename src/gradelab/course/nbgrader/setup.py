"""nbgrader's objects, set up as its own commands would set them up for a course."""

import contextlib
import logging
import os
import sys
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, InvalidEntry
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DBAPIError

from gradelab.course.layout import Course
from gradelab.errors import GradelabError

_SECONDS_TO_WAIT_FOR_SQLITE = 30


class Messages(logging.Handler):
    """Keeps what nbgrader logs, which is often the only place where it gives a cause."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


def application(course: Course, assignment: str = "") -> tuple[Any, Messages]:
    """A parent for nbgrader's classes that logs quietly. It also translates outdated settings."""
    log, messages = logging.Logger("nbgrader"), Messages()
    log.addHandler(messages)
    app = NbGrader(log=log)
    config = deepcopy(course.config)
    config.CourseDirectory.root = str(course.root)
    config.CourseDirectory.db_url = _db_url(course)
    app.update_config(config)
    app.config = config
    app.coursedir = CourseDirectory(parent=app)
    app.coursedir.assignment_id = assignment
    messages.records.clear()
    return app, messages


def _db_url(course: Course) -> str:
    if course.db_file and "?" not in course.db_url:
        return f"sqlite:///{course.db_file}?timeout={_SECONDS_TO_WAIT_FOR_SQLITE}"
    return course.db_url


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[Any]:
    """One transaction: committed at the end, and rolled back on any error or kill."""
    # For a new database nbgrader runs `alembic`, which an environment that is not activated hides.
    scripts = str(Path(sys.executable).parent)
    if scripts not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", os.defpath)])
    course_id = course.setting("CourseDirectory", "course_id", "") or "default_course"
    try:
        if course.db_file and not course.db_file.exists():
            _create(course.db_file, course_id)
        with Gradebook(_db_url(course), course_id) as gradebook:
            yield gradebook
            gradebook.db.commit()
    except (DBAPIError, InvalidEntry) as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        step = "Close the program that holds it" if "locked" in cause else "See `gradelab doctor`"
        raise GradelabError(
            f"The gradebook cannot be used: {cause}. Nothing is lost. {step}, then run this again."
        ) from error


def _create(path: Path, course_id: str) -> None:
    """nbgrader makes a database in many steps, and cannot open one that it left half made."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    Gradebook(f"sqlite:///{draft}", course_id).close()
    if path.exists():
        draft.unlink()
    else:
        draft.rename(path)
