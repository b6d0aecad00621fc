"""What a marker sees in place of a name."""

import hmac
import secrets
from functools import cache

from filelock import FileLock

from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.course.stored import make_private, records_folder


class Labels:
    """A student's label stays the same for one assignment, and cannot be told from their id."""

    def __init__(self, course: Course, assignment: str) -> None:
        path = records_folder(course) / "labels.key"
        if not path.exists():
            make_private(path.parent)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    write_file(path, secrets.token_hex().encode())
        self._key = path.read_bytes().strip() + assignment.encode(errors="backslashreplace")

    def __call__(self, student: str) -> str:
        return _label(self._key, student)


@cache
def _label(key: bytes, student: str) -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return f"A-{hmac.digest(key, student.encode(errors='backslashreplace'), 'sha256').hex()[:10]}"
