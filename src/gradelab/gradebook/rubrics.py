"""Keep each mark equal to what its rubric items add up to."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from gradelab.gradebook.changes import Action, ActionKind, Changes
from gradelab.gradebook.entries import Entries, Entry, GradedCell, graded_cells
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import GivenMarks, Rubrics, StoredRubric
from gradelab.grading.spec import GradingSpec
from gradelab.model.rubrics import PLACES, Rubric, Scoring


class CellMarks:
    """One graded cell's rubric and marks, inside a transaction. All that it writes is logged."""

    def __init__(self, db: Any, assignment: str, cell: GradedCell) -> None:
        self.cell, self.entries = cell, Entries(db, assignment, cell)
        self._db, self._assignment, self.changes = db, assignment, Changes(db, assignment)
        self.stored = read_rubrics(db, assignment).of(*cell.key)

    @property
    def rubric(self) -> Rubric:
        return self.stored.rubric

    def write(self, action: Action, old: Mapping[str, Entry], new: Mapping[str, Entry]) -> None:
        changed = {student: entry for student, entry in new.items() if entry != old[student]}
        self.entries.write(changed)
        self.changes.add(action, self.cell.key, {s: (old[s], e) for s, e in changed.items()})

    def write_rubric(self, action: Action, stored: StoredRubric) -> None:
        """And updates everyone who has one of its items."""
        rubrics, old = read_rubrics(self._db, self._assignment), self.rubric
        notebook, cell = self.cell.key
        rubrics.stored.setdefault(notebook, {})[cell] = self.stored = stored
        Facts(self._db, self._assignment, Rubrics).write(rubrics)
        if stored.rubric != old:
            self.changes.add(action, self.cell.key, {"": (old, stored.rubric)})
            self.add_up_again(action)

    def add_up_again(self, action: Action, students: Collection[str] | None = None) -> None:
        old = self.entries.read(students)
        self.write(action, old, {student: self.added_up(entry) for student, entry in old.items()})

    def added_up(self, entry: Entry) -> Entry:
        """With today's items and points. A number that was typed stays."""
        old = entry.given
        if old.start is None and not old.items:
            return entry
        today = {item.id: item for item in self.rubric.items}
        items = tuple(today[item.id] for item in old.items if item.id in today)
        new = replace(old, items=items)
        if old.extras or new.extras:
            extra = round(sum(item.points for item in new.extras), PLACES)
            new = replace(new, extra_credit=extra or None)
        if old.start is None:
            new = new.with_score(old.score)
        elif items or new.adjustment:
            new = replace(new, start=self._start(entry))
            new = replace(new, score=min(max(new.tally, 0.0), self.cell.points))
        else:
            return replace(entry, given=new.with_score(None), waiting=entry.auto_score is None)
        return replace(entry, given=new)

    def _start(self, entry: Entry) -> float:
        if not self.cell.manual:
            return entry.auto_score or 0.0
        return self.cell.points if self.rubric.scoring is Scoring.DEDUCT else 0.0


def read_rubrics(db: Any, assignment: str) -> Rubrics:
    return Facts(db, assignment, Rubrics).read().get("", Rubrics())


def follow_rubrics(db: Any, spec: GradingSpec) -> None:
    """After grading: points may have changed, or marks have come back with an earlier attempt."""
    kept = Facts(db, spec.assignment, GivenMarks).read()
    action = Action(ActionKind.FOLLOWED, reason="It was graded again.")
    for (notebook, name), cell in graded_cells(spec).items():
        if students := [s for s, marks in kept.items() if name in marks.given.get(notebook, ())]:
            CellMarks(db, spec.assignment, cell).add_up_again(action, students)
