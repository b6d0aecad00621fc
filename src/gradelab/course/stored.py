"""gradelab's own files. A damaged cache is made again; a damaged record stops the command.

A file in a newer format is neither: it stops the command, and is left as it is.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gradelab.course.files import read_file, write_file
from gradelab.course.layout import Course
from gradelab.errors import GradelabError, refuse_newer
from gradelab.folders import digest

FORMAT = 2
RECORDS = "gradelab-records"
"""What cannot be worked out again. Everything in .gradelab/ can."""

_Data = TypeVar("_Data")
Upgrade = Callable[[Any], Any]
"""From the data of format 1, which gradelab 0.1 wrote, to that of today's."""


class Damaged(GradelabError):
    """A stored file is not as gradelab wrote it."""


@dataclass
class _Envelope:
    format: int
    checksum: str = ""
    data: Any = None


def records_folder(course: Course) -> Path:
    return course.root / RECORDS


def can_keep_records(course: Course) -> bool:
    folder = records_folder(course)
    return os.access(folder if folder.exists() else course.root, os.W_OK)


def make_private(folder: Path) -> None:
    """An existing course's own .gitignore does not know our folders."""
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", b"*\n")


def write_stored(path: Path, value: object) -> None:
    # Not msgspec's own JSON, which refuses the lone surrogates that a file's name can hold.
    data = json.dumps(msgspec.to_builtins(value))
    stored = f'{{"format": {FORMAT}, "checksum": "{_checksum(data)}", "data": {data}}}'
    write_file(path, stored.encode())


def read_record(
    path: Path, kind: type[_Data], remedy: str, upgrade: Upgrade = lambda data: data
) -> _Data | None:
    """None if there is no such file."""
    try:
        stored = msgspec.convert(json.loads(read_file(path)), _Envelope)
        refuse_newer(path, stored.format, FORMAT)
        if stored.format == 1:
            return msgspec.convert(upgrade(stored.data), kind)
        if stored.checksum != _checksum(json.dumps(stored.data)):
            raise ValueError("the checksum differs")
        return msgspec.convert(stored.data, kind)
    except FileNotFoundError:
        return None
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise Damaged(f"{path} is damaged. Restore it from a backup, or {remedy}.") from error


def read_cache(path: Path, kind: type[_Data], upgrade: Upgrade = lambda data: data) -> _Data | None:
    """None if it has to be made again."""
    try:
        return read_record(path, kind, "delete it", upgrade)
    except Damaged:
        return None


def _checksum(data: str) -> str:
    return digest({"": data.encode()})
