"""Take marks back from a sheet: only the cells that the marker changed, in one transaction."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from gradelab.errors import GradelabError
from gradelab.gradebook.changes import ActionKind, Marker
from gradelab.gradebook.entries import Entry
from gradelab.gradebook.rubrics import CellMarks
from gradelab.marking.actions import action_of
from gradelab.marking.desk import Desk
from gradelab.marking.marks import Change, changed, version_of, why_outdated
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
from gradelab.model.grades import CellKey
from gradelab.platforms.grid import DELIMITERS, Row, decode, read_rows

_ROWS_ABOVE_THE_HEADER = 20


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


_Wishes = dict[CellKey, dict[str, list[_Wish]]]
"""By question, and then by label."""


def read_marks(desk: Desk, content: bytes, marker: Marker, source: str = "a sheet") -> Entered:
    entered, problems = Entered(), list[tuple[int, str]]()
    wishes = _wishes(desk, content, entered, problems)
    students = desk.students_by_label({label for each in wishes.values() for label in each})
    action = action_of(ActionKind.SHEET, marker, f"From {source}")
    with desk.writing() as (_, marks_of):
        for key, by_label in wishes.items():
            marks = marks_of(key)
            old, new = marks.entries.read(), {}
            for label, rivals in by_label.items():
                student = students.get(label, "")
                try:
                    new[student] = _granted(marks, old.get(student), rivals, action.marker.name)
                except GradelabError as error:
                    problems.append((rivals[0].line, f" ({label}, {key[1]}): {error}"))
            marks.write(action, old, new)
            saved = sum(entry != old[student] for student, entry in new.items())
            entered.saved += saved
            entered.unchanged += len(new) - saved
    entered.problems = [f"Line {line}{text}" for line, text in sorted(problems)]
    return entered


def _wishes(
    desk: Desk, content: bytes, entered: Entered, problems: list[tuple[int, str]]
) -> _Wishes:
    keys = {question_code(desk.assignment, q.key): q.key for q in desk.questions()}
    wishes: _Wishes = defaultdict(lambda: defaultdict(list))
    for line, cells in _rows(content):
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
        if edits:
            for label, version in ticket.seen.items():
                wishes[keys[ticket.question]][label].append(_Wish(line, version, edits))
        else:
            entered.unchanged += len(ticket.seen)
    return wishes


def _rows(content: bytes) -> Iterator[tuple[int, dict[Heading, str]]]:
    _, text = decode(content)
    for delimiter in DELIMITERS:
        top = islice(read_rows(text, delimiter, strict=False), _ROWS_ABOVE_THE_HEADER)
        if header := next(filter(_columns, top), None):
            columns = _columns(header)
            for row in read_rows(text, delimiter, strict=True):
                if row.line > header.line and _columns(row) != columns:
                    yield row.line, {heading: row.get(n) for heading, n in columns.items()}
            return
    raise GradelabError(
        "The sheet has no header with the columns key and mark. Fill in the one that "
        "`gradelab mark --export` wrote, and leave its headings as they are."
    )


def _columns(row: Row) -> dict[Heading, int]:
    """Empty unless the row is a header."""
    names = [" ".join(cell.replace("_", " ").lower().split()) for cell in row.cells]
    found = {heading: names.index(heading) for heading in Heading if heading in names}
    if Heading.KEY not in found or Heading.MARK not in found:
        return {}
    if twice := next((heading for heading in found if names.count(heading) > 1), None):
        raise GradelabError(f"The sheet has two columns called {twice}. Rename one of them.")
    missing = [heading for heading in TO_FILL if heading not in found]
    if missing and (unknown := [name for name in names if name and name not in found]):
        raise GradelabError(
            f'The sheet has no column "{missing[0]}", and "{unknown[0]}" would not be read. '
            "Give the columns their own headings back."
        )
    return found


def _granted(marks: CellMarks, entry: Entry | None, rivals: list[_Wish], marker: str) -> Entry:
    wish = rivals[0]
    if other := next((each for each in rivals if each.edits != wish.edits), None):
        raise GradelabError(f"Line {other.line} marks the same answer differently.")
    if entry is None:
        raise GradelabError("This work is not in the gradebook.")
    known = {item.id for item in marks.rubric.items}
    if unknown := set(wish.edits.get(Heading.ITEMS, ())) - known:
        raise GradelabError(f"The rubric has no item {letter(min(unknown))}.")
    new = changed(marks, entry, _change(marks, entry, wish.edits), marker)
    if new != entry and version_of(entry) != wish.version:
        raise GradelabError(why_outdated(wish.version, entry))
    return new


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
