"""Turn a platform's bulk download into one hand-in for each student."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gradelab.archive import (
    Files,
    Refused,
    Room,
    inside,
    is_litter,
    read_folder,
    read_zip,
)
from gradelab.errors import GradelabError
from gradelab.platforms.filenames import Label, Naming, recognise
from gradelab.platforms.people import Person, student_id
from gradelab.platforms.unpack import Tree, unpack

__all__ = ["Download", "Handin", "Person", "read_download"]


@dataclass
class Handin:
    student: str
    """The course's id for this student, safe as a folder name."""
    person: Person
    files: dict[str, bytes]
    submitted: datetime | None
    """Naive local time, as the platform wrote it."""
    late: bool


@dataclass
class Download:
    platform: str
    handins: list[Handin]
    unplaced: list[str]
    """One line for each file: its name, then why."""


@dataclass(frozen=True)
class _Entry:
    path: str
    label: Label
    content: bytes


def read_download(path: Path, max_mb: float = 2000, max_files: int = 100_000) -> Download:
    """Read a zip or a folder. The limits count unpacked files, students' own zips included."""
    room = Room(max_mb, max_files)
    files = _read(path, room)
    room = room.after(files)
    if not (recognised := recognise(name for name, _ in files)):
        found = ", ".join(repr(name) for name, _ in files[:3]) or "no files"
        raise GradelabError(
            f"{path} is not a Canvas, Moodle, Blackboard or Brightspace download: it holds "
            f"{found}. Give the zip of all submissions, with the names that the platform chose."
        )
    naming, outer = recognised
    students, unplaced = _by_student(files, naming, outer)
    if not students:
        raise GradelabError(
            f"No file of {path} could be placed ({unplaced[0]}). Download one assignment's "
            f"submissions again, with {naming.platform} set to English."
        )
    handins = []
    for entries in students:
        label, tree = _last_attempt(entries, unplaced)
        student = student_id(label.person)
        contents, room, complaints = unpack(tree, room)
        unplaced += [f"{student}/{complaint}" for complaint in complaints]
        handins.append(Handin(student, label.person, contents, label.submitted, label.late))
    return Download(naming.platform, sorted(handins, key=lambda h: h.student), sorted(unplaced))


def _read(path: Path, room: Room) -> Files:
    try:
        return read_folder(path, room) if path.is_dir() else read_zip(path, room)
    except Refused as cause:
        raise GradelabError(
            f"{path} was refused, because {cause}. Download it again, or take out what is at fault."
        ) from cause
    except OSError as error:
        raise GradelabError(
            f"Cannot read {error.filename or path}: {error.strerror}. Check the path."
        ) from error


def _by_student(files: Files, naming: Naming, outer: str) -> tuple[list[list[_Entry]], list[str]]:
    read = naming.reader({n.removeprefix(outer): c for n, c in files if n.startswith(outer)})
    students = defaultdict(list)
    unplaced = []
    for path, content in files:
        if (name := path.removeprefix(outer)) in naming.own_files:
            continue
        try:
            if not path.startswith(outer) or not (found := naming.pattern.fullmatch(name)):
                raise Refused(f"not named like the rest of this {naming.platform} download")
            label = read(found)
            students[label.person.id].append(_Entry(path, label, content))
        except Refused as cause:
            unplaced.append(f"{path}: {cause}")
    return list(students.values()), unplaced


def _last_attempt(entries: list[_Entry], unplaced: list[str]) -> tuple[Label, Tree]:
    newest_first = sorted(
        entries, key=lambda e: (e.label.submitted or datetime.min, e.label.serial), reverse=True
    )
    last = newest_first[0].label
    tree = Tree()
    for entry in newest_first:
        name = entry.label.file
        if name and entry.label.submitted == last.submitted and not is_litter(name):
            try:
                # Without the platform's prefix, a harmless name can become "..".
                tree.add(inside(name), entry.content)
            except Refused as cause:
                unplaced.append(f"{entry.path}: {cause}")
    return last, tree
