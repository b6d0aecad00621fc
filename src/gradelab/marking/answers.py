"""The class's answers, and which of them are the same. Only what has changed is read again."""

import json
import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from gradelab.course.files import read_file
from gradelab.course.layout import Course
from gradelab.folders import digest
from gradelab.gradebook.credits import credited
from gradelab.gradebook.store import Store
from gradelab.grading.spec import GradingSpec
from gradelab.marking.labels import Labels
from gradelab.model.grades import CellKey
from gradelab.model.results import Result
from gradelab.model.states import GradingState, Outcome
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.match import same_text
from gradelab.notebooks.read import cells_of
from gradelab.notebooks.typed_text import typed_text

BLANK = "blank"
# The same words can name a different file in each student's folder.
_NAMES_A_FILE = re.compile(r"\]\(\s*(?!attachment:|https?:|data:)|\]:|\bsrc\s*=|\bhref\s*=")
_EXCERPT = 120
_COARSEST_FILE_TIME = 2
"""In seconds. A folder that changed so lately may change again and keep its time."""


@dataclass(frozen=True)
class ShownCell:
    """As the student typed it, so not to be trusted."""

    cell: Cell
    outputs: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Gist:
    likeness: str
    """The same for answers that can be marked together."""
    excerpt: str = ""
    elsewhere: bool = False


@dataclass
class _Work:
    stamp: tuple[int, int]
    result: Result | None
    gists: dict[CellKey, Gist] = field(default_factory=dict)


class ClassAnswers:
    def __init__(self, course: Course, spec: GradingSpec, label: Labels) -> None:
        self._course, self._name, self._label = course, spec.assignment, label
        self._store = Store(course, spec.assignment)
        cells = {(t.name, cell.grade_id): cell for t in spec.templates for cell in t.cells}
        self._asked = {k: cell for k, cell in cells.items() if cell.is_graded and not cell.is_test}
        self._work: dict[str, _Work] = {}
        self._alike: dict[CellKey, dict[str, list[str]]] = {}
        self._read_at: object = None
        self.readable: dict[str, Result] = {}
        """The results of the work that counts and could be read, in the order of the labels."""

    def refresh(self) -> None:
        """Results are put in place by renaming, so their folder's time tells of any change."""
        folder, people = self._course.state(self._name) / "results", self._course.people
        changed = folder.stat().st_mtime if folder.exists() else 0
        if self._read_at == (changed, people):
            return
        is_settled = time.time() - changed > _COARSEST_FILE_TIME
        self._work = dict(self._results_in(folder)) if changed else {}
        counting = credited(self._course, self._name) if people.groups(self._name) else self._work
        readable = {
            student: result
            for student in sorted(self._work.keys() & counting, key=self._label)
            if (result := self._work[student].result) and result.status is GradingState.GRADED
        }
        self.readable, self._alike = readable, {}
        self._read_at = (changed, people) if is_settled else None

    def _results_in(self, folder: Path) -> Iterator[tuple[str, _Work]]:
        for file in list(os.scandir(folder)):
            if file.name.endswith(".json"):
                student = file.name.removesuffix(".json")
                stamp = file.inode(), file.stat().st_mtime_ns
                if not (work := self._work.get(student)) or work.stamp != stamp:
                    work = _Work(stamp, self._store.result(student))
                yield student, work

    def alike(self, key: CellKey) -> dict[str, list[str]]:
        """The students, by the likeness of their answers."""
        if key not in self._alike:
            found: dict[str, list[str]] = {}
            for student in self.readable:
                found.setdefault(self.gist(student, key).likeness, []).append(student)
            self._alike[key] = found
        return self._alike[key]

    def is_blank(self, student: str, key: CellKey) -> bool:
        scores = self.readable[student].cell_scores
        return any(
            s.outcome is Outcome.NOT_ATTEMPTED and (s.notebook, s.cell) == key for s in scores
        )

    def gist(self, student: str, key: CellKey) -> Gist:
        work = self._work[student]
        if not work.gists:
            own = self._store.answers(self.readable[student]) or {}
            work.gists = {k: self._gist(student, k, own.get(k[0], [])) for k in self._asked}
        return work.gists[key]

    def _gist(self, student: str, key: CellKey, own: list[Cell]) -> Gist:
        if self.is_blank(student, key):
            return Gist(BLANK)
        alone, asked = f"student {student}", self._asked[key]
        place = next((n for n, cell in enumerate(own) if cell.grade_id == key[1]), None)
        if place is None or same_text(typed_text(own[place]), asked.released):
            return Gist(alone, elsewhere=True)
        text, shown = typed_text(own[place]), [ShownCell(own[place])]
        # Only the graded copy has the outputs, and tells whether an added cell goes on with it.
        if asked.kind == "code" or any(cell.is_added for cell in own[place + 1 : place + 2]):
            shown = self._from_graded_copy(student, key, elsewhere=False) or shown
        return Gist(_likeness(shown) or alone, " ".join(text.split())[:_EXCERPT], not text.strip())

    def cells(self, student: str, key: CellKey) -> tuple[ShownCell, ...]:
        elsewhere = self.gist(student, key).elsewhere
        shown = self._from_graded_copy(student, key, elsewhere)
        if shown is None:
            own = (self._store.answers(self.readable[student]) or {}).get(key[0], [])
            shown = [
                ShownCell(c) for c in own if c.grade_id == key[1] or (elsewhere and c.is_added)
            ]
        return tuple(
            replace(each, cell=replace(each.cell, source=typed_text(each.cell))) for each in shown
        )

    def _from_graded_copy(
        self, student: str, key: CellKey, elsewhere: bool
    ) -> list[ShownCell] | None:
        path = self._course.path("autograded", self._name, student) / f"{key[0]}.ipynb"
        try:
            notebook = json.loads(read_file(path))
            pairs = zip(cells_of(notebook), notebook["cells"], strict=True)
            cells = [ShownCell(cell, data.get("outputs", [])) for cell, data in pairs]
        except (OSError, ValueError, LookupError):
            return None
        places = [n for n, each in enumerate(cells) if each.cell.grade_id == key[1]]
        if not places:
            return None
        if elsewhere:
            own = cells[places[0]] if self._asked[key].is_answer else None
            return [each for each in cells if each is own or each.cell.is_added]
        below = takewhile(lambda each: each.cell.is_added, cells[places[0] + 1 :])
        return [cells[places[0]], *(each for each in below if each.cell.source.strip())]


def _likeness(shown: list[ShownCell]) -> str:
    """Empty for an answer that cannot be compared by its text."""
    parts = []
    for each in shown:
        text = typed_text(each.cell)
        if not text.strip() or (each.cell.kind != "code" and _NAMES_A_FILE.search(text)):
            return ""
        # Indentation can be the answer, also in prose.
        lines = [line.rstrip() for line in text.strip().splitlines() if line.strip()]
        parts.append([lines, each.cell.attachments, each.outputs])
    return digest({"": json.dumps(parts).encode()})
