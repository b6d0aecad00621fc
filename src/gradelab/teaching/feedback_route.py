"""How a feedback page gets to its student through the course's exchange."""

import glob
import os
import secrets
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import make_unique_key, notebook_hash

from gradelab.course.layout import Course
from gradelab.course.nbgrader_app import application
from gradelab.course.submissions import SECRET_FILE, TIMESTAMP_FILE
from gradelab.errors import GradelabError
from gradelab.folders import write_files
from gradelab.gradebook.history import History
from gradelab.grading.spec import GradingSpec
from gradelab.teaching.exchange import run_exchange

_LONGEST_RECEIPT = 4096


class FeedbackRoute:
    """nbgrader's exchange addresses a page by a secret. Others, such as ngshare, by a time."""

    def __init__(self, course: Course, spec: GradingSpec) -> None:
        self._course, self._assignment = course, spec.assignment
        self._people, self._history = course.people, History(course, spec.assignment)
        app, _ = application(course, spec.assignment)
        kind = ExchangeFactory(parent=app).release_feedback
        by_secret = issubclass(kind, ExchangeReleaseFeedback)
        self._stock = kind(coursedir=app.coursedir, parent=app) if by_secret else None

    def notebooks(self, student: str) -> list[Path]:
        """Those for which the student's nbgrader will ask."""
        folder = self._course.path("submitted", self._assignment, student)
        found = (folder / name for name in glob.glob("*.ipynb", root_dir=folder))
        return sorted(filter(_is_readable_file, found))

    def leads_to(self, student: str, *, downloaded: bool) -> bool:
        if self._stock:
            has_secret = self._receipt("submitted", student, SECRET_FILE)
            return bool(has_secret or self._handed_in.get(student))
        return bool(self._receipt("submitted", student, TIMESTAMP_FILE)) and not downloaded

    def address(self, student: str) -> dict[str, bytes]:
        """The two files that go beside the pages. Without either, nbgrader stops for everyone."""
        secret = self._receipt("submitted", student, SECRET_FILE)
        if not secret:
            secret = self._receipt("feedback", student, SECRET_FILE) or secrets.token_hex(64)
            self._link_from_older_names(student, secret)
        time = self._receipt("submitted", student, TIMESTAMP_FILE)
        return {SECRET_FILE: secret.encode(), TIMESTAMP_FILE: time.encode()}

    def release(self, folders: Iterable[tuple[str, Mapping[str, bytes]]]) -> int:
        """The exchange is shown only these students' folders. Returns how many there were."""
        released = 0
        with tempfile.TemporaryDirectory() as staging:
            for student, files in folders:
                folder = Path(staging, "feedback", self._exchange_id(student), self._assignment)
                write_files(folder, files)
                released += 1
            if not released:
                return 0
            structure = os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}")
            directory = {
                "root": staging,
                "feedback_directory": "feedback",
                "directory_structure": structure,
            }
            problems = run_exchange(self._course, "release_feedback", self._assignment, directory)
        if problems:
            raise GradelabError(f"The exchange had trouble with the feedback: {' '.join(problems)}")
        return released

    def _receipt(self, step: str, student: str, name: str) -> str:
        path = self._course.path(step, self._assignment, student) / name
        if not _is_readable_file(path):
            return ""
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_LONGEST_RECEIPT)

    def _exchange_id(self, student: str) -> str:
        attempt = self._history.counting(student) if student in self._people.students else None
        return (attempt and attempt.exchange_id) or student

    @cached_property
    def _handed_in(self) -> dict[str, list[tuple[str, str]]]:
        """By student, the id and the time that each of their folders in the exchange claims."""
        found = defaultdict(list)
        inbound = self._course.exchange / self._course.settings.course_id / "inbound"
        middle = f"+{self._assignment}+"
        for name in glob.glob(f"*{glob.escape(middle)}*", root_dir=inbound) if self._stock else ():
            claimed, _, rest = name.partition(middle)
            student = self._people.resolve(claimed, self._assignment)
            found[student].append((claimed, rest.partition("+")[0]))
        return found

    def _link_from_older_names(self, student: str, secret: str) -> None:
        """A student whose nbgrader wrote no secret asks by a digest of the notebook.

        nbgrader no longer releases under that name. The link leads nowhere until the release.
        """
        if not self._stock or not (handins := self._handed_in.get(student)):
            return
        try:
            self._stock.init_dest()
        except ExchangeError as error:
            raise GradelabError(f"The exchange refused: {error}") from error
        course_id = self._course.settings.course_id
        for notebook in self.notebooks(student):
            released = notebook_hash(secret=secret, notebook_id=notebook.stem)
            for claimed, time in handins:
                key = make_unique_key(course_id, self._assignment, notebook.stem, claimed, time)
                link = Path(self._stock.dest_path, f"{notebook_hash(notebook, key)}.html")
                link.unlink(missing_ok=True)
                link.symlink_to(f"{released}.html")


def _is_readable_file(path: Path) -> bool:
    return os.path.isfile(path) and not path.is_symlink() and os.access(path, os.R_OK)
