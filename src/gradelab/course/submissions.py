"""What lies in submitted/, which is only ever read."""

from dataclasses import dataclass, field

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.errors import Unreadable
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec

TIMESTAMP_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"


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
        return self.receipts.get(TIMESTAMP_FILE, b"").decode("utf-8-sig", "replace").strip()


def read_submission(course: Course, spec: GradingSpec, student: str) -> Submission:
    folder = course.path("submitted", spec.assignment, student)
    try:
        files = read_folder(folder, course.ignored, spec.limits)
    except Unreadable as error:
        return Submission(student, refusal=f"{error}.")
    except OSError as error:
        return Submission(student, refusal=f"{error.filename} cannot be read: {error.strerror}.")
    receipts = {name: files.pop(name) for name in (TIMESTAMP_FILE, SECRET_FILE) if name in files}
    return Submission(student, files, receipts)
