"""Who is looking at which answer, so that no two markers are given the same one.

A claim only steers: it is the version of a mark that keeps one marker from overwriting another.
"""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass

from filelock import FileLock, Timeout

from gradelab.course.layout import Course
from gradelab.course.stored import read_cache, write_stored
from gradelab.errors import GradelabError
from gradelab.gradebook.changes import Marker
from gradelab.model.grades import CellKey

SECONDS_HELD = 600
_SECONDS_TO_WAIT = 30


@dataclass
class _Claim:
    marker: Marker
    key: CellKey
    likeness: str
    until: float


class Claims:
    """A marker holds one answer at most."""

    def __init__(self, held: list[_Claim]) -> None:
        self.held = [claim for claim in held if claim.until > time.time()]

    def holders(self, key: CellKey) -> dict[str, Marker]:
        """By the likeness of the answer."""
        return {claim.likeness: claim.marker for claim in self.held if claim.key == key}

    def take(self, marker: Marker, key: CellKey, likeness: str) -> None:
        self.release(marker)
        self.held.append(_Claim(marker, key, likeness, time.time() + SECONDS_HELD))

    def release(self, marker: Marker) -> None:
        self.held = [claim for claim in self.held if claim.marker != marker]


@contextlib.contextmanager
def open_claims(course: Course, assignment: str) -> Iterator[Claims]:
    """They are in a file, since on a hub each marker has a server of their own."""
    path = course.state(assignment) / "claims.json"
    try:
        with FileLock(path.with_suffix(".lock"), timeout=_SECONDS_TO_WAIT):
            before = read_cache(path, list[_Claim]) or []
            yield (claims := Claims(before))
            if claims.held != before:
                write_stored(path, claims.held)
    except Timeout as error:
        raise GradelabError(f"Another process holds {error.lock_file}. Try again.") from error
