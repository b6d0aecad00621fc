"""Work out which of the instructor's cells each submitted cell stands for."""

from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.code import defined_names, is_stub, statements


def same_text(first: str, second: str) -> bool:
    return first == second or first.split() == second.split()


def is_attempt(cell: Cell, slot: TemplateCell) -> bool:
    """Whether the cell holds anything of the student's own."""
    if not cell.source.strip() or same_text(cell.source, slot.released):
        return False
    parsed = statements(cell.source) if slot.cell.kind == "code" else ()
    return not (parsed and all(map(is_stub, parsed)))


def match_cells(template: Template, cells: list[Cell]) -> list[int | None]:
    """For each cell the index of its slot, or None for a cell that the student added.

    Evidence counts in order of strength: marks, text, the names defined, position.
    """
    places = _by_marks(template.slots, cells)
    _by_text(template.slots, cells, places)
    _by_name(template.slots, cells, places)
    _by_position(template.slots, cells, places)
    return places


def _by_marks(slots: tuple[TemplateCell, ...], cells: list[Cell]) -> list[int | None]:
    by_grade_id = {slot.cell.grade_id: i for i, slot in enumerate(slots) if slot.cell.grade_id}
    by_id = {slot.cell.id: i for i, slot in enumerate(slots) if slot.cell.id}
    return [by_grade_id.get(cell.grade_id, by_id.get(cell.id)) for cell in cells]


def _by_text(slots: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]) -> None:
    previous = -1
    texts: list[list[str]] = []
    for position, cell in enumerate(cells):
        if places[position] is None and (words := cell.source.split()):
            texts = texts or [slot.released.split() for slot in slots]
            alike = [index for index, text in enumerate(texts) if text == words]
            # Several slots may share a text, such as a stub: take the next one that is free.
            ahead = [index for index in alike if index > previous and index not in places]
            # A second copy of an ordinary cell is there to be run again, and is the student's.
            others = [i for i in alike if i not in places or slots[i].cell.grade_id]
            places[position] = next(iter(ahead or others), None)
        if (place := places[position]) is not None:
            previous = place


def _by_name(slots: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]) -> None:
    for index, slot in enumerate(slots):
        held = (cell for cell, place in zip(cells, places, strict=True) if place == index)
        if not slot.defines or any(is_attempt(cell, slot) for cell in held):
            continue
        for position, cell in enumerate(cells):
            if places[position] is None and set(slot.defines) <= set(defined_names(cell.source)):
                places[position] = index


def _by_position(
    slots: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]
) -> None:
    """Give each editable slot that is still empty a cell from the gap where it should stand."""
    taken = set(places)
    previous = -1
    for position, cell in enumerate(cells):
        if places[position] is None and cell.source.strip():
            following = next((p for p in places[position:] if p is not None), len(slots))
            gap = [
                index
                for index in range(previous + 1, following)
                if index not in taken and not slots[index].cell.is_locked
                if slots[index].cell.kind == cell.kind
                if not set(slots[index].defines) & set(defined_names(slots[index].released))
            ]
            places[position] = next(iter(gap), None)
            taken.add(places[position])
        if (place := places[position]) is not None:
            previous = place
