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
from gradelab.model.grades import CellKey

SECONDS_HELD = 600
_SECONDS_TO_WAIT = 30


@dataclass
class _Claim:
    key: CellKey
    likeness: str
    until: float


class Claims:
    """A marker holds one answer at most."""

    def __init__(self, by_marker: dict[str, _Claim]) -> None:
        self.by_marker = {m: claim for m, claim in by_marker.items() if claim.until > time.time()}

    def holders(self, key: CellKey) -> dict[str, str]:
        """By the likeness of the answer."""
        return {c.likeness: marker for marker, c in self.by_marker.items() if c.key == key}

    def take(self, marker: str, key: CellKey, likeness: str) -> None:
        self.by_marker[marker] = _Claim(key, likeness, time.time() + SECONDS_HELD)

    def release(self, marker: str) -> None:
        self.by_marker.pop(marker, None)


@contextlib.contextmanager
def open_claims(course: Course, assignment: str) -> Iterator[Claims]:
    """They are in a file, since on a hub each marker has a server of their own."""
    path = course.state(assignment) / "claims.json"
    try:
        with FileLock(path.with_suffix(".lock"), timeout=_SECONDS_TO_WAIT):
            before = read_cache(path, dict[str, _Claim]) or {}
            yield (claims := Claims(before))
            if claims.by_marker != before:
                write_stored(path, claims.by_marker)
    except Timeout as error:
        raise GradelabError(f"Another process holds {error.lock_file}. Try again.") from error
