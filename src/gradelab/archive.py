"""Read a zip or a folder into memory, refusing whatever would be unsafe to write out again."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gradelab.errors import GradelabError

MEGABYTE = 1 << 20

_LITTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|~\$.*"
    r"|\.ipynb_checkpoints|__pycache__|\.git|\.venv",
    re.IGNORECASE,
)
# The other methods cannot be made to stop at the size that an entry declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

Files = list[tuple[str, bytes]]
"""Not a dict, because a zip can hold one name twice."""


class Refused(GradelabError):
    """The cause alone; the caller knows which archive it was."""


@dataclass(frozen=True)
class Room:
    mb: float
    files: int

    def check(self, sizes: list[int]) -> None:
        if len(sizes) > self.files:
            raise Refused(f"it holds more than {self.files} files")
        if sum(sizes) > self.mb * MEGABYTE:
            raise Refused(f"its files take more than {self.mb:g} MB")

    def after(self, files: Files) -> "Room":
        used = sum(len(content) for _, content in files)
        return Room(self.mb - used / MEGABYTE, self.files - len(files))


def is_litter(name: str) -> bool:
    return any(_LITTER.fullmatch(part) for part in name.split("/"))


def inside(name: str) -> str:
    """The name as a plain relative path that any file system takes."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    if not parts or ".." in parts or name[0] in "/\\" or re.match(r"[A-Za-z]:", parts[0]):
        raise Refused(f"the path {name!r} leads outside its folder")
    if len(os.fsencode(name)) > 800 or any(len(os.fsencode(part)) > 255 for part in parts):
        raise Refused(f"the path that starts with {name[:60]!r} is too long")
    return "/".join(parts)


def read_zip(source: Path | IO[bytes], room: Room) -> Files:
    try:
        with zipfile.ZipFile(source) as archive:
            entries = [
                (name, entry)
                for entry in archive.infolist()
                if not entry.filename.endswith(("/", "\\"))
                and not is_litter(name := inside(entry.filename))
            ]
            room.check([entry.file_size for _, entry in entries])
            return [(name, _content(archive, entry)) for name, entry in entries]
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise Refused("it is not a zip, or is damaged") from error


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise Refused(f"{entry.filename!r} is a link")
    if entry.flag_bits & 1:
        raise Refused(f"{entry.filename!r} needs a password")
    if entry.compress_type not in _METHODS:
        raise Refused(f"{entry.filename!r} is compressed with a method other than deflate")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def read_folder(folder: Path, room: Room) -> Files:
    paths: list[tuple[str, Path]] = []
    for name, path in _walk(folder, ""):
        paths.append((name, path))
        if len(paths) > room.files:
            break
    room.check([path.stat().st_size for _, path in paths])
    return [(name, path.read_bytes()) for name, path in paths]


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        name = inside(prefix + os.fsencode(path.name).decode(errors="replace"))
        if is_litter(name):
            continue
        mode = path.lstat().st_mode
        if stat.S_ISDIR(mode):
            yield from _walk(path, f"{name}/")
        elif stat.S_ISREG(mode):
            yield name, path
        else:
            raise Refused(f"{name!r} is a link or a special file")
