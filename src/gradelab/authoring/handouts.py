"""The files that students get beside the notebooks: stripped of answers, or refused."""

import contextlib
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path

from gradelab.course.layout import Course
from gradelab.course.regions import is_listed_as_editable, marker_in, without_regions
from gradelab.course.settings import STOCK_REGIONS
from gradelab.errors import GradelabError, Unreadable
from gradelab.folders import walk
from gradelab.grading.spec import GradingSpec
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.read import read_notebook

_LARGEST_SEARCHED_IN_A_ZIP = 8 * MEGABYTE
_ANSWER_CELL = re.compile(rb'"solution":\s*true')


def support_files(course: Course, spec: GradingSpec) -> dict[str, bytes]:
    """Only a file that students fill in is stripped. In grading any other is replaced by the
    instructor's copy, so a stub in it would be answered for them."""
    editable = {n for n in spec.support if is_listed_as_editable(course, spec.assignment, n)}
    files = {
        name: without_regions(course, name, content) if name in editable else content
        for name, content in spec.support.items()
    }
    files |= {path: stub.encode() for path, stub in spec.module_stubs.items()}
    editable |= spec.module_stubs.keys()
    if found := _first_secret(course, files):
        name, secret = found
        step = (
            "Pair its markers, each on a line of its own, and save it as UTF-8"
            if name in editable
            else "Take that out of source/. If students are to fill the file in, check one of its "
            "functions in a test cell, or list it in c.Autograde.exclude_overwriting, and they "
            "will get it with stubs"
        )
        raise GradelabError(f"{spec.assignment} was not built: {name} holds {secret}. {step}.")
    return files


def check_release_folder(course: Course, assignment: str) -> None:
    """For a folder that something other than the build may have written."""

    def is_released(_: str, entry: os.DirEntry[str]) -> bool:
        # Not `read_folder`, which leaves out litter that the exchange would copy.
        return not any(fnmatch(entry.name, pattern) for pattern in course.ignored)

    folder = course.path("release", assignment)
    entries = walk(folder, is_released, follow_links=True)
    files = {name: Path(entry.path).read_bytes() for name, entry in entries}
    if found := _first_secret(course, files):
        name, secret = found
        raise GradelabError(
            f"{assignment} was not released: {folder / name} holds {secret}. "
            f"Run: gradelab build {assignment}"
        )


def _first_secret(course: Course, files: Mapping[str, bytes]) -> tuple[str, str] | None:
    """The name of a file that must not be handed out, and what it holds."""
    regions = course.settings.regions
    for file in files.items():
        for name, content in (file, *_unzipped(*file)):
            # A course's stub may repeat its own markers.
            if marker := marker_in(content, STOCK_REGIONS if name.endswith(".ipynb") else regions):
                return name, f'the marker "{marker}"'
            if _is_source_notebook(name, content):
                return name, "a source notebook's answers"
    return None


def _unzipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    with (
        contextlib.suppress(zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        for member in archive.infolist():
            if member.file_size <= _LARGEST_SEARCHED_IN_A_ZIP:
                yield f"{name}/{member.filename}", archive.read(member)


def _is_source_notebook(name: str, content: bytes) -> bool:
    """An answer cell needs no markers, and has a checksum only once it has been stripped."""
    if not _ANSWER_CELL.search(content):
        return False
    try:
        cells = read_notebook(name, content)
    except Unreadable:
        return ".ipynb" in name
    return any(cell.is_answer and "checksum" not in cell.metadata["nbgrader"] for cell in cells)
