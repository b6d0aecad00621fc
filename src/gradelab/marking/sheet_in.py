"""Take marks back from a sheet: only the cells that the marker changed, in one transaction."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from gradelab.errors import GradelabError
from gradelab.gradebook.changes import Action, ActionKind, Marker
from gradelab.gradebook.entries import Entry
from gradelab.gradebook.rubrics import CellMarks
from gradelab.marking.actions import action_of
from gradelab.marking.desk import Desk
from gradelab.marking.marks import Change, changed, decision, version_of, why_outdated
from gradelab.marking.sheet_cells import (
    TO_FILL,
    Heading,
    Ticket,
    fingerprint,
    letter,
    question_code,
    refuse_failed_formula,
    value_of,
)
from gradelab.marking.sheet_rows import sheet_rows
from gradelab.model.grades import CellKey


@dataclass
class Entered:
    saved: int = 0
    """Answers, counting each student of a row."""
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)
    """Each says what was not applied, and why."""


@dataclass(frozen=True)
class _Wish:
    line: int
    version: str
    edits: dict[Heading, Any]
    """Empty for a row that is as it went out."""


_Wishes = dict[CellKey, dict[str, list[_Wish]]]
"""By question, and then by label."""


def read_marks(desk: Desk, content: bytes, marker: Marker, source: str = "a sheet") -> Entered:
    """`source` is the file's name. A marker may correct what they imported from that file."""
    entered = Entered()
    wishes, problems = _wishes(desk, content)
    students = desk.students_by_label({label for each in wishes.values() for label in each})
    action = action_of(ActionKind.SHEET, marker, f"From {source}")
    with desk.writing() as (_, marks_of):
        for key, by_label in wishes.items():
            marks = marks_of(key)
            old, new = marks.entries.read(), {}
            for label, rows in by_label.items():
                student = students.get(label, "")
                wish, *rivals = [each for each in rows if each.edits] or rows
                try:
                    _require_agreement(wish, rivals)
                    if student in old:
                        new[student] = _granted(marks, student, old[student], wish, action)
                    elif wish.edits:
                        raise GradelabError("This work is not in the gradebook.")
                except GradelabError as error:
                    problems.append((wish.line, f" ({label}, {key[1]}): {error}"))
            marks.write(action, old, new)
            saved = sum(entry != old[student] for student, entry in new.items())
            entered.saved += saved
            entered.unchanged += len(new) - saved
    entered.problems = [f"Line {line}{text}" for line, text in sorted(problems)]
    return entered


def _wishes(desk: Desk, content: bytes) -> tuple[_Wishes, list[tuple[int, str]]]:
    """And the lines that cannot be read, each with the reason."""
    keys = {question_code(desk.assignment, q.key): q.key for q in desk.questions()}
    wishes: _Wishes = defaultdict(lambda: defaultdict(list))
    problems = []
    for line, cells in sheet_rows(content):
        if not any(cells.get(heading) for heading in (*TO_FILL, Heading.KEY)):
            continue
        try:
            ticket = Ticket.parse(cells[Heading.KEY])
            if ticket.question not in keys:
                raise GradelabError(f"It is about no question of {desk.assignment}.")
            if cells.get(Heading.LABEL) and cells[Heading.LABEL] not in ticket.seen:
                raise GradelabError(
                    "Its label and its key do not belong together. Sort whole rows."
                )
            values = {h: value_of(h, cells[h]) for h in TO_FILL if h in cells}
            edits = {h: v for h, v in values.items() if fingerprint(v) != ticket.sent[h]}
            refuse_failed_formula(edits.get(Heading.COMMENT))
        except GradelabError as error:
            problems.append((line, f": {error}"))
            continue
        for label, version in ticket.seen.items():
            wishes[keys[ticket.question]][label].append(_Wish(line, version, edits))
    return wishes, problems


def _require_agreement(wish: _Wish, rivals: list[_Wish]) -> None:
    if other := next((each for each in rivals if each.edits != wish.edits), None):
        raise GradelabError(f"Line {other.line} marks the same answer differently.")


def _granted(marks: CellMarks, student: str, entry: Entry, wish: _Wish, action: Action) -> Entry:
    if version_of(entry) == wish.version:
        return _edited(marks, entry, wish, action)
    if sent := _before_own_imports(marks, student, entry, wish.version, action):
        new = _edited(marks, sent, wish, action)
        if not wish.edits or _takes_away(sent, entry, new):
            # It may as well be another copy of the file, which must not undo the first one's work.
            raise GradelabError(
                "It lacks what an earlier import of this file gave, and that stays. To take it "
                "away, use the page or a new sheet."
            )
        return entry if decision(new) == decision(entry) else new
    if _edited(marks, entry, wish, action) != entry:
        raise GradelabError(why_outdated(wish.version, entry))
    return entry


def _takes_away(sent: Entry, imported: Entry, new: Entry) -> bool:
    """Whether a part that the earlier import changed would go back to what went out."""
    entries = (sent, imported, new)
    parts = ((each.given.score, each.given.extra_credit, each.comment) for each in entries)
    return any(was == wanted != now for was, now, wanted in zip(*parts, strict=True))


def _before_own_imports(
    marks: CellMarks, student: str, entry: Entry, version: str, action: Action
) -> Entry | None:
    """The entry as the sheet went out, if only this marker's imports of it have changed it."""
    for change in reversed(marks.changes.of_student(student)):
        earlier = change.action
        is_own = earlier.marker == action.marker and earlier.reason == action.reason
        is_import = earlier.kind is ActionKind.SHEET and change.key == marks.cell.key
        if is_own and is_import and version_of(change.new) == version_of(entry):
            entry = change.old
            if version_of(entry) == version:
                return marks.added_up(entry)
    return None


def _edited(marks: CellMarks, entry: Entry, wish: _Wish, action: Action) -> Entry:
    if not wish.edits:
        return entry
    known = {item.id for item in marks.rubric.items}
    if unknown := set(wish.edits.get(Heading.ITEMS, ())) - known:
        raise GradelabError(f"The rubric has no item {letter(min(unknown))}.")
    return changed(marks, entry, _change(marks, entry, wish.edits), action.marker.name)


def _change(marks: CellMarks, entry: Entry, edits: dict[Heading, Any]) -> Change:
    items, score = edits.get(Heading.ITEMS), edits.get(Heading.MARK)
    change = Change(items=items, comment=edits.get(Heading.COMMENT))
    if Heading.EXTRA in edits:
        change = replace(change, extra_credit=edits[Heading.EXTRA] or 0)
    if items:
        change = replace(change, adjustment=0, confirm=True)
    if items == () and Heading.MARK not in edits:
        score = entry.given.score  # Its cell still shows it.
    if score is None:
        return replace(change, clear=Heading.MARK in edits and not items)
    typed = replace(change, score=score)
    changed(marks, entry, typed, "")  # Refuses a mark that is out of range.
    given = changed(marks, entry, change, "").given
    if not items or given.start is None:
        return typed
    # With both, the mark holds, and the student still sees the items.
    return replace(change, adjustment=0 if score == given.score else score - given.tally)
