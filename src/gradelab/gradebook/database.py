"""Open nbgrader's gradebook, and make it if there is none."""

import contextlib
import os
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, InvalidEntry
from sqlalchemy.exc import DBAPIError

from gradelab.course.layout import Course, sqlite_url
from gradelab.course.nbgrader_app import db_url
from gradelab.gradebook import from_0_1
from gradelab.gradebook.copies import ONE_THREAD, Copies, unusable
from gradelab.gradebook.sessions import take_write_lock
from gradelab.notices import notices


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[Any]:
    """One transaction: committed at the end, and rolled back on any error or kill."""
    # For a new database nbgrader runs `alembic`, which an environment that is not activated hides.
    scripts = str(Path(sys.executable).parent)
    if scripts not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", os.defpath)])
    course_id = course.settings.course_id or "default_course"
    copies = Copies(course, course.db_file) if course.db_file else None
    try:
        if copies:
            copies.check()
            copies.copy()  # Formgrader may have changed it.
        if course.db_file and not course.db_file.exists():
            _warn_if_lost(course)
            _create(course.db_file, course_id)
        with ONE_THREAD, Gradebook(db_url(course), course_id) as gradebook:
            take_write_lock(gradebook.db)
            yield gradebook
            gradebook.db.commit()
        if copies:
            copies.copy()
    except (DBAPIError, InvalidEntry, sqlite3.Error) as error:
        raise unusable(error) from error


def _warn_if_lost(course: Course) -> None:
    """With a copy to go back to, the command has stopped before this."""
    if any(from_0_1.was_graded(course, name) for name in course.assignments()):
        notices.warning(
            f"{course.db_file} is missing, and gradelab has no copy of it. A new one is made: "
            "marks and comments given by hand are not in it. If you have a backup, restore that."
        )


def _create(path: Path, course_id: str) -> None:
    """nbgrader makes a database in many steps, and cannot open one that it left half made."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    Gradebook(sqlite_url(draft), course_id).close()
    if path.exists():
        draft.unlink()
    else:
        draft.rename(path)
