"""Arrange a submission as stock nbgrader runs it: the student's order, with no repairs."""

from dataclasses import replace

from gradelab.notebooks.cells import Cell, TemplateCell
from gradelab.notebooks.match import is_attempt, match_cells
from gradelab.notebooks.repair import (
    RebuiltCell,
    RebuiltNotebook,
    own_cell,
    restore,
    with_needs_from_demos,
)

_NOTE = "Graded from the top as it was written, which scores more than with repairs."


def as_written(repaired: RebuiltNotebook, cells: list[Cell]) -> RebuiltNotebook:
    """Read-only cells still get the instructor's text, and deleted tests run at the end."""
    template = repaired.template
    places = match_cells(template, cells)
    holders = _holders(template.slots, cells, places)
    known = {id(part.slot): part for part in repaired.parts}
    parts: list[RebuiltCell] = []
    for position, (cell, place) in enumerate(zip(cells, places, strict=True)):
        label = f"cell {position + 1}"
        slot = None if place is None else template.slots[place]
        if slot and slot.cell.is_demo:
            [demo] = restore(slot, [cell], label)
            # A copy must not repeat the marks and the id of its original.
            copy = Cell(slot.cell.kind, cell.source, metadata={"tags": slot.cell.tags})
            parts.append(demo if position in holders else replace(demo, cell=copy))
        elif slot is None or position not in holders:
            parts.append(replace(own_cell(cell, label), skipped=cell.asks_to_be_skipped))
        else:
            parts.append(_in_place(known[id(slot)], slot, cell, label))
    parts += [
        replace(known[id(slot)], skipped=not slot.cell.is_test)
        for place, slot in enumerate(template.slots)
        if place not in places and (slot.cell.is_answer or slot.cell.is_graded)
    ]
    return RebuiltNotebook(template, with_needs_from_demos(parts), [_NOTE], stops_at_failures=True)


def _holders(
    slots: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]
) -> set[int]:
    """The position of the one cell that stands for each slot. Among copies it is the last."""
    best: dict[int, tuple[bool, int]] = {}
    for position, (cell, place) in enumerate(zip(cells, places, strict=True)):
        if place is not None:
            slot = slots[place]
            # A person marks the cell that holds the slot, so a blank copy must not take it.
            marked_by_hand = slot.cell.is_answer and slot.cell.is_graded
            fits = is_attempt(cell, slot) if marked_by_hand else cell.grade_id == slot.cell.grade_id
            best[place] = max(best.get(place, (False, 0)), (fits, position))
    return {position for _, position in best.values()}


def _in_place(part: RebuiltCell, slot: TemplateCell, cell: Cell, label: str) -> RebuiltCell:
    if slot.cell.is_locked:
        return part
    written = replace(slot.cell, source=cell.source, attachments=cell.attachments)
    is_marked = bool(cell.grade_id) and cell.grade_id == slot.cell.grade_id
    if not slot.cell.grade_id and cell.kind != slot.cell.kind:
        return own_cell(cell, label)
    skipped = cell.asks_to_be_skipped or not (is_marked or cell.kind == "code")
    label = part.label if slot.cell.grade_id else label
    return replace(part, cell=written, label=label, skipped=skipped)
