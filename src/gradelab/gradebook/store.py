"""An assignment's stored results. The gradebook's automatic scores are derived from these."""

import contextlib
import json
import mimetypes
import os
from collections.abc import Iterator
from typing import Any

from gradelab.course.files import replace_folder, write_file
from gradelab.course.layout import Course
from gradelab.course.submissions import Submission
from gradelab.errors import GradelabError
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded, Result
from gradelab.notebooks.choose import is_notebook

FORMAT = 1
_SECONDS_TO_WAIT = 10


class Store:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._folder = course.state(assignment)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        import psutil
        from filelock import FileLock, Timeout

        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._folder / "lock", timeout=_SECONDS_TO_WAIT):
                self.write("holder", {"user": psutil.Process().username(), "process": os.getpid()})
                yield
        except Timeout as error:
            holder = self.read("holder")
            raise GradelabError(
                f"{holder.get('user')} is working on {self._assignment}, in process "
                f"{holder.get('process')}. Run this again when that has finished."
            ) from error

    def read(self, name: str) -> dict[str, Any]:
        try:
            stored = json.loads((self._folder / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        if stored["format"] > FORMAT:
            raise GradelabError(f"{self._folder} was written by a newer gradelab. Please upgrade.")
        data: dict[str, Any] = stored["data"]
        return data

    def write(self, name: str, data: dict[str, Any]) -> None:
        text = json.dumps({"format": FORMAT, "data": data})
        write_file(self._folder / f"{name}.json", text.encode())

    def result(self, student: str) -> Result | None:
        data = self.read(f"results/{student}")
        return Result.from_data(data) if data else None

    def is_current(self, result: Result | None, inputs: dict[str, str]) -> bool:
        if result is None or result.inputs != inputs or result.status == "grader_error":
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
        self.write(f"results/{submission.student}", graded.result.to_data())


def _is_harmless(name: str) -> bool:
    """Formgrader serves this folder, and a browser would run the scripts in a page or an SVG."""
    kind = mimetypes.guess_type(name)[0] or ""
    return not is_notebook(name) and "html" not in kind and not kind.endswith("xml")
