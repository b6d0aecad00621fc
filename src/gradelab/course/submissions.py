"""Read what lies in submitted/."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.errors import Unreadable
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec

TIMESTAMP_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"
RECEIPTS = (TIMESTAMP_FILE, SECRET_FILE)
_LONGEST_RECEIPT = 1000


@dataclass
class Submission:
    student: str
    files: dict[str, bytes] = field(default_factory=dict)
    receipts: dict[str, bytes] = field(default_factory=dict)
    """nbgrader's timestamp and secret, which have no bearing on the marks."""
    refusal: str = ""

    @property
    def digest(self) -> str:
        return self.refusal or digest(self.files)

    @property
    def timestamp(self) -> str:
        return _text(self.receipts.get(TIMESTAMP_FILE, b""))


def timestamp_in(files: Mapping[str, Path]) -> str:
    if not (path := files.get(TIMESTAMP_FILE)) or not path.is_file():
        return ""
    return _text(_head(path))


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
        return _refused(student, folder, f"{error}.")
    except OSError as error:
        return _refused(student, folder, f"{error.filename} cannot be read: {error.strerror}.")
    receipts = {name: files.pop(name) for name in RECEIPTS if name in files}
    return Submission(student, files, receipts)


def _refused(student: str, folder: Path, cause: str) -> Submission:
    """It may yet be marked by hand, and then its time counts."""
    receipts = {}
    for name in RECEIPTS:
        with contextlib.suppress(OSError):
            if (path := folder / name).is_file() and not path.is_symlink():
                receipts[name] = _head(path)
    return Submission(student, receipts=receipts, refusal=cause)
