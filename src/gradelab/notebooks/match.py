"""Work out which of the instructor's cells each submitted cell stands for."""

from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.code import defined_names, is_stub, statements


def same_text(first: str, second: str) -> bool:
    return first == second or first.split() == second.split()


def is_attempt(cell: Cell, template_cell: TemplateCell) -> bool:
    """Whether the cell holds anything of the student's own."""
    if not cell.source.strip() or same_text(cell.source, template_cell.released):
        return False
    parsed = statements(cell.source) if template_cell.kind == "code" else ()
    return not (parsed and all(map(is_stub, parsed)))


def match_cells(template: Template, cells: list[Cell]) -> list[int | None]:
    """For each cell its index in the template, or None for one that the student added.

    Evidence counts in order of strength: ids, text, the names defined, position.
    """
    places = _by_id(template.cells, cells)
    _by_text(template.cells, cells, places)
    _by_name(template.cells, cells, places)
    _by_position(template.cells, cells, places)
    return places


def _by_id(template_cells: tuple[TemplateCell, ...], cells: list[Cell]) -> list[int | None]:
    by_grade_id = {
        template_cell.grade_id: i
        for i, template_cell in enumerate(template_cells)
        if template_cell.grade_id
    }
    by_id = {
        template_cell.id: i for i, template_cell in enumerate(template_cells) if template_cell.id
    }
    return [by_grade_id.get(cell.grade_id, by_id.get(cell.id)) for cell in cells]


def _by_text(
    template_cells: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]
) -> None:
    previous = -1
    texts: list[list[str]] = []
    for position, cell in enumerate(cells):
        if places[position] is None and (words := cell.source.split()):
            texts = texts or [template_cell.released.split() for template_cell in template_cells]
            alike = [index for index, text in enumerate(texts) if text == words]
            # Several cells may share a text, such as a stub: take the next one that is free.
            ahead = [index for index in alike if index > previous and index not in places]
            # A second copy of an ordinary cell is there to be run again, and is the student's.
            others = [i for i in alike if i not in places or template_cells[i].grade_id]
            places[position] = next(iter(ahead or others), None)
        if (place := places[position]) is not None:
            previous = place


def _by_name(
    template_cells: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]
) -> None:
    for index, template_cell in enumerate(template_cells):
        held = (cell for cell, place in zip(cells, places, strict=True) if place == index)
        if not template_cell.defines or any(is_attempt(cell, template_cell) for cell in held):
            continue
        for position, cell in enumerate(cells):
            if places[position] is None and set(template_cell.defines) <= set(
                defined_names(cell.source)
            ):
                places[position] = index


def _by_position(
    template_cells: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]
) -> None:
    """Look for each editable cell that is still missing in the gap where it should stand."""
    taken = set(places)
    previous = -1
    for position, cell in enumerate(cells):
        if places[position] is None and cell.source.strip():
            following = next((p for p in places[position:] if p is not None), len(template_cells))
            gap = [
                index
                for index in range(previous + 1, following)
                if index not in taken and not template_cells[index].is_locked
                if template_cells[index].kind == cell.kind
                if not set(template_cells[index].defines)
                & set(defined_names(template_cells[index].released))
            ]
            places[position] = next(iter(gap), None)
            taken.add(places[position])
        if (place := places[position]) is not None:
            previous = place
