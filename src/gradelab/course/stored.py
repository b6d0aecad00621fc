"""gradelab's own files. A damaged cache is made again; a damaged record stops the command."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.folders import digest

FORMAT = 1
RECORDS = "gradelab-records"
"""What cannot be worked out again. Everything in .gradelab/ can."""

_Data = TypeVar("_Data")


class Damaged(GradelabError):
    """A stored file is not as gradelab wrote it."""


def records_folder(course: Course) -> Path:
    return course.root / RECORDS


def make_private(folder: Path) -> None:
    """An existing course's own .gitignore does not know our folders."""
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", b"*\n")


def write_stored(path: Path, data: Any) -> None:
    stored = {"format": FORMAT, "checksum": _checksum(data), "data": data}
    write_file(path, json.dumps(stored, default=str).encode())


def read_record(path: Path, parse: Callable[[Any], _Data], remedy: str) -> _Data | None:
    """None if there is no such file."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise GradelabError(f"{path} was written by a newer gradelab. Please upgrade.")
        # The first release wrote none.
        if "checksum" in stored and stored["checksum"] != _checksum(stored["data"]):
            raise ValueError("the checksum differs")
        return parse(stored["data"])
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise Damaged(f"{path} is damaged. Restore it from a backup, or {remedy}.") from error


def read_cache(path: Path, parse: Callable[[Any], _Data]) -> _Data | None:
    """None if it has to be made again."""
    try:
        return read_record(path, parse, "delete it")
    except Damaged:
        return None


def _checksum(data: Any) -> str:
    return digest({"": json.dumps(data, default=str).encode()})
