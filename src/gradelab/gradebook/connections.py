"""Reach an SQLite gradebook without SQLAlchemy, and without harm to another thread's locks."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

from gradelab.errors import GradelabError
from gradelab.folders import digest

_SECONDS_TO_WAIT = 30

ONE_THREAD = threading.RLock()
"""Held by whoever has a database open. To close any descriptor of a file drops all the locks that
the process has on it, so a look at its header would unlock another thread's transaction."""


@contextlib.contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Never makes the file. Where it may, it undoes a transaction that a kill cut short."""
    with ONE_THREAD, contextlib.closing(connect(path)) as database:
        yield database


def connect(path: Path) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode=rw"
    with path.open("rb") as file:
        keeps_a_log = file.read(19)[18:] == b"\2"
    has_log = path.with_name(f"{path.name}-wal").exists()
    if keeps_a_log and not has_log and not os.access(path.parent, os.W_OK):
        address += "&immutable=1"  # Otherwise even a reader has to make files beside it.
    return sqlite3.connect(address, timeout=_SECONDS_TO_WAIT, uri=True)


def unusable(error: BaseException) -> GradelabError:
    cause = getattr(error, "orig", error)
    is_held = getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
    step = "Close the program that holds it" if is_held else "See `gradelab doctor`"
    return GradelabError(
        f"The gradebook cannot be used: {str(cause).splitlines()[0]}. {step}, then run this again."
    )


def file_stamp(path: Path) -> str:
    """Changes with every transaction."""
    with ONE_THREAD, path.open("rb") as database:
        header = database.read(100)  # Holds SQLite's own count of them.
    log = path.with_name(f"{path.name}-wal")
    states = [(s.st_mtime_ns, s.st_size) for s in (p.stat() for p in (path, log) if p.exists())]
    return digest({str(states): header})[:12]
