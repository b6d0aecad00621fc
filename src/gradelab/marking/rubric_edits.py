"""Change a rubric, by hand or after its mark scheme in the source. Nothing is written here."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

from gradelab.errors import GradelabError
from gradelab.gradebook.facts import StoredRubric
from gradelab.gradebook.rubrics import CellMarks
from gradelab.marking.marks import Conflict, checked_points, checked_text
from gradelab.model.rubrics import Rubric, RubricItem, Scoring


def uses(marks: CellMarks) -> dict[int, int]:
    return dict(Counter(item.id for e in marks.entries.read().values() for item in e.given.items))


def checked_item(number: int, text: str, points: float, extra: bool) -> RubricItem:
    if not (text := checked_text(text, "A rubric item").strip()):
        raise GradelabError("A rubric item needs words, since students see it.")
    if extra:
        return RubricItem(number, text, checked_points(points, "Extra credit", least=0), extra)
    return RubricItem(number, text, checked_points(points, "An item's points"))


def with_item(stored: StoredRubric, text: str, points: float, extra: bool) -> StoredRubric:
    item, rubric = checked_item(stored.last_id + 1, text, points, extra), stored.rubric
    if any(replace(item, id=other.id) == other for other in rubric.items):
        return stored
    if not rubric.items and item.points < 0:
        rubric = replace(rubric, scoring=Scoring.DEDUCT)
    return replace(stored, rubric=replace(rubric, items=(*rubric.items, item)), last_id=item.id)


def with_edit(stored: StoredRubric, seen: RubricItem, wanted: RubricItem | None) -> StoredRubric:
    """None deletes the item."""
    now = next((item for item in stored.rubric.items if item.id == seen.id), None)
    if now not in (seen, wanted):
        what = f'now reads "{now.text}", for {now.points:+g}' if now else "has been deleted"
        raise Conflict(f"Someone has changed the rubric, and this item {what}.")
    items = (wanted if item is now else item for item in stored.rubric.items)
    return replace(stored, rubric=replace(stored.rubric, items=tuple(filter(None, items))))


def with_move(stored: StoredRubric, number: int, position: int) -> StoredRubric:
    others = [item for item in stored.rubric.items if item.id != number]
    place = max(position, 0)
    others[place:place] = [item for item in stored.rubric.items if item.id == number]
    return replace(stored, rubric=replace(stored.rubric, items=tuple(others)))


def has_followed(stored: StoredRubric, scheme: Rubric) -> bool:
    before = [replace(item, id=0) for item in stored.from_source]
    now = [replace(item, id=0) for item in scheme.items]
    return before == now and stored.rubric.guidance == scheme.guidance


def with_scheme(stored: StoredRubric, scheme: Rubric, used: Collection[int]) -> StoredRubric:
    """What changed in the source since it was last read wins. What markers changed stays."""
    last_id, before = stored.last_id, {item.id: item for item in stored.from_source}
    known, numbered = _known_ids(stored, scheme), []
    for item in scheme.items:
        if item.id not in known:
            last_id += 1
            known[item.id] = last_id
        numbered.append(replace(item, id=known[item.id]))
    gone = before.keys() - known.values() - set(used)
    items = {item.id: item for item in stored.rubric.items if item.id not in gone}
    items |= {item.id: item for item in numbered if item != before.get(item.id)}
    order = [*(item.id for item in numbered), *items]
    rubric = Rubric(
        tuple(sorted(items.values(), key=lambda item: order.index(item.id))),
        scheme.scoring if scheme.items and not used else stored.rubric.scoring,
        scheme.guidance,
    )
    return StoredRubric(rubric, tuple(numbered), last_id)


def _known_ids(stored: StoredRubric, scheme: Rubric) -> dict[int, int]:
    """For each of the scheme's lines, the item that has its words, or had nearly these."""
    known: dict[int, int] = {}
    for item in scheme.items:
        same = (
            old.id for old in (*stored.from_source, *stored.rubric.items) if old.text == item.text
        )
        if number := next((each for each in same if each not in known.values()), None):
            known[item.id] = number
    for item in (item for item in scheme.items if item.id not in known):
        left = {old.text: old.id for old in stored.from_source if old.id not in known.values()}
        if close := get_close_matches(item.text, left, n=1, cutoff=0.7):
            known[item.id] = left[close[0]]
    return known
