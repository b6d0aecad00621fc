"""Turn a platform's bulk download into its students' hand-ins, without reading it into memory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from pathlib import Path

from gradelab.archive import (
    FilesOnDisk,
    Refused,
    Room,
    extract_zip,
    inside,
    is_litter,
    list_folder,
)
from gradelab.course.submissions import RECEIPTS
from gradelab.errors import GradelabError
from gradelab.platforms.filenames import Label, Naming, recognise
from gradelab.platforms.people import Person, student_id
from gradelab.platforms.unpack import Tree, unpack

ROOM = Room(mb=20_000, files=100_000)


@dataclass
class Handin:
    student: str
    """The course's id for this student, safe as a folder name."""
    person: Person
    files: dict[str, Path]
    """To be graded: under the student's own names, with their zips unpacked."""
    originals: dict[str, Path]
    """Whatever else the download holds of this attempt, such as those zips."""
    submitted: datetime | None
    """Naive local time, as a download writes it; in UTC from Canvas's API."""
    late: bool
    serial: int
    modified: float
    """The date of its newest file, which may be no more than the time of the download."""
    login: str = ""


@dataclass
class Download:
    platform: str
    handins: list[Handin]
    """Every attempt, by student and then from the earliest."""
    unplaced: list[str]
    """One line for each file: its name, then why."""
    is_dated: bool = False
    """Whether its times come from a sheet, which may be older than the work."""
    is_whole: bool = True
    """False if it lacks the work of someone who is known to have handed in."""


@dataclass(frozen=True)
class LabelledFile:
    path: str
    label: Label
    content: Path


@dataclass
class _Attempt:
    entries: list[LabelledFile] = field(default_factory=list)
    """The newest first."""
    tree: Tree[Path] = field(default_factory=Tree)

    def is_later_upload_of(self, name: str, label: Label) -> bool:
        """Canvas gives no times, so only a name that comes twice shows a second attempt."""
        if self.tree.fits(name):
            return False
        return all(entry.label.serial != label.serial for entry in self.entries)


def read_download(
    path: Path, scratch: Path, max_mb: float = ROOM.mb, max_files: int = ROOM.files
) -> Download:
    """Read a zip or a folder. The limits count unpacked files, students' own zips included."""
    room = Room(max_mb, max_files)
    files = _read(path, room, scratch)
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
    return assemble(naming.platform, students, unplaced, room, scratch)


def assemble(
    platform: str,
    students: Iterable[list[LabelledFile]],
    unplaced: list[str],
    room: Room,
    scratch: Path,
) -> Download:
    """From each student's files to their attempts."""
    handins = []
    for entries in students:
        for attempt in _attempts(entries, unplaced):
            contents, room, complaints = unpack(attempt.tree, room, scratch)
            handins.append(handin := _handin(attempt.entries, contents))
            unplaced += [f"{handin.student}/{complaint}" for complaint in complaints]
    return Download(platform, sorted(handins, key=lambda h: h.student), sorted(unplaced))


def _read(path: Path, room: Room, scratch: Path) -> FilesOnDisk:
    try:
        return list_folder(path, room) if path.is_dir() else extract_zip(path, room, scratch)
    except Refused as cause:
        raise GradelabError(
            f"{path} was refused, because {cause}. Download it again, or take out what is at fault."
        ) from cause
    except OSError as error:
        if not error.filename:
            raise  # From writing: the disk is full.
        raise GradelabError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path."
        ) from error


def _by_student(
    files: FilesOnDisk, naming: Naming, outer: str
) -> tuple[list[list[LabelledFile]], list[str]]:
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
            students[label.person.id].append(LabelledFile(path, label, content))
        except Refused as cause:
            unplaced.append(f"{path}: {cause}")
    return list(students.values()), unplaced


def _attempts(entries: list[LabelledFile], unplaced: list[str]) -> list[_Attempt]:
    """One student's attempts, from the earliest."""
    newest_first = sorted(
        entries, key=lambda e: (e.label.submitted or datetime.min, e.label.serial), reverse=True
    )
    attempts = []
    for _, simultaneous in groupby(newest_first, key=lambda entry: entry.label.submitted):
        attempts.append(_Attempt())
        for entry in simultaneous:
            try:
                if entry.label.file and not is_litter(entry.label.file):
                    # Without the platform's prefix, a harmless name can become "..".
                    name = inside(entry.label.file)
                    if attempts[-1].is_later_upload_of(name, entry.label):
                        attempts.append(_Attempt())
                    attempts[-1].tree.add(name, entry.content)
            except Refused as cause:
                unplaced.append(f"{entry.path}: {cause}")
            attempts[-1].entries.append(entry)
    return attempts[::-1]


def _handin(entries: list[LabelledFile], contents: dict[str, Path]) -> Handin:
    # A student's own timestamp.txt must not pass for the platform's word.
    files = {n: path for n, path in contents.items() if n.partition("/")[0] not in RECEIPTS}
    placed, label = set(files.values()), entries[0].label
    others = [entry for entry in entries if entry.content not in placed]
    return Handin(
        student_id(label.person),
        label.person,
        files,
        {f"{number}/{Path(e.path).name}": e.content for number, e in enumerate(others, start=1)},
        label.submitted,
        label.late,
        label.serial,
        modified=max(entry.content.stat().st_mtime for entry in entries),
        login=label.login,
    )
