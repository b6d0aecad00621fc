"""A class's scores and times in one small cache, so that a look need not read every submission.

Like git's index, it trusts files whose sizes and times have not changed. No exported grade does.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gradelab.course.layout import Course
from gradelab.folders import digest, walk
from gradelab.gradebook.attempts import Attempt
from gradelab.gradebook.store import Store
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.model.feedback import Feedback
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState, Outcome

_CACHE = "glance"


@dataclass
class _Entry:
    stamp: str
    status: GradingState
    inputs: dict[str, str]
    scores: list[tuple[str, str, float | None]]
    notes: list[Feedback]
    review_flags: list[Feedback]
    timestamp: str
    submitted: datetime | None
    attempt: Attempt | None

    def update(self, student: str) -> GradebookUpdate:
        """Its result has scores, but no outcomes and no hints."""
        cells = [CellScore(n, c, c, 0, score, Outcome.TO_MARK) for n, c, score in self.scores]
        result = Result(student, self.status, self.notes, self.review_flags, cells)
        result.inputs = self.inputs
        return GradebookUpdate(result, self.timestamp, self.submitted, self.attempt)


def keep_glance(course: Course, assignment: str, updates: Sequence[GradebookUpdate]) -> None:
    """For the lock's holder, who has read these submissions since taking it."""
    stamps, store = _Stamps(course, assignment), Store(course, assignment)
    holder = course.state(assignment) / "holder.json"  # Written with the lock, by the files' clock.
    locked_at = holder.stat().st_ctime_ns if holder.exists() else 0
    entries = store.cached(_CACHE, dict[str, _Entry]) or {}
    for update in updates:
        result = update.result
        stamp, changed_at = stamps.of(result.student)
        if stamp and changed_at < locked_at and not update.date_problem:
            scores = [(cell.notebook, cell.cell, cell.score) for cell in result.cell_scores]
            entries[result.student] = _Entry(
                stamp,
                result.status,
                result.inputs,
                scores,
                result.notes,
                result.review_flags,
                update.timestamp,
                update.submitted,
                update.attempt,
            )
    store.cache(_CACHE, entries)


def glance(
    course: Course, assignment: str, students: Iterable[str], inputs: Mapping[str, str]
) -> dict[str, GradebookUpdate]:
    """For those whose results are known to hold, given the assignment's `inputs` of today."""
    entries = Store(course, assignment).cached(_CACHE, dict[str, _Entry]) or {}
    stamps = _Stamps(course, assignment)
    return {
        student: entry.update(student)
        for student in students
        if (entry := entries.get(student))
        and inputs.items() <= entry.inputs.items()
        and entry.stamp == stamps.of(student)[0]
    }


class _Stamps:
    def __init__(self, course: Course, assignment: str) -> None:
        history = Store(course, assignment).history
        # As text, since paths cost more than the looks at the files do.
        self._submitted = str(course.path("submitted", assignment, "\0"))
        self._records = [f"{course.state(assignment)}/results/\0.json", f"{history.folder}/\0"]
        self._settings = repr([history.clock, course.ignored]).encode()

    def of(self, student: str) -> tuple[str, int]:
        """A digest of sizes and times, and when the submission last changed."""
        folder = self._submitted.replace("\0", student)
        records = (path.replace("\0", student) for path in self._records)
        try:
            files = walk(Path(folder), lambda name, entry: True, follow_links=False)
            work = [os.stat(folder), *(entry.stat(follow_symlinks=False) for _, entry in files)]
            others = [os.stat(path) for path in records if os.path.exists(path)]
        except (OSError, RecursionError):
            return "", 0
        states = [(each.st_ino, each.st_size, each.st_ctime_ns) for each in (*work, *others)]
        return digest({str(states): self._settings}), max(each.st_ctime_ns for each in work)
