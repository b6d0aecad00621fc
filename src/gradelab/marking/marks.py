"""A mark as a marker sees it, and what a marker can do to it."""

import math
from dataclasses import dataclass, replace

import msgspec

from gradelab.errors import GradelabError
from gradelab.folders import digest
from gradelab.gradebook.entries import Entry
from gradelab.gradebook.rubrics import CellMarks
from gradelab.model.rubrics import PLACES, Given, MarkState, RubricItem
from gradelab.reports.numbers import number

_MOST_POINTS = 1_000_000
_MOST_CHARACTERS = 30_000  # It has to fit a spreadsheet's cell.


@dataclass(frozen=True)
class Mark:
    label: str
    version: str
    """A change names the version that it was made to."""
    attempt: str
    state: MarkState
    score: float | None
    extra_credit: float
    auto_score: float | None
    items: tuple[int, ...]
    adjustment: float
    comment: str
    overruled: tuple[RubricItem, ...]
    """Items that no longer count, since a number was typed here or in formgrader."""
    marker: str
    """Empty for a mark that was given elsewhere, such as in formgrader."""


@dataclass(frozen=True)
class Change:
    """None leaves that part of the mark as it is."""

    items: tuple[int, ...] | None = None
    """All that the answer is to have."""
    adjustment: float | None = None
    """On top of the items, or of the automatic score."""
    score: float | None = None
    """Overrules both."""
    extra_credit: float | None = None
    comment: str | None = None
    confirm: bool = False
    clear: bool = False
    """Takes the mark away, and keeps the comment."""


class Conflict(GradelabError):
    """Something has changed since the marker saw it, and nothing was saved."""

    def __init__(self, message: str, current: dict[str, Mark] | None = None) -> None:
        super().__init__(message)
        self.current = current or {}


def mark_of(label: str, entry: Entry) -> Mark:
    given = entry.given
    state = MarkState.of(given.score, entry.waiting)
    return Mark(
        label=label,
        version=version_of(entry),
        attempt=entry.attempt,
        state=state,
        score=entry.auto_score if state is MarkState.AUTOMATIC else given.score,
        extra_credit=given.extra_credit or 0.0,
        auto_score=entry.auto_score,
        items=tuple(item.id for item in given.items),
        adjustment=given.adjustment,
        comment=entry.comment,
        overruled=given.overruled,
        marker=given.marker,
    )


def decision(entry: Entry) -> tuple[object, ...]:
    """What a person decided. An edit of the rubric moves the score, but not this."""
    given = entry.given
    score = given.score if given.start is None else None
    extra_credit = 0 if given.extras else given.extra_credit or 0
    numbers = [n if n is None else float(n) for n in (given.adjustment, score, extra_credit)]
    return entry.waiting, tuple(sorted(i.id for i in given.items)), *numbers, entry.comment


def version_of(entry: Entry) -> str:
    """Begins with the attempt, so that a conflict can say whether that is what changed."""
    state = msgspec.json.encode([entry.auto_score, decision(entry)])
    return f"v{entry.attempt[:8]}-{digest({'': state})[:10]}"


def is_other_work(version: str, entry: Entry) -> bool:
    return version.partition("-")[0] != version_of(entry).partition("-")[0]


def why_outdated(version: str, entry: Entry) -> str:
    if is_other_work(version, entry):
        return "The student has handed in other work since."
    mark = mark_of("", entry)
    now = "no mark" if mark.score is None else f"the mark {number(mark.score)}"
    if mark.comment:
        now += " and a comment"
    if mark.marker:
        return f"It has been changed since, and now has {now}, from {mark.marker}."
    return f"It has been changed since, perhaps in formgrader, and now has {now}."


def changed(marks: CellMarks, entry: Entry, change: Change, marker: str) -> Entry:
    """The entry itself if the change makes no difference."""
    given = _with_items(marks, Given() if change.clear else entry.given, change)
    if change.score is not None:
        given = given.with_score(_checked_score(change.score, marks.cell.points))
    if change.extra_credit is not None:
        extra_credit = checked_points(change.extra_credit, "Extra credit", least=0)
        if extra_credit != (marks.added_up(replace(entry, given=given)).given.extra_credit or 0):
            given = given.with_extra_credit(extra_credit or None)
    new = marks.added_up(replace(entry, given=given))
    is_decided = change.confirm or change.score is not None or decision(new) != decision(entry)
    if is_decided:
        is_waiting = new.given.score is None and entry.auto_score is None
        new = replace(new, waiting=is_waiting)
    if change.comment is not None:
        new = replace(new, comment=checked_text(change.comment, "A comment"))
    if decision(new) == decision(entry):
        return entry
    return replace(new, given=replace(new.given, marker=marker)) if is_decided else new


def _with_items(marks: CellMarks, old: Given, change: Change) -> Given:
    new = old
    if change.items is not None:
        items = tuple(item for item in marks.rubric.items if item.id in change.items)
        if len(items) != len(set(change.items)):
            raise Conflict("One of these rubric items has been deleted.")
        new = replace(new, items=items)
    if change.adjustment is not None:
        new = replace(new, adjustment=checked_points(change.adjustment, "An adjustment"))
    if _ids(new.extras) != _ids(old.extras):
        overruled = tuple(item for item in new.overruled if not item.extra)
        new = replace(new, extra_credit=None, overruled=overruled)
    is_rescored = (_ids(new.ordinary), new.adjustment) != (_ids(old.ordinary), old.adjustment)
    if is_rescored or (new.score is None and _ids(new.items) != _ids(old.items)):
        # `added_up` finds the true start.
        new = replace(new, start=0, overruled=tuple(item for item in new.overruled if item.extra))
    return new


def _ids(items: tuple[RubricItem, ...]) -> set[int]:
    return {item.id for item in items}


def _checked_score(score: float, points: float) -> float:
    if (score := checked_points(score, "A mark", least=0)) > round(points, PLACES):
        raise GradelabError(
            f"The mark {number(score)} is more than the question's {number(points)}. "
            "Give the rest as extra credit."
        )
    return score


def checked_points(points: float, what: str, least: float = -_MOST_POINTS) -> float:
    if not math.isfinite(points) or not least <= points <= _MOST_POINTS:
        raise GradelabError(f"{what} must be a number from {least:,} to {_MOST_POINTS:,}.")
    return round(float(points), PLACES) + 0.0  # Never -0.0.


def checked_text(text: str, what: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise GradelabError(f"{what} may have at most {_MOST_CHARACTERS:,} characters.")
    # No database takes half a character, and PostgreSQL takes no NUL.
    text = text.encode(errors="replace").decode().replace("\0", "").replace("\r\n", "\n")
    return text if text.strip() else ""
