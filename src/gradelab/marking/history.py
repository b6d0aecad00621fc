"""Who changed what and when, in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from gradelab.gradebook.changes import ActionKind, Changed
from gradelab.gradebook.entries import Entry, GradedCell
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import Given, Rubric, RubricItem, Scoring
from gradelab.reports.numbers import number


@dataclass(frozen=True)
class Event:
    time: datetime | None
    """None for a change that was made elsewhere: formgrader keeps neither time nor name."""
    marker: str
    kind: ActionKind
    key: CellKey
    reason: str
    summary: str


@dataclass(frozen=True)
class Replaced:
    """A mark that was changed in formgrader, whose open tabs write back what they have loaded."""

    key: CellKey
    student: str
    given: Given
    now: float | None


def events_of_student(
    changes: Sequence[Changed[Entry]], today: Mapping[GradedCell, Entry]
) -> list[Event]:
    commented = {cell.key: (cell.key[0], cell.commented) for cell in today}
    last: dict[CellKey, Entry] = {}
    comments: dict[CellKey, str] = {}  # Two tests of one answer share its comment.
    events = []

    def note_gap(key: CellKey, found: Entry) -> None:
        known = last.get(key, Entry(found.attempt, found.auto_score))
        known = replace(known, comment=comments.get(commented.get(key, key), ""))
        summary = "; ".join(_numbers_and_comment(known, found))
        comments[commented.get(key, key)] = found.comment
        if known.attempt != found.attempt:
            events.append(Event(None, "", ActionKind.FOLLOWED, key, "Other work counts.", summary))
        elif summary:
            events.append(Event(None, "", ActionKind.OUTSIDE, key, "", summary))

    for change in changes:
        note_gap(change.key, change.old)
        events.append(_event(change, "; ".join(_differences(change.old, change.new))))
        last[change.key] = change.new
        comments[commented.get(change.key, change.key)] = change.new.comment
    for cell, entry in today.items():
        note_gap(cell.key, entry)
    return events


def events_of_rubrics(changes: Sequence[Changed[Rubric]]) -> list[Event]:
    """The first reading of a mark scheme from the source changes nobody's rubric."""
    return [
        _event(
            change, "; ".join(_rubric_differences(change.old, change.new)) or "order of the items"
        )
        for change in changes
        if change.action.kind is not ActionKind.FOLLOWED or change.old != Rubric()
    ]


def _event(change: Changed[Entry] | Changed[Rubric], summary: str) -> Event:
    action = change.action
    return Event(action.time, action.marker.name, action.kind, change.key, action.reason, summary)


def _differences(old: Entry, new: Entry) -> Iterator[str]:
    yield from _numbers_and_comment(old, new)
    yield from _item_differences(old.given.items, new.given.items)
    if old.given.adjustment != new.given.adjustment:
        yield f"adjustment {old.given.adjustment:+g} → {new.given.adjustment:+g}"
    if old.waiting and not new.waiting and old.given.score is not None:
        yield "confirmed for this attempt"


def _numbers_and_comment(old: Entry, new: Entry) -> Iterator[str]:
    if old.given.score != new.given.score:
        yield f"{_score(old)} → {_score(new)}"
    before, after = old.given.extra_credit or 0, new.given.extra_credit or 0
    if before != after:
        yield f"extra credit {number(before)} → {number(after)}"
    if old.comment != new.comment:
        yield f"comment “{new.comment}”" if new.comment else "comment removed"


def _score(entry: Entry) -> str:
    if entry.given.score is not None:
        return number(entry.given.score)
    return "unmarked" if entry.auto_score is None else f"{number(entry.auto_score)} (automatic)"


def _rubric_differences(old: Rubric, new: Rubric) -> Iterator[str]:
    yield from _item_differences(old.items, new.items)
    if old.scoring != new.scoring:
        yield "counts up from 0" if new.scoring is Scoring.ADD else "counts down from full marks"
    if old.guidance != new.guidance:
        yield "guidance for markers"


def _item_differences(old: Sequence[RubricItem], new: Sequence[RubricItem]) -> Iterator[str]:
    before = {item.id: item for item in old}
    for item in new:
        if (was := before.pop(item.id, None)) != item:
            yield f"{_item(was)} → {_item(item)}" if was else f"added {_item(item)}"
    yield from (f"removed {_item(item)}" for item in before.values())


def _item(item: RubricItem) -> str:
    return f"“{item.text}” ({item.points:+g}{' extra credit' if item.extra else ''})"
