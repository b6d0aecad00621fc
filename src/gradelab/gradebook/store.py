"""An assignment's stored results. The gradebook's automatic scores are derived from these."""

import contextlib
import mimetypes
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gradelab.course.files import replace_folder, write_file
from gradelab.course.layout import Course
from gradelab.course.stored import make_private, read_cache, records_folder, write_stored
from gradelab.course.submissions import Submission
from gradelab.errors import GradelabError
from gradelab.gradebook import first_release
from gradelab.gradebook.history import History
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded, Result
from gradelab.model.states import GradingState
from gradelab.notebooks.choose import is_notebook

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
                first_release.move_to_records(self._course)
                self.history.finish_interrupted()
                yield
        except Timeout as error:
            raise GradelabError(
                f"{self.cached('holder', str) or 'Someone'} is working on {self._assignment}. "
                "Run this again when that has finished."
            ) from error

    def finish_interrupted(self) -> None:
        """Before submitted/ is listed: a killed collect may have left a folder aside."""
        if self.history.was_interrupted:
            with self.locked():
                pass

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """For the lock's holder. Not in the system's temporary folder, which may be memory."""
        folder = self._folder / "scratch"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def cached(self, name: str, parse: Callable[[Any], _Data]) -> _Data | None:
        return read_cache(self._folder / f"{name}.json", parse)

    def cache(self, name: str, data: Any) -> None:
        write_stored(self._folder / f"{name}.json", data)

    @property
    def was_graded(self) -> bool:
        """By gradelab, and not by nbgrader alone. The results may have been deleted since."""
        return (
            self._graded.exists()
            or (self._folder / "results").exists()
            or first_release.was_graded(self._course, self._assignment)
        )

    def note_graded(self) -> None:
        if not self._graded.exists():
            write_file(self._graded, b"")

    def result(self, student: str) -> Result | None:
        def parse(data: Any) -> Result:
            result = msgspec.convert(data, Result)
            if result.student != student or not result.inputs["submission"]:
                raise ValueError("it is not this student's result")
            _ = result.score  # Without a checksum, only using the numbers shows that they are such.
            return result

        return self.cached(f"results/{student}", parse)

    def is_current(self, result: Result | None, inputs: dict[str, str]) -> bool:
        if result is None or result.inputs != inputs or result.status is GradingState.GRADER_ERROR:
            return False
        folder = self._course.path("autograded", self._assignment, result.student)
        return all((folder / f"{name}.ipynb").exists() for name in result.files)

    def save(self, spec: GradingSpec, submission: Submission, graded: Graded) -> None:
        """The result goes last: until it is there, the next run grades this student again."""
        folder = self._course.path("autograded", self._assignment, submission.student)
        if graded.notebooks:
            own = {n: c for n, c in spec.own_files(submission.files).items() if _is_harmless(n)}
            notebooks = {f"{name}.ipynb": text.encode() for name, text in graded.notebooks.items()}
            replace_folder(folder, spec.given_files | own | submission.receipts | notebooks)
        self.cache(f"results/{submission.student}", msgspec.to_builtins(graded.result))


def _is_harmless(name: str) -> bool:
    """Formgrader serves this folder, and a browser would run the scripts in a page or an SVG."""
    kind = mimetypes.guess_type(name)[0] or ""
    return not is_notebook(name) and "html" not in kind and not kind.endswith("xml")
