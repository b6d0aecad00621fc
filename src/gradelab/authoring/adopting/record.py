"""Where a course came from, and the files as they were last taken: the base of the next merge.

It is one zip, so that it changes at once and no search-and-replace over the course can reach it.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from gradelab.archive import inside
from gradelab.course.files import write_file
from gradelab.errors import GradelabError, WrongCall, refuse_newer

RECORD_FILE = ".adopted.zip"
_FORMAT = 1
_FACTS, _FILES = "adoption.json", "files/"


@dataclass(frozen=True)
class Adoption:
    address: str
    seeds: dict[str, str]
    """For each lesson that was taken."""
    format: int = _FORMAT


def read_adoption(root: Path) -> tuple[Adoption, dict[str, bytes]]:
    if not (path := root / RECORD_FILE).is_file():
        raise WrongCall(
            f"There is no {RECORD_FILE}, so this course has no source to update from. "
            "Only one made by `gradelab init DIR --from COURSE` has."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            facts = json.loads(archive.read(_FACTS))
            refuse_newer(path, facts["format"], _FORMAT)
            names = [name for name in archive.namelist() if name.startswith(_FILES)]
            files = {inside(name.removeprefix(_FILES)): archive.read(name) for name in names}
        return msgspec.convert(facts, Adoption), files
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError) as error:
        raise GradelabError(f"{path} is damaged. Restore it from git or a backup.") from error


def write_adoption(root: Path, adoption: Adoption, files: dict[str, bytes]) -> None:
    entries = {_FACTS: msgspec.json.encode(adoption)} | {_FILES + n: c for n, c in files.items()}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(entries):
            # With no date, so that git sees a change only when there is one.
            archive.writestr(zipfile.ZipInfo(name), entries[name], zipfile.ZIP_DEFLATED)
    write_file(root / RECORD_FILE, content.getvalue())
