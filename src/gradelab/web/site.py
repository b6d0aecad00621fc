"""The course that a server shows, and what is kept of it between requests."""

import threading
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.gradebook.store import Store
from gradelab.marking.desk import Desk
from gradelab.model.explanation import Explanation
from gradelab.model.results import Result
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.explain import explain_results

_EXPLANATIONS_KEPT = 200


@dataclass(frozen=True)
class Card:
    html: Markup
    seconds: float
    """That it took to make."""


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._opened: tuple[bytes, Course] | None = None
        self._desks: dict[str, Desk] = {}
        self.cards: dict[bool, dict[str, Card]] = {False: {}, True: {}}
        """The overview's, as last shown: by whether they show names, and then by assignment."""
        self._explained: dict[str, dict[str, Explanation]] = {}

    @property
    def course(self) -> Course:
        """With today's settings, since a changed limit decides which results still hold."""
        config = self.folder / CONFIG_FILE
        settings = config.read_bytes() if config.is_file() else b""
        with self._lock:
            if not self._opened or self._opened[0] != settings:
                self.close()
                self._opened = settings, Course.open(self.folder)
            return self._opened[1]

    def desk(self, assignment: str) -> Desk:
        course = self.course
        with self._lock:
            if assignment not in self._desks:
                self._desks[assignment] = Desk(course, assignment)
            return self._desks[assignment]

    def desk_if_graded(self, assignment: str) -> Desk | None:
        return self.desk(assignment) if Store(self.course, assignment).has_results else None

    def explanations(self, assignment: LoadedAssignment, result: Result) -> dict[str, Explanation]:
        """By title. One thread at a time asks for these."""
        key = f"{assignment.name} {assignment.digest} {result.inputs['submission']}"
        if key not in self._explained:
            if len(self._explained) >= _EXPLANATIONS_KEPT:
                self._explained.clear()
            self._explained[key] = explain_results(assignment, [result])[result.student]
        return self._explained[key]

    def close(self) -> None:
        with self._lock:
            while self._desks:
                self._desks.popitem()[1].close()
