"""Open nbgrader's gradebook, and make it if there is none."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Engine, NullPool, create_engine, inspect, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from gradelab.course.layout import Course, sqlite_url
from gradelab.gradebook import from_0_1
from gradelab.gradebook.connections import ONE_THREAD, unusable
from gradelab.gradebook.copies import Copies
from gradelab.gradebook.sessions import take_write_lock
from gradelab.gradebook.tables import Assignment, CourseRow, Row, Student
from gradelab.notices import notices


@dataclass(frozen=True)
class Gradebook:
    db: Session
    course_id: str

    @property
    def assignments(self) -> list[Assignment]:
        return list(self.db.scalars(select(Assignment)))

    @property
    def students(self) -> list[Student]:
        return list(self.db.scalars(select(Student)))


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """One transaction: committed at the end, and rolled back on any error or kill."""
    course_id = course.settings.course_id or "default_course"
    copies = Copies(course, course.db_file) if course.db_file else None
    try:
        if copies:
            copies.check()
            copies.copy()  # Formgrader may have changed it.
        if course.db_file and not course.db_file.exists():
            _warn_if_lost(course)
            _create(course.db_file, course_id)
        engine = create_engine(course.patient_db_url, poolclass=NullPool)
        with ONE_THREAD, Session(engine) as db:
            if not _is_set_up(engine, course_id):
                _set_up(course.patient_db_url, course_id)
            take_write_lock(db)
            yield Gradebook(db, course_id)
            db.commit()
        if copies:
            copies.copy()
    except (DBAPIError, sqlite3.Error) as error:
        raise unusable(error) from error


def _is_set_up(engine: Engine, course_id: str) -> bool:
    with Session(engine) as db:
        has_tables = Row.metadata.tables.keys() <= set(inspect(db.connection()).get_table_names())
        return has_tables and db.get(CourseRow, course_id) is not None


def _set_up(url: str, course_id: str) -> None:
    """To open a database, nbgrader adds the tables and the course that it lacks."""
    from nbgrader import api

    _stamp_if_empty(url)
    try:
        api.Gradebook(url, course_id).close()
    except api.InvalidEntry as error:
        raise unusable(error) from error


def _stamp_if_empty(url: str) -> None:
    """With nbgrader's schema version, for which it would run `alembic` as a second process."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            context = MigrationContext.configure(connection, opts={"version_table_pk": False})
            context.stamp(ScriptDirectory(ALEMBIC_DIR), "head")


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
    _set_up(sqlite_url(draft), course_id)
    if path.exists():
        draft.unlink()
    else:
        draft.rename(path)
