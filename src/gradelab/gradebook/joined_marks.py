"""Join what people entered under two ids: those of one student, or of two members of a group."""

from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import select

from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import (
    BY_HAND,
    Columns,
    GivenMarks,
    Marking,
    RemovedSubmission,
    row_name,
)
from gradelab.gradebook.removed import entered_by_hand
from gradelab.gradebook.tables import SubmittedAssignment
from gradelab.notices import notices

_NUMBERS = ("manual_score", "extra_credit")
_ByHand = dict[str, Columns]
"""By `row_name`, as `Marking.earlier` has them."""


@dataclass
class Held:
    """All that the gradebook has under one id, for one assignment."""

    student: str
    row: Any
    """None if the work is not entered, or has been set aside."""
    entered: RemovedSubmission | None
    marking: Marking | None
    given: GivenMarks

    @classmethod
    def read(cls, db: Any, assignment: Any, student: str) -> Self:
        def fact(kind: Any) -> Any:
            return Facts(db, assignment.name, kind).read([student]).get(student)

        key = {"assignment_id": assignment.id, "student_id": student}
        row = db.scalar(select(SubmittedAssignment).filter_by(**key))
        entered = entered_by_hand(row) if row else fact(RemovedSubmission)
        return cls(student, row, entered, fact(Marking), fact(GivenMarks) or GivenMarks())

    @property
    def by_hand(self) -> _ByHand:
        to_recheck, found = bool(self.marking and self.marking.to_recheck), {}
        for notebook, kept in self.entered.notebooks.items() if self.entered else ():
            for cell, columns in kept.grades.items():
                mark = found[row_name("grade", notebook, cell)] = dict(columns)
                if columns["manual_score"] is not None:
                    mark["needs_manual_grade"] = to_recheck and columns["needs_manual_grade"]
            found |= {row_name("comment", notebook, c): text for c, text in kept.comments.items()}
        return found

    def write_facts(self, db: Any, assignment: str, student: str) -> None:
        if self.marking:
            Facts(db, assignment, Marking).write(self.marking, student)
        if self.given != GivenMarks():
            Facts(db, assignment, GivenMarks).write(self.given, student)
        if self.entered and not self.row:
            Facts(db, assignment, RemovedSubmission).write(self.entered, student)


def take_marks(kept: Held, other: Held) -> None:
    """Marks given to the same work are put together. Those for other work wait for its return.

    Where nothing is marked yet, they are also offered to be confirmed, as after a second hand-in.
    """
    if not kept.marking or not other.marking:
        return
    marking, theirs, by_hand = kept.marking, other.marking, other.by_hand
    marking.earlier = theirs.earlier | marking.earlier
    kept.given.earlier = other.given.earlier | kept.given.earlier
    is_same_work = theirs.digest == marking.digest
    if by_hand:
        key = f"{theirs.digest} as {other.student}" if is_same_work else theirs.digest
        marking.earlier[key], kept.given.earlier[key] = by_hand, other.given.given
    if kept.row and (is_same_work or not kept.by_hand):
        _fill(kept, by_hand, other.student, to_confirm=not is_same_work)
        _fill_items(kept.given, other.given)


def take_changes(kept: Held, before: _ByHand, after: _ByHand, student: str) -> None:
    """From this student's copy of the same rows. Where both were changed, the cell waits."""
    changed = {}
    for notebook, row in _rows(kept):
        name = row_name(row.__tablename__, notebook, row.name)
        old, new = before.get(name, {}), after.get(name, {})
        columns = changed[name] = {c: new.get(c) for c in BY_HAND if new.get(c) != old.get(c)}
        if new.get("needs_manual_grade") != old.get("needs_manual_grade"):
            columns["manual_score"] = new.get("manual_score")  # It may only have been confirmed.
        for column, value in columns.items():
            if getattr(row, column) != old.get(column):
                continue
            setattr(row, column, None)
            if column == "manual_score":
                row.needs_manual_grade = row.auto_score is None
            notices.warning(
                f"A group is marked once, so what was entered for {student} counts for "
                f"{kept.student} too: {row.name}, {column.replace('_', ' ')} {value}"
                + (f" in place of {old[column]}" if column in old else "")
            )
        columns["needs_manual_grade"] = False
    _fill(kept, changed, student, to_confirm=False)


def _rows(held: Held) -> list[tuple[str, Any]]:
    """Its grades and comments, each after the name of its notebook."""
    return [(n.name, row) for n in held.row.notebooks for row in (*n.grades, *n.comments)]


def _fill(kept: Held, by_hand: _ByHand, other: str, *, to_confirm: bool) -> None:
    assert kept.marking
    rows, waiting = _rows(kept), []
    for notebook, row in rows:
        columns = by_hand.get(row_name(row.__tablename__, notebook, row.name), {})
        if comment := columns.get("manual_comment"):
            row.manual_comment = _both(row.manual_comment or "", comment)
        for column in (c for c in _NUMBERS if columns.get(c) is not None):
            own, value = getattr(row, column), columns[column]
            if own is None:
                setattr(row, column, value)
                if column == "manual_score":
                    row.needs_manual_grade = False
                    if to_confirm or columns["needs_manual_grade"]:
                        waiting.append(row)
            elif own != value:
                waiting.append(row)
                notices.warning(
                    f"{row.name} of {kept.row.name} was given {own:g} as {kept.student}'s, and "
                    f"{value:g} as {other}'s. It is the same work: confirm one of them."
                )
    if waiting and not kept.marking.to_recheck:
        # From now on the flag is heeded, which nbgrader's own API leaves on beside a score.
        kept.marking.to_recheck = True
        for _, row in rows:
            if getattr(row, "manual_score", None) is not None:
                row.needs_manual_grade = False
    for row in waiting:
        row.needs_manual_grade = True


def _fill_items(kept: GivenMarks, other: GivenMarks) -> None:
    for notebook, given in other.given.items():
        own = kept.given.get(notebook, {}).items()
        marked = {c: g for c, g in own if g.score is not None or g.extra_credit is not None}
        kept.given[notebook] = given | marked
    for notebook, comments in other.comments.items():
        mine = kept.comments.setdefault(notebook, {})
        mine |= {cell: _both(mine.get(cell, ""), text) for cell, text in comments.items()}


def _both(own: str, other: str) -> str:
    if other in own:
        return own
    return other if own in other else f"{own}\n\n{other}"
