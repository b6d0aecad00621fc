"""Recent copies of gradebook.db, which is the only place where marks given by hand are."""

import contextlib
import os
import sqlite3
import uuid
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from gradelab.course.layout import Course
from gradelab.course.stored import make_private, records_folder
from gradelab.errors import GradelabError
from gradelab.gradebook.connections import connected, file_stamp

_KEPT = 20
_TIME = "%Y-%m-%d_%H-%M-%S.%f"
_BY_HAND = """
    SELECT id FROM grade WHERE manual_score IS NOT NULL OR extra_credit IS NOT NULL
    UNION ALL SELECT id FROM comment WHERE manual_comment != ''
"""
_SIDE_FILES = ("-journal", "-wal", "-shm")


class GradebookLost(GradelabError):
    """The gradebook is missing, damaged or replaced, and a person has to say how to go on."""


class Copies:
    def __init__(self, course: Course, gradebook: Path) -> None:
        self._course, self._gradebook = course, gradebook
        name = quote(os.path.relpath(gradebook, course.root), safe="")
        self.folder = records_folder(course) / "copies" / name

    def all(self) -> list[Path]:
        """The newest last."""
        return sorted(self.folder.glob("????-??-??_??-??-??.??????_????????????.db"))

    def check(self) -> None:
        """Before the gradebook is used, since a mishap may have changed it."""
        if not self._is_copied() and (trouble := self.trouble()):
            raise GradebookLost(f"{self._gradebook} {trouble}. {self._way_back()}")

    def trouble(self) -> str:
        copies = self.all()
        if not self._gradebook.exists():
            return "is missing" if copies else ""
        if not _is_sound(self._gradebook):
            return "is damaged"
        if copies and _is_sound(copies[-1]) and _ids(copies[-1], _BY_HAND):
            assignments = "SELECT id FROM assignment"
            if not _ids(copies[-1], assignments) & _ids(self._gradebook, assignments):
                return "has been replaced by one that has none of its assignments or marks"
        return ""

    def copy(self) -> None:
        """One a day is kept, and each one that has marks which the next has lost."""
        if self._is_copied() or not self._gradebook.exists():
            return
        make_private(records_folder(self._course))
        self.folder.mkdir(parents=True, exist_ok=True)
        earlier, stamp = self.all(), file_stamp(self._gradebook)
        new = self.folder / f"{datetime.now(UTC):{_TIME}}_{stamp}.db"
        _back_up(self._gradebook, new)
        if earlier and _time_of(earlier[-1]).date() == _time_of(new).date():
            with contextlib.suppress(sqlite3.DatabaseError, FileNotFoundError):
                if _ids(earlier[-1], _BY_HAND) <= _ids(new, _BY_HAND):
                    earlier.pop().unlink(missing_ok=True)
        for old in earlier[:-_KEPT]:
            old.unlink(missing_ok=True)

    def restore(self) -> str:
        """Go back to the newest sound copy. Returns what was done."""
        gradebook = self._gradebook
        if not self.trouble():
            return f"{gradebook} is in order, and was left as it is. Copies lie in {self.folder}."
        if not (copy := self._newest_sound()):
            raise GradelabError(f"{gradebook} {self.trouble()}. {self._way_back()}")
        aside = self.folder / f"replaced_{datetime.now(UTC):{_TIME}}.db"
        for ending in (*_SIDE_FILES, ""):
            if (path := gradebook.with_name(gradebook.name + ending)).exists():
                aside.with_name(aside.name + ending).write_bytes(path.read_bytes())
                path.unlink()
        _back_up(copy, gradebook)
        return (
            f"Went back to the gradebook of {_time_of(copy):%Y-%m-%d %H:%M} UTC. Give again any "
            "marks that were given by hand since then; `gradelab grade` enters the rest."
        )

    def _is_copied(self) -> bool:
        copies, gradebook = self.all(), self._gradebook
        return bool(copies and gradebook.exists() and file_stamp(gradebook) in copies[-1].name)

    def _newest_sound(self) -> Path | None:
        return next(filter(_is_sound, reversed(self.all())), None)

    def _way_back(self) -> str:
        if copy := self._newest_sound():
            return (
                f"To go back to the copy of {_time_of(copy):%Y-%m-%d %H:%M} UTC, which lacks any "
                "marks given by hand since then, run: gradelab doctor --restore "
                f"(to start an empty gradebook, move it and {self.folder} away)."
            )
        return (
            "It held the marks given by hand, and gradelab has no sound copy. Restore a backup, "
            f"or move it and {self.folder} away to start an empty gradebook."
        )


def _ids(path: Path, query: str) -> set[str]:
    with connected(path) as database:
        return {row[0] for row in database.execute(query)}


def _is_sound(path: Path) -> bool:
    try:
        # To SQLite, a file that was cut to nothing is a database without tables.
        has_tables = "assignment" in _ids(path, "SELECT name FROM sqlite_master")
        return has_tables and _ids(path, "PRAGMA quick_check") == {"ok"}
    except sqlite3.OperationalError:
        raise  # Locked or out of reach, which says nothing of its content.
    except (sqlite3.DatabaseError, FileNotFoundError):  # Another command may drop a copy.
        return False


def _back_up(source: Path, target: Path) -> None:
    draft = target.with_name(f"{target.name}.{uuid.uuid4().hex}.part")
    try:
        with connected(source) as database, contextlib.closing(sqlite3.connect(draft)) as copy:
            # Takes the read lock here, where there is a time limit; a backup waits for ever.
            database.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            database.backup(copy)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _time_of(copy: Path) -> datetime:
    return datetime.strptime(copy.name.rpartition("_")[0], _TIME)
