"""Read a zip or a folder, refusing whatever would be unsafe to write out again."""

import fnmatch
import os
import re
import shutil
import stat
import time
import uuid
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

from gradelab.errors import GradelabError
from gradelab.folders import LITTER, walk
from gradelab.model.feedback import Damage, Feedback
from gradelab.model.limits import MEGABYTE

_LITTER = re.compile("|".join(map(fnmatch.translate, [*LITTER, "~$*", ".venv"])), re.IGNORECASE)
# The other methods cannot be made to stop at the size that an entry declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

Files = list[tuple[str, bytes]]
"""Not a dict, because a zip can hold one name twice."""
FilesOnDisk = list[tuple[str, Path]]

_Content = TypeVar("_Content")


class Refused(GradelabError):
    """The cause alone; the caller knows which archive it was."""

    def __init__(self, cause: Feedback | str) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(frozen=True)
class Room:
    mb: float
    files: int

    def check(self, sizes: list[int]) -> None:
        if len(sizes) > self.files:
            raise Refused(Damage.TOO_MANY_ENTRIES.filled(most=self.files))
        if sum(sizes) > self.mb * MEGABYTE:
            raise Refused(Damage.ENTRIES_TOO_LARGE.filled(most=f"{self.mb:g}"))

    def after(self, files: Files | FilesOnDisk) -> "Room":
        used = sum(len(c) if isinstance(c, bytes) else c.stat().st_size for _, c in files)
        return Room(self.mb - used / MEGABYTE, self.files - len(files))


def is_litter(name: str) -> bool:
    return any(_LITTER.fullmatch(part) for part in name.split("/"))


def inside(name: str) -> str:
    """The name as a plain relative path that any file system takes."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    if not parts or ".." in parts or name[0] in "/\\" or re.match(r"[A-Za-z]:", parts[0]):
        raise Refused(Damage.PATH_LEADS_OUT.filled(path=name))
    if len(os.fsencode(name)) > 800 or any(len(os.fsencode(part)) > 255 for part in parts):
        raise Refused(Damage.PATH_TOO_LONG.filled(start=name[:60]))
    return "/".join(parts)


def read_zip(source: Path | IO[bytes], room: Room) -> Files:
    return _entries(source, room, lambda entry, file: file.read(entry.file_size + 1))


def extract_zip(source: Path, room: Room, scratch: Path) -> FilesOnDisk:
    """Holds nothing in memory. The files get their dates from the zip, but not their names."""

    def extract(entry: zipfile.ZipInfo, file: IO[bytes]) -> Path:
        path = scratch / uuid.uuid4().hex
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        modified = time.mktime((*entry.date_time, 0, 0, -1))
        os.utime(path, (modified, modified))
        return path

    return _entries(source, room, extract)


def _entries(
    source: Path | IO[bytes], room: Room, take: Callable[[zipfile.ZipInfo, IO[bytes]], _Content]
) -> list[tuple[str, _Content]]:
    try:
        with zipfile.ZipFile(source) as archive:
            entries = [
                (name, entry)
                for entry in archive.infolist()
                if not entry.filename.endswith(("/", "\\"))
                and not is_litter(name := inside(entry.filename))
            ]
            room.check([entry.file_size for _, entry in entries])
            contents = []
            for name, entry in entries:
                _check(entry)
                with archive.open(entry) as file:
                    contents.append((name, take(entry, file)))
            return contents
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise Refused(Damage.NOT_A_ZIP.filled()) from error


def _check(entry: zipfile.ZipInfo) -> None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise Refused(Damage.LINK.filled(path=entry.filename))
    if entry.flag_bits & 1:
        raise Refused(Damage.NEEDS_PASSWORD.filled(path=entry.filename))
    if entry.compress_type not in _METHODS:
        raise Refused(Damage.UNKNOWN_COMPRESSION.filled(path=entry.filename))


def list_folder(folder: Path, room: Room) -> FilesOnDisk:
    paths: FilesOnDisk = []
    entries = walk(folder, lambda name, _: not is_litter(_as_text(name)), follow_links=False)
    for name, entry in entries:
        if not entry.is_file(follow_symlinks=False):
            raise Refused(Damage.SPECIAL_FILE.filled(path=_as_text(name)))
        paths.append((_as_text(name), Path(entry.path)))
        if len(paths) > room.files:
            break
    room.check([path.stat().st_size for _, path in paths])
    return paths


def _as_text(name: str) -> str:
    """A name on disk need not be UTF-8."""
    return inside(os.fsencode(name).decode(errors="replace"))
