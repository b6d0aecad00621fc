"""Look for submissions that are alike, in this term's work and in earlier terms'."""

import multiprocessing
import sys
from collections import ChainMap
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from gradelab.course.files import read_file, read_folder, write_file
from gradelab.course.layout import Course
from gradelab.course.regions import without_regions
from gradelab.course.submissions import read_submission
from gradelab.errors import Unreadable, WrongCall
from gradelab.gradebook.credits import credited
from gradelab.grading.pool import cores
from gradelab.model.feedback import Damage, Feedback
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.choose import is_notebook
from gradelab.notebooks.modules import module_text
from gradelab.reports.similar import similarity_page
from gradelab.similarity.findings import Findings, find_rings
from gradelab.similarity.work import Work, WorkReader
from gradelab.teaching.assignment import LoadedAssignment

_STUDENTS_FOR_A_PROCESS = 100


def find_similar(assignment: LoadedAssignment, earlier: Sequence[Path] = ()) -> Findings:
    """Reads only. A group has one submission, so its members never meet."""
    older = [_earlier(assignment, folder, earlier) for folder in earlier]
    read = _this_term(assignment)
    for term in older:
        read |= term
    works = [work for work in read.values() if isinstance(work, Work)]
    answered = [work for work in works if not work.is_blank]
    return Findings(
        find_rings(answered),
        compared=len(answered),
        earlier=sum(work.is_earlier for work in answered),
        blank=len(works) - len(answered),
        unreadable={s: str(cause) for s, cause in read.items() if not isinstance(cause, Work)},
    )


def write_page(assignment: LoadedAssignment, findings: Findings, output: Path | None) -> Path:
    output = output or assignment.course.root / "reports" / f"{assignment.name}-similar.html"
    write_file(output, similarity_page(assignment.name, findings))
    return output


def _reader(assignment: LoadedAssignment) -> WorkReader:
    spec = assignment.spec
    stubs = {
        name: module_text(without_regions(assignment.course, name, spec.support[name]))
        for name in spec.students_own
        if name.endswith(".py") and name in spec.support
    }
    return WorkReader(spec, stubs | spec.module_stubs)


def _this_term(assignment: LoadedAssignment) -> dict[str, Work | Feedback]:
    students = list(credited(assignment.course, assignment.name))
    processes = min(cores(), len(students) // _STUDENTS_FOR_A_PROCESS)
    if processes < 2 or sys.platform != "linux":
        return _read(assignment, students)
    # Traits are Python's hashes, on which only forked processes agree.
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
        shares = [students[n::processes] for n in range(processes)]
        read = ChainMap(*pool.map(partial(_read, assignment), shares))
    return {student: read[student] for student in students}


def _read(assignment: LoadedAssignment, students: list[str]) -> dict[str, Work | Feedback]:
    """Each one's work, or why it cannot be read."""
    reader, found = _reader(assignment), dict[str, Work | Feedback]()
    for student in students:
        submission = read_submission(assignment.course, assignment.spec, student)
        try:
            found[student] = work = submission.refusal or reader.read(student, submission.files)
        except Unreadable as error:
            found[student] = error.cause
            continue
        result = assignment.result(student)
        if isinstance(work, Work) and result and assignment.holds(result, submission):
            work.note_mistakes(result)
    return found


def _earlier(
    assignment: LoadedAssignment, folder: Path, folders: Sequence[Path]
) -> dict[str, Work | Feedback]:
    reader, found = _reader(assignment), dict[str, Work | Feedback]()
    is_unique = [_term(each) for each in folders].count(_term(folder)) == 1
    for student, path in _hand_ins(assignment.course, assignment.name, folder).items():
        name = f"{_term(folder) if is_unique else folder}/{student}"
        try:
            found[name] = replace(reader.read(name, _files(assignment, path)), is_earlier=True)
        except Unreadable as error:
            found[name] = error.cause
        except OSError as error:
            found[name] = Damage.NOT_READ.filled(file=error.filename, cause=error.strerror)
    if not any(isinstance(work, Work) for work in found.values()):
        example = "".join(f" For {name!r}: {str(found[name])!r}" for name in list(found)[:1])
        raise WrongCall(
            f"{folder} holds no readable work for {assignment.name}. Give an earlier course's "
            f"folder, its submitted/, or one with a notebook or a folder for each student.{example}"
        )
    return found


def _files(assignment: LoadedAssignment, path: Path) -> dict[str, bytes]:
    limits = assignment.spec.limits
    if path.is_dir():
        return read_folder(path, assignment.course.ignored, limits)
    if path.stat().st_size > limits.submission_mb * MEGABYTE:
        raise Unreadable(Damage.TOO_LARGE.filled(most=f"{limits.submission_mb:g}"))
    return {path.name: read_file(path)}


def _term(folder: Path) -> str:
    folder = folder.resolve()
    return folder.parent.name if folder.name == "submitted" else folder.name


def _hand_ins(course: Course, assignment: str, folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise WrongCall(f"There is no folder {folder}. Give the folder of an earlier term.")
    submitted = course.settings.step_folders["submitted"]
    if folder.resolve() in (course.root.resolve(), (course.root / submitted).resolve()):
        raise WrongCall(f"{folder} is this term's work, which is always compared. Leave it out.")
    # With this course's layout: reading the other's settings would run them.
    other = Course(folder.resolve(), course.config)
    if students := other.students(assignment):
        return {student: other.path("submitted", assignment, student) for student in students}
    if (folder / submitted).is_dir():
        folder = folder / submitted
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    named = {path.name: path / assignment for path in entries if (path / assignment).is_dir()}
    return named or {
        path.name: path
        for path in entries
        if path.is_dir() or is_notebook(path.name) or path.suffix.lower() in (".py", ".zip")
    }
