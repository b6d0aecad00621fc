"""Look for submissions that are alike, in this term's work and in earlier terms'."""

import multiprocessing
import sys
from collections import ChainMap
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from gradelab.course.files import read_file, read_folder, write_file
from gradelab.course.layout import Course
from gradelab.course.regions import without_regions
from gradelab.course.submissions import read_submission
from gradelab.errors import Unreadable, WrongCall
from gradelab.gradebook.credits import credited
from gradelab.grading.pool import cores
from gradelab.model.feedback import Feedback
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
    older = [work for folder in earlier for work in _earlier(assignment, folder, earlier)]
    read = _this_term(assignment)
    works = [*(work for work in read.values() if isinstance(work, Work)), *older]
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


def _earlier(assignment: LoadedAssignment, folder: Path, folders: Sequence[Path]) -> list[Work]:
    """What cannot be read is passed over: such a folder may hold other assignments too."""
    course, limits, works = assignment.course, assignment.spec.limits, []
    reader = _reader(assignment)
    names = [_term(each) for each in folders]
    term = _term(folder) if names.count(_term(folder)) == 1 else str(folder)
    for student, path in _hand_ins(course, assignment.name, folder).items():
        try:
            if path.is_dir():
                files = read_folder(path, course.ignored, limits)
            elif path.stat().st_size <= limits.submission_mb * MEGABYTE:
                files = {path.name: read_file(path)}
            else:
                continue
            works.append(reader.read(f"{term}/{student}", files))
        except (Unreadable, OSError):
            continue
        works[-1].is_earlier = True
    if not works:
        raise WrongCall(
            f"{folder} holds no readable work for {assignment.name}. Give an earlier course's "
            "folder, its submitted/, or a folder with a notebook or a folder for each student."
        )
    return works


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
