"""Find the notebooks among a student's files, in zips too, and the files that go with them."""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from gradelab.archive import Refused, Room, is_litter, read_zip
from gradelab.errors import Unreadable
from gradelab.grading.own_modules import OwnModules, find_modules
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Damage, Feedback
from gradelab.notebooks.choose import Choice, choose, is_notebook, unreadable, without_notebooks
from gradelab.notebooks.one_file import FileCell, as_file

_ZIPS_IN_ZIPS = 3
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


@dataclass(frozen=True)
class HandedIn:
    choices: list[Choice]
    files: dict[str, bytes]
    """The student's own, by their names in the folder where the notebooks run."""
    modules: OwnModules


def find_work(spec: GradingSpec, submitted: Mapping[str, bytes]) -> HandedIn:
    """Raises Unreadable where a 0 would hide lost work."""
    loose, limits = spec.own_files(submitted), spec.limits
    room = Room(limits.submission_mb, limits.files).after(list(submitted.items()))
    unpacked, unopened = _unpack(loose, room)
    found = loose | unpacked
    candidates = {n: c for n, c in found.items() if not _is_support(spec, n)}
    try:
        choices = choose(spec.templates, candidates, limits.cells, limits.code_mb)
    except Unreadable as error:
        has_no_notebook = not unopened and not any(map(is_notebook, found))
        if not (has_no_notebook and find_modules(spec, loose, found).is_attempted):
            raise unreadable(unopened or [error.cause]) from error
        choices = without_notebooks(spec.templates)
    beside = {
        name.removeprefix(folder): content
        for folder in _folders(spec, choices, unpacked)
        for name, content in found.items()
        if name.startswith(folder) and name.count("/") <= limits.folder_depth
    }
    files = loose | spec.own_files(beside)
    for notebook, cell in _file_cells(spec, choices):
        files.setdefault(cell.path, cell.file)
        if as_file(files[cell.path].decode(errors="replace")) != cell.file:
            found[f"{notebook}/{cell.path}"] = cell.file
    modules = find_modules(spec, files, found)
    if unopened and not (modules.is_attempted or any(c.notebook.attempts for c in choices)):
        raise unreadable(unopened)
    return HandedIn(choices, _without_clashes(files | modules.files, spec), modules)


def _file_cells(spec: GradingSpec, choices: list[Choice]) -> Iterator[tuple[str, FileCell]]:
    """Each with its notebook's name. The last comes first, since it would be written last."""
    for choice in choices:
        for cell in reversed(choice.cells):
            if isinstance(cell, FileCell) and cell.path in spec.students_own:
                yield choice.file, cell


def _is_support(spec: GradingSpec, name: str) -> bool:
    return any(name == own or name.endswith(f"/{own}") for own in spec.support)


def _folders(spec: GradingSpec, choices: list[Choice], unpacked: Mapping[str, bytes]) -> list[str]:
    """Where the work lies, if not at the top: its modules and data lie there too."""
    edited = [
        name.removesuffix(own)
        for own in spec.students_own
        for name in unpacked
        if name.endswith(f"/{own}") and not any(choice.notebook.attempts for choice in choices)
    ]
    graded = (posixpath.dirname(choice.file) for choice in choices)
    return [*edited, *(f"{folder}/" for folder in graded if folder)]


def _without_clashes(files: dict[str, bytes], spec: GradingSpec) -> dict[str, bytes]:
    """One name cannot be both a file and a folder, or the files could not be written."""
    names = files.keys() | spec.given_files.keys() | spec.module_stubs.keys()
    return {
        name: content
        for name, content in files.items()
        if names.isdisjoint(_parents(name))
        and not any(
            given.startswith(f"{name}/") for given in (*spec.given_files, *spec.module_stubs)
        )
    }


def _parents(name: str) -> Iterator[str]:
    while name := posixpath.dirname(name):
        yield name


def _unpack(files: Mapping[str, bytes], room: Room) -> tuple[dict[str, bytes], list[Feedback]]:
    """What the zips hold, named as in `work.zip/ps1.ipynb`, and why some were not opened."""
    unpacked: dict[str, bytes] = {}
    unopened = []
    pending: list[tuple[str, bytes]] = list(files.items())
    for _ in range(_ZIPS_IN_ZIPS):
        inner: list[tuple[str, bytes]] = []
        for name, content in pending:
            if name.lower().endswith(_OTHER_ARCHIVES):
                cause = Damage.OTHER_ARCHIVE.filled()
                unopened.append(Damage.NOT_OPENED.filled(file=name, cause=cause))
            elif _may_hold_work(name, content):
                try:
                    members = read_zip(io.BytesIO(content), room)
                except Refused as error:
                    unopened.append(Damage.NOT_OPENED.filled(file=name, cause=error.cause))
                    continue
                room = room.after(members)
                inner += [(f"{name}/{member}", data) for member, data in members]
        unpacked |= inner
        pending = inner
    return unpacked, unopened


def _may_hold_work(name: str, content: bytes) -> bool:
    """A zip of data is left for the notebook to open."""
    if not name.lower().endswith(".zip") and not (is_notebook(name) and content[:2] == b"PK"):
        return False
    with (
        suppress(zipfile.BadZipFile, ValueError, NotImplementedError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        members = (member for member in archive.namelist() if not is_litter(member))
        return any(is_notebook(m) or m.lower().endswith((".py", ".zip")) for m in members)
    return True  # The reader says what is wrong with it.
