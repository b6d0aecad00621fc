"""Read what lies in submitted/."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.errors import Unreadable
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Damage, Feedback, Note

TIMESTAMP_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"
RECEIPTS = (TIMESTAMP_FILE, SECRET_FILE)
_LONGEST_RECEIPT = 1000


@dataclass
class Submission:
    student: str
    files: dict[str, bytes] = field(default_factory=dict)
    receipts: dict[str, bytes] = field(default_factory=dict)
    """nbgrader's timestamp and secret, which have no bearing on the marks."""
    refusal: Feedback | None = None
    """Why its files were not read."""

    @property
    def digest(self) -> str:
        return digest({json.dumps(asdict(self.refusal)): b""} if self.refusal else self.files)

    @property
    def timestamp(self) -> str:
        return _text(self.receipts.get(TIMESTAMP_FILE, b""))


def timestamp_in(files: Mapping[str, Path]) -> str:
    if not (path := files.get(TIMESTAMP_FILE)) or not path.is_file():
        return ""
    return _text(_head(path))


def timestamp_of(folder: Path) -> str:
    """Empty where it cannot be read."""
    path = folder / TIMESTAMP_FILE
    try:
        return "" if path.is_symlink() else timestamp_in({TIMESTAMP_FILE: path})
    except OSError:
        return ""


def _head(receipt: Path) -> bytes:
    with receipt.open("rb") as file:
        return file.read(_LONGEST_RECEIPT)


def _text(timestamp: bytes) -> str:
    return timestamp.decode("utf-8-sig", "replace").strip()


def read_submission(course: Course, spec: GradingSpec, student: str) -> Submission:
    folder = course.path("submitted", spec.assignment, student)
    try:
        files = read_folder(folder, course.ignored, spec.limits)
    except Unreadable as error:
        return _refused(student, folder, error.cause)
    except OSError as error:
        cause = Damage.NOT_READ.filled(file=error.filename, cause=error.strerror)
        return _refused(student, folder, cause)
    receipts = {name: files.pop(name) for name in RECEIPTS if name in files}
    return Submission(student, files, receipts)


def _refused(student: str, folder: Path, cause: Feedback) -> Submission:
    """It may yet be marked by hand, and then its time counts."""
    receipts = {}
    for name in RECEIPTS:
        with contextlib.suppress(OSError):
            if (path := folder / name).is_file() and not path.is_symlink():
                receipts[name] = _head(path)
    return Submission(student, receipts=receipts, refusal=Note.UNREADABLE.filled(cause=cause))
