"""An assignment's stored results. The gradebook's automatic scores are derived from these."""

import contextlib
import mimetypes
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from gradelab.course.files import read_file, replace_folder, write_file
from gradelab.course.layout import Course
from gradelab.course.stored import make_private, read_cache, records_folder, write_stored
from gradelab.course.submissions import Submission
from gradelab.errors import GradelabError, Unreadable
from gradelab.gradebook import from_0_1
from gradelab.gradebook.credits import credited
from gradelab.gradebook.history import History
from gradelab.gradebook.merging import merge_ids, strays
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded, Result
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.choose import is_notebook
from gradelab.notebooks.read import read_notebook

_SECONDS_TO_WAIT = 10
_Data = TypeVar("_Data")


class Store:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._folder = course.state(assignment)
        self.history = History(course, assignment)
        self._graded = records_folder(course) / "graded" / assignment

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """For all that writes. It first completes what a killed command left half done."""
        import psutil
        from filelock import FileLock, Timeout

        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._folder / "lock", timeout=_SECONDS_TO_WAIT):
                self.cache("holder", f"{psutil.Process().username()}, in process {os.getpid()},")
                make_private(self._folder.parent)
                make_private(records_folder(self._course))
                from_0_1.move_to_records(self._course)
                self.history.finish_interrupted()
                self.merge_strays()
                yield
        except Timeout as error:
            raise GradelabError(
                f"{self.cached('holder', str) or 'Someone'} is working on {self._assignment}. "
                "Run this again when that has finished."
            ) from error

    def finish_interrupted(self, *, merge: bool = True) -> None:
        """Before submitted/ is listed: a folder may lie aside, or under a student's other id."""
        if self.history.being_switched() or (merge and strays(self.history)):
            with self.locked():
                pass

    def merge_strays(self, in_gradebook: Iterable[str] = ()) -> None:
        """For the lock's holder. These ids are looked at even if they have no folder."""
        self.move(strays(self.history, in_gradebook))

    def move(self, new_ids: dict[str, str]) -> None:
        """For the lock's holder: all that is stored under each of these ids."""
        merge_ids(self.history, new_ids, self._move_result)

    def _move_result(self, old: str, new: str, replaces: bool) -> None:
        if (result := self.result(old)) and (replaces or not self.result(new)):
            self._forget_result(new)
            if answers := self.cached(f"answers/{old}", dict[str, list[Cell]]):
                self.cache(f"answers/{new}", answers)
            self.cache(f"results/{new}", replace(result, student=new))
        self._forget_result(old)

    def forget_outdone(self) -> None:
        """Formgrader must not offer work that a partner's has replaced. It can be graded again."""
        counting = credited(self._course, self._assignment)
        for student in set(self._course.students(self._assignment)).difference(counting):
            self._forget_result(student)
            graded_copy = self._course.path("autograded", self._assignment, student)
            shutil.rmtree(graded_copy, ignore_errors=True)

    def _forget_result(self, student: str) -> None:
        for kind in ("results", "answers"):
            (self._folder / kind / f"{student}.json").unlink(missing_ok=True)

    @contextlib.contextmanager
    def scratch(self, name: str = "scratch") -> Iterator[Path]:
        """For the holder of a lock. Not in the system's temporary folder, which may be memory."""
        folder = self._folder / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def cached(self, name: str, kind: type[_Data]) -> _Data | None:
        return read_cache(self._folder / f"{name}.json", kind)

    def cache(self, name: str, data: object) -> None:
        write_stored(self._folder / f"{name}.json", data)

    @property
    def has_results(self) -> bool:
        return (self._folder / "results").exists()

    @property
    def was_graded(self) -> bool:
        """By gradelab, and not by nbgrader alone. The results may have been deleted since."""
        return (
            self._graded.exists()
            or self.has_results
            or from_0_1.was_graded(self._course, self._assignment)
        )

    def note_graded(self) -> None:
        if not self._graded.exists():
            write_file(self._graded, b"")

    def result(self, student: str) -> Result | None:
        path = self._folder / f"results/{student}.json"
        result = read_cache(path, Result, from_0_1.upgraded_result)
        is_sound = result and result.student == student and result.inputs.get("submission")
        return result if is_sound else None

    def answers(self, result: Result) -> dict[str, list[Cell]] | None:
        """The student's own cells in each notebook. None if they are lost.

        They lie beside the result, since pasted pictures would slow every reading of a class.
        """
        if kept := self.cached(f"answers/{result.student}", dict[str, list[Cell]]):
            return kept
        try:  # gradelab 0.1 kept them only in the graded copy.
            return {n: _own_cells(read_file(path)) for n, path in self._graded_copies(result)}
        except (OSError, Unreadable):
            return None

    def has_graded_copy(self, result: Result) -> bool:
        return all(os.path.exists(path) for _, path in self._graded_copies(result))

    def _graded_copies(self, result: Result) -> list[tuple[str, str]]:
        folder = self._course.path("autograded", self._assignment, result.student)
        return [(name, os.path.join(folder, f"{name}.ipynb")) for name in result.files]

    def save(self, spec: GradingSpec, submission: Submission, graded: Graded) -> None:
        """The result goes last: until it is there, the next run grades this student again."""
        folder = self._course.path("autograded", self._assignment, submission.student)
        if graded.notebooks:
            own = {n: c for n, c in spec.own_files(submission.files).items() if _is_harmless(n)}
            notebooks = {f"{name}.ipynb": text.encode() for name, text in graded.notebooks.items()}
            replace_folder(folder, spec.given_files | own | submission.receipts | notebooks)
            answers = {name: _own_cells(notebooks[f"{name}.ipynb"]) for name in graded.notebooks}
            self.cache(f"answers/{submission.student}", answers)
        self.cache(f"results/{submission.student}", graded.result)


def _own_cells(graded_copy: bytes) -> list[Cell]:
    cells = read_notebook("The graded copy", graded_copy)
    return [cell for cell in cells if cell.is_answer or cell.is_added]


def _is_harmless(name: str) -> bool:
    """Formgrader serves this folder, and a browser would run the scripts in a page or an SVG."""
    kind = mimetypes.guess_type(name)[0] or ""
    return not is_notebook(name) and "html" not in kind and not kind.endswith("xml")
