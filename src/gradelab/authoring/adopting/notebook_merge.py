"""A three-way merge of notebooks, cell by cell. Running or saving a notebook is no edit."""

import difflib
import json
import uuid
from collections.abc import Callable, Sequence
from typing import Any

from gradelab.authoring.adopting.git import merge_lines
from gradelab.notebooks.code import statements

_Json = dict[str, Any]
_Cells = dict[int, _Json]
"""In their order, each under a number that the same cell has in the other versions."""

_ABSENT = object()
_LEFT_BY_JUPYTER = {"collapsed", "scrolled", "execution", "ExecuteTime", "jupyter", "trusted"}
_LEAST_LIKENESS = 0.5


def merge_notebooks(base: bytes, favoured: bytes, other: bytes) -> tuple[bytes, list[str]]:
    """The merged notebook, and the places where both sides changed and the favoured one stands."""
    old, ours, theirs = notebooks = [json.loads(version) for version in (base, favoured, other)]
    before = dict(enumerate(old["cells"]))
    mine = _numbered(ours["cells"], before, first_new=len(before))
    # Both sides may have added the same cell.
    added = {number: cell for number, cell in mine.items() if number not in before}
    yours = _numbered(theirs["cells"], before, len(before) + len(mine), added)
    order, conflicts = _order(list(before), list(mine), list(yours))
    cells = []
    for number in order:
        versions = [side.get(number) for side in (before, mine, yours)]
        cell, in_conflict = _merge_cell(*versions)
        if cell:
            cells.append(cell)
        if in_conflict:
            conflicts.append(_named(next(filter(None, versions))))
    minor = max(each.get("nbformat_minor", 0) for each in (ours, theirs))
    if minor >= 5:
        _give_ids(cells)
    metadata, _ = _merge_values(*(each.get("metadata", {}) for each in notebooks))
    merged = ours | {"cells": cells, "metadata": metadata, "nbformat_minor": minor}
    if merged == ours:
        return favoured, conflicts
    return (json.dumps(merged, indent=1, ensure_ascii=False) + "\n").encode(), conflicts


def _text(cell: _Json) -> str:
    return "".join(cell.get("source") or "").replace("\r\n", "\n")


def _grade_id(cell: _Json) -> Any:
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")


def _named(cell: _Json) -> str:
    first_line = _text(cell).strip().partition("\n")[0]
    return f"the cell {_grade_id(cell) or repr(first_line[:40])}"


def _numbered(
    cells: Sequence[_Json], known: _Cells, first_new: int, also: _Cells | None = None
) -> _Cells:
    """Older notebooks have no ids, and an editor may make up new ones."""
    free, numbers = known | (also or {}), dict[int, int]()
    keys: list[Callable[[_Json], Any]] = [lambda cell: cell.get("id"), _grade_id, _text]
    for key in keys:
        for index, cell in enumerate(cells):
            if index in numbers or (wanted := key(cell)) is None:
                continue
            if same := [number for number, each in free.items() if key(each) == wanted]:
                numbers[index] = same[0]
                del free[same[0]]
    pairs = [
        (_likeness(cell, each), index, number)
        for index, cell in enumerate(cells)
        if index not in numbers
        for number, each in free.items()
        if number in known
    ]
    for likeness, index, number in sorted(pairs, reverse=True):
        if likeness >= _LEAST_LIKENESS and index not in numbers and number in free:
            numbers[index] = number
            del free[number]
    return {numbers.get(index, first_new + index): cell for index, cell in enumerate(cells)}


def _likeness(first: _Json, second: _Json) -> float:
    return difflib.SequenceMatcher(None, _text(first).split(), _text(second).split()).ratio()


def _order(before: list[int], mine: list[int], yours: list[int]) -> tuple[list[int], list[str]]:
    """Every cell of either side: in the order of the side that moved some, if one did."""
    shared = {*before} & {*mine} & {*yours}
    old, ours, theirs = ([n for n in side if n in shared] for side in (before, mine, yours))
    we_moved, they_moved = ours != old, theirs != old
    order, rest = (list(yours), mine) if they_moved and not we_moved else (list(mine), yours)
    for index, number in enumerate(rest):
        if number not in order:
            order.insert(order.index(rest[index - 1]) + 1 if index else 0, number)
    in_conflict = we_moved and they_moved and ours != theirs
    return order, ["the order of the cells"] if in_conflict else []


def _substance(cell: _Json | None) -> _Json | None:
    if cell is None:
        return None
    metadata = {k: v for k, v in cell.get("metadata", {}).items() if k not in _LEFT_BY_JUPYTER}
    return {
        "cell_type": cell.get("cell_type"),
        "source": _text(cell),
        "attachments": cell.get("attachments") or {},
        "metadata": {key: value for key, value in metadata.items() if not _is_default(key, value)},
    }


def _is_default(key: str, value: Any) -> bool:
    """JupyterLab writes these into each cell that is clicked."""
    return (key, value) in [("tags", []), ("editable", True), ("slideshow", {"slide_type": ""})]


def _merge_cell(
    base: _Json | None, ours: _Json | None, theirs: _Json | None
) -> tuple[_Json | None, bool]:
    old, mine, yours = map(_substance, (base, ours, theirs))
    if yours in (old, mine):
        return ours, False
    if mine == old:
        own_id = {"id": ours["id"]} if ours and "id" in ours else {}
        return (theirs | own_id if theirs else None), False
    if not (ours and old and mine and yours) or mine["cell_type"] != yours["cell_type"]:
        return ours, True
    texts = [side.pop("source") for side in (old, mine, yours)]
    text, text_conflict = _merge_text(texts, is_code=mine["cell_type"] == "code")
    merged, conflict = _merge_values(old, mine, yours)
    if text_conflict or conflict:
        return ours, True
    if not merged["attachments"] and "attachments" not in ours:
        del merged["attachments"]
    return {**ours, **merged, "source": text.splitlines(keepends=True)}, False


def _merge_text(texts: Sequence[str], is_code: bool) -> tuple[str, bool]:
    merged, in_conflict = merge_lines(*(f"{text}\n".encode() for text in texts))
    text = merged.decode().removesuffix("\n")
    is_broken = is_code and all(map(statements, texts[1:])) and not statements(text)
    return text, in_conflict or is_broken


def _merge_values(base: Any, ours: Any, theirs: Any) -> tuple[Any, bool]:
    if theirs in (base, ours):
        return ours, False
    if ours == base:
        return theirs, False
    if not isinstance(ours, dict) or not isinstance(theirs, dict):
        return ours, True
    sides = [base if isinstance(base, dict) else {}, ours, theirs]
    parts = {k: _merge_values(*(side.get(k, _ABSENT) for side in sides)) for k in ours | theirs}
    merged = {key: value for key, (value, _) in parts.items() if value is not _ABSENT}
    return merged, any(conflict for _, conflict in parts.values())


def _give_ids(cells: list[_Json]) -> None:
    taken = set()
    for index, cell in enumerate(cells):
        if "id" not in cell or cell["id"] in taken:
            cells[index] = cell | {"id": uuid.uuid4().hex[:8]}
        taken.add(cells[index]["id"])
