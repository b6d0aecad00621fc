"""Short transactions in a gradebook that exists, for a process that makes many of them."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from functools import partial
from typing import Any

from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.connections import ONE_THREAD, connect, unusable
from gradelab.gradebook.copies import Copies
from gradelab.notices import notices

# A copy of a large gradebook takes longer than a marker should wait for a key.
_SECONDS_TO_A_COPY = 60


def take_write_lock(db: Any) -> None:
    """Before anything is read, so that nobody changes it between the reading and the writing."""
    is_sqlite = db.get_bind().dialect.name == "sqlite"
    db.execute(text("BEGIN IMMEDIATE" if is_sqlite else "SELECT id FROM course FOR UPDATE"))


class Sessions:
    def __init__(self, course: Course) -> None:
        self._file = course.db_file
        self._copies = Copies(course, self._file) if self._file else None
        self._timer: threading.Timer | None = None
        # Each transaction connects anew: `doctor --restore` may have put another file there.
        if self._file:
            creator = partial(connect, self._file)
            self._engine = create_engine("sqlite://", creator=creator, poolclass=NullPool)
        else:
            self._engine = create_engine(course.db_url, pool_pre_ping=True)
        with self._reported():
            if self._copies:
                self._copies.check()
        self._keep_a_copy()  # Formgrader may have changed it.

    @contextlib.contextmanager
    def reading(self) -> Iterator[Session]:
        with ONE_THREAD, self._reported(), Session(self._engine) as db:
            if self._file:
                db.execute(text("BEGIN"))
            yield db

    @contextlib.contextmanager
    def writing(self) -> Iterator[Session]:
        """Committed at the end, and rolled back on any error or kill."""
        with ONE_THREAD, self._reported(), Session(self._engine) as db:
            take_write_lock(db)
            yield db
            db.commit()
        if self._copies and not self._timer:
            self._timer = threading.Timer(_SECONDS_TO_A_COPY, self._keep_a_copy)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        if timer := self._timer:
            timer.cancel()
        self._keep_a_copy()
        self._engine.dispose()

    def _keep_a_copy(self) -> None:
        self._timer = None
        if not self._copies:
            return
        try:
            with ONE_THREAD:
                self._copies.check()
                self._copies.copy()
        except (GradelabError, OSError, sqlite3.Error) as error:
            notices.warning(f"No copy of the gradebook could be kept: {error}")

    @contextlib.contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            if self._file and not self._file.exists():
                raise GradelabError(f"{self._file} is missing. See `gradelab doctor`.") from error
            raise
        except (DBAPIError, sqlite3.Error) as error:
            raise unusable(error) from error
