"""Save and undo, inside a transaction, and never over what the marker has not seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

from gradelab.gradebook.changes import Action, ActionKind, Changes, Marker
from gradelab.gradebook.entries import Entry
from gradelab.gradebook.rubrics import CellMarks
from gradelab.marking.labels import Labels
from gradelab.marking.marks import (
    Change,
    Conflict,
    changed,
    checked_text,
    is_other_work,
    mark_of,
    version_of,
    why_outdated,
)
from gradelab.marking.rubric_edits import uses
from gradelab.model.grades import CellKey

_ONE_SITTING = timedelta(minutes=2)
_RETYPED = 20
"""So many characters at a comment's end may be corrected while typing on."""


@dataclass(frozen=True)
class Undone:
    key: CellKey
    labels: tuple[str, ...]
    kind: ActionKind


def action_of(kind: ActionKind, marker: Marker, reason: str = "") -> Action:
    marker = replace(marker, name=checked_text(marker.name, "A name"))
    return Action(kind, marker, checked_text(reason, "A reason").strip())


def save(
    marks: CellMarks, seen: Mapping[str, str], change: Change, action: Action, label: Labels
) -> dict[str, Entry]:
    """`seen` are versions by student. To save what is already there is no conflict."""
    old = marks.entries.read(list(seen))
    if len(old) < len(seen):
        raise Conflict("This work is no longer in the gradebook.")
    new = {student: changed(marks, e, change, action.marker.name) for student, e in old.items()}
    if outdated := [s for s, e in old.items() if new[s] != e and version_of(e) != seen[s]]:
        raise _conflict(outdated, seen, old, label)
    if new != old and action.kind is ActionKind.MARK and _only_comments(old, new):
        action = replace(action, kind=ActionKind.COMMENT)
        _join_with_last(marks, action, old, new)
    else:
        marks.write(action, old, new)
    return new


def _conflict(
    outdated: list[str], seen: Mapping[str, str], now: Mapping[str, Entry], label: Labels
) -> Conflict:
    """A marker may insist on their mark, but not for work that they have not read."""
    if unread := [s for s in outdated if is_other_work(seen[s], now[s])]:
        return Conflict(
            f"{label(unread[0])} has handed in other work since, which has to be read first."
        )
    first = outdated[0]
    which = f"For {len(outdated)} of these {len(seen)} students: " if len(seen) > 1 else ""
    return Conflict(
        which + why_outdated(seen[first], now[first]),
        {label(student): mark_of(label(student), entry) for student, entry in now.items()},
    )


def _only_comments(old: Mapping[str, Entry], new: Mapping[str, Entry]) -> bool:
    return all(replace(new[student], comment=e.comment) == e for student, e in old.items())


def _join_with_last(
    marks: CellMarks, action: Action, old: Mapping[str, Entry], new: Mapping[str, Entry]
) -> None:
    """A comment is saved as it is typed, and is one step to undo."""
    changes, last = marks.changes, marks.changes.last_to_undo(action.marker)
    if last and last.kind is ActionKind.COMMENT and action.time - last.time < _ONE_SITTING:
        earlier = changes.of_marks(last)
        is_same_cell = all(each.key == marks.cell.key for each in earlier)
        # A comment that is replaced, and not typed on, stays in the history.
        goes_on = all(new[s].comment.startswith(e.comment[:-_RETYPED]) for s, e in old.items())
        if is_same_cell and goes_on and {each.student: each.new for each in earlier} == old:
            changes.forget(last)
            marks.entries.write(new)
            changes.add(
                action, marks.cell.key, {e.student: (e.old, new[e.student]) for e in earlier}
            )
            return
    marks.write(action, old, new)


def undo(
    changes: Changes, last: Action, marks_of: Callable[[CellKey], CellMarks], label: Labels
) -> Undone:
    action = Action(ActionKind.UNDO, last.marker)
    rubrics, entries = changes.of_rubrics(last), changes.of_marks(last)
    keys = list(dict.fromkeys([*(e.key for e in rubrics), *(e.key for e in entries)]))
    for key in keys:
        marks = marks_of(key)
        own = {each.student: each for each in entries if each.key == key}
        now = marks.entries.read(list(own))
        as_left = [s for s, entry in now.items() if version_of(entry) == version_of(own[s].new)]
        for edit in (each for each in rubrics if each.key == key):
            added = {item.id for item in edit.new.items} - {item.id for item in edit.old.items}
            if marks.rubric != edit.new or added & uses(marks).keys():
                raise Conflict("That cannot be undone: the rubric has been changed or used since.")
            marks.write_rubric(action, replace(marks.stored, rubric=edit.old))
            now = marks.entries.read(as_left)
        if not rubrics and (other := next((s for s in now if s not in as_left), None)):
            why = why_outdated(version_of(own[other].new), now[other])
            raise Conflict(f"That cannot be undone. {why}")
        marks.write(action, now, {s: marks.added_up(own[s].old) for s in as_left})
    labels = tuple(label(each.student) for each in entries if each.key == keys[0])
    return Undone(keys[0], labels, last.kind)
